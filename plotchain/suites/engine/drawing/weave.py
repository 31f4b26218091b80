"""Builds a crowd of identical curves in which the asked ones can still be followed and read."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes

from plotchain.suites.engine.drawing.spacing import crossings_along
from plotchain.suites.engine.geometry import Floats, Indices, Mask, to_pixels

# Wider than the rules ask, as a scan or a photo thickens the lines.
_MEETING_PX, _CLEAR_SINE, _APART_PX = 5.5, float(np.sin(np.radians(18))), 8.0
_BEYOND_A_READ_PX = 18
_BATCHES, _SHORTLIST = 12, 30
_CROSSINGS_PER_PX_IN_A_BUNDLE = 0.03

# Parameters with a row for each candidate, the candidates' curves, and which of them are plausible.
Batch = tuple[dict[str, Floats], Floats, Mask]


class Clearing(NamedTuple):
    """A box around a read that no other curve enters: its middle in data, and its half sides in pixels."""

    x: float
    y: float
    across: float
    up: float


class Strand(NamedTuple):
    params: dict[str, Any]
    y: Floats
    question: Any


@dataclass
class Route:
    """The stretch of a curve that a reader follows, in pixels."""

    stretch: slice
    line: Floats
    slope: Floats
    secant: Floats
    clearings: list[tuple[Indices, float, float]]  # the samples, the middle and the half height
    crossed_at: Floats


class Weave:
    """Each curve has a y, or NaN, for every `x`. Those rise in even steps of a few pixels, and y is linear."""

    def __init__(self, ax: Axes, x: Floats) -> None:
        self._x, self._across = x, to_pixels(ax, x, 0)[:, 0]
        self._step = float(self._across[1] - self._across[0])
        self.px_per_unit = float(np.diff(to_pixels(ax, x[0], [0, 1])[:, 1])[0])
        self._lines = np.empty((0, len(x)), dtype=np.float32)
        self._routes: list[Route] = []

    def slopes(self, curves: Floats) -> Floats:
        """As they look in the picture."""
        return np.asarray(np.gradient(curves, axis=-1) * (self.px_per_unit / self._step))

    def grow(self, draw: Callable[[], Batch], ask: Callable[[Floats], Any] | None = None) -> Strand | None:
        """Adds one of the curves that `draw` offers. If it is to be asked, `ask` adds it and gives its question."""
        for _ in range(_BATCHES):
            params, curves, plausible = draw()
            rows, lines = np.flatnonzero(plausible), self._in_pixels(curves)
            for route in self._routes:
                rows = rows[_intrusions(route, lines[rows]) == 0]
            for route in self._routes:
                rows = rows[self._meet(route, lines[rows])[0] == 0] if len(rows) else rows
            for row in rows[np.argsort(-self.merits(curves[rows[:_SHORTLIST]]), kind="stable")]:
                if not ask:
                    self.add(curves[row])
                elif not (question := ask(curves[row])):
                    continue
                return Strand({key: values[row] for key, values in params.items()}, curves[row], ask and question)
        return None

    def faults(self, curves: Floats) -> Indices:
        """For each row, at how many places it would spoil a route or a read."""
        lines, faults = self._in_pixels(curves), np.zeros(len(curves), dtype=np.intp)
        for route in self._routes:
            faults += _intrusions(route, lines) + self._meet(route, lines)[0]
        return faults

    def merits(self, curves: Floats) -> Floats:
        """For each row, how often it crosses the routes, less something for running in a bundle with other curves."""
        lines = self._in_pixels(curves)
        bundled_px = self._step * (np.abs(lines[:, None] - self._lines) < _MEETING_PX).sum(axis=2)
        merits = -_CROSSINGS_PER_PX_IN_A_BUNDLE * np.maximum(bundled_px - 30, 0).sum(axis=1)
        for route in self._routes:
            gaps = lines[:, route.stretch] - route.line
            merits += (gaps[:, 1:] * gaps[:, :-1] < 0).sum(axis=1)
        return np.asarray(merits)

    def add(self, curve: Floats, route: Route | None = None) -> None:
        """With its route, if it is one that is followed."""
        self._lines = np.vstack([self._lines, self._in_pixels(curve)])
        for crossed in self._routes:
            crossed.crossed_at = np.append(crossed.crossed_at, self._meet(crossed, self._lines[-1:])[1])
        self._routes += [route] if route else []

    def route(self, curve: Floats, clearings: Sequence[Clearing], start: float, stop: float) -> Route | None:
        """Along a curve between two values of x, if the curves so far allow it and its reads."""
        ends = np.interp([start, stop], self._x, self._across) + np.array([-1, 1]) * _BEYOND_A_READ_PX
        stretch, boxes = slice(*np.searchsorted(self._across, ends)), []
        for x, y, across, up in clearings:
            near = np.abs(self._across - np.interp(x, self._x, self._across)) <= across + self._step
            boxes.append((np.flatnonzero(near), y * self.px_per_unit, up))
        line = self._in_pixels(curve[stretch])
        slope = np.gradient(line, self._step)
        route = Route(stretch, line, slope, np.sqrt(1 + slope**2), boxes, np.empty(0))
        faults, route.crossed_at = self._meet(route, self._lines)
        crowded = (np.diff(np.sort(route.crossed_at)) < _APART_PX).any()
        return None if crowded or faults.any() or _intrusions(route, self._lines).any() else route

    def _in_pixels(self, curves: Floats) -> np.typing.NDArray[np.float32]:
        return (curves * self.px_per_unit).astype(np.float32)

    def _meet(self, route: Route, lines: Floats) -> tuple[Indices, Floats]:
        """How often each line meets the route unfairly, and how far along the route every crossing is."""
        others = lines[:, route.stretch]
        gaps, slopes = others - route.line, np.gradient(others, self._step, axis=1)
        secants = np.sqrt(1 + slopes**2)
        near = np.abs(gaps) < _MEETING_PX * secants
        unclear = near & (np.abs(slopes - route.slope) < _CLEAR_SINE * route.secant * secants)
        unclear[:, [0, -1]] = near[:, [0, -1]]
        crossers, places = crossings_along(gaps, np.nancumsum(route.secant) * self._step)
        crowded = crossers[(np.abs(places[:, None] - route.crossed_at) < _APART_PX).any(axis=1)]
        stretches = unclear[:, 0] + (unclear[:, 1:] & ~unclear[:, :-1]).sum(axis=1)
        return stretches + np.bincount(crowded, minlength=len(lines)), places[np.isfinite(places)]


def _intrusions(route: Route, lines: Floats) -> Indices:
    """How many of the route's clearings each line enters."""
    entered = np.zeros(len(lines), dtype=np.intp)
    for samples, middle, up in route.clearings:
        heights = lines[:, samples] - middle
        entered += (heights < up).any(axis=1) & (heights > -up).any(axis=1)
    return entered

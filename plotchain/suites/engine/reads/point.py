"""A value that is read at one place: along an axis, or through a function of the place."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np
from matplotlib.axes import Axes

from plotchain.suites.engine.drawing.series import Curve, Series
from plotchain.suites.engine.geometry import (
    SLIP,
    Floats,
    Unfair,
    distances,
    inside,
    joined,
    nearest,
    ring,
    runs,
    sine,
    to_data,
    to_pixels,
    unit,
)
from plotchain.suites.engine.reads.picture import Picture
from plotchain.suites.engine.reads.read import Read, Within, as_tolerance

Convert = Callable[[Any], Any]
# "x", "y", or a function of both, such as the resistance at a place of a Smith chart.
Quantity = Literal["x", "y"] | Callable[[Any, Any], Any]

_DEFAULT_PX = 8.0
_SCALE_POINTS = 13


@dataclass(frozen=True)
class Gauge:
    """How a place becomes a value."""

    ax: Axes
    quantity: Quantity
    convert: Convert | None = None

    def __call__(self, points: Floats, near: Floats | None = None) -> Floats:
        x, y = to_data(self.ax, points)
        if self.ax.name == "polar":
            middle = np.mean(self.ax.get_xlim()) if near is None else self.angle(near)
            x = (x - middle + np.pi) % (2 * np.pi) - np.pi + middle
        values = self.quantity(x, y) if callable(self.quantity) else x if self.quantity == "x" else y
        return np.asarray(self.convert(values) if self.convert else values, dtype=float)

    def angle(self, place: Floats) -> float:
        return float(Gauge(self.ax, "x")(place)[0])

    def slope(self, place: Floats) -> Floats:
        """The change of the value for a pixel to the right, and for one up."""
        values = self(place + 0.25 * np.array([(1, 0), (0, 1), (-1, 0), (0, -1)]), place)
        return np.asarray(2 * (values[:2] - values[2:]))

    def path(self, place: Floats) -> tuple[Floats, Floats]:
        """Values, and places right across the axes through `place`, along which the value only rises."""
        if self.ax.name == "polar" and self.quantity == "x":
            points = to_pixels(self.ax, self.angle(place) + np.linspace(-3.1, 3.1, 601), to_data(self.ax, place)[1])
        else:
            points = place + np.arange(-1500, 1501, 2.0)[:, None] * unit(self.slope(place))
        points = points[inside(self.ax, points)]
        with np.errstate(all="ignore"):
            values = self(points, place)
        here = nearest(points, place)
        for start, stop in runs(np.diff(values) * np.sign(np.gradient(values)[here]) > 0):
            if start <= here <= stop:
                order = np.argsort(values[start : stop + 1]) + start
                return values[order], points[order]
        raise Unfair("the value does not change with the place")


class PointRead(Read):
    """Without a place it is absent."""

    # How many pixels along the scale the place moves when the reader's eye slips by one.
    leverage = 1.0

    def __init__(self, series: tuple[Series, ...], gauge: Gauge, place: Floats | None, within: Within | None) -> None:
        self.series, self.gauge, self.place = series, gauge, place
        if place is not None:
            self.truth = float(gauge(place)[0])
            self.per_pixel = float(np.hypot(*gauge.slope(place)))
            self.resolution = self.per_pixel * max(SLIP, 1.5 * self.leverage)
            self.tolerance = as_tolerance(float(f"{_DEFAULT_PX * self.per_pixel:.2g}") if within is None else within)

    @abstractmethod
    def locate(self, picture: Picture, place: Floats) -> Floats:
        """The place as the pixels have it."""

    def measure(self, picture: Picture) -> float | None:
        if self.place is None:
            for series in self.series:
                if isinstance(series, Curve):
                    picture.measured(series)
            picture.require_no_stray_ink(self.series[0].panel)
            return None
        return float(self.gauge(self.locate(picture, self.place), self.place)[0])

    def check(self) -> None:
        super().check()
        if self.place is None or self.truth is None:
            for series in self.series:
                if isinstance(series, Curve):
                    _check_followable(series, series.points[0 if series.label == "end" else -1])
            return
        if not inside(self.gauge.ax, self.place[None], SLIP)[0]:
            raise Unfair("it lies on the frame")
        near = joined([one.ink for one in self.neighbours()])
        if len(near) and np.hypot(*(near - self.place).T).min() < SLIP + 2:
            raise Unfair("another series touches it")
        for series in self.series:
            if isinstance(series, Curve):
                _check_followable(series, self.place)
        if any(abs(value - self.truth) < 2 * self.margin for value in self.other_curves()):
            raise Unfair("another series is within twice the tolerance")

    def neighbours(self) -> list[Series]:
        return [one for one in self.series[0].panel.series if one not in self.series]

    def reserved(self) -> Floats:
        if self.place is None:  # the reader must see where the curve ends
            return joined([series.points[[0, -1]] for series in self.series])
        return np.asarray(self.place + np.vstack([ring(4, 8), ring(9)]))

    def scale(self) -> tuple[Floats, Floats] | None:
        if self.place is None:
            return None
        values, points = self._path
        even = np.linspace(0, len(values) - 1, _SCALE_POINTS).round().astype(int)
        # More points near the truth keep the allowed range exact on a scale that is not linear.
        close = np.searchsorted(values, (self.truth or 0) + self.margin * np.array([-1, 0, 1])).clip(0, len(values) - 1)
        chosen = np.unique([*even, *close])
        return values[chosen], points[chosen]

    def other_curves(self) -> list[float]:
        """Where other curves cross the scale, nearest first."""
        if self.place is None or self.truth is None:
            return []
        found: list[float] = []
        values, path = self._path
        straight = not (self.gauge.ax.name == "polar" and self.gauge.quantity == "x")
        for curve in self.neighbours():
            if isinstance(curve, Curve) and not curve.is_guide:
                if straight:
                    side = sine(unit(path[-1] - path[0]), curve.points - self.place)
                else:
                    side = to_data(self.gauge.ax, curve.points)[1] - to_data(self.gauge.ax, self.place)[1]
                met = zeros(curve, side)
                # Such a scale has the same values again elsewhere, as beyond the centre, where no reader looks.
                if len(met) and (self.gauge.ax.name == "polar" or callable(self.gauge.quantity)):
                    met = met[distances(met, path, 5) < 4]
                found += self.gauge(met, self.place).tolist() if len(met) else []
        truth = self.truth
        return sorted((one for one in found if values[0] <= one <= values[-1]), key=lambda one: abs(one - truth))

    def other_axes(self) -> list[float]:
        if self.place is None or self.gauge.quantity != "y":
            return []
        twins = [ax for ax in self.series[0].panel.axes if ax is not self.gauge.ax]
        return [float(Gauge(ax, "y", self.gauge.convert)(self.place)[0]) for ax in twins]

    @cached_property
    def _path(self) -> tuple[Floats, Floats]:
        assert self.place is not None
        return self.gauge.path(self.place)


def zeros(curve: Curve, side: Floats, points: Floats | None = None) -> Floats:
    """The places, in the curve's order, where `side` changes its sign."""
    points = curve.points if points is None else points
    at = np.flatnonzero(((side[:-1] < 0) != (side[1:] < 0)) & (curve.steps < 1.5))
    return np.asarray(points[at] + (points[at + 1] - points[at]) * (side[at] / (side[at] - side[at + 1]))[:, None])


def route(curve: Curve, place: Floats) -> tuple[int, int]:
    """The stretch that a reader follows to a place: from the name at the curve's end, if others look the same."""
    here = nearest(curve.points, place)
    first, last = np.searchsorted(curve.lengths, curve.lengths[here] + np.array([-14, 14]))
    followed = curve.label if curve.look_alikes() else None
    return 0 if followed == "start" else int(first), len(curve.points) if followed == "end" else int(last)


def _check_followable(curve: Curve, place: Floats) -> None:
    if curve.label == "legend" and curve.look_alikes():
        raise Unfair(f"a legend cannot tell {curve} from a curve that looks the same")
    if curve.label in ("start", "end") and curve.tangles()[slice(*route(curve, place))].any():
        raise Unfair(f"{curve} cannot be followed: it meets a look-alike at a narrow angle, or two at once")

"""What a sheet holds: curves, marks and colour fields, each with its places in pixels."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Literal

import numpy as np
from matplotlib.axes import Axes
from matplotlib.image import AxesImage
from scipy.ndimage import map_coordinates
from scipy.spatial import KDTree

from plotchain.suites.engine.geometry import Floats, Mask, densified, joined, ring, runs, sine, to_pixels, unit

Label = Literal["on", "start", "end", "legend"] | None

CLEAR_SINE = float(np.sin(np.radians(15)))
MEETING_PX = 4.0  # lines that come nearer than this must cross
CROSSINGS_APART_PX = 5.0

# Outlines of about a pixel across, under matplotlib's names for markers. A spot is a ring that hides nothing.
SHAPES: dict[str, Floats] = {
    "o": ring(0.5, 20),
    "s": 0.44 * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]),
    "^": np.array([(-0.52, -0.36), (0.52, -0.36), (0, 0.62)]),
    "v": np.array([(-0.52, 0.36), (0, -0.62), (0.52, 0.36)]),
    "D": np.array([(-0.45, 0), (0, -0.63), (0.45, 0), (0, 0.63)]),
    "spot": ring(0.5, 20),
}


@dataclass(eq=False)
class Panel:
    """One frame, and all that is drawn in it on any of its twin axes."""

    axes: list[Axes]
    curves: list["Curve"] = field(default_factory=list)
    marks: list["Marks"] = field(default_factory=list)

    @property
    def series(self) -> list["Series"]:
        return [*self.curves, *self.marks]

    def ink(self, but: tuple["Series", ...] = ()) -> Floats:
        return joined([series.ink for series in self.series if series not in but])


@dataclass(eq=False)
class Series:
    panel: Panel
    ax: Axes
    name: str
    label: Label
    colour: str
    points: Floats

    if TYPE_CHECKING:

        @cached_property
        def ink(self) -> Floats: ...

    def __str__(self) -> str:
        return self.name or "an unnamed series"


@dataclass(eq=False)
class Curve(Series):
    """`points` are its visible part, at most a pixel apart."""

    width: float
    dashes: tuple[float, ...]
    is_guide: bool

    @cached_property
    def ink(self) -> Floats:
        return self.points

    @cached_property
    def steps(self) -> Floats:
        return np.asarray(np.hypot(*np.diff(self.points, axis=0).T))

    @cached_property
    def lengths(self) -> Floats:
        """Along the curve, from its start to each point."""
        return np.concatenate([[0], np.cumsum(self.steps)])

    @cached_property
    def directions(self) -> Floats:
        return unit(np.gradient(self.points, axis=0))

    @cached_property
    def tree(self) -> KDTree:
        return KDTree(self.points, balanced_tree=False, compact_nodes=False)

    def look_alikes(self) -> list["Curve"]:
        pen = (self.colour, self.dashes, self.width)
        return [one for one in self.panel.curves if one is not self and (one.colour, one.dashes, one.width) == pen]

    def tangles(self) -> Mask:
        """Where a reader could leave this curve for one that looks the same."""
        others = self.look_alikes()
        if self.__dict__.get("_tangled_with") != others:
            self._tangled_with, self._tangles = others, self._find_tangles(others)
        return self._tangles

    def _find_tangles(self, others: list["Curve"]) -> Mask:
        tangled, crossings = np.zeros(len(self.points), dtype=bool), []
        for other in others:
            away, partners = map(np.asarray, other.tree.query(self.points, distance_upper_bound=MEETING_PX))
            for start, stop in runs(away < MEETING_PX):
                closest = start + int(away[start:stop].argmin())
                angle = abs(sine(self.directions[closest], other.directions[partners[closest]]))
                crossings.append(closest)
                tangled[start:stop] |= away[closest] > 0.8 or angle < CLEAR_SINE
        order = np.sort(np.array(crossings, dtype=int))
        tangled[order[1:][np.diff(self.lengths[order]) < CROSSINGS_APART_PX]] = True
        return tangled


@dataclass(eq=False)
class Marks(Series):
    """`points` are their centres."""

    shape: str
    size: float
    filled: bool

    @cached_property
    def outline(self) -> Floats:
        corners = SHAPES[self.shape] * self.size
        return np.vstack([corners, corners[:1]])

    @property
    def radius(self) -> float:
        return float(np.hypot(*self.outline.T).max()) + 0.7

    @cached_property
    def ink(self) -> Floats:
        around = np.vstack([densified(self.outline)[::2], ring(self.size / 4, 4)])
        return np.asarray((self.points[:, None] + around).reshape(-1, 2))


@dataclass(eq=False)
class ColourField:
    """`values` has a row for each y, from the bottom up. Its cells fill the axes."""

    panel: Panel
    ax: Axes
    values: Floats
    image: AxesImage
    bar: Axes

    def at(self, points: Floats) -> Floats:
        cells = (points - self.ax.bbox.min) / self.ax.bbox.size * self.values.shape[::-1] - 0.5
        return np.asarray(map_coordinates(self.values, cells.T[::-1], order=1, mode="nearest"))

    def on_bar(self, values: Floats) -> Floats:
        return to_pixels(self.bar, np.mean(self.bar.get_xlim()), values)

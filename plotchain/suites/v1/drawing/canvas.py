"""The things that a family can put on its plot, in data coordinates."""

from collections.abc import Sequence
from typing import Any, Literal

import matplotlib
import numpy as np
from matplotlib.lines import Line2D
from matplotlib.transforms import Bbox
from numpy.typing import ArrayLike

from plotchain.suites.v1.drawing.axis import Axis, Floats, Point
from plotchain.suites.v1.drawing.frame import AXIS_TITLE_SIZE, BOTTOM, FRAME_LAYER, LEFT, MAJOR_TICK, RIGHT, TOP, Frame
from plotchain.suites.v1.drawing.sheet import Paper
from plotchain.suites.v1.style import GUIDE_COLOUR, MARK_COLOUR, Look

_DATA_LAYER = 2.5
_NOISE_PITCH = 3  # pixels between the samples of a measured curve
_COLOUR_LEVELS = 48
_COLOUR_BAR_ROOM = 96
_SYMBOLS: dict[str, dict[str, Any]] = {
    "dot": {"marker": "o", "markersize": 14, "markeredgewidth": 0, "color": "black"},
    "cross": {"marker": "x", "markersize": 13, "markeredgewidth": 3},
    "ring": {"marker": "o", "markersize": 14, "markeredgewidth": 3, "markerfacecolor": "none"},
}


class Canvas:
    def __init__(self, x: Axis, y: Axis, style: Look) -> None:
        self.frame = Frame(x, y)
        self.sheet = Paper(style.font)
        self.noise = style.difficulty.noise
        self.random = np.random.default_rng(style.noise_seed)
        self.data: list[Line2D] = []
        self._style = style
        self._legend: dict[str, Line2D] = {}
        self._shaded = False

    def curve(self, xs: ArrayLike, ys: ArrayLike, *, measured: bool = False) -> None:
        """The data. A measured curve gains noise as the difficulty rises."""
        across, up = self.frame.across(xs), self.frame.up(ys)
        if measured and self.noise:
            travelled = np.concatenate([[0], np.cumsum(np.hypot(np.diff(across), np.diff(up)))])
            stops = np.linspace(0, travelled[-1], round(travelled[-1] / _NOISE_PITCH))
            across = np.interp(stops, travelled, across)
            up = np.interp(stops, travelled, up) + self.random.normal(0, self.noise, len(stops))
        look = {"color": self._style.colour, "linewidth": 3, "solid_capstyle": "round", "zorder": _DATA_LAYER}
        self.data.append(self._line(across, up, None, snap=False, **look))

    def symbols(self, shape: Literal["dot", "cross", "ring"], points: Sequence[Point], label: str) -> None:
        look = {"color": self._style.colour, "linestyle": "none", "zorder": _DATA_LAYER + 0.1} | _SYMBOLS[shape]
        self.data.append(self._through(points, label, snap=False, **look))

    def mark(self, points: Sequence[Point], label: str) -> None:
        """A dashed line that the question refers to, so it is drawn at every difficulty."""
        self._through(points, label, color=MARK_COLOUR, linewidth=2, dashes=(5, 2.5))

    def guide(self, points: Sequence[Point], label: str | None = None) -> None:
        """A construction line that only helps, so edge items go without it."""
        if self._style.difficulty.aids:
            self._through(points, label, color=GUIDE_COLOUR, linewidth=1.4, dashes=(4, 3))

    def zero_lines(self) -> None:
        for points in (self.horizontal(0), self.vertical(0)):
            self._through(points, None, color=GUIDE_COLOUR, linewidth=1)

    def horizontal(self, y: float) -> list[Point]:
        return [Point(self.frame.x.low, y), Point(self.frame.x.high, y)]

    def vertical(self, x: float) -> list[Point]:
        return [Point(x, self.frame.y.low), Point(x, self.frame.y.high)]

    def projections(self, point: Point) -> list[Point]:
        """From the left axis to the point, and down to the bottom axis."""
        return [Point(self.frame.x.low, point.y), point, Point(point.x, self.frame.y.low)]

    def heatmap(self, xs: ArrayLike, ys: ArrayLike, values: Floats, scale: Axis) -> None:
        """Cells centred on `xs` and `ys`, and their colour bar. Call it first: it narrows the frame."""
        self.frame = Frame(self.frame.x, self.frame.y, RIGHT - _COLOUR_BAR_ROOM)
        self._shaded = True
        colours = matplotlib.colormaps[self._style.colourmap].resampled(_COLOUR_LEVELS)
        columns = _nearest(self.frame.across(xs), LEFT, self.frame.right)
        rows = _nearest(self.frame.up(ys), BOTTOM, TOP)
        cells = colours(scale.fraction(values), bytes=True)
        self.sheet.picture(LEFT, BOTTOM, cells[rows][:, columns])

        left, right = self.frame.right + 20, self.frame.right + 40
        ramp = np.linspace(0, 1, TOP - BOTTOM)[:, None].repeat(right - left, axis=1)
        self.sheet.picture(left, BOTTOM, colours(ramp, bytes=True))
        self.sheet.line([left, right, right, left, left], [BOTTOM, BOTTOM, TOP, TOP, BOTTOM], color="black", lw=1)
        for value, text in scale.ticks(sparse=True).labelled.items():
            row = float(Frame(self.frame.x, scale).up(value))
            self.sheet.rules([(right, row, right + MAJOR_TICK / 2, row)], "black", zorder=FRAME_LAYER)
            self.sheet.text(right + MAJOR_TICK, row - 6.5, text, va="baseline")
        self.sheet.text(right + 56, (BOTTOM + TOP) / 2, scale.label, AXIS_TITLE_SIZE, va="center", rotation=90)

    def finish(self, title: str) -> None:
        """The title and the legend share the row above the frame, where they can cover no data."""
        self.frame.draw(self.sheet, self._style, grid=not self._shaded)
        self.sheet.text(LEFT, TOP + 20, title, 21, va="baseline")
        if self._legend:
            self.sheet.legend(self.frame.right, TOP + 15, self._legend)

    def _through(self, points: Sequence[Point], label: str | None, **look: Any) -> Line2D:
        xs, ys = zip(*points, strict=True)
        return self._line(self.frame.across(xs), self.frame.up(ys), label, **look)

    def _line(self, across: Floats, up: Floats, label: str | None, **look: Any) -> Line2D:
        line = self.sheet.line(across, up, **look)
        line.set_clip_box(Bbox.from_extents(LEFT, BOTTOM, self.frame.right, TOP))
        if label:
            self._legend[label] = line
        return line


def _nearest(centres: Floats, start: int, stop: int) -> list[int]:
    """For each pixel from start to stop, the cell that covers it."""
    edges = (centres[1:] + centres[:-1]) / 2
    return list(np.searchsorted(edges, np.arange(start, stop) + 0.5))

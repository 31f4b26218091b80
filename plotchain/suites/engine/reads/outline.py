"""From a series' places in pixels to the few points, in the units of its axes, that a dataset stores."""

import math

from matplotlib.axes import Axes

from plotchain.dataset.curves.axes import Axis, Points
from plotchain.dataset.curves.simplifying import corners
from plotchain.dataset.fields.curve import POINTS_ASKED
from plotchain.suites.engine.drawing.series import Marks, Series
from plotchain.suites.engine.geometry import Floats, to_data

_CLOSE_ENOUGH_PX = 0.25
_DIGITS = 5


def axes_of(ax: Axes) -> tuple[Axis, Axis]:
    if ax.name == "polar" or not {ax.get_xscale(), ax.get_yscale()} <= {"linear", "log"}:
        raise ValueError("a whole curve is read on linear or logarithmic axes only")
    x_ends, y_ends = ([float(f"{end:.12g}") for end in ends] for ends in (ax.get_xlim(), ax.get_ylim()))
    return Axis(x_ends[0], x_ends[1], ax.get_xscale() == "log"), Axis(y_ends[0], y_ends[1], ax.get_yscale() == "log")


def in_data(ax: Axes, places: Floats) -> Points:
    x_axis, y_axis = axes_of(ax)
    return tuple((_rounded(x, x_axis), _rounded(y, y_axis)) for x, y in to_data(ax, places).T.tolist())


def outline(series: Series) -> tuple[Points, float]:
    """Returns the series' points, and how many pixels the line through them may stray from the drawn one."""
    if isinstance(series, Marks):
        return tuple(sorted(in_data(series.ax, series.points))), 0.0
    kept, astray = _corners(series.points)
    return in_data(series.ax, kept), astray


def _rounded(value: float, axis: Axis) -> float:
    size = abs(value) * min(1, abs(axis.length)) if axis.log else abs(axis.length)
    return round(value, _DIGITS - 1 - math.floor(math.log10(size))) + 0.0  # Adding zero turns -0.0 into 0.0.


def _corners(line: Floats) -> tuple[Floats, float]:
    """Follows the line as closely as the points that an answer may have allow."""
    places = line[:, 0] + 1j * line[:, 1]
    astray = _CLOSE_ENOUGH_PX
    while len(kept := corners(places, astray)) > POINTS_ASKED:
        astray *= 1.25
    return line[kept], astray

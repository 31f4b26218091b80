"""Ticks as datasheets have them, drawn more quickly than matplotlib does."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, LogFormatterSciNotation, NullFormatter, NullLocator

from plotchain.suites.engine.drawing.sheet import Sheet

_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def tidy_ticks(sheet: Sheet) -> None:
    for panel in sheet.frames:
        for ax in panel.axes:
            if ax.name != "polar":
                for axis in (ax.xaxis, ax.yaxis):
                    _plain_log_labels(axis)
                    _minor_grid_as_one_line(ax, axis)


def _plain_log_labels(axis: Axis) -> None:
    """0.1, 1 and 10, unless the family chose its own labels."""
    if not isinstance(axis.get_major_formatter(), LogFormatterSciNotation):
        return
    low, high = sorted(axis.get_view_interval())

    def label(value: float, _: int) -> str:
        digit, power = f"{value:.0e}".split("e")
        if digit not in "125":
            return ""
        if low >= 1e-4 and high <= 1e5:
            return f"{value:g}"
        return f"{digit}×10{str(int(power)).translate(_RAISED)}".removeprefix("1×")

    axis.set_major_formatter(FuncFormatter(label))
    if isinstance(axis.get_minor_formatter(), LogFormatterSciNotation):
        axis.set_minor_formatter(FuncFormatter(label) if high / low < 50 else NullFormatter())


def _minor_grid_as_one_line(ax: Axes, axis: Axis) -> None:
    """Each tick is five artists, and a log axis has dozens. Where there are grid lines, they do the ticks' job."""
    low, high = sorted(axis.get_view_interval())
    places = [place for place in axis.get_minorticklocs() if low <= place <= high]
    if not places or not isinstance(axis.get_minor_formatter(), NullFormatter):
        return
    model = axis.get_minor_ticks(1)[0].gridline
    if model.get_visible():
        strokes = np.repeat(places, 3), np.tile([0, 1, np.nan], len(places))
        line = Line2D(*(strokes if axis is ax.xaxis else strokes[::-1]), zorder=0.4, snap=True)
        line.update_from(model)
        ax.add_artist(line)
        axis.set_minor_locator(NullLocator())

"""How the families lay out their axes, and name their curves."""

from collections.abc import Mapping, Sequence
from typing import Literal

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.ticker import AutoMinorLocator, EngFormatter, LogLocator, MaxNLocator

from plotchain.suites.engine.api import Curve, Dice, Floats, Sheet

Lines = Mapping[str, tuple[Floats, Floats]]  # x and y, by name

# The looks of a family's ten items. Most plots that get digitised come from a PDF, and few from a camera.
PRINTED = ("datasheet",) * 3 + ("textbook", "spreadsheet", "scan") * 2 + ("photo",)
MOSTLY_DATASHEETS = ("datasheet",) * 6 + ("textbook", "textbook", "scan", "photo")

# Both leave a frame of 600 px or more each way, on which the strict tolerance spans 3 px.
SQUARE = (880, 800)
WIDE = (1000, 750)

_MOST_IN_A_LEGEND = 5  # more colours than these are too alike to tell apart by a key
_COLOURS = ("#000000", "#d01818", "#1058c0", "#108838", "#e08000")


def frame(sheet: Sheet, size: tuple[int, int]) -> Axes:
    return sheet.axes(size, margins=(84, 56, 34, 38))


def span(axis: Axis, low: float, high: float) -> None:
    """Makes a linear axis hold these values, and start and end on a tick."""
    ticks = MaxNLocator(10, steps=[1, 2, 5, 10]).tick_values(low, high)
    axis.set_ticks(ticks)
    set_limits = axis.axes.set_xlim if axis is axis.axes.xaxis else axis.axes.set_ylim
    set_limits(ticks[0], ticks[-1])


def finer_grid(dice: Dice, *axes: Axis) -> None:
    """Halves the grid of linear axes, on some of the plots."""
    if dice.share("finer grid") < 0.4:
        for axis in axes:
            axis.set_minor_locator(AutoMinorLocator(2))


def every_decade(axis: Axis, *, prefixes: bool = False) -> None:
    """Gives a log axis its full grid however long it is. `prefixes` labels it 1k, 10k and so on."""
    axis.set_major_locator(LogLocator(numticks=20))
    axis.set_minor_locator(LogLocator(subs=range(2, 10), numticks=20))
    if prefixes:
        axis.set_major_formatter(EngFormatter(sep=""))


def labelled(dice: Dice, sheet: Sheet, ax: Axes, lines: Lines) -> list[Curve]:
    """Draws curves that seldom cross: solid, and named on the plot unless a legend of colours suits the look."""
    prefers_legend = sheet.style.name == "spreadsheet" or dice.share("legend") < 0.4
    if prefers_legend and not sheet.style.monochrome and len(lines) <= _MOST_IN_A_LEGEND:
        return coloured(sheet, ax, lines)
    colours = _palette(sheet)
    if sheet.style.monochrome or len(lines) > len(colours):
        colours = (sheet.style.colour(0),) * len(lines)
    return _solid(sheet, ax, lines, colours, "on")


def keyed(sheet: Sheet, ax: Axes, lines: Lines) -> list[Curve]:
    """Draws curves that a legend tells apart: by colour, or by dashes where the look has no colours."""
    return [sheet.curve(ax, x, y, name, pen=pen, label="legend") for pen, (name, (x, y)) in enumerate(lines.items())]


def coloured(sheet: Sheet, ax: Axes, lines: Lines) -> list[Curve]:
    """Draws solid curves with a legend, in colours whatever the look."""
    return _solid(sheet, ax, lines, _palette(sheet), "legend")


def _palette(sheet: Sheet) -> Sequence[str]:
    """A datasheet's own has a grey, which is lost on its black grid."""
    return _COLOURS if sheet.style.monochrome or sheet.style.name == "datasheet" else sheet.style.palette


def _solid(sheet: Sheet, ax: Axes, lines: Lines, colours: Sequence[str], label: Literal["on", "legend"]) -> list[Curve]:
    return [
        sheet.curve(ax, x, y, name, dash=0, colour=colours[pen], label=label)
        for pen, (name, (x, y)) in enumerate(lines.items())
    ]


def wander(dice: Dice, name: str, count: int, waves: int = 4) -> Floats:
    """Returns a smooth random departure of about ±1 at `count` places, by which a measured curve leaves its formula."""
    random = dice.generator(f"wander {name}")
    way = np.linspace(0, 1, count)[:, None]
    cycles = 0.55 * (np.arange(waves) + random.uniform(0.8, 1.6, waves))
    sizes = random.uniform(0.5, 1, waves) / np.sqrt(1 + np.arange(waves))
    return np.asarray((sizes * np.sin(2 * np.pi * (cycles * way + random.random(waves)))).sum(axis=1) / 1.3)


def step(x: Floats, at: float, width: float) -> Floats:
    """Rises smoothly from 0 to 1."""
    return np.asarray(0.5 + 0.5 * np.tanh((x - at) / width))


def bump(x: Floats, at: float, width: float) -> Floats:
    return np.asarray(np.exp(-(((x - at) / width) ** 2)))

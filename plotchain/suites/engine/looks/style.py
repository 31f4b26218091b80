"""The colours, fonts and line weights of each look, with variety inside it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from plotchain.suites.dice import Dice

# On and off, in line widths.
DASHES: tuple[tuple[float, ...], ...] = ((), (5, 2), (1.4, 1.4), (7, 1.7, 1.4, 1.7), (11, 2.4), (3, 1.6, 3, 3.2))

_BLACK = ("#000000",)
_PRINT = ("#1f5fa8", "#c8281e", "#22853b", "#e07b00", "#7a3fa0", "#111111", "#0f9bb0", "#c9379a")
_MATLAB = ("#0072bd", "#d95319", "#d9a010", "#7e2f8e", "#66a022", "#35aee0", "#a2142f", "#111111")
_OFFICE = ("#4472c4", "#ed7d31", "#858585", "#eeb000", "#5bb0e0", "#70ad47", "#264478", "#9e480e")
_OLD_OFFICE = ("#4f81bd", "#c0504d", "#8aad45", "#8064a2", "#3ba5c2", "#f79646", "#2c4d75", "#772c2a")
_PHOSPHOR = ("#f5f020", "#22e5ee", "#f23cf0", "#3f8cff", "#3ce850", "#ff9326", "#f0f0f0", "#ff5050")


@dataclass(frozen=True)
class Style:
    name: str  # for a photo, the look of what was photographed
    font: str
    palette: tuple[str, ...]
    pads: tuple[int, int, int, int]  # left, bottom, right and top, for what stands around the drawing
    font_px: float = 15
    bold: bool = False
    paper: str = "#ffffff"
    ink: str = "#000000"
    frame: str = "#000000"
    frame_px: float = 1.0
    grid: str = "#d0d0d0"
    grid_px: float = 1.0
    dotted_grid: bool = False
    line_px: float = 2.0
    tick_px: float = 5
    ticks: str = "in"
    limit: str = "#c00000"

    @property
    def monochrome(self) -> bool:
        return len(self.palette) == 1

    def colour(self, pen: int) -> str:
        return self.palette[pen % len(self.palette)]

    def settings(self) -> dict[str, Any]:
        """For matplotlib, at 72 dots an inch, where a point is a pixel."""
        weight = "bold" if self.bold else "normal"
        ticks = {"color": self.frame, "labelcolor": self.ink, "direction": self.ticks}
        ticks_px = {"major.size": self.tick_px, "minor.size": self.tick_px / 2, "major.pad": 7}
        return {
            **{f"{axis}tick.{key}": value for axis in "xy" for key, value in {**ticks, **ticks_px}.items()},
            **dict.fromkeys(("figure.facecolor", "axes.facecolor", "legend.facecolor"), self.paper),
            **dict.fromkeys(("text.color", "axes.labelcolor", "lines.color"), self.ink),
            **dict.fromkeys(("axes.labelweight", "axes.titleweight"), weight),
            "xtick.major.pad": 9,  # clears the lowest label of the vertical axis
            "font.family": [self.font, "DejaVu Sans"],
            "font.size": self.font_px,
            "mathtext.fontset": "stix" if self.font == "STIXGeneral" else "dejavusans",
            "mathtext.default": "regular",
            "text.hinting": "no_hinting",
            "axes.edgecolor": self.frame,
            "axes.linewidth": self.frame_px,
            "axes.grid": True,
            "axes.grid.which": "both",
            "axes.axisbelow": True,
            "axes.titley": 1.0,
            "axes.titlesize": "medium",
            "axes.formatter.useoffset": False,
            "grid.color": self.grid,
            "grid.linewidth": self.grid_px,
            "grid.linestyle": ":" if self.dotted_grid else "-",
            "legend.fancybox": False,
            "legend.framealpha": 1.0,
            "legend.edgecolor": self.paper if self.name == "spreadsheet" else self.frame,
            "path.simplify": False,
        }


def style_of(look: str, suited: Sequence[str], dice: Dice) -> Style:
    """`suited` are the family's looks: a photo shows one of them, as a page or as a screen."""
    if look == "photo":
        subjects = [name for name in suited if name in ("textbook", "datasheet", "instrument")]
        style = _STYLES[dice.choice("look.subject", subjects or ["textbook"])](dice)
        return replace(style, line_px=max(style.line_px, 2.2))
    return _STYLES[look](dice)


def _textbook(dice: Dice) -> Style:
    font, size = dice.choice("look.font", [("STIXGeneral", 17), ("STIXGeneral", 18), ("DejaVu Serif", 14)])
    palette = dice.choice("look.palette", [_PRINT, _MATLAB, _PRINT, _BLACK])
    dotted = dice.share("look.grid") < 0.35
    return Style(
        "textbook",
        font,
        palette,
        (10, 46, 10, 6),
        size,
        grid="#9a9a9a" if dotted else "#d4d4d4",
        dotted_grid=dotted,
        line_px=dice.uniform("look.line", 1.7, 2.2),
        ticks=dice.choice("look.ticks", ["in", "in", "out"]),
        limit="#000000" if palette is _BLACK else "#b01010",
    )


def _datasheet(dice: Dice) -> Style:
    return Style(
        "datasheet",
        "DejaVu Sans",
        dice.choice("look.palette", [_BLACK, _BLACK, ("#000000", "#e00010", "#0050b0", "#008040", "#808080")]),
        (10, 50, 10, 42),
        dice.choice("look.font", [14, 15]),
        bold=dice.share("look.bold") < 0.7,
        frame_px=dice.choice("look.frame", [2.0, 2.0, 3.0]),
        grid=dice.choice("look.grid", ["#000000", "#231f20", "#404040"]),
        line_px=dice.uniform("look.line", 2.5, 2.9),
        tick_px=0,
        limit="#000000",
    )


def _spreadsheet(dice: Dice) -> Style:
    old = dice.share("look.palette") < 0.35
    return Style(
        "spreadsheet",
        "DejaVu Sans",
        _OLD_OFFICE if old else _OFFICE,
        (30, 14, 14, 66),
        dice.choice("look.font", [13, 14]),
        bold=old,
        ink="#000000" if old else "#595959",
        frame="#868686" if old else "#bfbfbf",
        grid="#a6a6a6" if old else "#d9d9d9",
        line_px=dice.uniform("look.line", 2.2, 2.8),
        tick_px=4 if old else 0,
        ticks="out",
    )


def _instrument(dice: Dice) -> Style:
    dotted = dice.share("look.grid") < 0.6
    return Style(
        "instrument",
        dice.choice("look.font", ["DejaVu Sans", "DejaVu Sans Mono"]),
        _PHOSPHOR,
        (0, 6, 110, 40),
        14,
        paper=dice.choice("look.paper", ["#000000", "#000000", "#0a1024", "#14171a"]),
        ink="#e4e4e4",
        frame="#a0a0a0",
        grid="#787878" if dotted else "#3c3c3c",
        dotted_grid=dotted,
        line_px=dice.uniform("look.line", 1.7, 2.1),
        limit="#ff4040",
    )


def _scan(dice: Dice) -> Style:
    fonts = [("STIXGeneral", 18), ("DejaVu Sans Mono", 15), ("DejaVu Sans", 15)]
    font, size = dice.choice("look.font", fonts)
    return Style(
        "scan",
        font,
        _BLACK,
        (36, 92, 36, 78),
        size,
        frame_px=1.8,
        grid=dice.choice("look.grid", ["#484848", "#707070"]),
        line_px=dice.uniform("look.line", 2.2, 2.6),
        tick_px=7,
        limit="#000000",
    )


_STYLES = {
    "textbook": _textbook,
    "datasheet": _datasheet,
    "spreadsheet": _spreadsheet,
    "instrument": _instrument,
    "scan": _scan,
}

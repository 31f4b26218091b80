"""What stands around the drawing: captions, page text, a chart's border, an instrument's bars and keys."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.text import Text
from matplotlib.transforms import IdentityTransform

from plotchain.suites.dice import Dice
from plotchain.suites.engine.looks.style import Style

READOUT_PX = 26  # the strip below the drawing

_PARAGRAPHS = (
    "The apparatus and the method of reducing the data were described in the preceding section. No correction has been "
    "applied to the values plotted below, since repeated runs agreed within the accuracy of the instruments. A fuller "
    "account of the calibration, with the sources of error that were considered, will be found in the appendix.",
    "The results are collected in the accompanying figure. They were obtained under steady conditions, after the "
    "equipment had been allowed to settle, and are thought to be typical of normal service. Care should be taken in "
    "extending them to other arrangements, for which separate tests are recommended before a design is released.",
)
_KEYS = (
    ("Source", "Display", "Cursor", "Measure", "Save", "More"),
    ("Scale", "Format", "Marker", "Average", "Trigger", "Return"),
    ("View", "Zoom", "Hold", "Setup", "Export", "Help"),
)


@dataclass(frozen=True)
class Furniture:
    figure: Figure
    style: Style
    dice: Dice

    def add(self, title: str, readouts: Sequence[tuple[str, str]]) -> None:
        width, height = self.figure.bbox.size
        getattr(self, f"_{self.style.name}")(title, width, height)
        left, bottom = self.style.pads[0] + 24.0, self.style.pads[1] + READOUT_PX / 2
        for text, colour in readouts:
            shown = self._text(left, bottom, text, color=colour)
            if self.style.name == "instrument":
                shown.set_bbox({"facecolor": "#1c1f24", "edgecolor": colour, "linewidth": 1, "pad": 4})
            left += shown.get_window_extent().width + 26

    def _textbook(self, title: str, width: float, height: float) -> None:
        number = f"{self.dice.choice('look.chapter', range(2, 15))}.{self._number}"
        lead = self._text(40, 26, f"{self.dice.choice('look.word', ['Figure', 'FIGURE', 'Fig.'])} {number}", bold=True)
        self._text(lead.get_window_extent().x1 + 14, 26, f"{title}.")

    def _datasheet(self, title: str, width: float, height: float) -> None:
        heading = self.dice.choice("look.heading", ["Typical Characteristics", "PERFORMANCE DATA", "Application Data"])
        self._text(20, height - 18, heading, bold=True, size=17)
        revision = f"DS-{self.dice.bits('look.sheet') % 9000 + 1000}  Rev. {self.dice.choice('look.issue', 'ABCDE')}"
        self._text(width - 20, height - 19, revision, ha="right", size=12)
        self._box(20, height - 35, width - 40, 3, self.dice.choice("look.rule", ["#000000", "#000000", "#b01020"]))
        self._text(width / 2, 28, f"Figure {self._number}. {title}", ha="center", bold=True, size=17)

    def _spreadsheet(self, title: str, width: float, height: float) -> None:
        if self.dice.share("look.cells") < 0.6:  # a screenshot that takes in some of the worksheet
            self._box(0, height - 20, width, 20, "#ececec")
            self._box(0, 0, 22, height, "#ececec")
            for column, left in enumerate(range(22, int(width) - 70, 96)):
                self._box(left, 0, 1, height, "#d4d4d4")
                self._text(left + 48, height - 11, chr(ord("D") + column), ha="center", size=12, color="#444444")
            for row, top in enumerate(range(int(height) - 20, 26, -30)):
                self._box(0, top, width, 1, "#d4d4d4")
                self._text(11, top - 15, str(row + 1), ha="center", size=12, color="#444444")
        self._box(28, 8, width - 36, height - 35, self.style.paper, self.style.frame)
        self._text(width / 2, height - 50, title, ha="center", size=20, bold=self.style.bold)

    def _instrument(self, title: str, width: float, height: float) -> None:
        bar = self.dice.choice("look.bar", ["#2b2f36", "#1b2f5e", "#3a3a3a"])
        state, lamp = self.dice.choice("look.state", [("STOP", "#ff4a3c"), ("HOLD", "#ffb020"), ("RUN", "#40e050")])
        self._box(0, height - 34, width, 34, bar)
        self._box(8, height - 29, 64, 24, "#000000", lamp)
        self._text(40, height - 18, state, ha="center", color=lamp, bold=True)
        self._text(88, height - 18, title)
        clock = self.dice.bits("look.clock")
        time = f"{2015 + clock % 10}-{clock % 12 + 1:02}-{clock % 27 + 1:02} {clock % 11 + 8:02}:{clock % 59:02}"
        self._text(width - 12, height - 18, time, ha="right", size=13)
        self._box(width - 104, 0, 104, height - 36, "#15171b")
        keys = self.dice.choice("look.keys", _KEYS)
        step = (height - 44) / len(keys)
        for place, key in enumerate(keys):
            top = height - 40 - place * step
            chosen = place == self._number % len(keys)
            self._box(width - 99, top - step + 6, 94, step - 6, bar, "#30c0e0" if chosen else "#60646c")
            self._box(width - 98, top - 3, 92, 2, "#7c828c")
            self._text(width - 52, top - step / 2, key, ha="center", size=13)

    def _scan(self, title: str, width: float, height: float) -> None:
        words = self.dice.choice("look.paragraph", _PARAGRAPHS).split()
        letter_px = {"STIXGeneral": 0.42, "DejaVu Sans": 0.53}.get(self.style.font, 0.61) * self.style.font_px
        for row in range(2):
            line = ""
            while words and (len(line) + len(words[0])) * letter_px < width - 130:
                line += f"{words.pop(0)} "
            self._text(56, height - 32 - 24 * row, line)
        self._text(width / 2, 70, f"Figure {self._number}.- {title}.", ha="center")
        page = self.dice.choice("look.page", range(8, 140))
        self._text(width - 70 if page % 2 else 56, 32, str(page), bold=True)

    @property
    def _number(self) -> int:
        return self.dice.choice("look.figure", range(1, 25))

    def _text(self, x: float, y: float, text: str, *, bold: bool = False, **more: Any) -> Text:
        weight = "bold" if bold else "normal"
        return self.figure.text(x, y, text, transform=IdentityTransform(), va="center", weight=weight, **more)

    def _box(self, x: float, y: float, width: float, height: float, face: str, edge: str = "none") -> None:
        box = Rectangle((x, y), width, height, facecolor=face, edgecolor=edge, linewidth=1, zorder=-1)
        box.set_transform(IdentityTransform())
        self.figure.add_artist(box)

"""The frame of a plot: where data lands in pixels, and the spines, grid, ticks and labels around it."""

from dataclasses import dataclass

from numpy.typing import ArrayLike

from plotchain.suites.v1.drawing.axis import Axis, Floats
from plotchain.suites.v1.drawing.sheet import Paper
from plotchain.suites.v1.style import MAJOR_GRID_COLOUR, MINOR_GRID_COLOUR, Look

LEFT, RIGHT, BOTTOM, TOP = 116, 924, 80, 580
MAJOR_TICK, MINOR_TICK = 8, 4
LABEL_GAP = 14
AXIS_TITLE_SIZE = 19
FRAME_LAYER = 3


@dataclass(frozen=True)
class Frame:
    x: Axis
    y: Axis
    right: int = RIGHT

    def across(self, value: ArrayLike) -> Floats:
        return LEFT + self.x.fraction(value) * (self.right - LEFT)

    def up(self, value: ArrayLike) -> Floats:
        return BOTTOM + self.y.fraction(value) * (TOP - BOTTOM)

    def draw(self, sheet: Paper, style: Look, *, grid: bool) -> None:
        x_ticks, y_ticks = (axis.ticks(sparse=not style.difficulty.aids) for axis in (self.x, self.y))
        major = self.across(list(x_ticks.labelled)), self.up(list(y_ticks.labelled))
        minor = self.across(x_ticks.minor), self.up(y_ticks.minor)
        if grid and style.difficulty.minor_grid:
            self._grid(sheet, *minor, MINOR_GRID_COLOUR)
        if grid and style.difficulty.aids:
            self._grid(sheet, *major, MAJOR_GRID_COLOUR)

        spines = [(LEFT, BOTTOM, self.right, BOTTOM), (LEFT, BOTTOM, LEFT, TOP)]
        if style.boxed:
            spines += [(LEFT, TOP, self.right, TOP), (self.right, BOTTOM, self.right, TOP)]
        sheet.rules(spines, "black", 2, zorder=FRAME_LAYER).set_solid_capstyle("projecting")
        for (columns, rows), length, width in ((major, MAJOR_TICK, 2), (minor, MINOR_TICK, 1)):
            marks = [(x, BOTTOM, x, BOTTOM - length) for x in columns] + [(LEFT, y, LEFT - length, y) for y in rows]
            sheet.rules(marks, "black", width, zorder=FRAME_LAYER)

        for column, text in zip(major[0], x_ticks.labelled.values(), strict=True):
            sheet.text(column, BOTTOM - LABEL_GAP - 14, text, ha="center", va="baseline")
        labels = [
            sheet.text(LEFT - LABEL_GAP, row - 6.5, text, ha="right", va="baseline")
            for row, text in zip(major[1], y_ticks.labelled.values(), strict=True)
        ]
        sheet.text((LEFT + self.right) / 2, 20, self.x.label, AXIS_TITLE_SIZE, ha="center", va="baseline")
        beside = max(labels, key=lambda label: len(label.get_text())).get_window_extent().x0 - 10
        sheet.text(beside, (BOTTOM + TOP) / 2, self.y.label, AXIS_TITLE_SIZE, ha="right", va="center", rotation=90)

    def _grid(self, sheet: Paper, columns: Floats, rows: Floats, colour: str) -> None:
        lines = [(x, BOTTOM, x, TOP) for x in columns] + [(LEFT, y, self.right, y) for y in rows]
        sheet.rules(lines, colour, zorder=0)

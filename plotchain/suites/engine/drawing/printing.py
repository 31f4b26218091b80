"""Turns a sheet into pixels, and checks that its text can be read."""

from collections.abc import Mapping, Set
from itertools import combinations
from typing import Any

import numpy as np
from matplotlib.text import Text
from PIL import Image

from plotchain.suites.engine.drawing.labels import Labels
from plotchain.suites.engine.drawing.series import Series
from plotchain.suites.engine.drawing.sheet import Sheet
from plotchain.suites.engine.drawing.ticks import tidy_ticks
from plotchain.suites.engine.geometry import Floats, Unfair, centre_and_size, distances, filled_box, joined

_SMALLEST_FONT_PX = 11


class Print:
    """`blank` has the axes, grids and colour fields, but no series and none of their names."""

    def __init__(
        self, sheet: Sheet, reserved: Floats, asked: Mapping[Series, list[Floats]], wholes: Set[Series]
    ) -> None:
        self.sheet = sheet
        tidy_ticks(sheet)
        texts = _draw_noting_text(sheet)
        sheet.check_calibration()
        self.blank = self._pixels()
        size = np.array(sheet.figure.bbox.size)
        self.printed = joined(_legible(texts, size))
        if len(reserved) and distances(reserved, self.printed).min() < 2:
            raise Unfair("text covers a read")
        self.labels = Labels(sheet, self.printed, reserved, asked, wholes)
        for number, box in enumerate(self.labels.boxes):
            if (box < 2).any() or (box > size - 2).any():
                raise Unfair("a label is cut off")
            if distances(box, joined([self.printed, *self.labels.boxes[:number]]), 3).min() < 1.5:
                raise Unfair("a label touches other text")

    def whole(self) -> Image.Image:
        for artist in sorted(self.sheet.overlay, key=lambda one: one.get_zorder()):
            self.sheet.figure.draw_artist(artist)
        return self._pixels()

    def _pixels(self) -> Image.Image:
        canvas: Any = self.sheet.canvas
        return Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")


def _draw_noting_text(sheet: Sheet) -> list[Text]:
    """Only the renderer knows which tick labels are drawn. It is not told of text that has several lines."""
    canvas: Any = sheet.canvas
    renderer, drawn = canvas.get_renderer(), []
    draw_text = renderer.draw_text

    def noting(*arguments: Any, mtext: Text | None = None, **more: Any) -> None:
        drawn.append(mtext)
        draw_text(*arguments, mtext=mtext, **more)

    renderer.draw_text = noting
    canvas.draw()
    del renderer.draw_text
    for ax in sheet.figure.axes:
        drawn += [text for text in (*ax.texts, ax.title, ax.xaxis.label, ax.yaxis.label) if "\n" in text.get_text()]
    return [text for text in dict.fromkeys(drawn) if text and text.get_text().strip()]


def _legible(texts: list[Text], size: Floats) -> list[Floats]:
    boxes = [(Text.get_window_extent(text), text) for text in texts]
    for box, text in boxes:
        if float(text.get_fontsize()) < _SMALLEST_FONT_PX:
            raise ValueError(f"the text {text.get_text()!r} is smaller than {_SMALLEST_FONT_PX} px")
        if (box.get_points() < 1).any() or (box.get_points() > size - 1).any():
            raise Unfair(f"the text {text.get_text()!r} is cut off")
    edges = [(*box.extents, text.get_text()) for box, text in boxes]
    for (left, bottom, right, top, one), (x0, y0, x1, y1, other) in combinations(edges, 2):
        if left < x1 and x0 < right and bottom < y1 - 4 and y0 < top - 4:  # boxes have room for descenders
            raise Unfair(f"the texts {one!r} and {other!r} overlap")
    return [filled_box(*centre_and_size(box)) for box, _ in boxes]

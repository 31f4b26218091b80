"""The picture that the rows of one item name: its file, and its page, crop and dpi."""

import posixpath
from collections.abc import Sequence
from typing import NamedTuple

from plotchain.dataset.boxes import WHOLE, Box
from plotchain.dataset.tables.curve_cells import read_crop
from plotchain.dataset.tables.rows import Row


class RowPicture(NamedTuple):
    """The page and the dpi are checked with those of any other dataset, once the file is known to be a PDF."""

    image: str | None
    page: str | None
    crop: Box
    dpi: str | None


def picture_of(rows: Sequence[Row]) -> RowPicture:
    crop = WHOLE
    if written := shared(rows, "crop"):
        try:
            crop = read_crop(written)
        except ValueError as error:
            next(row for row in rows if row.text("crop")).complain("crop", f"the crop {error}")
    return RowPicture(shared(rows, "image"), shared(rows, "page"), crop, shared(rows, "dpi"))


def shared(rows: Sequence[Row], column: str) -> str | None:
    """What belongs to the whole item may stand in just one of its rows."""
    given = [(image_of(row) if column == "image" else row.text(column), row) for row in rows if row.text(column)]
    for text, row in given:
        if text != given[0][0]:
            first = given[0][1].address(column)
            row.complain(column, f"rows with one id are one item, but the {column} differs from that in {first}")
    return given[0][0] if given else None


def image_of(row: Row) -> str:
    return posixpath.normpath(row.text("image").replace("\\", "/"))

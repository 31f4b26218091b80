"""Turns a table into items, and lists everything that is wrong with it."""

from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from plotchain._util import limits
from plotchain._util.errors import PlotChainError
from plotchain._util.text import printable
from plotchain.dataset.folder import DatasetFolder
from plotchain.dataset.item import Item
from plotchain.dataset.lines import ItemReader
from plotchain.dataset.tables.curve_cells import ends_of
from plotchain.dataset.tables.curves import CurveRows, RowCurve
from plotchain.dataset.tables.entries import build_entry, item_id, rows_by_field
from plotchain.dataset.tables.files import read_sheets
from plotchain.dataset.tables.numbers import Notation
from plotchain.dataset.tables.pictures import picture_of
from plotchain.dataset.tables.rows import Row, question_rows

_COLUMN_OF_KEY = {"image_path": "image", "type": "family", "ground_truth": "field", "prompt": "question"}
_NOTICES_ABOUT_CURVES = 10


@dataclass(frozen=True)
class TableContents:
    items: list[Item]  # count only if there are no problems
    problems: list[str]  # in the order of their cells
    notices: list[str]


def read_table(path: Path, folder: DatasetFolder, *, decode_images: bool) -> TableContents:
    sheets, notices = read_sheets(path)
    try:
        rows = question_rows(sheets)
    except PlotChainError as error:
        return TableContents([], [str(error)], notices)
    numbers = [row.cell(name) for row in rows for name in ("value", "tolerance")]
    numbers += [end for row in rows if row.is_curve for name in ("x_axis", "y_axis") for end in ends_of(row.text(name))]
    notation = Notation.of(numbers, rows[0].sheet.separator if rows else "")
    groups: dict[str, list[Row]] = {}
    for row in rows:
        groups.setdefault(item_id(row), []).append(row)
    # All curves are read first, since an item's diagnosis needs the other curves of its picture.
    curve_rows = CurveRows(folder, notation)
    curves = {
        key: curve_rows.of_item(group, picture_of(group))
        for key, group in groups.items()
        if any(row.is_curve for row in group)
    }
    items = []
    faulty_items = 0
    for key, group in groups.items():
        if item := _item(group, curves.get(key, {}), notation, folder, decode_images):
            items.append(item)
        if any(row.problems for row in group):
            faulty_items += 1
        if faulty_items > limits.PROBLEMS_LISTED:
            break
    found = (row.sheet.message(row.number, *problem) for row in rows for problem in sorted(row.problems.items()))
    problems = list(islice(found, limits.PROBLEMS_LISTED))
    if next(found, None):
        problems.append(printable(f"{path}: too many problems; the rest are not listed"))
    notices += _first_of_each_kind(rows)
    return TableContents(items, problems, notices)


def _first_of_each_kind(rows: list[Row]) -> list[str]:
    """The first notice about a column speaks for all of it. Curves are separate files, so each has its own."""
    of_numbers = [row.notice for row in rows if row.notice and not row.is_curve]
    of_curves = [row.notice for row in rows if row.notice and row.is_curve]
    return of_numbers[:1] + of_curves[:_NOTICES_ABOUT_CURVES]


def _item(
    rows: list[Row], curves: dict[Row, RowCurve], notation: Notation, folder: DatasetFolder, decode_image: bool
) -> Item | None:
    """The item of the rows that share an id. Its problems are noted on the rows that cause them."""
    fields = rows_by_field(rows)
    cells = {name: row.address("tolerance") for name, row in fields.items()}
    reader = ItemReader(folder, decode_image=decode_image, key_names=_COLUMN_OF_KEY, tolerance_cells=cells)
    item = reader.check(build_entry(rows, fields, curves, notation), rows[0].number)
    for problem in reader.problems[: limits.PROBLEMS_LISTED]:
        column, text = reader.subjects.get(problem, ("field", None))
        cause = next((row for row in rows if row.text(column) and text in (None, row.text(column))), rows[0])
        cause.complain(column, problem)
    return item

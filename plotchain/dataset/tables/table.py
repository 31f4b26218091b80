"""Turns a table into items, and lists everything that is wrong with it."""

from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from plotchain._util import limits
from plotchain._util.errors import PlotChainError
from plotchain._util.reading import read_bytes
from plotchain._util.text import printable
from plotchain.dataset.item import Item
from plotchain.dataset.lines import ItemReader
from plotchain.dataset.tables.cells import Sheet
from plotchain.dataset.tables.delimited import read_delimited
from plotchain.dataset.tables.entries import build_entry, item_id, rows_by_field
from plotchain.dataset.tables.numbers import Notation
from plotchain.dataset.tables.rows import Row, question_rows

_COLUMN_OF_KEY = {"image_path": "image", "type": "family", "ground_truth": "field", "prompt": "question"}


@dataclass(frozen=True)
class TableContents:
    items: list[Item]  # count only if there are no problems
    problems: list[str]  # in the order of their cells
    notices: list[str]


def read_table(path: Path, real_root: str, *, decode_images: bool) -> TableContents:
    sheets, notices = _sheets(path)
    try:
        rows = question_rows(sheets)
    except PlotChainError as error:
        return TableContents([], [str(error)], notices)
    numbers = (row.cell(name) for row in rows for name in ("value", "tolerance"))
    notation = Notation.of(numbers, rows[0].sheet.separator if rows else "")
    groups: dict[str, list[Row]] = {}
    for row in rows:
        groups.setdefault(item_id(row), []).append(row)
    items = []
    faulty_items = 0
    for group in groups.values():
        if item := _item(group, notation, real_root, decode_images):
            items.append(item)
        if any(row.problems for row in group):
            faulty_items += 1
        if faulty_items > limits.PROBLEMS_LISTED:
            break
    found = (row.sheet.message(row.number, *problem) for row in rows for problem in sorted(row.problems.items()))
    problems = list(islice(found, limits.PROBLEMS_LISTED))
    if next(found, None):
        problems.append(printable(f"{path}: too many problems; the rest are not listed"))
    notices += [row.notice for row in rows if row.notice][:1]  # The first speaks for its whole column.
    return TableContents(items, problems, notices)


def _item(rows: list[Row], notation: Notation, real_root: str, decode_image: bool) -> Item | None:
    """The item of the rows that share an id. Its problems are noted on the rows that cause them."""
    fields = rows_by_field(rows)
    cells = {name: row.address("tolerance") for name, row in fields.items()}
    reader = ItemReader(real_root, decode_image=decode_image, key_names=_COLUMN_OF_KEY, tolerance_cells=cells)
    item = reader.check(build_entry(rows, fields, notation), rows[0].number)
    for problem in reader.problems[: limits.PROBLEMS_LISTED]:
        column, text = reader.subjects.get(problem, ("field", None))
        cause = next((row for row in rows if row.text(column) and text in (None, row.text(column))), rows[0])
        cause.complain(column, problem)
    return item


def _sheets(path: Path) -> tuple[list[Sheet], list[str]]:
    """The file's sheets, and notices. Programs that export for Excel give either suffix to either kind of file."""
    content = read_bytes(path)
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise PlotChainError(f"{path}: is an old .xls workbook, or has a password; save it as .xlsx without one")
    if not content.startswith(b"PK\x03\x04"):
        from plotchain.dataset.tables.encoding import decode_table

        text, notices = decode_table(path, content)
        return [read_delimited(path, text)], notices
    from plotchain.dataset.tables.workbook import read_workbook

    return read_workbook(path, content), []

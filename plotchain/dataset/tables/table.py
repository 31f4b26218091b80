"""Turns a table into items, and lists everything that is wrong with it."""

from pathlib import Path

from plotchain._util.errors import PlotChainError
from plotchain._util.reading import read_bytes
from plotchain.dataset.item import Item
from plotchain.dataset.lines import ItemReader
from plotchain.dataset.tables.cells import Sheet
from plotchain.dataset.tables.delimited import read_delimited
from plotchain.dataset.tables.entries import build_entry, item_id, rows_by_field
from plotchain.dataset.tables.numbers import Notation
from plotchain.dataset.tables.rows import Row, question_rows

_COLUMN_OF_KEY = {"image_path": "image", "type": "family", "ground_truth": "field", "prompt": "question"}


def read_table(path: Path, real_root: str, *, decode_images: bool) -> tuple[list[Item], list[str]]:
    """The items, which count only if there are no problems, and the problems in the order of their cells."""
    rows = question_rows(_sheets(path))
    numbers = (row.cell(name) for row in rows for name in ("value", "tolerance"))
    notation = Notation.of(numbers, rows[0].sheet.separator if rows else "")
    groups: dict[str, list[Row]] = {}
    for row in rows:
        groups.setdefault(item_id(row), []).append(row)
    items = []
    for group in groups.values():
        fields = rows_by_field(group)
        cells = {name: row.address("tolerance") for name, row in fields.items()}
        reader = ItemReader(real_root, decode_image=decode_images, key_names=_COLUMN_OF_KEY, tolerance_cells=cells)
        if item := reader.check(build_entry(group, fields, notation), group[0].number):
            items.append(item)
        for problem in reader.problems:
            column, text = reader.subjects.get(problem, ("field", None))
            cause = next((row for row in group if row.text(column) and text in (None, row.text(column))), group[0])
            cause.complain(column, problem)
    return items, [row.sheet.message(row.number, *problem) for row in rows for problem in sorted(row.problems.items())]


def _sheets(path: Path) -> list[Sheet]:
    """By content: programs that export for Excel give either suffix to either kind of file."""
    content = read_bytes(path)
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise PlotChainError(f"{path}: is an old .xls workbook, or has a password; save it as .xlsx without one")
    if not content.startswith(b"PK\x03\x04"):
        return [read_delimited(path, content)]
    from plotchain.dataset.tables.workbook import read_workbook

    return read_workbook(path, content)

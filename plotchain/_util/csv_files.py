"""Writes CSV in which numbers stay numbers and text stays text."""

import csv
from collections.abc import Iterable, Sequence
from pathlib import Path

from plotchain._util.text import printable
from plotchain._util.writing import FileKind, replacing

_LEADING_COLUMNS = 4


def table_kind(columns: str, own_columns: Sequence[str] = ()) -> FileKind:
    """An earlier release may have written fewer columns. A file with any other column is the user's."""
    names = [*columns.split(), *map(_inert, own_columns)]

    def is_start(start: bytes) -> bool:
        header = next(csv.reader(start.decode(errors="replace").splitlines()), [])
        return header[:_LEADING_COLUMNS] == names[:_LEADING_COLUMNS] and set(header) <= set(names)

    return FileKind("table", is_start)


def write_csv(path: Path, columns: str, rows: Iterable[Sequence[object]], own_columns: Sequence[str] = ()) -> None:
    """`columns` are separated by spaces, and a user's `own_columns` follow them. None is an empty cell."""
    with replacing(path, table_kind(columns, own_columns)) as stream:
        writer = csv.writer(stream)
        writer.writerow([*columns.split(), *map(_inert, own_columns)])
        writer.writerows([_inert(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)


def _inert(cell: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    cell = printable(cell)
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell

"""Writes CSV in which numbers stay numbers and text stays text."""

import csv
from collections.abc import Iterable, Sequence
from pathlib import Path

from plotchain._util.text import printable
from plotchain._util.writing import replacing


def write_csv(path: Path, columns: str, rows: Iterable[Sequence[object]]) -> None:
    """`columns` are separated by spaces. None is an empty cell."""
    with replacing(path) as stream:
        writer = csv.writer(stream)
        writer.writerow(columns.split())
        writer.writerows([_inert(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)


def _inert(cell: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    cell = printable(cell)
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell

"""Reads the visible sheets of an .xlsx workbook."""

import datetime
import io
import re
import warnings
import zipfile
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.utils.escape import unescape

from plotchain._util import limits
from plotchain._util.errors import PlotChainError
from plotchain._util.text import printable
from plotchain.dataset.tables.cells import Cell, Sheet

_FORMAT_LITERAL = re.compile(r'"[^"]*"|\\.')
_FORMAT_SPACING = re.compile(r"[_*].|\[[^\]]*\]")
_NOT_CALCULATED = "is a formula without a result; open the workbook in a spreadsheet program, recalculate and save it"


def read_workbook(path: Path, content: bytes) -> list[Sheet]:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(member.file_size for member in archive.infolist()) > limits.TEXT_FILE_BYTES:
                raise ValueError(f"unpacked, it is over the limit of {limits.TEXT_FILE_BYTES:,} bytes")
            # Libraries that cannot calculate store 0 for each formula, and ask the next program to do it.
            uncalculated = b'fullCalcOnLoad="1"' in archive.read("xl/workbook.xml")
        with warnings.catch_warnings(action="ignore"):
            results = openpyxl.load_workbook(io.BytesIO(content), data_only=True, keep_links=False)
            formulas = openpyxl.load_workbook(io.BytesIO(content), keep_links=False)
    except Exception as error:  # openpyxl has no error type for a damaged file.
        raise PlotChainError(printable(f"{path}: cannot be read as an .xlsx workbook: {error}")) from error
    visible = [sheet for sheet in results.worksheets if sheet.sheet_state == "visible"]
    return [
        Sheet(path, _rows(sheet, formulas[sheet.title], uncalculated), sheet.title if visible[1:] else "")
        for sheet in visible
    ]


def _rows(results: Any, formulas: Any, uncalculated: bool) -> dict[int, dict[int, Cell]]:
    rows: dict[int, dict[int, Cell]] = {}
    # The public iterators make every cell up to the farthest formatted one, which may be billions.
    for (row, column), stored in sorted(results._cells.items()):
        no_result = stored.data_type == "n" and (stored.value is None or (uncalculated and stored.value == 0))
        if no_result and formulas.cell(row, column).data_type == "f":
            rows.setdefault(row, {})[column] = Cell(problem=_NOT_CALCULATED)
        elif cell := _cell(stored.value, stored.number_format):
            rows.setdefault(row, {})[column] = cell
    for merged in results.merged_cells.ranges:
        if cell := rows.get(merged.min_row, {}).get(merged.min_col, Cell()):
            for row in rows.keys() & range(merged.min_row, merged.max_row + 1):
                rows[row][merged.min_col] = cell
    return rows


def _cell(value: object, number_format: str) -> Cell:
    if value is None:
        return Cell()
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        return Cell(str(value).removesuffix(" 00:00:00"), is_date=True)
    if isinstance(value, bool) or not isinstance(value, int | float):
        return Cell(re.sub(r"\r\n?", "\n", unescape(str(value))).strip())
    shown = _FORMAT_SPACING.sub("", number_format)
    if "%" in _FORMAT_LITERAL.sub("", shown):
        return Cell(f"{value * 100:.15g}%", is_number=True)
    return Cell(repr(value).removesuffix(".0") + ("%" if "%" in shown else ""), is_number=True)

"""Reads the visible sheets of an .xlsx workbook.

`load_workbook` makes a cell for every place in a merged range, which may be millions, and gives a formula or its result
but not both. So this takes openpyxl's own steps one by one, and streams each sheet through its parser.
"""

import io
import re
import warnings
import zipfile
from bisect import bisect_left, bisect_right
from pathlib import Path
from typing import Any

from openpyxl.reader.excel import ExcelReader
from openpyxl.styles.numbers import BUILTIN_FORMATS, BUILTIN_FORMATS_MAX_SIZE
from openpyxl.styles.stylesheet import apply_stylesheet
from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser
from openpyxl.worksheet.cell_range import CellRange

from plotchain._util import limits
from plotchain._util.errors import PlotChainError
from plotchain._util.text import printable
from plotchain.dataset.tables.cells import Cell, FilledSheet
from plotchain.dataset.tables.shown import cell_as_shown

# Strict Open XML is the usual format under other namespaces.
_USUAL_NAMESPACES = {
    b"purl.oclc.org/ooxml/spreadsheetml/": b"schemas.openxmlformats.org/spreadsheetml/2006/",
    b"purl.oclc.org/ooxml/officeDocument/": b"schemas.openxmlformats.org/officeDocument/2006/",
}
# Only before a cell or row that states its own place, since the others are placed by counting.
_EMPTY_CELLS = re.compile(rb'(?:<c r="[^<>/]*+/>(?=<c r="|</row>))++')
_EMPTY_ROWS = re.compile(rb'(?:<row r="[^<>/]*+(?:/>|>(?:<c r="[^<>/]*+/>)*+</row>)(?=<row r="|</sheetData>))++')
# Libraries that cannot calculate store 0 for each formula, and ask the next program to do it.
_ASKS_FOR_CALCULATION = re.compile(rb"""fullCalcOnLoad\s*=\s*["']\s*(1|true)\s*["']""")
_PICTURE_FORMULA = re.compile(r"(_xlfn\.)?(IMAGE|DISPIMG)\(")

_NOT_CALCULATED = "is a formula without a result; open the workbook in a spreadsheet program, recalculate and save it"
_PICTURE = "is a picture inside the cell; save it as a file beside the workbook, and write the file's name here"


class _Package(zipfile.ZipFile):
    """A workbook's parts as openpyxl expects them, and no more of them than the limit."""

    unpacked_bytes = 0

    def open(self, name: Any, *args: Any, **kwargs: Any) -> io.BytesIO:
        self.unpacked_bytes += self.getinfo(name).file_size
        if self.unpacked_bytes > limits.WORKBOOK_XML_BYTES:
            raise ValueError(f"unpacked, its sheets are over the limit of {limits.WORKBOOK_XML_BYTES:,} bytes")
        with super().open(name) as part:
            content = part.read(self.getinfo(name).file_size)
        for strict, usual in _USUAL_NAMESPACES.items():
            content = content.replace(strict, usual)
        return io.BytesIO(content)


class _CellParser(WorkSheetParser):
    """Also notes what the stored value does not show: a formula, and a picture."""

    def parse_cell(self, element: Any) -> Any:
        formula = element.findtext(FORMULA_TAG)
        is_picture = element.get("t") == "e" and "vm" in element.attrib
        extras = {"formula": formula, "is_picture": is_picture or _PICTURE_FORMULA.match(formula or "")}
        return super().parse_cell(element) | extras


def read_workbook(path: Path, content: bytes) -> list[FilledSheet]:
    try:
        with warnings.catch_warnings(action="ignore"):
            return _Workbook(content).visible_sheets(path)
    except PlotChainError:
        raise
    except Exception as error:  # openpyxl has no error type for a damaged file.
        raise PlotChainError(printable(f"{path}: cannot be read as an .xlsx workbook: {error}")) from error


class _Workbook:
    def __init__(self, content: bytes) -> None:
        self._package = _Package(io.BytesIO(content))
        self._reader: Any = ExcelReader(io.BytesIO(content), data_only=True, keep_links=False, rich_text=True)
        self._reader.archive = self._package
        self._reader.read_manifest()
        self._reader.read_strings()
        self._reader.read_workbook()
        self._book: Any = self._reader.wb
        apply_stylesheet(self._package, self._book)
        settings = self._package.read(self._reader.parser.workbook_part_name)
        self._is_uncalculated = bool(_ASKS_FOR_CALCULATION.search(settings))

    def visible_sheets(self, path: Path) -> list[FilledSheet]:
        parts = {
            sheet.name: relation.target
            for sheet, relation in self._reader.parser.find_sheets()
            if sheet.state == "visible" and "chartsheet" not in relation.Type
        }
        has_pictures = any("/media/" in name for name in self._package.namelist())
        sheets = [FilledSheet(path, name if len(parts) > 1 else "", has_pictures=has_pictures) for name in parts]
        for sheet, part in zip(sheets, parts.values(), strict=True):
            self._fill(sheet, part)
        return sheets

    def _fill(self, sheet: FilledSheet, part: str) -> None:
        # A formatted column stores a million empty cells, and dropping them is much quicker than parsing them.
        content = _EMPTY_CELLS.sub(b"", _EMPTY_ROWS.sub(b"", self._package.read(part)))
        parser = _CellParser(
            io.BytesIO(content),
            self._reader.shared_strings,
            data_only=True,
            epoch=self._book.epoch,
            date_formats=self._book._date_formats,
            timedelta_formats=self._book._timedelta_formats,
            rich_text=True,
        )
        for _, row in parser.parse():
            for stored in row:
                if cell := self._cell(stored):
                    sheet.add_row(stored["row"], {stored["column"]: cell})
        sheet.rows = dict(sorted(sheet.rows.items()))
        _spread_merged_cells(sheet, list(parser.merged_cells.mergeCell) if parser.merged_cells else [])

    def _cell(self, stored: dict[str, Any]) -> Cell:
        value = stored["value"]
        if stored["is_picture"]:
            return Cell(problem=_PICTURE)
        is_placeholder = value is None or (self._is_uncalculated and value == 0)
        if stored["formula"] is not None and stored["data_type"] == "n" and is_placeholder:
            return Cell(problem=_NOT_CALCULATED)
        return cell_as_shown(value, self._number_format(stored["style_id"] or 0))

    def _number_format(self, style: int) -> str:
        number = self._book._cell_styles[style].numFmtId
        if number < BUILTIN_FORMATS_MAX_SIZE:
            return BUILTIN_FORMATS.get(number, "General")
        return str(self._book._number_formats[number - BUILTIN_FORMATS_MAX_SIZE])


def _spread_merged_cells(sheet: FilledSheet, ranges: list[CellRange]) -> None:
    """A merged cell hides what lies under it, and counts in each of its rows that holds anything else."""
    filled_rows = list(sheet.rows)
    shown = []
    for merged in ranges:
        rows = filled_rows[bisect_left(filled_rows, merged.min_row) : bisect_right(filled_rows, merged.max_row)]
        for row in rows:
            cells = sheet.rows[row]
            sheet.count_cells(row, 1)
            for column in [column for column in cells if merged.min_col <= column <= merged.max_col]:
                if (row, column) != (merged.min_row, merged.min_col):
                    del cells[column]
        if cell := sheet.rows.get(merged.min_row, {}).get(merged.min_col):
            shown.append((rows, merged.min_col, cell))
    for rows, column, cell in shown:
        for row in rows:
            if sheet.rows[row]:
                sheet.rows[row][column] = cell

"""Reads CSV and its relatives, as spreadsheets save them in any country."""

import csv
import re
from collections.abc import Callable, Iterator
from itertools import compress, islice
from pathlib import Path

from plotchain._util import limits
from plotchain._util.errors import PlotChainError
from plotchain.dataset.tables.cells import Cell, FilledSheet
from plotchain.dataset.tables.header import find_header

_SEPARATORS = ",;\t|"
_HEADER_WITHIN_LINES = 200
_SEP_LINE = re.compile(r'"?sep=(.)"?[,;\t ]*\n', re.IGNORECASE)
_KEPT_AS_TEXT = re.compile(r'="([^"]*)"')


class _Lines:
    """The lines of a text that ends with a line break. A sheet may hold a million empty rows, which can be skipped."""

    def __init__(self, text: str, separators: str) -> None:
        self.position = 0
        self._text = text
        self._empty_cells = re.compile(rf'(?:[{re.escape(separators)}\s\0]++|"")*+')

    def __iter__(self) -> Iterator[str]:
        while end := self._text.find("\n", self.position) + 1:
            line = self._text[self.position : end]
            self.position = end
            yield line

    def skip_empty_rows(self) -> int:
        """Moves on to the next line that holds anything, and returns the number of lines that were passed."""
        empty = self._empty_cells.match(self._text, self.position)
        assert empty is not None
        skipped = self._text.count("\n", *empty.span())
        if skipped:
            self.position = self._text.rindex("\n", *empty.span()) + 1
        return skipped


def read_delimited(path: Path, text: str, choose_separator: Callable[[list[str]], str] | None = None) -> FilledSheet:
    text = text.replace("\ufeff", "").rstrip("\x1a")
    for line_end in ("\r\r\n", "\r\n", "\r"):
        text = text.replace(line_end, "\n")
    text += "\n"
    if declared := _SEP_LINE.match(text):
        return _sheet(path, text[declared.end() :], declared[1])
    first_lines = list(islice(_filled_lines(text), _HEADER_WITHIN_LINES))
    if choose_separator:
        separator = choose_separator(first_lines)
        if separator == ", ":  # The csv module takes only one character.
            return _sheet(path, text.replace(separator, "\t"), "\t")
        return _sheet(path, re.sub(r"[ \t]+", " ", text) if separator == " " else text, separator)
    return _sheet(path, text, max(_SEPARATORS, key=lambda separator: _columns_found(path, first_lines, separator)))


def _filled_lines(text: str) -> Iterator[str]:
    lines = _Lines(text, _SEPARATORS)
    lines.skip_empty_rows()
    for line in lines:
        yield line[: limits.LINE_CHARACTERS]
        lines.skip_empty_rows()


def _columns_found(path: Path, lines: list[str], separator: str) -> int:
    sheet = FilledSheet(path)
    for number, line in enumerate(lines, start=1):
        try:
            sheet.add_row(number, _cells(next(csv.reader([line], delimiter=separator, skipinitialspace=True))))
        except (csv.Error, ValueError):
            continue
    return len(find_header(sheet).columns)


def _sheet(path: Path, text: str, separator: str) -> FilledSheet:
    sheet = FilledSheet(path, separator=separator)
    lines = _Lines(text, separator)
    row = 1 + lines.skip_empty_rows()
    start = lines.position
    try:
        for record in csv.reader(lines, delimiter=separator, skipinitialspace=True):
            if text.count("\n", start, lines.position) > 1:  # A stray quotation mark would swallow the rows below it.
                spanned = _Lines(text[start : lines.position], separator)
                next(csv.reader(spanned, delimiter=separator, skipinitialspace=True, strict=True))
            if cells := _cells(record):
                sheet.add_row(row, cells)
                sheet.widths[row] = len(record)
            row += 1 + lines.skip_empty_rows()
            start = lines.position
    except (csv.Error, ValueError) as error:
        problem = f"cannot be split into cells ({error}); is a quotation mark not closed?"
        raise PlotChainError(f"{path}:{row}: {problem}") from error
    return sheet


def _cells(record: list[str]) -> dict[int, Cell]:
    """The cells that are not empty, by column."""
    cells = {}
    for column, text in compress(enumerate(record, start=1), record):
        if kept := _KEPT_AS_TEXT.fullmatch(text):
            text = kept[1]
        if text := text.strip("\0").strip():
            cells[column] = Cell(text)
    return cells

"""Reads CSV and its relatives, as spreadsheets save them in any country."""

import codecs
import csv
import re
from collections.abc import Iterator
from pathlib import Path

from plotchain._util.errors import PlotChainError
from plotchain.dataset.tables.cells import Cell, Sheet
from plotchain.dataset.tables.header import find_header

_SEPARATORS = ",;\t|"
_HEADER_WITHIN_LINES = 200
_SEP_LINE = re.compile(r'"?sep=(.)"?[,;\t ]*', re.IGNORECASE)
_KEPT_AS_TEXT = re.compile(r'="([^"]*)"')
# Any bytes decode as Windows-1252, but Cyrillic, Greek or Asian text gives runs that no Western word has.
_OTHER_ALPHABET = re.compile(r"[^\x00-\x7f\xa0]{4}|\ufffd|\x00")


def read_delimited(path: Path, content: bytes) -> Sheet:
    text = _decoded(path, content).replace("\ufeff", "").rstrip("\x1a")
    lines = [f"{line}\n" for line in re.split(r"\r*\n|\r", text)]
    if declared := _SEP_LINE.fullmatch(lines[0][:-1]):
        return _sheet(path, lines[1:], declared[1])
    return _sheet(path, lines, max(_SEPARATORS, key=lambda separator: _columns_found(path, lines, separator)))


def _decoded(path: Path, content: bytes) -> str:
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encoding = "utf-16"
    elif b"\0" in content[:2]:
        encoding = "utf-16-le" if content[0] else "utf-16-be"
    else:
        encoding = "utf-8"
    try:
        return content.decode(encoding)
    except UnicodeDecodeError as error:
        position = error.start
    if encoding == "utf-8" and not _is_partly_utf8(content):
        text = content.decode("cp1252", errors="replace")
        if not (foreign := _OTHER_ALPHABET.search(text)):
            return text
        position = foreign.start()
    line = content.count(b"\n", 0, position) + 1
    raise PlotChainError(f"{path}:{line}: is not UTF-8, UTF-16 or Windows-1252 text; save the file as CSV UTF-8")


def _is_partly_utf8(content: bytes) -> bool:
    return any(not line.isascii() and "\ufffd" not in line.decode(errors="replace") for line in content.splitlines())


def _columns_found(path: Path, lines: list[str], separator: str) -> int:
    rows = {}
    for number, line in enumerate(lines[:_HEADER_WITHIN_LINES], start=1):
        try:
            rows[number] = _cells(next(csv.reader([line], delimiter=separator, skipinitialspace=True)))
        except (csv.Error, ValueError):
            continue
    return len(find_header(Sheet(path, rows)).columns)


def _sheet(path: Path, lines: list[str], separator: str) -> Sheet:
    rows: dict[int, dict[int, Cell]] = {}
    try:
        for record in _records(lines, separator):
            rows[len(rows) + 1] = _cells(record)
    except (csv.Error, ValueError) as error:
        raise PlotChainError(
            f"{path}:{len(rows) + 1}: cannot be split into cells ({error}); is a quotation mark not closed?"
        ) from error
    return Sheet(path, rows, separator=separator)


def _records(lines: list[str], separator: str) -> Iterator[list[str]]:
    reader, start = csv.reader(lines, delimiter=separator, skipinitialspace=True), 0
    for record in reader:
        if reader.line_num > start + 1:  # A stray quotation mark would swallow the rows below it.
            next(csv.reader(lines[start : reader.line_num], delimiter=separator, skipinitialspace=True, strict=True))
        start = reader.line_num
        yield record


def _cells(record: list[str]) -> dict[int, Cell]:
    texts = (kept[1] if (kept := _KEPT_AS_TEXT.fullmatch(text)) else text for text in record)
    return {column: Cell(text.strip("\0").strip()) for column, text in enumerate(texts, start=1)}

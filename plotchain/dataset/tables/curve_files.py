"""Reads the points of a curve from a file of x, y rows, or from one curve's columns in a file of several."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import dropwhile
from pathlib import Path

from plotchain._util.errors import PlotChainError
from plotchain._util.text import printable, quoted, suggestion
from plotchain.dataset.curves.axes import Points
from plotchain.dataset.tables.cells import Cell, FilledSheet
from plotchain.dataset.tables.files import read_sheets
from plotchain.dataset.tables.numbers import Notation
from plotchain.dataset.tables.rows import FORMULA_ERROR, TOTAL

_STARTS_AS_A_NUMBER = re.compile(r"'?[-+−–]?[.,]?\d")
_NUMBER = re.compile(r"[-+−–]?[\d.,]*\d[.,]?(?:[eE][-+]?\d+)?")
_SEPARATORS = (";", "\t", "|", ", ", ",", " ")
_LINES_THAT_TELL_A_SEPARATOR = 200

Cells = dict[int, Cell]


@dataclass(frozen=True)
class ListedPoints:
    points: Points
    rows: list[int]  # of the points in their file


@dataclass(frozen=True)
class _Layout:
    """Where a curve stands in its sheet."""

    x_column: int
    y_column: int
    first_row: int


class CurveFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        sheets = [sheet for sheet in read_sheets(path, _likeliest_separator)[0] if _first_point_row(sheet)]
        if len(sheets) != 1:
            problem = "has numbers on several sheets; keep one" if sheets else "has no rows of two numbers, x and y"
            raise PlotChainError(printable(f"{path}: {problem}"))
        self._sheet = sheets[0]

    def points(self, name: str | None, x_unit: str, y_unit: str) -> ListedPoints:
        layout = self._layout(name)
        pairs = {row: pair for row, pair in self._pairs(layout) if any(pair)}
        notation = _notation([cell for pair in pairs.values() for cell in pair], self._sheet.separator)
        points = tuple(
            (self._number(x, row, "x", x_unit, notation), self._number(y, row, "y", y_unit, notation))
            for row, (x, y) in pairs.items()
        )
        return ListedPoints(points, list(pairs))

    def _layout(self, name: str | None) -> _Layout:
        rows = self._sheet.rows
        first_row = _first_point_row(self._sheet)
        above = [cells for row, cells in rows.items() if row < first_row]
        if datasets := _exported_datasets(self._sheet):
            return self._chosen(name, datasets)
        header = {column: cell.text for column, cell in above[-1].items()} if above else {}
        if list(header.values()).count("X") > 1:
            problem = "has several columns X that are not each followed by their Y, under one name; export it again"
            raise PlotChainError(printable(f"{self.path}: {problem}"))
        columns = sorted({column for row, cells in rows.items() if row >= first_row for column in _numeric(cells)})
        if len(columns) > 2 and columns[0] not in header and header.keys() >= set(columns[1:]):
            del columns[0]  # the rows' own numbers, as pandas and R write them
        by_letter = {re.split(r"\W|_", text.lower())[0]: column for column, text in header.items()}
        if name is None and {"x", "y"} <= by_letter.keys() and (len(columns) == 2 or _has_one_y(header)):
            return _Layout(by_letter["x"], by_letter["y"], first_row)
        named = [(header.get(column, ""), _Layout(columns[0], column, first_row)) for column in columns[1:]]
        return self._chosen(name, named)

    def _chosen(self, name: str | None, curves: list[tuple[str, _Layout]]) -> _Layout:
        names = [own for own, _ in curves]
        if curves[1:] and not any(names):
            problem = f"has {len(curves) + 1} columns of numbers and no header; keep only x and y, or name the columns"
            raise PlotChainError(printable(f"{self.path}: {problem}"))
        return curves[position_of(name, names, self.path)][1]

    def _pairs(self, layout: _Layout) -> Iterable[tuple[int, tuple[Cell, Cell]]]:
        """The rows that must be points: all but comments, totals, a header that is repeated, and notes at the end."""
        rows = self._sheet.rows
        headers = [cells for row, cells in rows.items() if row < layout.first_row]
        body = [row for row, cells in rows.items() if row >= layout.first_row and not _is_remark(cells, headers)]
        for row in reversed(list(dropwhile(lambda row: not _numeric(rows[row]), reversed(body)))):
            y = rows[row].get(layout.y_column, Cell())
            # Among several curves over one x, an empty cell only means that this curve has no point there.
            if y or not _numeric(rows[row]).keys() - {layout.x_column} or layout.y_column == layout.x_column + 1 > 2:
                yield row, (rows[row].get(layout.x_column, Cell()), y)

    def _number(self, cell: Cell, row: int, axis: str, unit: str, notation: Notation) -> float:
        try:
            return notation.number(cell, unit, "each row needs two numbers")
        except ValueError as error:
            raise PlotChainError(printable(f"{self.path}:{row}: {axis} {error}")) from None


def position_of(name: str | None, names: list[str], path: Path) -> int:
    """Which of a file's curves is meant. The only one needs no name."""
    if name is None and len(names) == 1:
        return 0
    matching = [position for position, own in enumerate(names) if own == name]
    if name is not None and not matching:
        matching = [position for position, own in enumerate(names) if _loosely(own) == _loosely(name)]
    if len(matching) == 1:
        return matching[0]
    if name is None:
        problem = f"holds {len(names):,} curves; say which, as in {path.name}#{next(iter(names), 'NAME')}"
    elif matching:
        problem = f"has {len(matching)} curves named {quoted(name)}; give them different names"
    else:
        problem = f"has no curve named {quoted(name)}; {suggestion(name, names)}"
    raise PlotChainError(printable(f"{path}: {problem}"))


def _loosely(name: str) -> str:
    return name.casefold().replace(", ", ",")  # A file of cells does not keep the space after a comma.


def _exported_datasets(sheet: FilledSheet) -> list[tuple[str, _Layout]]:
    """The curves of a wpd_datasets.csv: a row of names, and then X, Y for each."""
    for row in list(sheet.rows)[1:_LINES_THAT_TELL_A_SEPARATOR]:
        texts = [cell.text for cell in sheet.rows[row].values()]
        if len(texts) >= 2 and set(texts[0::2]) <= {"X", "Label"} and set(texts[1::2]) == {"Y"}:
            names = _dataset_names(sheet.rows.get(row - 1, {}))
            x_columns = list(sheet.rows[row])[0::2]
            if len(names) != len(x_columns):
                return []
            pairs = zip(names, x_columns, texts[0::2], strict=True)
            return [(name, _Layout(column, column + 1, row + 1)) for name, column, kind in pairs if kind == "X"]
    return []


def _dataset_names(cells: Cells) -> list[str]:
    """An empty cell follows each name. The names are not quoted, so a comma in one has split it."""
    names: list[str] = []
    for column, cell in cells.items():
        if column - 1 in cells:
            names[-1] += f",{cell.text}"
        else:
            names.append(cell.text)
    return names


def _first_point_row(sheet: FilledSheet) -> int:
    """0 if there is none. A row that is nearly a point counts, so that a slip in it is reported and not skipped."""
    layouts = Counter(tuple(numeric) for cells in sheet.rows.values() if len(numeric := _numeric(cells)) > 1)
    if not layouts:
        return 0
    x_column, *y_columns = min(layouts, key=lambda columns: (-layouts[columns], -len(columns)))
    rows = [row for row, cells in sheet.rows.items() if len(cells) > 1 or y_columns[0] in cells]
    first = next(position for position, row in enumerate(rows) if x_column in _numeric(sheet.rows[row]))
    # Over several curves, numbers such as temperatures may be their names.
    above = sheet.rows[rows[first - 1]] if first and len(y_columns) == 1 else {}
    is_slip = len(above) <= 2 and _NUMBER.fullmatch(above.get(y_columns[0], Cell()).text)
    return rows[first - 1] if is_slip else rows[first]


def _numeric(cells: Cells) -> Cells:
    return {column: cell for column, cell in cells.items() if _STARTS_AS_A_NUMBER.match(cell.text)}


def _has_one_y(header: dict[int, str]) -> bool:
    return [text.lower()[:1] for text in header.values()].count("y") == 1


def _is_remark(cells: Cells, headers: list[Cells]) -> bool:
    first = next(iter(cells.values())).text
    if FORMULA_ERROR.fullmatch(first):
        return False
    return first.startswith(("#", "//", "%")) or bool(TOTAL.fullmatch(first)) or cells in headers


def _notation(cells: list[Cell], separator: str) -> Notation:
    """A program that gives every number three decimals writes no thousands marks, though each might be one."""
    notation = Notation.of(cells, separator)
    shared_marks = frozenset(mark for mark in ".," if all(mark in cell.text for cell in cells))
    return notation if notation.decimal_marks else Notation(shared_marks, groups_thousands=False)


def _likeliest_separator(lines: list[str]) -> str:
    """The first that splits the most lines into nothing but numbers. A comma may also be a decimal mark."""

    def rows_of_numbers(separator: str) -> tuple[int, int]:
        rows = [[cell.strip("\"' \t\n") for cell in line.split(separator)] for line in lines]
        filled = [[cell for cell in row if cell] for row in rows]
        plain = [row for row in filled if len(row) > 1 and all(map(_NUMBER.fullmatch, row))]
        likely = [row for row in filled if len(list(filter(_STARTS_AS_A_NUMBER.match, row))) > 1]
        return len(plain), len(likely)

    return max(_SEPARATORS, key=rows_of_numbers)

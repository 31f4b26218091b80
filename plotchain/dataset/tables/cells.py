"""A sheet's cells, whichever kind of file they came from."""

from dataclasses import dataclass, field
from pathlib import Path

from plotchain._util import limits
from plotchain._util.errors import PlotChainError
from plotchain._util.text import printable


@dataclass(frozen=True, slots=True)
class Cell:
    text: str = ""
    is_number: bool = False  # stored as one, so its point is a decimal point
    is_date: bool = False
    problem: str | None = None  # counts only in a column that is read
    label: str = ""  # what the cell's format shows after the number, such as kΩ

    def __bool__(self) -> bool:
        return bool(self.text or self.problem)


@dataclass
class FilledSheet:
    """The filled cells by row and column, which count from 1."""

    path: Path
    name: str = ""  # empty if the file has one sheet
    separator: str = ""  # empty in a workbook
    has_pictures: bool = False
    rows: dict[int, dict[int, Cell]] = field(default_factory=dict)
    widths: dict[int, int] = field(default_factory=dict)  # of each row of a text file, with its empty cells
    _cell_count: int = 0

    def add_row(self, row: int, cells: dict[int, Cell]) -> None:
        """Keeps a row, unless it is empty."""
        if cells:
            self.rows.setdefault(row, {}).update(cells)
            self.count_cells(row, len(cells))

    def count_cells(self, row: int, number: int) -> None:
        """Stops a sheet that is past the limits before it fills the memory."""
        self._cell_count += number
        if len(self.rows) > limits.TABLE_ROWS or self._cell_count > limits.TABLE_CELLS:
            limit = f"{limits.TABLE_ROWS:,} filled rows or {limits.TABLE_CELLS:,} filled cells"
            raise PlotChainError(self.message(row, 1, f"the sheet is over the limit of {limit}"))

    def address(self, row: int, column: int) -> str:
        letters = ""
        while column:
            column, letter = divmod(column - 1, 26)
            letters = chr(ord("A") + letter) + letters
        return f"{self.name}!{letters}{row}" if self.name else f"{letters}{row}"

    def message(self, row: int, column: int, problem: str) -> str:
        return printable(f"{self.path}:{self.address(row, column)}: {problem}")

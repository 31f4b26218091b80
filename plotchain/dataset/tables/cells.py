"""A sheet's cells, whichever kind of file they came from."""

from dataclasses import dataclass
from pathlib import Path

from plotchain._util.text import printable


@dataclass(frozen=True, slots=True)
class Cell:
    text: str = ""
    is_number: bool = False  # stored as one, so its point is a decimal point
    is_date: bool = False
    problem: str | None = None  # counts only in a column that is read

    def __bool__(self) -> bool:
        return bool(self.text or self.problem)


@dataclass(frozen=True)
class Sheet:
    """Rows and columns count from 1. `name` is empty if the file has one sheet, and `separator` in a workbook."""

    path: Path
    rows: dict[int, dict[int, Cell]]
    name: str = ""
    separator: str = ""

    def address(self, row: int, column: int) -> str:
        letters = ""
        while column:
            column, letter = divmod(column - 1, 26)
            letters = chr(ord("A") + letter) + letters
        return f"{self.name}!{letters}{row}" if self.name else f"{letters}{row}"

    def message(self, row: int, column: int, problem: str) -> str:
        return printable(f"{self.path}:{self.address(row, column)}: {problem}")

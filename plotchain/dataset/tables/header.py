"""Finds the row that names a table's columns."""

from dataclasses import dataclass

from plotchain.dataset.tables.cells import Cell, Sheet

REQUIRED = ("image", "question", "value", "tolerance")
OPTIONAL = ("unit", "id", "field", "family", "difficulty", "period")
# Other columns are the user's own, so "Units" would be dropped without a word.
_PLURALS = {f"{name[:-1]}ies" if name.endswith("y") else f"{name}s": name for name in REQUIRED + OPTIONAL}


@dataclass(frozen=True)
class Header:
    row: int
    columns: dict[str, list[int]]  # more than one where a name is repeated

    @property
    def missing(self) -> list[str]:
        return [name for name in REQUIRED if name not in self.columns]


def find_header(sheet: Sheet) -> Header:
    """The first row that has every required name, or else the one that comes closest."""
    best = Header(1, {})
    for row, cells in sheet.rows.items():
        header = Header(row, named_columns(cells))
        if not header.missing:
            return header
        if len(header.missing) < len(best.missing):
            best = header
    return best


def named_columns(cells: dict[int, Cell]) -> dict[str, list[int]]:
    exact: dict[str, list[int]] = {}
    plural: dict[str, list[int]] = {}
    for column, cell in cells.items():
        name = cell.text.casefold().strip("*: \xa0")
        if name in REQUIRED + OPTIONAL:
            exact.setdefault(name, []).append(column)
        elif name in _PLURALS:
            plural.setdefault(_PLURALS[name], []).append(column)
    return plural | exact

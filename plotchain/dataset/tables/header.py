"""Finds the row that names a table's columns."""

import re
from dataclasses import dataclass

from plotchain.dataset.tables.cells import Cell, FilledSheet

REQUIRED = ("image", "question", "value", "tolerance")
OPTIONAL = ("unit", "id", "field", "family", "difficulty", "period")
# Users have columns of their own under such names, so these count only in a row that has a use for them.
OF_A_CURVE = ("curve", "x_axis", "y_axis", "x_unit", "shape", "calibration")
OF_A_VIEW = ("page", "crop", "dpi")
# Other columns are the user's own, so "Units" would be dropped without a word.
_PLURALS = {f"{name[:-1]}ies" if name.endswith("y") else f"{name}s": name for name in (*REQUIRED, *OPTIONAL, "x_unit")}


@dataclass(frozen=True)
class HeaderRow:
    row: int
    columns: dict[str, list[int]]  # more than one where a name is repeated

    @property
    def needed(self) -> tuple[str, ...]:
        """A table of curves alone needs no values, and has a usual tolerance."""
        has_only_curves = "curve" in self.columns and "value" not in self.columns
        return ("image", "question", "curve") if has_only_curves else REQUIRED

    @property
    def missing(self) -> list[str]:
        return [name for name in self.needed if name not in self.columns]


def find_header(sheet: FilledSheet) -> HeaderRow:
    """The first row that has every required name, or else the one that comes closest."""
    best = HeaderRow(1, {})
    for row, cells in sheet.rows.items():
        header = HeaderRow(row, named_columns(cells))
        if not header.missing:
            return header
        if len(header.missing) < len(best.missing):
            best = header
    return best


def named_columns(cells: dict[int, Cell]) -> dict[str, list[int]]:
    exact: dict[str, list[int]] = {}
    plural: dict[str, list[int]] = {}
    of_y = []
    for column, cell in cells.items():
        name = cell.text.casefold().strip("*: \xa0")
        name = re.sub(r"^([xy])[ -]", r"\1_", name)
        if name in REQUIRED + OPTIONAL + OF_A_CURVE + OF_A_VIEW:
            exact.setdefault(name, []).append(column)
        elif name in _PLURALS:
            plural.setdefault(_PLURALS[name], []).append(column)
        elif name in ("y_unit", "y_units"):
            of_y.append(column)
    if of_y and "curve" in exact:
        plural.setdefault("unit", of_y)
    return plural | exact

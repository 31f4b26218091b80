"""Reads values and tolerances, with a decimal point or a decimal comma."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal

from plotchain._util.reading import to_number
from plotchain._util.text import quoted
from plotchain.dataset.tables.cells import Cell

_NOT_SHOWN = re.compile(r"not[\s_-]+shown", re.IGNORECASE)
_PERCENT_UNITS = ("%", "percent", "per cent", "pct")
_SAME_CHARACTERS = str.maketrans("−–\xa0\u202f\u2009’\u03bc\u2126", "--   '\xb5\u03a9")  # noqa: RUF001
_FULL_WIDTH = {code + 0xFEE0: code for code in range(ord("!"), ord("~") + 1)}  # as East Asian keyboards type
_QUANTITY = re.compile(
    r"'?(?P<either_way>±|\+/?-)? *+(?P<digits>[+-]?[\d.,](?:[\d.,]|[ '](?=\d))*+(?:[eE][+-]?\d++)?) *+(?P<suffix>.*)",
    re.ASCII,
)
# By decimal mark: digits that are grouped by any other mark, in threes or as in India, or not at all.
_SPELLINGS = {
    mark: re.compile(
        rf"[+-]?(?:[1-9]\d{{0,2}}(?P<group>[{other} '])(?:\d{{2,3}}(?P=group))*\d{{3}}|\d*)"
        rf"(?:[{mark}]\d*)?(?:[eE][+-]?\d+)?"
    )
    for mark, other in (".,", ",.")
}


@dataclass(frozen=True)
class Notation:
    """What a sheet's other numbers prove about 1,250 and 1.250, which can each be read in two ways."""

    decimal_marks: frozenset[str]
    groups_thousands: bool

    @classmethod
    def of(cls, cells: Iterable[Cell], separator: str) -> "Notation":
        marks, grouped = set(), False
        for cell in cells:
            found = None if cell.is_number else _QUANTITY.fullmatch(_plain(cell.text))
            if found and len(readings := _readings(found["digits"])) == 1:
                (mark,) = readings
                marks.add(mark)
                grouped |= bool(set(found["digits"]) & {".", ","} - {mark})
        # Spreadsheets separate by semicolons in the countries that write a decimal comma.
        return cls(frozenset(marks or ("" if separator == ";" else ".")), grouped)

    def value(self, cell: Cell, unit: str) -> float | None:
        """None stands for `not shown`. Raises ValueError with the rest of a sentence about the cell."""
        if _NOT_SHOWN.fullmatch(cell.text):
            return None
        advice = "write a number, or `not shown` if the plot does not show it"
        number, either_way, suffix = self._quantity(cell, advice)
        if suffix == "%" and not _is_percent(unit):
            raise ValueError(
                f"{quoted(cell.text)} could mean {number:g} or {number / 100:g}; "
                "write % in the unit column, or give a plain number in a cell that is not formatted as percent"
            )
        if either_way or suffix not in ("", "%", _plain(unit)):
            raise ValueError(f"{quoted(cell.text)} is no plain number; {advice}, and its unit in the unit column")
        return number

    def tolerance(self, cell: Cell, unit: str, value: Cell) -> list[float]:
        """As `[absolute, relative]`."""
        advice = "write it like 0.3, ±0.3 or 5%"
        number, _, suffix = self._quantity(cell, advice)
        if number < 0:
            raise ValueError(f"{quoted(cell.text)} is negative; {advice}")
        if suffix == "%" and value.text.endswith("%"):
            raise ValueError(
                f"{quoted(cell.text)} of a percentage could mean points or a share of the value; "
                f"write `{number:g} points` or `{number:g}% of value`"
            )
        if suffix in ("%", "% of value"):
            return [0, float(Decimal(repr(number)) / 100)]
        if suffix in ("", _plain(unit)) or (suffix == "points" and _is_percent(unit)):
            return [number, 0]
        raise ValueError(f"{quoted(cell.text)} has text that is not the row's unit; {advice}")

    def _quantity(self, cell: Cell, advice: str) -> tuple[float, bool, str]:
        if not cell.text:
            raise ValueError(f"is empty; {advice}")
        if cell.is_date:
            raise ValueError(f"was turned into the date or time {cell.text}; format it as a number and type it again")
        found = _QUANTITY.fullmatch(_plain(cell.text))
        readings = _readings(found["digits"]) if found else {}
        if not found or not readings:
            raise ValueError(f"{quoted(cell.text)} is no number; {advice}")
        number = readings["."] if cell.is_number else self._choose(found["digits"], readings)
        return number, bool(found["either_way"]), found["suffix"]

    def _choose(self, digits: str, readings: dict[str, float]) -> float:
        if len(set(readings.values())) == 1:
            return next(iter(readings.values()))
        if len(self.decimal_marks) == 1:
            (mark,) = self.decimal_marks
            # A number pasted from elsewhere keeps its decimal mark, so that alone does not prove a thousand.
            if mark in digits or self.groups_thousands:
                return readings[mark]
        small, large = sorted(readings.values(), key=abs)
        raise ValueError(
            f"{quoted(digits)} could mean {small:g} or {large:g}; write {large:g}, or {digits}0 for the smaller one"
        )


def _readings(digits: str) -> dict[str, float]:
    """The number under each decimal mark with which it can be read."""
    readings = {}
    for mark, spelling in _SPELLINGS.items():
        if (found := spelling.fullmatch(digits)) and not (found["group"] and "e" in digits.lower()):
            number = to_number(digits.replace(found["group"] or " ", "").replace(mark, "."))
            if number is not None:
                readings[mark] = number
    return readings


def _plain(text: str) -> str:
    return text.translate(_SAME_CHARACTERS | _FULL_WIDTH)


def _is_percent(unit: str) -> bool:
    return unit.casefold() in _PERCENT_UNITS

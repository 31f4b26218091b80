"""Reads values and tolerances, with a decimal point or a decimal comma."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal

from plotchain._util.reading import to_number
from plotchain._util.text import quoted
from plotchain.dataset.tables.cells import Cell
from plotchain.dataset.tables.units import is_unmistakable_unit, power_between, takes_letter_codes

NOT_SHOWN = re.compile(r"not[\s_-]+shown", re.IGNORECASE)
_PERCENT_UNITS = ("%", "percent", "per cent", "pct")
_EITHER_WAY_IN_WORDS = re.compile(r"^(?:within|give or take|plus or minus) +", re.IGNORECASE)
_SAME_CHARACTERS = str.maketrans("−–\xa0\u202f\u2009’\u03bc\u2126", "--   '\xb5\u03a9")  # noqa: RUF001
_FULL_WIDTH = {code + 0xFEE0: code for code in range(ord("!"), ord("~") + 1)}  # as East Asian keyboards type
_QUANTITY = re.compile(
    r"'?(?P<either_way>±|\+/?-)? *+(?P<digits>[+-]?[\d.,](?:[\d.,]|[ '](?=\d))*+(?:[eE][+-]?\d++)?) *+(?P<suffix>.*)",
    re.ASCII,
)
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻"
_UNRAISED = str.maketrans(_RAISED, "0123456789+-", "(){}")
_POWER_OF_TEN = re.compile(
    r"(?P<sign>'?(?:±|\+/?-|[+-])? *+)(?:(?P<digits>[\d.,]++) *+[×xX*·⋅∙] *+)?10"
    rf"(?: *+(?:\^|\*\*) *+(?P<typed>[+-]?\d++|\([+-]?\d++\)|{{[+-]?\d++}})|(?P<raised>[{_RAISED}]++))(?P<rest>.*)",
    re.ASCII,
)
_LETTER_CODE = re.compile(r"(?P<sign>±?-?)(?P<whole>\d*)(?P<letter>[pnuµmkKMGRV])(?P<fraction>\d++) *+(?P<rest>.*)")
_MULTIPLE_OF_PI = re.compile(r"([1-9]?) ?[*·×]? ?(?:π|pi)(?: ?rad)?", re.IGNORECASE)
# By decimal mark: digits that are grouped by any other mark, in threes or as in India, or not at all.
_SPELLINGS = {
    mark: re.compile(
        rf"[+-]?(?:[1-9]\d{{0,2}}(?P<group>[{other} '])(?:\d{{2,3}}(?P=group))*\d{{3}}|\d*)"
        rf"(?:[{mark}]\d*)?(?:[eE][+-]?\d+)?"
    )
    for mark, other in (".,", ",.")
}


@dataclass(frozen=True)
class Quantity:
    """A cell's number, and the text after it. Where that text was a unit, the number is converted to the row's."""

    number: float
    suffix: str
    either_way: bool


@dataclass(frozen=True)
class Notation:
    """What a sheet's other numbers prove about 1,250 and 1.250, which can each be read in two ways.

    Its methods raise ValueError with the rest of a sentence about the cell.
    """

    decimal_marks: frozenset[str]
    groups_thousands: bool

    @classmethod
    def of(cls, cells: Iterable[Cell], separator: str) -> "Notation":
        marks = set()
        grouped = False
        for cell in cells:
            found = None if cell.is_number else _QUANTITY.fullmatch(_plain(cell.text))
            if found and len(readings := _readings(found["digits"])) == 1:
                (mark,) = readings
                marks.add(mark)
                grouped |= bool(set(found["digits"]) & {".", ","} - {mark})
        # Spreadsheets separate by commas only in the countries that write a decimal point. Tabs tell nothing.
        if not marks and separator == ",":
            marks = {"."}
        return cls(frozenset(marks), grouped)

    def value(self, cell: Cell, unit: str) -> float | None:
        """The value in the row's unit, or None for `not shown`."""
        if NOT_SHOWN.fullmatch(cell.text):
            return None
        advice = "write a number, or `not shown` if the plot does not show it"
        value = self._quantity(cell, unit, advice)
        if value.suffix == "%" and not _is_percent(unit):
            raise ValueError(
                f"{quoted(cell.text)} could mean {value.number:g} or {value.number / 100:g}; "
                "write % in the unit column, or give a plain number in a cell that is not formatted as percent"
            )
        if value.either_way or value.suffix not in ("", "%"):
            raise ValueError(f"{quoted(cell.text)} is no plain number; {advice}, and its unit in the unit column")
        return value.number

    def number(self, cell: Cell, unit: str, advice: str) -> float:
        """A coordinate, or the end of an axis, in the given unit."""
        if cell.problem:
            raise ValueError(cell.problem)
        number = self._quantity(cell, unit, advice)
        if number.either_way or (number.suffix and not (number.suffix == "%" and _is_percent(unit))):
            raise ValueError(f"{quoted(cell.text)} is no plain number{f' in {unit}' if unit else ''}; {advice}")
        return number.number

    def tolerance(self, cell: Cell, unit: str, value: Cell) -> list[float]:
        """The tolerance as `[absolute, relative]`."""
        advice = "write it like 0.3, ±0.3 or 5%"
        tolerance = self._quantity(cell, unit, advice, read_as=_EITHER_WAY_IN_WORDS.sub("", cell.text))
        if tolerance.number < 0:
            raise ValueError(f"{quoted(cell.text)} is negative; {advice}")
        if tolerance.suffix == "%" and value.text.endswith("%"):
            raise ValueError(
                f"{quoted(cell.text)} of a percentage could mean points or a share of the value; "
                f"write `{tolerance.number:g} points` or `{tolerance.number:g}% of value`"
            )
        is_share_in_words = _is_percent(tolerance.suffix) and not _is_percent(unit)
        if tolerance.suffix in ("%", "% of value") or is_share_in_words:
            return [0, _times_power_of_ten(tolerance.number, -2)]
        if not tolerance.suffix or (tolerance.suffix == "points" and _is_percent(unit)):
            return [tolerance.number, 0]
        raise ValueError(f"{quoted(cell.text)} has text that is not the row's unit; {advice}")

    def period(self, cell: Cell, unit: str) -> float:
        """The period in the row's unit, which may be any number."""
        if cell.problem:
            raise ValueError(cell.problem)
        if multiple := _MULTIPLE_OF_PI.fullmatch(cell.text):
            return int(multiple[1] or 1) * math.pi
        advice = "write it like 360 or 2π"
        period = self._quantity(cell, unit, advice)
        if period.either_way or period.suffix:
            raise ValueError(f"{quoted(cell.text)} is no plain number in the row's unit; {advice}")
        return period.number

    def _quantity(self, cell: Cell, unit: str, advice: str, read_as: str = "") -> Quantity:
        """`read_as` is the part of the cell that holds it. A message still quotes the whole cell."""
        if not cell.text:
            raise ValueError(f"is empty; {advice}")
        if cell.is_date:
            raise ValueError(f"was turned into the date or time {cell.text}; format it as a number and type it again")
        unit = _plain(unit)
        text = _plain(read_as or cell.text)
        found = _QUANTITY.fullmatch(text)
        if not found or found["suffix"] != unit:  # The unit itself may be a power of ten, as on an axis.
            found = _QUANTITY.fullmatch(_in_e_notation(text, unit))
        readings = _readings(found["digits"]) if found else {}
        if not found or not readings:
            raise ValueError(f"{quoted(cell.text)} is no number; {advice}")
        number = readings["."] if cell.is_number else self._choose(found["digits"], readings)
        suffix = found["suffix"]
        written_unit = suffix or _plain(cell.label)
        power = power_between(written_unit, unit) if written_unit and not suffix.startswith("%") else None
        if power is not None or (suffix == unit and suffix not in ("%", "% of value")):
            number = _times_power_of_ten(number, power or 0)
            suffix = ""
        if not math.isfinite(number):
            raise ValueError(f"{quoted(cell.text)} is too large; {advice}")
        return Quantity(number, suffix, bool(found["either_way"]))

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


def unit_after_number(text: str) -> str:
    """The unit in a cell such as `2.5 V`, or nothing."""
    found = _QUANTITY.fullmatch(_in_e_notation(_plain(text), ""))
    return found["suffix"] if found and is_unmistakable_unit(found["suffix"]) else ""


def _in_e_notation(text: str, unit: str) -> str:
    """Rewrites 2.5×10^-3 as 2.5e-3, and 4k7 as 4.7e0 k. Any other text stays as it is."""
    if power := _POWER_OF_TEN.fullmatch(text):
        exponent = (power["typed"] or power["raised"]).translate(_UNRAISED)
        return f"{power['sign']}{power['digits'] or 1}e{exponent}{power['rest']}"
    code = _LETTER_CODE.fullmatch(text)
    if code and (code["whole"] or code["letter"] == "R") and takes_letter_codes(unit):
        return f"{code['sign']}{code['whole']}.{code['fraction']}e0 {code['letter']}{code['rest']}"
    return text


def _times_power_of_ten(number: float, power: int) -> float:
    """In decimal, so that 4.7 kΩ is the same float as 4700."""
    return float(Decimal(repr(number)).scaleb(power))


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

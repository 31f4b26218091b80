"""Reads a number where a person would see exactly one, in the asked unit."""

import math
import re
from collections.abc import Callable
from typing import Literal

from plotchain.scoring.unit_spelling import is_unit

NumberValue = float | Literal["null", "unreadable"]

_PLAIN = re.compile(r"-?[0-9]++(?:\.[0-9]++)?(?:[eE][+-]?[0-9]++)?")
_LONGEST = 1000
_EDGES = " \t\r\n*_`'\"“”\u2018\u2019&"
_SUPERSCRIPT = re.compile("[⁺⁻]?[⁰¹²³⁴⁵⁶⁷⁸⁹]++")
_FROM_SUPERSCRIPT = str.maketrans("⁺⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "+-0123456789")
_HEDGE = r"(?:approx(?:imate(?:ly)?)?|about|around|roughly|circa|ca|est(?:imated?)?)\b\.?|大?[约約]"
_BEFORE = re.compile(rf"(?:[\s*_`~≈≃≅\u223c=]|{_HEDGE})*+", re.IGNORECASE)
_AFTER = re.compile(rf"(?:[,;]\s)?[(\[]?(?:{_HEDGE}|or so|左右)[)\]]?$", re.IGNORECASE)
# A remark such as "(from the flat part)" is dropped, unless it could change what the number means.
_REMARK = re.compile(r" \(([a-zA-Z]++(?:[ -][a-zA-Z]++)++)\)$")
_QUALIFIER = re.compile(
    r"\b(?:in|or|not|per|times|half|double|neg|minus|least|most|more|less|above|below|over|under|beyond|bound|limit"
    r"|log|scale|unit|hundred|thousand|[mb]illi|kilo|mega|micro|conf|uncert|err|toler|place|dummy)",
    re.IGNORECASE,
)
_DIGITS = r"(?:\d++(?:\.\d++|\.(?=[eE][+-]?\d))?|\.\d++)"
# One comma alone may be a decimal comma, so it needs a second one or a point.
_GROUPED = r"[1-9]\d{0,2}(?:(?:,\d{3}){2,}+|,\d{3}(?=\.\d)|(?:[_\u2009\u202f\u00a0]\d{3})++)(?!\d)(?:\.\d++)?"
_POWER = r"10\s?(?:\^|\*\*)\s?(?:\((?=[+-]?\d++\)))?([+-]?\d++)\)?"
_NUMBER = re.compile(
    rf"""([+-]?)\s?(?:
        {_POWER}
      | ({_GROUPED}|{_DIGITS})(?:[eE]([+-]?\d++)|\s*+[×xX*·⋅]\s*+{_POWER})?(?:\s*+/\s*+([+-]?{_DIGITS}))?
    )""",
    re.VERBOSE,
)


def read_number(text: str, is_own_unit: Callable[[str], bool]) -> NumberValue:
    text = text.strip()
    if len(text) > _LONGEST:
        return "unreadable"
    if _PLAIN.fullmatch(text) and math.isfinite(float(text)):  # A curve has hundreds of these.
        return float(text)
    text = _SUPERSCRIPT.sub(lambda power: "^" + power[0].translate(_FROM_SUPERSCRIPT), text.replace("$", " "))
    text = _unwrapped(_AFTER.sub("", _unwrapped(text)))
    remark = _REMARK.search(text)
    bare = _unwrapped(text[: remark.start()]) if remark else text
    if bare.lower() in ("null", "none"):
        return "null"
    if remark and not _QUALIFIER.search(remark[1]) and not any(map(is_unit, re.split("[ -]", remark[1]))):
        text = bare
    hedge = _BEFORE.match(text)
    number = _NUMBER.match(text, hedge.end() if hedge else 0)
    if number is None or is_own_unit(text):
        return "unreadable"
    rest = text[number.end() :]
    unit = _unwrapped(rest)
    if unit and (re.match(r"[\d^]|[.,-]\d", rest) or not is_own_unit(unit)):
        return "unreadable"
    return _to_float(number)


def _unwrapped(text: str) -> str:
    text = text.strip().strip(_EDGES)
    text = text.removesuffix("." if not text.endswith("..") else "").removesuffix("。").strip(_EDGES)
    return text[1:-1].strip(_EDGES) if text[:1] + text[-1:] in ("()", "[]", "<>") else text


def _to_float(number: re.Match[str]) -> NumberValue:
    sign, lone_power, digits, exponent, power, divisor = number.groups()
    mantissa = re.sub(r"[^\d.]", "", digits or "1")
    value = float(f"{sign}{mantissa}e{lone_power or exponent or power or 0}")
    if divisor:
        value = value / float(divisor) if float(divisor) else math.inf
    return value if math.isfinite(value) else "unreadable"

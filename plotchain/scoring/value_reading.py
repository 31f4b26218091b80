"""Reads one value: a number where a person would see exactly one, in the asked unit."""

import math
import re
from typing import Literal

from plotchain.scoring.asked_fields import AskedFields, Fit, folded
from plotchain.scoring.loose_json import Node, Object, Scalar
from plotchain.scoring.unit_spelling import is_unit

Value = float | Literal["null", "unreadable"]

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
_VALUE_KEYS = {
    "value",
    "val",
    "estimate",
    "answer",
    "result",
    "number",
    "reading",
    "amount",
    "approx",
    "final",
    "finalvalue",
}
_UNIT_KEYS = ("unit", "units", "uom")
_MODIFIER_KEYS = {"scale", "multiplier", "factor", "exponent", "prefix", "sign", "operator", "bound", "comparator"}
_PLACEHOLDER = re.compile(r"<(?!\s*+=?\s*+[+-]?[\d.])|\.\.\.|(?:number|float)\b|[?_xX]++$")


def read_value(node: Node, name: str, asked: AskedFields) -> Value:
    if isinstance(node, Scalar):
        value = _read_text(node.text, name, asked)
        return "unreadable" if isinstance(value, float) and asked.is_other_unit(name, node.comment) else value
    if isinstance(node, Object):
        return _read_wrapper(node, name, asked)
    if len(node) == 1 or (len(node) == 2 and isinstance(node[1], Scalar) and asked.is_own_unit(name, node[1].text)):
        return read_value(node[0], name, asked)
    return "unreadable"


def is_placeholder(node: Node) -> bool:
    """Whether this is the prompt's `<number or null>` or its like, or a schema's `{"type": "number"}`."""
    if isinstance(node, Object):
        keys = {key for key, _ in node.members}
        return "type" in keys and keys <= {"type", "description", "title", "nullable"}
    return isinstance(node, Scalar) and _PLACEHOLDER.match(node.text.strip()) is not None


def is_unit_key(key: str) -> bool:
    return folded(key).removeprefix("value") in _UNIT_KEYS


def is_value_key(key: str) -> bool:
    return folded(key) in _VALUE_KEYS


def _read_wrapper(wrapper: Object, name: str, asked: AskedFields) -> Value:
    values: set[Value] = set()
    as_asked = True
    for key, node in wrapper.members:
        names, fit = asked.named_by(key)
        if is_unit_key(key):
            as_asked &= isinstance(node, Scalar) and asked.allows_unit(name, node.text)
        elif folded(key) in _MODIFIER_KEYS:
            as_asked &= isinstance(node, Scalar) and node.text.lower() in ("log", "linear", "logarithmic")
        elif is_value_key(key) or asked.is_own_unit(name, key) or (name in names and fit > Fit.DOUBTFUL):
            values.add(read_value(node, name, asked))
    return values.pop() if len(values) == 1 and (as_asked or "null" in values) else "unreadable"


def _read_text(text: str, name: str, asked: AskedFields) -> Value:
    text = text.strip()
    if len(text) > _LONGEST:
        return "unreadable"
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
    if number is None or asked.is_own_unit(name, text):
        return "unreadable"
    rest = text[number.end() :]
    unit = _unwrapped(rest)
    if unit and (re.match(r"[\d^]|[.,-]\d", rest) or not asked.is_own_unit(name, unit)):
        return "unreadable"
    return _to_float(number)


def _unwrapped(text: str) -> str:
    text = text.strip().strip(_EDGES)
    text = text.removesuffix("." if not text.endswith("..") else "").removesuffix("。").strip(_EDGES)
    return text[1:-1].strip(_EDGES) if text[:1] + text[-1:] in ("()", "[]", "<>") else text


def _to_float(number: re.Match[str]) -> Value:
    sign, lone_power, digits, exponent, power, divisor = number.groups()
    mantissa = re.sub(r"[^\d.]", "", digits or "1")
    value = float(f"{sign}{mantissa}e{lone_power or exponent or power or 0}")
    if divisor:
        value = value / float(divisor) if float(divisor) else math.inf
    return value if math.isfinite(value) else "unreadable"

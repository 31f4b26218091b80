"""Reads the value that a reply gives for one field, bare or wrapped."""

import re
from functools import partial

from plotchain.scoring.asked_fields import AskedFields, Fit, folded
from plotchain.scoring.curve_reading import CurveValue, read_curve
from plotchain.scoring.loose_json import Node, Object, Scalar
from plotchain.scoring.number_reading import NumberValue, read_number

Value = NumberValue | CurveValue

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
    if name in asked.curves:
        return read_curve(node, name, asked)
    if isinstance(node, Scalar):
        value = read_number(node.text, partial(asked.is_own_unit, name))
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

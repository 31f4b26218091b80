"""Reads a curve: a list of points, in whichever layout a person would see exactly one."""

import re
from collections.abc import Callable, Sequence
from typing import Literal

from plotchain._util import limits
from plotchain.dataset.curves.axes import Point, Points
from plotchain.scoring.asked_fields import AskedFields, Fit, folded
from plotchain.scoring.loose_json import Node, Object, Scalar
from plotchain.scoring.number_reading import read_number
from plotchain.scoring.unit_spelling import is_unit, split_name, unit_of

CurveValue = Points | Literal["null", "unreadable"]
Members = Sequence[tuple[str, Node]]

_POINTS_KEYS = {"points", "data", "datapoints", "values", "value", "curve", "coordinates", "coords", "xy", "marks"}
_AXIS_KEY = re.compile(r"(?i:([xy])(?:s|_?(?:values?|vals?|data|axis|coords?|coordinates?))?)")
_INNERMOST_BRACKETS = re.compile(r"[(\[]([^()\[\]]*+)[)\]]")
_ELLIPSIS = "..."


class _NoCurve(Exception):
    """One bad point spoils the curve: without it, the rest would be an answer that the model did not give."""


def is_points_key(key: str) -> bool:
    return folded(key) in _POINTS_KEYS


def read_curve(node: Node, name: str, asked: AskedFields) -> CurveValue:
    """An empty list says, as null does, that the plot has no such curve."""
    try:
        points = _CurveReader(name, asked).points(node)
    except _NoCurve:
        return "unreadable"
    return "unreadable" if len(points) > limits.CURVE_POINTS else tuple(points) or "null"


class _CurveReader:
    def __init__(self, name: str, asked: AskedFields) -> None:
        self._name = name
        self._asked = asked
        self._units = {"x": asked.x_units(name), "y": asked.units(name)}
        self._axis_of_key: dict[str, str | None] = {}

    def points(self, node: Node) -> list[Point]:
        if isinstance(node, Scalar):
            return self._in_text(node.text)
        if isinstance(node, Object):
            return self._in_object(node.members)
        if node and all(isinstance(child, Scalar) for child in node):
            # As in [(1, 2), (3, 4)] and ["1, 2", "3, 4"].
            texts = [child.text for child in node if isinstance(child, Scalar)]
            return self._in_text(",".join(f"({text})" if "," in text and "(" not in text else text for text in texts))
        rows = [child for child in node if not _is_text(child, _ELLIPSIS)]
        if len(rows) == 1 and isinstance(rows[0], list) and not any(isinstance(cell, Scalar) for cell in rows[0]):
            return self.points(rows[0])
        if len(rows) == 2 and isinstance(rows[0], list) and len(rows[0]) > 2:
            return self._side_by_side(*rows)
        return [self._point(row) for row in rows]

    def _in_text(self, text: str) -> list[Point]:
        if read_number(text, lambda _: False) == "null" or text.strip() == "[]":
            return []
        pairs = _INNERMOST_BRACKETS.findall(text)
        is_whole = text.count("[") == text.count("]") and not text.rstrip().endswith(",")
        if not pairs or not is_whole or _INNERMOST_BRACKETS.sub("", text).strip("[](),; \n"):
            raise _NoCurve
        return [self._point([Scalar(part) for part in pair.split(",")]) for pair in pairs]

    def _in_object(self, members: Members) -> list[Point]:
        for key, child in members:
            stated = re.fullmatch(r"([xy])_?units?", key, re.IGNORECASE)
            if stated and isinstance(child, Scalar) and self._is_another_unit(stated[1].lower(), child.text):
                raise _NoCurve
        held = [child for key, child in members if self._holds_the_points(key)]
        if len(held) == 1:
            return self.points(held[0])
        return self._side_by_side(*self._x_and_y([member for member in members if isinstance(member[1], list)]))

    def _holds_the_points(self, key: str) -> bool:
        names, fit = self._asked.named_by(key)
        return is_points_key(key) or (self._name in names and fit > Fit.DOUBTFUL and not _AXIS_KEY.fullmatch(key))

    def _side_by_side(self, xs: Node, ys: Node) -> list[Point]:
        if not isinstance(xs, list) or not isinstance(ys, list) or len(xs) != len(ys):
            raise _NoCurve
        return [self._point([x, y]) for x, y in zip(xs, ys, strict=True)]

    def _point(self, node: Node) -> Point:
        pair = self._x_and_y(node.members) if isinstance(node, Object) else node
        if not isinstance(pair, list) or len(pair) != 2:
            raise _NoCurve
        return self._number(pair[0], "x"), self._number(pair[1], "y")

    def _x_and_y(self, members: Members) -> list[Node]:
        """By their keys, or by the units in them. Two keys that tell nothing stand in the asked order."""
        axes = [self._axis_named_by(key) for key, _ in members]
        if len(members) == 2 and axes.count("x") < 2 and axes.count("y") < 2:
            is_y_first = axes[0] == "y" or axes[1] == "x"
            return [child for _, child in (reversed(members) if is_y_first else members)]
        if axes.count("x") != 1 or axes.count("y") != 1:
            raise _NoCurve
        return [members[axes.index(axis)][1] for axis in "xy"]

    def _axis_named_by(self, key: str) -> str | None:
        if key not in self._axis_of_key:
            stem, units = split_name(key[: limits.NAME_CHARACTERS])
            by_name = _AXIS_KEY.fullmatch(key.strip()) or _AXIS_KEY.fullmatch(stem)
            by_unit = [axis for axis, own in self._units.items() if own & (units or {unit_of(key)})]
            self._axis_of_key[key] = by_name[1].lower() if by_name else by_unit[0] if len(by_unit) == 1 else None
        return self._axis_of_key[key]

    def _number(self, node: Node, axis: str) -> float:
        number = read_number(node.text, self._is_unit_of(axis)) if isinstance(node, Scalar) else None
        if not isinstance(number, float):
            raise _NoCurve
        return number

    def _is_unit_of(self, axis: str) -> Callable[[str], bool]:
        return lambda text: unit_of(text) in self._units[axis]

    def _is_another_unit(self, axis: str, text: str) -> bool:
        return bool(self._units[axis]) and is_unit(text) and unit_of(text) not in self._units[axis]


def _is_text(node: Node, text: str) -> bool:
    return isinstance(node, Scalar) and node.text.strip() == text

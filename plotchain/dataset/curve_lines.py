"""Reads the parts of a line of plotchain.jsonl that describe its curves. A ValueError says what is wrong."""

import math
from collections.abc import Iterator, Mapping
from typing import Any, get_args

from plotchain._util import limits
from plotchain._util.reading import to_number
from plotchain._util.text import quoted, suggestion
from plotchain.dataset.curves.axes import Axis, Frame, Point, Points, Shape
from plotchain.dataset.fields.curve import TrueCurve

_KEYS = ("shape", "x_axis", "y_axis", "x_unit", "traced", "frame")
_CORNERS = ("origin", "x_end", "y_end")
# A person's trace may stray over the frame. A point beyond this share of the axis is in another unit, or on another.
_FARTHEST_OUTSIDE = 0.25


class BadPoint(ValueError):
    """A problem with one point, whose place in its file the caller may know."""

    def __init__(self, problem: str, position: int) -> None:
        super().__init__(problem)
        self.position = position


def described_curves(entry: Mapping[str, Any]) -> dict[str, dict[str, Any]]:
    """The descriptions of the fields that are curves. Anything else under `curves` is the user's own."""
    described = entry.get("curves")
    truths = entry.get("ground_truth")
    if not isinstance(described, dict) or not isinstance(truths, dict):
        return {}
    names = (name for name, truth in truths.items() if truth is None or isinstance(truth, list | tuple))
    return {name: described[name] for name in names if isinstance(described.get(name), dict)}


def curve_keywords(written: object, description: Mapping[str, Any]) -> dict[str, Any]:
    """What a `CurveField` takes beyond what every field has."""
    for key in sorted(description.keys() - _KEYS):
        raise ValueError(f"has an unknown key {quoted(key)}; {suggestion(key, _KEYS)}")
    shape = description.get("shape", "line")
    if shape not in get_args(Shape):
        raise ValueError(f"has an unknown shape {quoted(shape)}; use line, path or points")
    traced = description.get("traced", True)
    if not isinstance(traced, bool):
        raise ValueError(f'must have true or false for "traced", not {quoted(traced)}')
    x_axis = _axis(description, "x_axis")
    y_axis = _axis(description, "y_axis")
    truth = None
    if written is not None:
        truth = TrueCurve(_points(written), traced)
        check_points(truth.points, shape, x_axis, y_axis)
    return {
        "truth": truth,
        "shape": shape,
        "x_axis": x_axis,
        "y_axis": y_axis,
        "x_unit": str(description.get("x_unit") or ""),
        "frame": _frame(description.get("frame")),
    }


def check_points(points: Points, shape: Shape, x_axis: Axis, y_axis: Axis) -> None:
    """Refuses a truth that the picture cannot show on these axes."""
    if not points:
        raise ValueError("has no points")
    if len(points) > limits.CURVE_POINTS:
        raise ValueError(f"has {len(points):,} points, which is over the limit of {limits.CURVE_POINTS:,}")
    if shape != "points" and all(point == points[0] for point in points):
        raise ValueError("has only one point, and a line needs two; for a single mark, make its shape points")
    for name, axis, values in zip("xy", (x_axis, y_axis), zip(*points, strict=True), strict=True):
        for value in (min(values), max(values)):
            if not axis.has(value):
                problem = f"has {name} = {value:g}, which its logarithmic {name} axis does not have"
                raise BadPoint(problem, values.index(value))
            if not -_FARTHEST_OUTSIDE <= axis.share(value) <= 1 + _FARTHEST_OUTSIDE:
                problem = f"has {name} = {value:g}, far outside its {name} axis of {axis.start:g} to {axis.end:g}"
                raise BadPoint(f"{problem}; check the axis, the unit and the order of x and y", values.index(value))


class OtherCurves(Mapping[str, Points]):
    """The curves that a field may be mistaken for. They are read only when a miss is explained."""

    def __init__(self, entry: Mapping[str, Any], name: str) -> None:
        described = described_curves(entry)
        unasked = entry.get("other_curves")
        asked = {other: entry["ground_truth"][other] for other in described if other != name}
        self._written = (unasked if isinstance(unasked, dict) else {}) | asked
        self._read: dict[str, Points] | None = None

    def __getitem__(self, name: str) -> Points:
        return self._curves()[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._curves())

    def __len__(self) -> int:
        return len(self._curves())

    def _curves(self) -> dict[str, Points]:
        if self._read is None:
            self._read = {name: points for name, written in self._written.items() if (points := _if_sound(written))}
        return self._read


def _if_sound(written: object) -> Points:
    try:
        return _points(written)
    except ValueError:
        return ()


def _points(written: Any) -> Points:
    if not isinstance(written, list | tuple):
        raise ValueError(f"must be a list of [x, y] points, not {quoted(written)}")
    return tuple(map(_point, written))


def _point(written: object) -> Point:
    if isinstance(written, list | tuple) and len(written) == 2:
        x, y = written
        if type(x) is float and type(y) is float and math.isfinite(x + y):  # Nearly all are, and suites have many.
            return x, y
        x = to_number(x)
        y = to_number(y)
        if x is not None and y is not None:
            return x, y
    raise ValueError(f"has {quoted(written)} where a point of two numbers, [x, y], belongs")


def _axis(description: Mapping[str, Any], key: str) -> Axis:
    if key not in description:
        raise ValueError(f'has no "{key}"; give its ends, like {{"from": 0, "to": 100}}')
    try:
        return Axis.from_stored(description[key])
    except ValueError as error:
        raise ValueError(f'has a "{key}" that {error}') from None


def _frame(written: object) -> Frame | None:
    if written is None:
        return None
    if not isinstance(written, dict) or written.keys() - {"far_corner"} != set(_CORNERS):
        raise ValueError(f'must have "origin", "x_end" and "y_end" in its "frame", not {quoted(written)}')
    origin, x_end, y_end = (_point(written[corner]) for corner in _CORNERS)
    far_corner = written.get("far_corner")
    return Frame(origin, x_end, y_end, None if far_corner is None else _point(far_corner))

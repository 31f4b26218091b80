"""One set of axes in a project: how its pixels become values. A ValueError says why it cannot be used."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from plotchain._util.reading import DECIMAL, to_number
from plotchain._util.text import quoted
from plotchain.dataset.curves.axes import Axis, Point, cross
from plotchain.dataset.curves.calibration import Calibration

_KINDS = {
    "BarAxes": "bar axes",
    "PolarAxes": "polar axes",
    "TernaryAxes": "ternary axes",
    "MapAxes": "a map's scale",
    "ImageAxes": "a picture without a calibration",
    "CircularChartRecorderAxes": "a circular chart",
}
_LEADING_NUMBER = re.compile(rf"({DECIMAL})\s*(.*)", re.DOTALL)
# Three digits after the comma may be thousands, unless a zero stands before it.
_DECIMAL_COMMA = re.compile(r"[+-]?(?:0?,\d+|\d+,(?!\d{3}$)\d+)(?:[eE][+-]?\d+)?")
_STRAY = 0.01  # of the axis: a trace that passes a calibration point by less does not lengthen it
_ROUND_DIGITS = (1, 2, 5, 10)


@dataclass(frozen=True)
class Scales:
    """`x` and `y` run between the calibration points, which need not be the ends of the drawn axes.

    `misread` is a value with a decimal comma, of which the application took only the whole part.
    """

    x: Axis
    y: Axis
    origin: complex  # the pixel at which both start
    along_x: complex
    along_y: complex
    misread: str | None

    @classmethod
    def of(cls, axes: Mapping[str, Any]) -> "Scales":
        kind = str(axes.get("type"))
        if kind != "XYAxes":
            raise ValueError(f"it is on {_KINDS.get(kind, f'axes of the type {quoted(kind)}')}, not on x and y axes")
        try:
            points = axes["calibrationPoints"]
            x1, x2, y1, y2 = (complex(float(point["px"]), float(point["py"])) for point in points)
            typed = [points[0]["dx"], points[1]["dx"], points[2]["dy"], points[3]["dy"]]
        except (LookupError, TypeError, ValueError, OverflowError):
            raise ValueError("its axes do not have four calibration points") from None
        x = _axis("x", typed[:2], log=bool(axes.get("isLogX")))
        y = _axis("y", typed[2:], log=bool(axes.get("isLogY")))
        along_x, along_y = _snapped(x2 - x1, y2 - y1) if axes.get("noRotation") else (x2 - x1, y2 - y1)
        area = cross(along_x, along_y)
        if not 0 < abs(area) < math.inf:
            raise ValueError("its calibration points lie on one line")
        origin = x1 + cross(along_x, y1 - x1) / area * along_y
        misread = next((str(text) for text in typed if _DECIMAL_COMMA.fullmatch(str(text).strip())), None)
        return cls(x, y, origin, along_x, along_y, misread)

    def value_at(self, pixel: complex) -> Point:
        area = cross(self.along_x, self.along_y)
        offset = pixel - self.origin
        return self.x.value(cross(offset, self.along_y) / area), self.y.value(cross(self.along_x, offset) / area)

    @property
    def calibration(self) -> Calibration:
        values = ((self.x.start, self.y.start), (self.x.end, self.y.start), (self.x.start, self.y.end))
        pixels = (self.origin, self.origin + self.along_x, self.origin + self.along_y)
        return Calibration(values, tuple((pixel.real, pixel.imag) for pixel in pixels), in_pixels=True)


def covering(axis: Axis, values: Sequence[float]) -> Axis:
    """The axis, lengthened to a round number at each end that the values pass."""
    low, high = sorted((axis.start, axis.end))
    outside = [value for value in values if axis.has(value) and not -_STRAY <= axis.share(value) <= 1 + _STRAY]
    span = max([high, *outside]) - min([low, *outside])
    if any(value < low for value in outside):
        low = 0 - _rounded_up(-min(outside), span, log=axis.log)
    if any(value > high for value in outside):
        high = _rounded_up(max(outside), span, log=axis.log)
    return Axis(low, high, axis.log) if axis.start < axis.end else Axis(high, low, axis.log)


def _rounded_up(value: float, span: float, *, log: bool) -> float:
    if log:
        decade = 10.0 ** math.floor(math.log10(abs(value)))
        steps = (math.copysign(digit * decade, value) for digit in _ROUND_DIGITS)
        rounded = min(step for step in steps if step >= value - _STRAY * abs(value))
    else:
        step = 10.0 ** math.floor(math.log10(span / 2))
        rounded = math.ceil((value - _STRAY * span) / step) * step
    return float(f"{rounded:.12g}")


def _snapped(along_x: complex, along_y: complex) -> tuple[complex, complex]:
    """The axes without their skew: upright, or a quarter turn from that."""
    if abs(along_x.real * along_y.imag) > abs(along_x.imag * along_y.real):
        return complex(along_x.real, 0), complex(0, along_y.imag)
    return complex(0, along_x.imag), complex(along_y.real, 0)


def _axis(name: str, typed: Sequence[object], *, log: bool) -> Axis:
    """The application reads only the number at the start of what was typed. That must be the number that was meant."""
    numbers = []
    units = set()
    for text in (str(end).strip() for end in typed):
        if "/" in text or ":" in text:
            raise ValueError(f"its {name} axis holds dates or times, such as {quoted(text)}")
        found = _LEADING_NUMBER.fullmatch(text.replace(",", ".") if _DECIMAL_COMMA.fullmatch(text) else text)
        number = to_number(found[1]) if found else None
        if not found or number is None or re.search(r"^\W*\d|^[x×*^]", found[2]):
            raise ValueError(f"its {name} axis is calibrated with {quoted(text)}, which is no plain number")
        numbers.append(number)
        if number:
            units.add(found[2])
    if len(units) > 1:
        ends = " and ".join(quoted(end) for end in typed)
        raise ValueError(f"its {name} axis is calibrated with {ends}, of which WebPlotDigitizer reads only the digits")
    try:
        return Axis(numbers[0], numbers[1], log)
    except ValueError as error:
        raise ValueError(f"its {name} axis {error}") from None

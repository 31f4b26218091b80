"""Where the reads of a v1 item lie in its picture, in the form of a dataset line's `reads`.

v1's lines are frozen without places, so they are worked out from each line, and without the drawing code's numpy.
"""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

from plotchain.dataset.item import Item
from plotchain.suites.v1.definition import V1
from plotchain.suites.v1.read_positions import POSITIONS, Position

# The frame of drawing/frame.py, measured from the top left.
_LEFT, _RIGHT, _BOTTOM, _TOP = 116, 924, 560, 60
_RIGHT_BESIDE_COLOUR_BAR = 828
_LOG_X = {"bode_magnitude", "bode_phase", "sn_curve"}
# Straight pieces then stay within half a pixel of a log axis.
_LOG_PIECES = 64


class _Axis(NamedTuple):
    low: float
    high: float
    start: int
    end: int
    is_log: bool = False

    def pixel(self, value: float) -> float:
        if self.is_log:
            return self.start + (self.end - self.start) * math.log(value / self.low, self.high / self.low)
        return self.start + (self.end - self.start) * (value - self.low) / (self.high - self.low)

    def stops(self) -> list[tuple[float, float]]:
        """Values with their pixels."""
        if not self.is_log:
            return [(self.low, self.start), (self.high, self.end)]
        shares = (piece / _LOG_PIECES for piece in range(_LOG_PIECES + 1))
        ratio, length = self.high / self.low, self.end - self.start
        return [(self.low * ratio**share, self.start + length * share) for share in shares]


def reads_of(item: Item) -> dict[str, dict[str, Any]]:
    """Empty for an item that is not v1's, or whose line has been edited out of shape."""
    if "x_limits" not in item.params or not V1.made(item):
        return {}
    values: Mapping[str, Any] = {**item.params, **item.truth}
    right = _RIGHT_BESIDE_COLOUR_BAR if item.family == "spectrogram" else _RIGHT
    try:
        (x_low, x_high), (y_low, y_high) = values["x_limits"], values["y_limits"]
        x, y = _Axis(x_low, x_high, _LEFT, right, item.family in _LOG_X), _Axis(y_low, y_high, _BOTTOM, _TOP)
        if not (-math.inf < x_low < x_high < math.inf and -math.inf < y_low < y_high < math.inf):
            return {}
        positions = POSITIONS[item.family](values)
        return {name: _read(positions[name], values[name], x, y) for name in item.fields if name in positions}
    except (ArithmeticError, LookupError, TypeError, ValueError):
        return {}


def _read(position: Position, truth: float, x: _Axis, y: _Axis) -> dict[str, Any]:
    axis, other = (x, y) if position.axis == "x" else (y, x)
    fixed, place = other.pixel(position.other), axis.pixel(position.origin + position.unit * truth)
    if not math.isfinite(fixed + place):
        raise ValueError("a parameter is not finite")
    stops = [((value - position.origin) / position.unit, pixel) for value, pixel in axis.stops()]
    if position.axis == "x":
        return {"place": [place, fixed], "scale": [[value, pixel, fixed] for value, pixel in stops]}
    return {"place": [fixed, place], "scale": [[value, fixed, pixel] for value, pixel in stops]}

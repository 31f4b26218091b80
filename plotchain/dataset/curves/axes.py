"""The axes on which a curve is drawn, and where they lie in its picture."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from plotchain._util.reading import to_number
from plotchain._util.text import quoted

Point = tuple[float, float]
Points = tuple[Point, ...]
Shape = Literal["line", "path", "points"]

# In lengths of the axis. A wilder value stands here, and so does one that a log axis does not have.
FAR_OUTSIDE = 1e4
_NEAREST_DEPTH = 0.01  # A wild point may lie behind the camera of a photo.


@dataclass(frozen=True, slots=True)
class Axis:
    """The values at the two ends of an axis. A log axis may be negative throughout."""

    start: float
    end: float
    log: bool = False

    def __post_init__(self) -> None:
        if self.log and not (self.has(self.start) and self.has(self.end)):
            raise ValueError(f"is logarithmic, so it cannot run from {self.start:g} to {self.end:g}")
        if not 0 < abs(self.length) < math.inf:
            raise ValueError(f"must have two different ends, not {self.start:g} and {self.end:g}")

    @classmethod
    def from_stored(cls, stored: object) -> "Axis":
        if isinstance(stored, dict) and stored.keys() <= {"from", "to", "log"}:
            start = to_number(stored.get("from"))
            end = to_number(stored.get("to"))
            log = stored.get("log", False)
            if start is not None and end is not None and isinstance(log, bool):
                return cls(start, end, log)
        raise ValueError(f'must be like {{"from": 0.1, "to": 100, "log": true}}, not {quoted(stored)}')

    def stored(self) -> dict[str, Any]:
        return {"from": float(self.start), "to": float(self.end), "log": self.log}

    @property
    def length(self) -> float:
        """In decades on a log axis. It is negative if the axis runs backwards."""
        return self.drawn(self.end) - self.drawn(self.start)

    def has(self, value: float) -> bool:
        """Whether the value has a place on the axis, if that went on for ever."""
        if not self.log:
            return True
        return value > 0 if self.start > 0 else value < 0

    def drawn(self, value: float) -> float:
        return math.log10(abs(value)) if self.log else value

    def share(self, value: float) -> float:
        """How far along the axis a value lies: 0 at its start and 1 at its end."""
        return self.shares([value])[0]

    def shares(self, values: Iterable[float]) -> list[float]:
        start = self.drawn(self.start)
        length = self.length
        if self.log:
            values = (math.log10(abs(value)) if self.has(value) else -math.inf for value in values)
        shares = ((drawn - start) / length for drawn in values)
        return [share if abs(share) < FAR_OUTSIDE else math.copysign(FAR_OUTSIDE, share) for share in shares]

    def value(self, share: float) -> float:
        drawn = self.drawn(self.start) + share * self.length
        if not self.log:
            return max(-1e308, min(1e308, drawn))
        return math.copysign(10 ** min(drawn, 308), self.start)


class Frame(NamedTuple):
    """Three corners of the axes, as fractions of the picture from its top left. A scan may be skewed.

    A photo has perspective, which takes the fourth corner to describe.
    """

    origin: Point
    x_end: Point
    y_end: Point
    far_corner: Point | None = None

    def place(self, along_x: float, along_y: float) -> Point:
        """Where a point lies in the picture, given its shares of the two axes."""
        return self.places([(along_x, along_y)])[0]

    def places(self, shares: Iterable[Point]) -> list[Point]:
        x_weight, y_weight = self._weights()
        origin = complex(*self.origin)
        x_step = x_weight * (complex(*self.x_end) - origin)
        y_step = y_weight * (complex(*self.y_end) - origin)
        places = []
        for along_x, along_y in shares:
            depth = 1 + (x_weight - 1) * along_x + (y_weight - 1) * along_y
            place = origin + (along_x * x_step + along_y * y_step) / max(depth, _NEAREST_DEPTH)
            places.append((place.real, place.imag))
        return places

    def _weights(self) -> Point:
        """How much farther from the camera the ends of the two axes are than the origin."""
        if self.far_corner is None:
            return 1, 1
        far = complex(*self.far_corner)
        origin, x_end, y_end = (complex(*corner) - far for corner in (self.origin, self.x_end, self.y_end))
        area = cross(x_end, y_end)
        if not area:
            return 1, 1
        return cross(origin, y_end) / area, cross(x_end, origin) / area


def cross(one: complex, other: complex) -> float:
    return one.real * other.imag - one.imag * other.real


def ordered_by_x(points: Sequence[Point]) -> Points:
    """Points of one x stay in the order in which the line runs through them, whichever way it was listed."""
    is_backwards = points[0][0] > points[-1][0]
    return tuple(sorted(reversed(points) if is_backwards else points, key=lambda point: point[0]))


def thinned(points: Points, most: int) -> Points:
    """Fewer points that look the same when drawn: the first, last, lowest and highest of each short run."""
    if len(points) <= most:
        return points
    run = math.ceil(len(points) / (most // 4))
    kept: set[int] = set()
    for first in range(0, len(points), run):
        positions = range(first, min(first + run, len(points)))
        by_height = sorted(positions, key=lambda position: points[position][1])
        kept |= {first, positions[-1], by_height[0], by_height[-1]}
    return tuple(points[position] for position in sorted(kept))

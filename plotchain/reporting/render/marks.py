"""Where a truth, its allowed range and an answer lie on a picture, in pixels from its top left."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Any, NamedTuple

from plotchain.dataset.curves.axes import Points
from plotchain.dataset.fields.number import NumberField, full_turn
from plotchain.dataset.item import Item
from plotchain.suites.v1 import places

Point = tuple[float, float]
# A value, and the x and y at which it lies.
Stop = Sequence[float]

_FARTHEST_PIXEL = 1e6
# A scale goes round if the gap between its ends is less than this share of a turn, in value and in the picture.
_LARGEST_GAP_IN_A_RING = 0.1


class NumberMarks(NamedTuple):
    """`place` is the spot that is asked about. It is given where it is not the truth's, as for a colour.

    An answer beyond the scale is at its end, and `heading` is then the angle in which it left, in degrees.
    """

    place: Point | None
    truth: Point | None
    allowed: list[Point]
    answer: Point | None
    heading: float | None


class PlacedRead(NamedTuple):
    """`scale` is empty, or has two stops or more in rising order. On it, values one `period` apart are the same."""

    place: Point | None
    scale: list[Stop]
    values: list[float]
    period: float | None = None

    def marks(
        self, truth: float | Points | None, answer: float | Points | None, allowed: tuple[float, float] | None
    ) -> NumberMarks:
        if not self.scale or isinstance(truth, tuple) or isinstance(answer, tuple):
            return NumberMarks(None, None if truth is None else self.place, [], None, None)
        if answer is not None:
            answer = self._wrapped(answer)
        on_scale = truth is not None and self.values[0] <= truth <= self.values[-1]
        at_truth = self._at(truth) if truth is not None and on_scale else None
        return NumberMarks(
            None if self.place == at_truth else self.place,
            at_truth,
            self._between(*allowed) if allowed and on_scale else [],
            None if answer is None else self._at(answer),
            None if answer is None else self._heading(answer),
        )

    def _wrapped(self, value: float) -> float:
        if not self.period or self.values[0] <= value <= self.values[-1]:
            return value
        turned = self.values[0] + (value - self.values[0]) % self.period
        return turned if turned <= self.values[-1] else value

    def _at(self, value: float) -> Point:
        above = bisect_left(self.values, value, 1, len(self.values) - 1)
        (low, x0, y0), (high, x1, y1) = self.scale[above - 1], self.scale[above]
        share = 0 if value <= low else 1 if value >= high else (value - low) / (high - low)
        return _rounded(x0 + share * (x1 - x0), y0 + share * (y1 - y0))

    def _between(self, low: float, high: float) -> list[Point]:
        bends = self.scale[bisect_right(self.values, low) : bisect_left(self.values, high)]
        return [self._at(low), *[_rounded(x, y) for _, x, y in bends], self._at(high)]

    def _heading(self, value: float) -> float | None:
        if self.values[0] <= value <= self.values[-1]:
            return None
        (_, x0, y0), (_, x1, y1) = self.scale[-2:] if value > self.values[-1] else self.scale[1::-1]
        return round(math.degrees(math.atan2(y1 - y0, x1 - x0)))


def reads_of(item: Item) -> dict[str, PlacedRead]:
    if not item.reads:
        return {name: _read(own["place"], own["scale"]) for name, own in places.reads_of(item).items()}
    written = ((field, own) for field in item.asked if isinstance(own := item.reads.get(field.name), dict))
    reads = {field.name: _with_period(_checked(own), field) for field, own in written if isinstance(field, NumberField)}
    return {name: read for name, read in reads.items() if read.place or read.scale}


def _with_period(read: PlacedRead, field: NumberField) -> PlacedRead:
    """The scale of a polar plot is a ring, so an angle that is beyond one end comes in at the other."""
    turn = field.period or full_turn(field.name, field.unit)
    if not (turn and read.scale):
        return read
    places = [stop[1:] for stop in read.scale]
    length = sum(map(math.dist, places, places[1:]))
    gap = 1 - (read.values[-1] - read.values[0]) / turn
    is_ring = 0 <= gap < _LARGEST_GAP_IN_A_RING and math.dist(places[0], places[-1]) < _LARGEST_GAP_IN_A_RING * length
    if not is_ring:
        return read._replace(period=field.period)
    closing = [[read.values[0] + turn, *places[0]]] if gap else []
    return _read(read.place, [*read.scale, *closing])._replace(period=turn)


def _checked(written: Mapping[str, Any]) -> PlacedRead:
    """A dataset's `reads` are not checked when it loads, so whatever is malformed is left out here."""
    place, scale = written.get("place"), written.get("scale", [])
    stops = sorted(scale) if _are_points(scale, 3) else []
    return _read(place if _are_points([place], 2) else None, stops if stops and stops[0][0] < stops[-1][0] else [])


def _read(place: Sequence[float] | None, scale: list[Stop]) -> PlacedRead:
    return PlacedRead(_rounded(*place) if place else None, scale, [stop[0] for stop in scale])


def _are_points(rows: object, length: int) -> bool:
    """Lists of so many finite numbers, of which the last two are pixels."""
    if not isinstance(rows, list) or set(map(type, rows)) != {list} or set(map(len, rows)) != {length}:
        return False
    numbers = list(chain.from_iterable(rows))
    if not set(map(type, numbers)) <= {int, float}:
        return False
    try:
        pixels = numbers[length - 2 :: length] + numbers[length - 1 :: length]
        return math.isfinite(sum(map(abs, numbers), 0.0)) and max(map(abs, pixels)) <= _FARTHEST_PIXEL
    except OverflowError:
        return False


def _rounded(x: float, y: float) -> Point:
    return round(x * 10) / 10, round(y * 10) / 10

"""A chase: from a read in one panel, along the guide lines of others that share its vertical scale."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from plotchain.suites.engine.drawing.series import Curve
from plotchain.suites.engine.geometry import Floats, Unfair, to_pixels
from plotchain.suites.engine.reads.picture import Picture
from plotchain.suites.engine.reads.point import Gauge, PointRead
from plotchain.suites.engine.reads.read import Read, Within

_GUIDES_APART_PX = 12


class Leg(NamedTuple):
    """One panel's guide lines, from the lowest up and each drawn left to right, and where to join and leave them."""

    guides: Sequence[Curve]
    start: float
    stop: float


def chase(first: PointRead, legs: Sequence[Leg], within: Within | None = None) -> PointRead:
    """The y that is reached by keeping the same share of the gap between two guide lines along each leg."""
    return _Chase(first, legs, within)


class _Chase(PointRead):
    def __init__(self, first: PointRead, legs: Sequence[Leg], within: Within | None) -> None:
        self._first, self._legs, self._lost = first, legs, False
        self._pairs: list[Sequence[Curve]] = []
        place = first.place
        for leg in legs:
            if place is None:
                break
            across = _across(leg)
            ends = np.array([_heights(guide.points, across) for guide in leg.guides])
            above = int(np.argmax(ends[:, 0] > place[1]))
            if not above or not (ends[above] - ends[above - 1] >= _GUIDES_APART_PX).all():
                self._lost, place = True, None
                break
            self._pairs.append(leg.guides[above - 1 : above + 1])
            place = _followed(place, across, [guide.points for guide in self._pairs[-1]])
        self.leverage = np.sqrt(1 + 2 * len(legs))  # the eye may slip at both ends of each leg
        super().__init__(first.series, Gauge(legs[-1].guides[0].ax, "y"), place, within)

    def check(self) -> None:
        if self._lost:
            raise Unfair("the chase does not stay between two guide lines that are well apart")
        self._first.check()
        Read.check(self)

    def locate(self, picture: Picture, place: Floats) -> Floats:
        assert self._first.place is not None
        place = self._first.locate(picture, self._first.place)
        for leg, pair in zip(self._legs, self._pairs, strict=True):
            place = _followed(place, _across(leg), [picture.measured(guide) for guide in pair])
        return place

    def reserved(self) -> Floats:
        return self._first.reserved()

    def other_curves(self) -> list[float]:
        return []


def _across(leg: Leg) -> Floats:
    ax = leg.guides[0].ax
    return to_pixels(ax, [leg.start, leg.stop], ax.get_ylim()[0])[:, 0]


def _heights(points: Floats, across: Floats) -> Floats:
    """NaN where the line has left its frame."""
    shown = (across > points[0, 0] - 0.01) & (across < points[-1, 0] + 0.01)
    return np.where(shown, np.interp(across, *points.T), np.nan)


def _followed(place: Floats, across: Floats, pair: Sequence[Floats]) -> Floats:
    joined, left = np.transpose([np.interp(across, *points.T) for points in pair])
    return np.array([across[1], left[0] + (place[1] - joined[0]) * np.ptp(left) / np.ptp(joined)])

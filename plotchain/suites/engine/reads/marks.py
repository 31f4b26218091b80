"""Reads on marks: the position of one, and how many lie in a region."""

import numpy as np
from matplotlib.path import Path
from scipy.spatial import KDTree

from plotchain.suites.engine.drawing.series import Curve, Marks, Series
from plotchain.suites.engine.drawing.spacing import Region, on_edge
from plotchain.suites.engine.geometry import (
    Floats,
    Mask,
    Unfair,
    densified,
    distances,
    inside,
    joined,
    lattice,
    to_data,
)
from plotchain.suites.engine.reads.picture import Picture
from plotchain.suites.engine.reads.point import Convert, Gauge, PointRead, Quantity, route
from plotchain.suites.engine.reads.read import EXACT, Read, Within

_LIKENESS = 0.55  # the least correlation between a mark's pixels and its shape


def position(
    marks: Marks,
    read: Quantity,
    within: Within | None = None,
    *,
    index: int = 0,
    on: Curve | None = None,
    convert: Convert | None = None,
) -> PointRead:
    """Where a mark is: its "x", its "y", or a function of both. It may be found by following the curve it is `on`."""
    if not len(marks.points):
        raise Unfair(f"{marks} lies outside its axes")
    return _Position((marks, on) if on else (marks,), Gauge(marks.ax, read, convert), marks.points[index], within)


def count(marks: Marks, region: Region | None = None) -> Read:
    """How many of the marks lie where `region(x, y)` is true."""
    return _Count(marks, region or (lambda x, _: np.ones(len(x), dtype=bool)))


def likeness(picture: Picture, marks: Marks, centres: Floats) -> Floats:
    """How well the pixels around each centre agree with the shape and colour of `marks`, from -1 to 1."""
    steps = np.linspace(-marks.radius - 0.5, marks.radius + 0.5, 13)
    patch = lattice(steps, steps)
    patch = patch[np.hypot(*patch.T) <= marks.radius + 0.6]
    shape = np.exp(-((distances(patch, densified(4 * marks.outline) / 4) / 1.1) ** 2))
    if marks.filled:
        shape[Path(marks.outline).contains_points(patch)] = 1
    places = centres[:, None] + patch
    if marks.shape == "spot":  # light with a dark rim, so whichever shows on the colour beneath
        ink = np.abs(picture.colours(places) - picture.colours(places, blank=True)).max(axis=-1) / 255
        shape, bare = shape**0.3, np.ones(ink.shape, dtype=bool)
    else:
        ink, bare = picture.ink(marks, places)

    def centred(values: Floats) -> Floats:
        return np.asarray(bare * (values - (bare * values).sum(axis=1, keepdims=True) / bare.sum(axis=1)[:, None]))

    seen, wanted = centred(ink), centred(shape[None])
    spread = np.linalg.norm(seen, axis=1) * np.linalg.norm(wanted, axis=1)
    return np.where(ink.max(axis=1) > 0.2, (seen * wanted).sum(axis=1) / np.maximum(spread, 1e-9), 0)


def found_at(picture: Picture, marks: Marks, place: Floats) -> Floats:
    """The centre of the mark near a place, as the pixels have it."""
    for step in (1.5, 0.5):
        centres = place + step * lattice([0, -1, 1], [0, -1, 1])
        scores = likeness(picture, marks, centres)
        place = centres[scores.argmax()]
    if scores.max() < _LIKENESS:
        raise Unfair(f"the mark of {marks} is missing")
    return place


def check_apart(marks: Marks) -> None:
    if _overlapping(marks, marks.points).any() or not inside(marks.ax, marks.points, marks.radius).all():
        raise Unfair("marks that are counted touch another, or the frame")


class _Position(PointRead):
    @property
    def _curves(self) -> list[Curve]:
        return [one for one in self.series if isinstance(one, Curve)]

    def neighbours(self) -> list[Series]:
        """A marker may sit on one curve: its own."""
        place, others = self.place, super().neighbours()
        assert place is not None
        if self._curves:
            return others
        beneath = [one for one in others if not isinstance(one, Marks) and distances(place[None], one.ink)[0] < 1.5]
        return [one for one in others if one not in beneath[:1]]

    def check(self) -> None:
        super().check()
        marks = self.series[0]
        assert isinstance(marks, Marks) and self.place is not None
        if _overlapping(marks, self.place[None]).any():
            raise Unfair("another mark touches it")
        for curve in self._curves:
            if distances(self.place[None], curve.points)[0] > 1.5:
                raise Unfair(f"the mark is not on {curve}")
            if np.sum(distances(marks.points, curve.points) < marks.radius + 2) > 1:
                raise Unfair(f"another mark touches {curve}")

    def reserved(self) -> Floats:
        return self.series[0].ink

    def locate(self, picture: Picture, place: Floats) -> Floats:
        marks = self.series[0]
        assert isinstance(marks, Marks)
        for curve in self._curves:
            picture.measured(curve, *route(curve, place))
        return found_at(picture, marks, place)


class _Count(Read):
    tolerance, resolution = EXACT, EXACT.absolute

    def __init__(self, marks: Marks, region: Region) -> None:
        self.series, self._marks, self._region = (marks,), marks, region
        self.truth = float(np.sum(region(*to_data(marks.ax, marks.points))))

    def check(self) -> None:
        marks = self._marks
        check_apart(marks)
        if on_edge(marks.ax, marks.points, marks.radius, self._region).any():
            raise Unfair("a mark that is counted lies within 3 px of the limit")

    def reserved(self) -> Floats:
        return self._marks.ink

    def measure(self, picture: Picture) -> float:
        """Every mark in the region, of any series, is told by its pixels; and there is no other ink."""
        panel = self._marks.panel
        picture.require_no_stray_ink(panel)
        for limit in panel.curves:
            picture.measured(limit)
        centres = joined([marks.points for marks in panel.marks])
        centres = centres[self._region(*to_data(self._marks.ax, centres))]
        if not len(centres):
            return 0.0
        own = likeness(picture, self._marks, centres)
        centres, own = centres[own > _LIKENESS], own[own > _LIKENESS]
        rivals = [likeness(picture, marks, centres) for marks in panel.marks if marks is not self._marks and len(own)]
        return float(np.sum(own > np.max([0 * own, *rivals], axis=0)))


def _overlapping(marks: Marks, centres: Floats) -> Mask:
    touching = np.zeros(len(centres), dtype=int)
    for other in marks.panel.marks:
        touching += KDTree(other.points).query_ball_point(centres, marks.radius + other.radius, return_length=True)
    return touching > 1  # each touches itself

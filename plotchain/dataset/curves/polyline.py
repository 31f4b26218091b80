"""Distances to a line of straight segments, in time that grows little faster than the number of points.

A place in the plane is a complex number.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Places = NDArray[np.complex128]
Lengths = NDArray[np.float64]
Positions = NDArray[np.intp]

_BRANCHES = 8
_PLACES_AT_ONCE = 1024  # This bounds the memory where nothing can be ruled out early.
_ROUNDING = 1e-12
_FEWEST_CORNERS_FOR_BOXES = 512  # For a shorter line they cost more than they save.


class Farthest(NamedTuple):
    distance: float
    position: int


class _Chords(NamedTuple):
    """Each chord stands for a run of segments, none of which strays from it by more than `slack`."""

    starts: Places
    steps: Places
    inverses: Places
    slack: Lengths

    def distances(self, places: Places, runs: Positions) -> Lengths:
        return np.abs(_offsets(places - self.starts[runs], self.steps[runs], self.inverses[runs]))


class _Boxes(NamedTuple):
    """The upright box round each run. A noisy line strays far from its chords, but its boxes are narrow."""

    middles: Places
    half_sizes: Places

    @classmethod
    def around(cls, corners: Places, run: int) -> "_Boxes":
        firsts = np.arange(0, len(corners) - 1, run)
        low, high = (
            extreme.reduceat(extreme(corners.real[:-1], corners.real[1:]), firsts)
            + 1j * extreme.reduceat(extreme(corners.imag[:-1], corners.imag[1:]), firsts)
            for extreme in (np.minimum, np.maximum)
        )
        return cls((low + high) / 2, (high - low) / 2)

    def distances(self, places: Places, runs: Positions) -> Lengths:
        offsets = places - self.middles[runs]
        half_sizes = self.half_sizes[runs]
        across = np.maximum(np.abs(offsets.real) - half_sizes.real, 0)
        up = np.maximum(np.abs(offsets.imag) - half_sizes.imag, 0)
        return np.asarray(np.sqrt(across**2 + up**2))


class Polyline:
    """The segments in a tree of ever shorter runs, so that a search skips the runs that cannot be nearest."""

    def __init__(self, corners: Places) -> None:
        self.corners = corners if len(corners) > 1 else np.repeat(corners, 2)
        self._levels = [self._chords(1)]
        while len(self._levels[0].starts) > _BRANCHES:
            self._levels.insert(0, self._chords(_BRANCHES ** len(self._levels)))
        self._boxes: list[_Boxes] = []
        if len(corners) >= _FEWEST_CORNERS_FOR_BOXES:
            self._boxes = [_Boxes.around(corners, _BRANCHES**depth) for depth in range(len(self._levels) - 1, 0, -1)]

    def nearest_to(self, place: complex) -> complex:
        segments = self._levels[-1]
        offsets = _offsets(place - segments.starts, segments.steps, segments.inverses)
        return complex(place - offsets[np.abs(offsets).argmin()])

    def distances(self, places: Places) -> Lengths:
        return self._search(places, only_above=None)

    def farthest(self, places: Places, only_above: float = -1.0) -> Farthest | None:
        """The place that is farthest from the line, if any is farther than `only_above`."""
        found = None
        # Each batch is spread over the whole list, so that the first gives a bound that spares the others most work.
        batches = math.ceil(len(places) / _PLACES_AT_ONCE)
        for first in range(batches):
            distances = self._search(places[first::batches], only_above)
            position = int(distances.argmax())
            if distances[position] > only_above:
                only_above = float(distances[position])
                found = Farthest(only_above, first + position * batches)
        return found

    def _chords(self, run: int) -> _Chords:
        last = len(self.corners) - 1
        firsts = np.arange(0, last, run)
        starts = self.corners[firsts]
        steps = self.corners[np.minimum(firsts + run, last)] - starts
        inverses = _inverses(steps)
        if run == 1:
            return _Chords(starts, steps, inverses, np.zeros(last))
        own = np.arange(last) // run
        strays = np.abs(_offsets(self.corners[:-1] - starts[own], steps[own], inverses[own]))
        return _Chords(starts, steps, inverses, np.maximum.reduceat(strays, firsts))

    def _search(self, places: Places, only_above: float | None) -> Lengths:
        """The distance of each place. With `only_above`, one that cannot be the farthest may get minus infinity."""
        # Two parallel lists: a place, and a run that may hold its nearest segment.
        asking = np.arange(len(places))
        runs = np.zeros(len(places), dtype=np.intp)
        first_guesses = self._to_a_near_segment(places) if self._boxes else np.inf
        for depth, chords in enumerate(self._levels[:-1]):
            branches, exists = _branches(runs, chords)
            askers = places[asking]
            to_chord = chords.distances(askers, branches)
            slack = chords.slack[branches]
            at_least = to_chord - slack
            if self._boxes:
                at_least = np.maximum(at_least, self._boxes[depth].distances(askers, branches))
            to_start = np.abs(askers - chords.starts[branches])
            at_most = _least_of_each(len(places), asking, np.minimum(to_chord + slack, to_start))
            at_most = np.minimum(at_most, first_guesses)
            if only_above is not None:
                only_above = max(only_above, _least_of_each(len(places), asking, at_least).max() - _ROUNDING)
                at_most[at_most <= only_above] = -np.inf
            may_be_nearest = exists & (at_least <= at_most[asking] + _ROUNDING)
            runs = branches[may_be_nearest]
            asking = asking[may_be_nearest.nonzero()[1]]
        segments = self._levels[-1]
        return _least_of_each(len(places), asking, segments.distances(places[asking], _branches(runs, segments)[0]))

    def _to_a_near_segment(self, places: Places) -> Lengths:
        """No less than the true distances. Each place follows only its nearest box down the tree."""
        runs = np.zeros(len(places), dtype=np.intp)
        for chords, boxes in zip(self._levels[:-1], self._boxes, strict=True):
            branches, _ = _branches(runs, chords)
            runs = branches[boxes.distances(places, branches).argmin(axis=0), np.arange(len(places))]
        segments = self._levels[-1]
        return np.asarray(segments.distances(places, _branches(runs, segments)[0]).min(axis=0))


def distances_to_line(places: Places, corners: Places) -> Lengths:
    """Tries every segment, which for a few places is quicker than building a `Polyline`."""
    steps = np.diff(corners, append=corners[-1])
    return np.asarray(np.abs(_offsets(places[:, None] - corners, steps, _inverses(steps))).min(axis=1))


def _inverses(steps: Places) -> Places:
    return np.asarray(steps.conj() / np.maximum(np.abs(steps) ** 2, _ROUNDING**2))


def _branches(runs: Positions, below: _Chords) -> tuple[Positions, NDArray[np.bool_]]:
    """A column of shorter runs for each run, and which of them exist. The last one stands in for the others."""
    branches = runs * _BRANCHES + np.arange(_BRANCHES)[:, None]
    return np.minimum(branches, len(below.starts) - 1), branches < len(below.starts)


def _offsets(from_start: Places, steps: Places, inverses: Places) -> Places:
    """From the nearest point of each segment to its place."""
    along = np.minimum(np.maximum((from_start * inverses).real, 0), 1)
    return from_start - along * steps


def _least_of_each(places: int, asking: Positions, lengths: Lengths) -> Lengths:
    least = np.full(places, np.inf)
    np.minimum.at(least, asking, lengths.min(axis=0))
    least[least == np.inf] = -np.inf
    return least

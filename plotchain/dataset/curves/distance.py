"""How far an answered curve is from the true one, on axes that both run from 0 to 1."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from plotchain.dataset.curves.axes import FAR_OUTSIDE, Axis, Point, Shape
from plotchain.dataset.curves.marks import may_pair_within, partners
from plotchain.dataset.curves.polyline import Lengths, Places, Polyline, distances_to_line

# A mark without a partner has no distance of its own, and counts as a whole axis away.
UNMATCHED = 1.0
_STEP = 0.004  # between the places at which a segment is tried, before a closer look round the worst
_MOST_STEPS = 20_000
_CLOSER_LOOK = np.linspace(0, 1, 201)
_TYPICAL_PLACES = 51
_PROBES = 8


@dataclass(frozen=True, slots=True)
class Gap:
    """The largest distance between two curves, with its two ends, and the median distance along the truth."""

    largest: float
    typical: float
    on_truth: complex
    on_answer: complex


def placed(points: Sequence[Point], x_axis: Axis, y_axis: Axis) -> Places:
    values = np.fromiter(chain.from_iterable(points), dtype=float, count=2 * len(points))
    return shares(values[0::2], x_axis) + 1j * shares(values[1::2], y_axis)


def shares(values: Lengths, axis: Axis) -> Lengths:
    """`Axis.share`, for many values at once."""
    with np.errstate(all="ignore"):
        drawn = np.log10(np.maximum(values * np.sign(axis.start), 0)) if axis.log else values
        return np.clip((drawn - axis.drawn(axis.start)) / axis.length, -FAR_OUTSIDE, FAR_OUTSIDE)


class TruthOnAxes:
    """A true curve, against which answers are measured."""

    def __init__(self, places: Places, shape: Shape, *, traced: bool) -> None:
        self.places = places
        self.shape = shape
        self.traced = traced
        self._line = Polyline(places)

    def gap_to(self, answer: Places) -> Gap:
        if self.shape == "points":
            return self._gap_to_marks(answer)
        # Sorting mends a line that was listed in no order, but would break a steep edge that leans back a little.
        gaps = (self._gap_to_line(order) for order in self._orders(answer))
        return min(gaps, key=lambda gap: gap.largest)

    def is_met_by(self, answer: Places, reach: float) -> bool:
        """Whether the gap is within reach. Quick tests come first, since they rule out most answers."""
        if self.shape == "points":
            may_be_met = may_pair_within(self.places, answer, reach)
        else:
            probes = self.places[:: len(self.places) // _PROBES + 1]
            may_be_met = any(distances_to_line(probes, order).max() <= reach for order in self._orders(answer))
        return may_be_met and self.gap_to(answer).largest <= reach

    def overshoot(self, answer: Places) -> float:
        """How far the answer strays from the truth, however little of it the answer covers."""
        return min(self._answer_astray(order)[0] for order in self._orders(answer))

    def spread_evenly(self) -> Places:
        """Places at equal distances along the truth, so that densely traced parts count no more than others."""
        lengths = np.concatenate(([0], np.abs(np.diff(self.places)).cumsum()))
        return np.interp(np.linspace(0, lengths[-1], _TYPICAL_PLACES), lengths, self.places)

    def _orders(self, answer: Places) -> list[Places]:
        if answer[0].real > answer[-1].real:
            answer = answer[::-1]
        if self.shape == "path" or (answer.real[1:] >= answer.real[:-1]).all():
            return [answer]
        return [answer, answer[answer.real.argsort(kind="stable")]]

    def _gap_to_line(self, answer: Places) -> Gap:
        answered = Polyline(answer)
        largest, on_answer = self._answer_astray(answer)
        # A path can pass all the corners of a loop, and still leave out one of its sides.
        true_places = _along(self.places[:-1], self.places[1:])[0] if self.shape == "path" else self.places
        if missed := answered.farthest(true_places, only_above=largest):
            largest = missed.distance
            on_truth = complex(true_places[missed.position])
            on_answer = answered.nearest_to(on_truth)
        else:
            on_truth = self._line.nearest_to(on_answer)
        typical = _median(answered.distances(self.spread_evenly()))
        return Gap(largest, min(typical, largest), on_truth, on_answer)

    def _answer_astray(self, answer: Places) -> tuple[float, complex]:
        """The answer's farthest place from the truth, and its distance, which is -1 if no part of it counts."""
        starts, ends = (answer[:-1], answer[1:]) if len(answer) > 1 else (answer, answer)
        if self.traced:
            starts, ends = _between(starts, ends, self.places.real.min(), self.places.real.max())
        places, steps = _along(starts, ends)
        worst = self._line.farthest(places)
        if worst is None:
            return -1.0, 0j
        if step := steps[worst.position]:
            around = places[worst.position] + (2 * _CLOSER_LOOK - 1) * step
            if closer := self._line.farthest(around, only_above=worst.distance):
                return closer.distance, complex(around[closer.position])
        return worst.distance, complex(places[worst.position])

    def _gap_to_marks(self, answer: Places) -> Gap:
        true_marks, answered_marks = partners(self.places, answer)
        distances = np.abs(true_marks - answered_marks)
        worst = distances.argmax()
        largest = float(distances[worst])
        if len(answer) != len(self.places):
            largest = max(largest, UNMATCHED)
        return Gap(largest, _median(distances), complex(true_marks[worst]), complex(answered_marks[worst]))


def _median(lengths: Lengths) -> float:
    return float(np.sort(lengths)[len(lengths) // 2])  # numpy's own loads its masked arrays, which takes long.


def _between(starts: Places, ends: Places, left: float, right: float) -> tuple[Places, Places]:
    """The parts of the segments that lie in a range of x."""
    reaches_in = (np.maximum(starts.real, ends.real) >= left) & (np.minimum(starts.real, ends.real) <= right)
    starts = starts[reaches_in]
    ends = ends[reaches_in]
    steps = ends - starts
    per_x = steps / np.where(steps.real == 0, 1, steps.real)
    first, last = (end + (np.clip(end.real, left, right) - end.real) * per_x for end in (starts, ends))
    return first, last


def _along(starts: Places, ends: Places) -> tuple[Places, Places]:
    """Places on the segments, and the step from each to its neighbours, which is 0 at a segment's ends."""
    lengths = np.abs(ends - starts)
    spacing = max(_STEP, lengths.sum() / _MOST_STEPS)
    counts: NDArray[np.intp] = (lengths / spacing).astype(np.intp) + 1
    segment = np.repeat(np.arange(len(starts)), counts)
    taken = np.arange(len(segment)) - (counts.cumsum() - counts)[segment]
    steps = ((ends - starts) / counts)[segment]
    loose_ends = ends[ends != np.append(starts[1:], np.nan)[: len(ends)]]
    places = np.concatenate((starts[segment] + taken * steps, loose_ends))
    return places, np.concatenate((np.where(taken > 0, steps, 0), np.zeros(len(loose_ends))))

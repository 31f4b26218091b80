"""Sums and counts over a whole trace."""

from collections.abc import Callable

import numpy as np

from plotchain.suites.v2.drawing.series import Curve
from plotchain.suites.v2.geometry import SLIP, Floats, Unfair, distances, joined, to_data
from plotchain.suites.v2.reads.picture import Picture
from plotchain.suites.v2.reads.read import EXACT, Read, Within, as_tolerance

# Of x, which never falls, and y, at uneven steps of at most a pixel along the trace.
Statistic = Callable[[Floats, Floats], float]


def statistic(curve: Curve, function: Statistic, within: Within) -> Read:
    """A sum over a trace, such as its time above a level. The tolerance must exceed what a pixel up or down changes."""
    return _Statistic(curve, function, within, 1.0)


def tally(curve: Curve, function: Statistic) -> Read:
    """An exact count over a trace, such as of its crossings. It must be the same with the trace 3 px up or down."""
    return _Statistic(curve, function, EXACT, SLIP)


class _Statistic(Read):
    def __init__(self, curve: Curve, function: Statistic, within: Within, slip: float) -> None:
        self.series, self._curve, self._function = (curve,), curve, function
        self.truth, self.tolerance = self._of(curve.points), as_tolerance(within)
        slipped = [self._of(curve.points + np.array([0, up])) for up in (-slip, slip)]
        self.resolution = max(*(abs(value - self.truth) for value in slipped), self.margin * (within is EXACT))

    def check(self) -> None:
        super().check()
        curve = self._curve
        if curve.dashes or curve.steps.max() > 1.5:
            raise Unfair("a trace that is summed must be solid, and stay inside its axes")
        if (distances(curve.points, joined([one.points for one in curve.look_alikes()]), 5) < SLIP).any():
            raise Unfair("a trace that is summed meets one that looks the same")

    def reserved(self) -> Floats:
        return self._curve.points

    def measure(self, picture: Picture) -> float:
        picture.require_no_stray_ink(self._curve.panel)
        return self._of(picture.measured(self._curve))

    def _of(self, points: Floats) -> float:
        x, y = to_data(self._curve.ax, points)
        return float(self._function(np.maximum.accumulate(np.unwrap(x) if self._curve.ax.name == "polar" else x), y))

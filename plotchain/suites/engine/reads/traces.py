"""Sums and counts over a whole trace."""

from collections.abc import Callable, Sequence

import numpy as np

from plotchain.suites.engine.drawing.series import Curve
from plotchain.suites.engine.geometry import SLIP, Floats, Unfair, distances, joined, to_data
from plotchain.suites.engine.reads.picture import Picture
from plotchain.suites.engine.reads.read import EXACT, Read, Within, as_tolerance

# Of x, which never falls, and y, at uneven steps of at most a pixel along the trace. Several traces give a pair each.
Statistic = Callable[..., float]


def statistic(curve: Curve | Sequence[Curve], function: Statistic, within: Within) -> Read:
    """A sum over a trace, such as its time above a level. The tolerance must exceed what a pixel up or down changes."""
    return _Statistic(curve, function, within, 1.0)


def tally(curve: Curve | Sequence[Curve], function: Statistic) -> Read:
    """An exact count over a trace, such as of its crossings. It must be the same with the trace 3 px up or down."""
    return _Statistic(curve, function, EXACT, SLIP)


class _Statistic(Read):
    def __init__(self, curve: Curve | Sequence[Curve], function: Statistic, within: Within, slip: float) -> None:
        self.series = self._curves = (curve,) if isinstance(curve, Curve) else tuple(curve)
        self._function, self.tolerance = function, as_tolerance(within)
        self.truth, *slipped = (
            self._of([one.points + np.array([0, up]) for one in self._curves]) for up in (0, -slip, slip)
        )
        self.resolution = max(*(abs(value - self.truth) for value in slipped), self.margin * (within is EXACT))

    def check(self) -> None:
        super().check()
        for curve in self._curves:
            if curve.dashes or curve.steps.max() > 1.5:
                raise Unfair("a trace that is summed must be solid, and stay inside its axes")
            near = [one.points for one in curve.look_alikes() if _share_heights(one, curve)]
            if near and (distances(curve.points, joined(near), 5) < SLIP).any():
                raise Unfair("a trace that is summed meets one that looks the same")

    def reserved(self) -> Floats:
        return joined([curve.points[::2] for curve in self._curves])

    def measure(self, picture: Picture) -> float:
        for curve in self._curves:
            picture.require_no_stray_ink(curve.panel)
        return self._of([picture.measured(curve) for curve in self._curves])

    def _of(self, traces: list[Floats]) -> float:
        columns = []
        for curve, points in zip(self._curves, traces, strict=True):
            x, y = to_data(curve.ax, points)
            columns += [np.maximum.accumulate(np.unwrap(x) if curve.ax.name == "polar" else x), y]
        return float(self._function(*columns))


def _share_heights(one: Curve, other: Curve) -> bool:
    heights = one.points[:, 1], other.points[:, 1]
    return bool(max(map(np.min, heights)) < min(map(np.max, heights)) + SLIP)

"""Reads on curves: at a given x or y, at a crossing, and at a peak or a valley."""

from collections.abc import Callable
from typing import Literal

import numpy as np

from plotchain.suites.engine.drawing.series import Curve, Marks, Series
from plotchain.suites.engine.geometry import SLIP, Floats, Unfair, nearest, sideways, sine, unit
from plotchain.suites.engine.reads.picture import Picture
from plotchain.suites.engine.reads.point import Convert, Gauge, PointRead, Quantity, route, zeros
from plotchain.suites.engine.reads.read import Within

Which = Literal["only", "first", "last"]
Between = tuple[float, float] | None
# For each point of a line, its distance in pixels from another line, with the sign of its side.
_Side = Callable[[Floats], Floats]

_PLAINLY_ABSENT_PX = 15


def y_at(
    curve: Curve, x: float, within: Within | None = None, *, which: Which = "only", convert: Convert | None = None
) -> PointRead:
    """The curve's y at `x`. It is absent if the curve does not get there."""
    return _Meeting((curve,), _side_of_value(curve, "x", x), Gauge(curve.ax, "y", convert), within, which, None)


def x_at(
    curve: Curve,
    y: float,
    within: Within | None = None,
    *,
    which: Which = "only",
    between: Between = None,
    convert: Convert | None = None,
) -> PointRead:
    """The x at which the curve passes `y`. It is absent if the curve never does."""
    return _Meeting((curve,), _side_of_value(curve, "y", y), Gauge(curve.ax, "x", convert), within, which, between)


def crossing(
    curve: Curve,
    other: Curve,
    read: Quantity = "x",
    within: Within | None = None,
    *,
    which: Which = "only",
    between: Between = None,
    convert: Convert | None = None,
) -> PointRead:
    """Where two curves cross, on the axes of the first. It is absent if they do not."""
    side = _side_of_curve(other, other.points)
    return _Meeting((curve, other), side, Gauge(curve.ax, read, convert), within, which, between)


def _side_of_value(curve: Curve, axis: Literal["x", "y"], value: float) -> _Side:
    gauge = Gauge(curve.ax, axis)

    def side(points: Floats) -> Floats:
        here = gauge(points)
        gap, changes = here - value, np.array([gauge(points + step) - here for step in 0.01 * np.eye(2)])
        if curve.ax.name == "polar" and axis == "x":
            gap, changes = ((angles + np.pi) % (2 * np.pi) - np.pi for angles in (gap, changes))
        return np.asarray(gap / np.maximum(100 * np.hypot(*changes), 1e-300))

    return side


def _side_of_curve(other: Curve, its_points: Floats) -> _Side:
    def side(points: Floats) -> Floats:
        away, at = map(np.asarray, other.tree.query(points, distance_upper_bound=60))
        at = np.minimum(at, len(its_points) - 1)
        across = sine(other.directions[at], points - its_points[at])
        return np.where(away < np.abs(across) + 2.5, across, np.copysign(np.minimum(away, 60), across))

    return side


class _Meeting(PointRead):
    def __init__(
        self,
        curves: tuple[Curve, ...],
        side: _Side,
        gauge: Gauge,
        within: Within | None,
        which: Which,
        between: Between,
    ) -> None:
        self._curves, self._side, self._which = curves, side, which
        curve = curves[0]
        self._gaps = side(curve.points)
        self._allowed = _is_between(curve, curve.points, between)
        met = self._meetings(curve.points, side)
        self._met = met = met[_is_between(curve, met, between)] if len(met) else met
        place = met[-1 if which == "last" else 0] if len(met) else None
        if place is not None:
            way = curve.directions[nearest(curve.points, place)]
            closing = abs(float(np.diff(side(place + np.outer([-0.5, 0.5], way)))[0]))
            self.leverage = abs(float(way @ unit(gauge.slope(place)))) / max(closing, 1e-6)
        super().__init__(curves, gauge, place, within)

    def check(self) -> None:
        curve, near = self._curves[0], np.abs(self._gaps)
        if self.place is None or self.truth is None:
            if (near[self._allowed] < _PLAINLY_ABSENT_PX).any():
                raise Unfair("the curve comes too near for its value to be plainly absent")
            return super().check()
        if self._which == "only" and len(self._met) > 1:
            raise Unfair("the curve gets there more than once")
        # A near miss could be taken for the meeting that is asked.
        here = nearest(curve.points, self.place)
        rivals = {"only": np.s_[:], "first": np.s_[:here], "last": np.s_[here:]}[self._which]
        misses = curve.points[rivals][((near < SLIP) & self._allowed)[rivals]]
        if len(misses) and np.abs(self.gauge(misses, self.place) - self.truth).max() > 3 * self.margin:
            raise Unfair("the curve nearly gets there at another place too")
        return super().check()

    def locate(self, picture: Picture, place: Floats) -> Floats:
        points, *others = (_seen_at(picture, curve, place) for curve in self._curves)
        met = self._meetings(points, _side_of_curve(self._curves[1], others[0]) if others else self._side)
        if not len(met):
            raise Unfair(f"the ink of {self._curves[0]} does not get there")
        return np.asarray(met[nearest(met, place)])

    def _meetings(self, points: Floats, side: _Side) -> Floats:
        gaps = side(points)
        met = zeros(self._curves[0], gaps, points)
        # The sign also changes opposite a polar angle, and beyond the end of the other curve.
        jumps = zeros(self._curves[0], gaps, np.column_stack([np.abs(gaps)] * 2))[:, 0]
        return np.asarray(met[jumps < 1.5])


def _seen_at(picture: Picture, curve: Curve, place: Floats) -> Floats:
    points, trace = picture.measured(curve, *route(curve, place)), picture.trace(curve)
    around = np.abs(curve.lengths - curve.lengths[nearest(curve.points, place)]) < (12 if curve.dashes else 5)
    if trace.inked[around].mean() < 0.3 and (trace.clear[around].any() or not trace.inked.any()):
        raise Unfair(f"{curve} has no ink at the read")
    return points


def _is_between(curve: Curve, points: Floats, between: Between) -> np.typing.NDArray[np.bool_]:
    if between is None:
        return np.ones(len(points), dtype=bool)
    x = Gauge(curve.ax, "x")(points)
    past = (x - between[0]) % (2 * np.pi) if curve.ax.name == "polar" else x - between[0]
    return np.asarray((past >= 0) & (past <= between[1] - between[0]))


def peak(
    curve: Curve,
    read: Quantity = "y",
    within: Within | None = None,
    *,
    between: Between = None,
    convert: Convert | None = None,
) -> PointRead:
    """The curve's highest point, of all or `between` two values of x. It is absent if the curve is not there."""
    return _Extreme(curve, 1, Gauge(curve.ax, read, convert), within, between)


def valley(
    curve: Curve,
    read: Quantity = "y",
    within: Within | None = None,
    *,
    between: Between = None,
    convert: Convert | None = None,
) -> PointRead:
    return _Extreme(curve, -1, Gauge(curve.ax, read, convert), within, between)


class _Extreme(PointRead):
    def __init__(self, curve: Curve, sign: int, gauge: Gauge, within: Within | None, between: Between) -> None:
        self._curve, place = curve, None
        self._points = curve.points[_is_between(curve, curve.points, between)]
        if len(self._points):
            height = Gauge(curve.ax, "y")
            heights = sign * height(self._points)
            place = self._points[heights.argmax()]
            slope = height.slope(place)
            self._outwards, self._drops = sign * unit(slope), (heights.max() - heights) / np.hypot(*slope)
        super().__init__((curve,), gauge, place, within)

    def check(self) -> None:
        super().check()
        if self.place is not None and self.truth is not None:
            values = self.gauge(self._points, self.place)
            errors = np.abs(values - self.truth)
            rival = np.hypot(*(self._points - self.place).T) > 4 * self.margin / self.per_pixel
            if (errors[(self._drops < 1) | (rival & (self._drops < SLIP))] > self.margin).any():
                raise Unfair("the extreme is too flat, or another is as high")

    def neighbours(self) -> list[Series]:
        return [one for one in super().neighbours() if not isinstance(one, Marks) or one.label != "on"]

    def locate(self, picture: Picture, place: Floats) -> Floats:
        """The outer edge of the ink gives the height, and the middle of the ink just inside it the position."""
        _seen_at(picture, self._curve, place)
        cap = np.abs((self._points[self._drops < 1.5] - place) @ sideways(self._outwards))
        reach = 2.0 + (min(cap.max(), 8) if self._curve.dashes else 0)
        across, out = np.linspace(-reach, reach, 17), np.arange(-4, 4.1, 0.25)
        patch = place + out[:, None, None] * self._outwards + across[:, None] * sideways(self._outwards)
        ink = picture.ink(self._curve, patch.reshape(1, -1, 2))[0].reshape(len(out), -1)
        rows = np.flatnonzero(ink.max(axis=1) > max(0.15, ink.max() / 2))
        if not len(rows):
            raise Unfair(f"{self._curve} has no ink at its extreme")
        tip = np.maximum(ink[max(0, rows[-1] - 8) : rows[-1] + 1], 0).sum(axis=0)
        height, aside = out[rows[-1]] - self._curve.width / 2, tip @ across / tip.sum()
        return np.asarray(place + height * self._outwards + aside * sideways(self._outwards))

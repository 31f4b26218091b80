"""Reads of a whole curve, or of all the marks of a series, whose answer is a list of points."""

from abc import abstractmethod
from functools import cached_property

import numpy as np

from plotchain.dataset.curves.axes import Points, Shape
from plotchain.dataset.fields.curve import POINTS_ASKED, CurveField, TrueCurve
from plotchain.dataset.tolerance import Tolerance
from plotchain.suites.engine.drawing.series import Curve, Marks, Series
from plotchain.suites.engine.geometry import SLIP, Floats, Unfair, distances, joined
from plotchain.suites.engine.reads.following import check_whole
from plotchain.suites.engine.reads.marks import check_apart, found_at, likeness
from plotchain.suites.engine.reads.outline import axes_of, in_data, outline
from plotchain.suites.engine.reads.picture import Picture
from plotchain.suites.engine.reads.read import Absent, Askable
from plotchain.suites.guessing import CurveTarget

_STRICT_SHARE = 0.5
_LEAST_STRICT_PX = 3
_ROOM_TO_SPARE = 4  # the points that the prompt allows must come this many times nearer than the tolerance
_LEAST_ALONE = 0.2  # of a curve's length, on which no other line or text lies


def whole(series: Curve | Marks, within: float = 0.01, *, path: bool = False) -> "WholeRead":
    """All that is visible of a curve, or every mark of a series. `within` is a share of the axes.

    A curve that turns back in x, such as a loop, is a `path`.
    """
    if isinstance(series, Marks):
        return _AllMarks(series, "points", within)
    moves = np.diff(series.points[:, 0])
    if not path and moves.min() < -1e-6 and moves.max() > 1e-6:
        raise ValueError(f"{series} turns back in x, so ask for it with path=True")
    return _WholeCurve(series, "path" if path else "line", within)


def absent_like(read: "WholeRead", name: str) -> "WholeRead":
    """A curve called `name`, which the plot does not have. It is asked for on the axes of `read`, and in its words."""
    return _AbsentCurve(read, name)


class WholeRead(Askable):
    def __init__(self, series: Series, shape: Shape, within: float) -> None:
        self.series = (series,)
        self.ax = series.ax
        self.shape: Shape = shape
        self.tolerance = Tolerance(0.0, within)
        self._drawn = series
        self._axes = axes_of(series.ax)
        self._reach = within * np.array(series.ax.bbox.size)  # the tolerance in pixels, across and up

    @cached_property
    def truth(self) -> TrueCurve | None:
        return TrueCurve(self._outline[0])

    @cached_property
    def _outline(self) -> tuple[Points, float]:
        return outline(self._drawn)

    @property
    def strict(self) -> Tolerance:
        return self.tolerance.scaled(min(1.0, max(_STRICT_SHARE, _LEAST_STRICT_PX / self._reach.min())))

    def field(self, name: str = "") -> CurveField:
        x_axis, y_axis = self._axes
        return CurveField(name=name, truth=self.truth, shape=self.shape, x_axis=x_axis, y_axis=y_axis)

    def neighbours(self) -> list[Series]:
        """The other series of its kind on its axes, which a reader could take for it."""
        panel = self._drawn.panel
        kind = panel.marks if self.shape == "points" else [one for one in panel.curves if not one.is_guide]
        return [one for one in kind if one is not self._drawn and one.ax is self.ax and len(one.points)]

    def check(self) -> None:
        if self._reach.min() < SLIP:
            raise Unfair("its tolerance is finer than the picture resolves")

    def prove(self, picture: Picture, target: CurveTarget) -> None:
        """Raises Unfair unless the ink, taken as an answer, passes for this truth with half its tolerance."""
        stored = target.field
        if (stored.x_axis, stored.y_axis, stored.shape) != (*self._axes, self.shape):
            raise Unfair("its axes or its shape are not those of the plot")
        seen = self._seen(picture)
        if seen is None or stored.truth is None:
            if seen is not None or stored.truth is not None:
                raise Unfair("the plot and the truth differ on whether it is shown")
            return
        if len(stored.truth.points) > POINTS_ASKED:
            raise Unfair(f"its truth has more than the {POINTS_ASKED} points that an answer may have")
        if target.tolerance.relative * min(self.ax.bbox.size) < SLIP:
            raise Unfair("its tolerance is finer than the picture resolves")
        picture.require_name(self._drawn)
        picture.require_no_stray_ink(self._drawn.panel)
        distance = stored.measure(in_data(self.ax, seen)).largest
        if distance > target.tolerance.relative / 2:
            raise Unfair(f"the ink of {self._drawn} lies {distance:.2%} of the axes from its truth")

    @abstractmethod
    def _seen(self, picture: Picture) -> Floats | None:
        """The series' places as the pixels have them, or None if they show that it is absent."""


class _WholeCurve(WholeRead):
    _drawn: Curve

    def check(self) -> None:
        super().check()
        check_whole(self._drawn, self._reach)
        if self._outline[1] > self._reach.min() / _ROOM_TO_SPARE:
            raise Unfair(f"{self._drawn} has more detail than {POINTS_ASKED} points can follow with room to spare")
        own = self.field()
        for other in self.neighbours():
            if self._may_pass(other) and own.measure(outline(other)[0]).largest < 2 * self.tolerance.relative:
                raise Unfair(f"{other} is within twice the tolerance")

    def _may_pass(self, other: Series) -> bool:
        farthest_px = 2 * self._reach.max()
        return bool(distances(other.points[::8], self._drawn.points, farthest_px).max() < farthest_px)

    def _seen(self, picture: Picture) -> Floats:
        """Its own ink, and the stretches under another series. Straight lines then bridge dashes and labels."""
        curve = self._drawn
        points = picture.measured(curve)
        trace = picture.trace(curve)
        if trace.clear.mean() < _LEAST_ALONE:
            raise Unfair(f"too little of {curve} stands alone")
        merged = distances(curve.points, curve.panel.ink(but=(curve,))) < curve.width
        under_text = distances(curve.points, joined(picture.labels.boxes)) < 2.5
        return np.asarray(points[(trace.inked | merged) & ~under_text])


class _AllMarks(WholeRead):
    _drawn: Marks

    def check(self) -> None:
        super().check()
        marks = self._drawn
        if not 0 < len(marks.points) <= POINTS_ASKED:
            raise Unfair(f"{marks} has {len(marks.points)} marks, and an answer has 1 to {POINTS_ASKED} points")
        check_apart(marks)
        if any(_symbol(other) == _symbol(marks) for other in marks.panel.marks if other is not marks):
            raise Unfair(f"{marks} looks the same as another series")

    def _seen(self, picture: Picture) -> Floats:
        marks = self._drawn
        centres = np.array([found_at(picture, marks, place) for place in marks.points])
        own = likeness(picture, marks, centres)
        for other in marks.panel.marks:
            if other.colour == marks.colour and other is not marks and (likeness(picture, other, centres) > own).any():
                raise Unfair(f"a mark of {marks} looks more like one of {other}")
        return centres


def _symbol(marks: Marks) -> tuple[str, bool, str]:
    return marks.shape, marks.filled, marks.colour


class _AbsentCurve(WholeRead):
    def __init__(self, like: WholeRead, name: str) -> None:
        super().__init__(like._drawn, like.shape, like.tolerance.relative)
        self.series = ()
        self.truth = None
        self._absent = Absent([like._drawn.panel], name)

    def neighbours(self) -> list[Series]:
        return [self._drawn, *super().neighbours()]

    def check(self) -> None:
        self._absent.check()
        if any(one.label is None for one in self.neighbours()):
            raise Unfair("a series without a name could be taken for the one that is absent")

    def _seen(self, picture: Picture) -> None:
        self._absent.measure(picture)

"""A field whose answer is a whole curve, as a list of points."""

import dataclasses
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

from plotchain.dataset.curves.axes import Axis, Frame, Point, Points, Shape, ordered_by_x
from plotchain.dataset.fields.field import Field, FoundAnswers
from plotchain.dataset.fields.number import WILD_ERROR
from plotchain.dataset.fields.verdict import Cause, CurveScore, FieldScore, Mistake
from plotchain.dataset.tolerance import Tolerance

if TYPE_CHECKING:
    from plotchain.dataset.curves.distance import Gap, TruthOnAxes

POINTS_ASKED = 200

# Within half the axes of every curve lies a level line through their middle.
_MEANINGLESS_SHARE = 0.5
_ROUNDING = 1 + 1e-9
_SHAPE_WORDS = {
    "line": "points along the curve from one end to the other, in order of x",
    "path": "points in order along the curve, ending on the first point again if it is a closed loop",
    "points": "one point for each mark",
}
_POINT_SCHEMA = {"type": "array", "items": {"type": "number"}}


@dataclass(frozen=True, slots=True)
class TrueCurve:
    """The right answer for a curve. A person who `traced` it may have stopped before its ends."""

    points: Points
    traced: bool = False


@dataclass(slots=True, kw_only=True)
class CurveField(Field):
    """A curve that passes if it nowhere parts from the truth by more than a share of the axes."""

    placeholder: ClassVar[str] = "<[[x, y], ...] or null>"
    instruction: ClassVar[str] = (
        "Each curve is a list of [x, y] points, or null if the plot does not show it. Write plain numbers without "
        "units, and on a logarithmic axis the values themselves, not their logarithms. The points of a line are joined "
        f"by straight lines on the axes as drawn, so give enough to follow every bend and peak, up to {POINTS_ASKED}."
    )
    # Some providers refuse a limit on the length of an array.
    schema: ClassVar[dict[str, Any]] = {"anyOf": [{"type": "array", "items": _POINT_SCHEMA}, {"type": "null"}]}

    truth: TrueCurve | None
    x_axis: Axis
    y_axis: Axis
    shape: Shape = "line"
    x_unit: str = ""
    frame: Frame | None = None
    others: Mapping[str, Points] = dataclasses.field(default_factory=dict)  # the picture's other curves, by name
    # A test judges the answer that its report has just judged.
    _last_judged: tuple[Points, Tolerance, FieldScore] | None = dataclasses.field(
        default=None, init=False, repr=False, compare=False
    )

    def __post_init__(self) -> None:
        if self.truth and self.shape == "line":
            self.truth = TrueCurve(ordered_by_x(self.truth.points), self.truth.traced)

    @classmethod
    def from_columns(cls, columns: Mapping[str, Any]) -> tuple["CurveField", Tolerance]:
        """The field and its tolerance, from an entry in the `fields` of an exported row."""
        curve = columns["curve"]
        points = tuple((x, y) for x, y in curve["points"] or ())
        field = cls(
            name=columns["name"],
            unit=columns["unit"],
            checkpoint=columns["checkpoint"],
            truth=TrueCurve(points, curve["traced"]) if points else None,
            shape=curve["shape"],
            x_axis=Axis.from_stored(curve["x_axis"]),
            y_axis=Axis.from_stored(curve["y_axis"]),
            x_unit=curve["x_unit"],
        )
        return field, Tolerance(0, columns["relative_tolerance"] or 0)

    @property
    def definition(self) -> str:
        return curve_definition(self.shape, self.x_unit, self.unit)

    def share_of_picture(self, x: float, y: float) -> Point | None:
        """Where a point lies, as fractions of the picture from its top left. None if the calibration is unknown."""
        return self.frame.place(self.x_axis.share(x), self.y_axis.share(y)) if self.frame else None

    def measure(self, points: Sequence[Point]) -> "Gap":
        """How far these points are from the truth, in shares of the axes."""
        from plotchain.dataset.curves.distance import placed

        return self._target().gap_to(placed(points, self.x_axis, self.y_axis))

    def fewest_points(self, share: float) -> Points:
        """About the shortest answer that is nowhere more than `share` of the axes from the truth."""
        from plotchain.dataset.curves.simplifying import corners

        points = self.truth.points if self.truth else ()
        if not points or self.shape == "points":
            return points
        return tuple(points[position] for position in corners(self._target().places, share))

    def judge(self, answers: FoundAnswers, tolerance: Tolerance) -> FieldScore:
        given = answers.values[self.name]
        answer = tuple(map(tuple, given)) if given else None
        if self.truth is None or answer is None:
            return self._unmeasured(answer, answers, tolerance)
        last = self._last_judged
        if last is None or last[:2] != (answer, tolerance):
            last = self._last_judged = (answer, tolerance, self._measured(answer, tolerance))
        return last[2]

    def objection_to(self, tolerance: Tolerance) -> str | None:
        if self.truth is None:
            return None
        if tolerance.absolute or not tolerance.relative:
            return "must be a share of the axes, since the field is a curve: 1% in a table, and [0, 0.01] elsewhere"
        if tolerance.relative >= _MEANINGLESS_SHARE:
            return f"is {100 * tolerance.relative:g}% of the axes, so almost any curve passes; 1% is usual"
        return None

    def identity(self) -> object:
        truth = self.truth and [self.truth.points, self.truth.traced]
        return self.name, truth, not self.checkpoint, self.shape

    def limits(self, tolerance: Tolerance) -> str:
        if self.truth is None:
            return "absent"
        axes = (f"{abs(axis.length):.12g}{' decades' if axis.log else ''}" for axis in (self.x_axis, self.y_axis))
        return f"{tolerance.relative:.12g} of {' by '.join(axes)}"

    def columns(self, tolerance: Tolerance) -> dict[str, Any]:
        curve = {
            "points": self.truth and [list(point) for point in self.truth.points],
            "traced": bool(self.truth and self.truth.traced),
            "shape": self.shape,
            "x_axis": self.x_axis.stored(),
            "y_axis": self.y_axis.stored(),
            "x_unit": self.x_unit,
        }
        return {"curve": curve, "relative_tolerance": self.truth and float(tolerance.relative)}

    def _target(self) -> "TruthOnAxes":
        from plotchain.dataset.curves.distance import TruthOnAxes, placed

        if self.truth is None:
            raise ValueError(f"the plot does not show {self.name}, so nothing can be measured")
        return TruthOnAxes(placed(self.truth.points, self.x_axis, self.y_axis), self.shape, traced=self.truth.traced)

    def _unmeasured(self, answer: Points | None, answers: FoundAnswers, tolerance: Tolerance) -> FieldScore:
        abstained = self.name in answers.nulls
        cause: Cause | None = "no_answer"
        summary = ""
        if answer:
            cause = "invented"
            summary = "The plot does not show this curve, so only null is right."
        elif self.name in answers.unreadable:
            cause = "format"
            summary = "The reply has a value for this curve, but it cannot be read safely as a list of points."
        elif abstained and self.truth is None:
            cause = None
        elif abstained:
            summary = "The model gave no points, but the plot shows this curve."
        return self._score(answer, cause, CurveScore(tolerance.relative, summary), abstained=abstained)

    def _measured(self, answer: Points, tolerance: Tolerance) -> FieldScore:
        from plotchain.dataset.curves.distance import placed
        from plotchain.dataset.fields.curve_mistakes import Explanation, Miss

        reach = tolerance.relative * _ROUNDING
        target = self._target()
        gap = target.gap_to(placed(answer, self.x_axis, self.y_axis))
        passed = gap.largest <= reach
        how = Explanation(None, "")
        if not passed:
            how = Miss(answer, target, self.x_axis, self.y_axis, reach, self.others).explained()
        ends = (self._point_at(gap.on_truth), self._point_at(gap.on_answer))
        summary = f"{how.sentence} {self._gap_in_words(gap, ends, how.mistake)}".strip()
        details = CurveScore(tolerance.relative, summary, gap.largest, gap.typical, ends)
        error = min(WILD_ERROR, gap.largest / tolerance.relative) if tolerance.relative else WILD_ERROR
        return self._score(answer, None if passed else "perception", details, error=error, mistake=how.mistake)

    def _score(
        self,
        answer: Points | None,
        cause: Cause | None,
        details: CurveScore,
        *,
        error: float | None = None,
        mistake: Mistake | None = None,
        abstained: bool = False,
    ) -> FieldScore:
        return FieldScore(
            truth=self.truth.points if self.truth else None,
            answer=answer,
            passed=cause is None,
            allowed=None,
            checkpoint=self.checkpoint,
            cause=None if self.checkpoint else cause,
            wrong_reads=False,
            error=error,
            mistake=mistake,
            abstained=abstained,
            curve=details,
        )

    def _point_at(self, place: complex) -> Point:
        return self.x_axis.value(place.real), self.y_axis.value(place.imag)

    def _gap_in_words(self, gap: "Gap", ends: tuple[Point, Point], mistake: Mistake | None) -> str:
        true, answered = (f"({_quantity(x, self.x_unit)}, {_quantity(y, self.unit)})" for x, y in ends)
        typical = f"The typical distance is {_share(gap.typical)}."
        if mistake == "mark_count":
            return f"They differ most between {true} in the plot and {answered} in the answer. {typical}"
        if gap.largest > 1:
            return f"The answer lies more than a whole axis from the truth at {true}."
        largest = f"The largest distance is {_share(gap.largest)} of the axes"
        return f"{largest}, between {true} in the truth and {answered} in the answer. {typical}"


def curve_definition(shape: Shape, x_unit: str, y_unit: str) -> str:
    """What a prompt says about a curve. It tells nothing of the truth, not even whether the plot shows it."""
    units = " and ".join(f"{axis} in {unit}" for axis, unit in (("x", x_unit), ("y", y_unit)) if unit)
    return _SHAPE_WORDS[shape] + (f", with {units}" if units else "")


def _quantity(value: float, unit: str) -> str:
    rounded = float(f"{value:.4g}")
    return f"{rounded:z.8g} {unit}".strip()


def _share(share: float) -> str:
    return f"{share:.2%}" if share < 0.1 else f"{share:.0%}"

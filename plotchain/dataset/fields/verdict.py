"""What a field says about an answer."""

from dataclasses import dataclass
from typing import Literal

from plotchain.dataset.curves.axes import Point, Points

Cause = Literal["perception", "reasoning", "both", "no_answer", "invented", "format"]
Mistake = Literal[
    "other_curve", "other_axis", "unit_prefix", "sign", "full_turn", "swapped_axes", "short", "offset", "mark_count"
]


@dataclass(frozen=True, slots=True)
class CurveScore:
    """How near a curve came, in shares of the axes. `miss` has the largest gap's ends on the truth and the answer."""

    tolerance: float
    summary: str
    distance: float | None = None
    typical_distance: float | None = None
    miss: tuple[Point, Point] | None = None


@dataclass(frozen=True, slots=True)
class FieldScore:
    """The verdict on one field of one reply.

    `allowed` is the lowest and highest passing answer. Only a failed final field has a `cause`. A value that the plot
    does not show has no `truth` and no `allowed`. `abstained` means an explicit null. A curve has `curve` in
    place of `allowed`.
    """

    truth: float | Points | None
    answer: float | Points | None
    passed: bool
    allowed: tuple[float, float] | None
    checkpoint: bool
    cause: Cause | None
    wrong_reads: bool
    error: float | None
    mistake: Mistake | None
    abstained: bool
    curve: CurveScore | None = None

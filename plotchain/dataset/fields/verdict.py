"""What a field says about an answer."""

from dataclasses import dataclass
from typing import Literal

Cause = Literal["perception", "reasoning", "both", "no_answer", "invented", "format"]
Mistake = Literal["other_curve", "other_axis", "unit_prefix", "sign", "full_turn"]


@dataclass(frozen=True, slots=True)
class FieldScore:
    """The verdict on one field of one reply.

    `allowed` is the lowest and highest passing answer. Only a failed final field has a `cause`. A value that the plot
    does not show has no `truth` and no `allowed`. `abstained` means an explicit null.
    """

    truth: float | None
    answer: float | None
    passed: bool
    allowed: tuple[float, float] | None
    checkpoint: bool
    cause: Cause | None
    wrong_reads: bool
    error: float | None
    mistake: Mistake | None
    abstained: bool

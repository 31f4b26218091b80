"""A field whose answer is one number."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from plotchain._util.reading import to_number
from plotchain.dataset import formulas
from plotchain.dataset.fields.field import Field, FoundAnswers
from plotchain.dataset.fields.verdict import Cause, FieldScore, Mistake
from plotchain.dataset.tolerance import Tolerance

# Stands for any larger error, so that a report never holds an infinity.
WILD_ERROR = 1e6

_PREFIX_FACTORS = (1e3, 1e-3, 1e6, 1e-6, 1e9, 1e-9)
_NEIGHBOURS: tuple[Mistake, ...] = ("other_curve", "other_axis")
_DEGREES = re.compile(r"[°º]|deg\.?|degrees?", re.IGNORECASE)
_RADIANS = re.compile(r"rad|radians?", re.IGNORECASE)


@dataclass(slots=True, kw_only=True)
class NumberField(Field):
    """A number that passes if it is within a tolerance of the truth."""

    placeholder: ClassVar[str] = "<number or null>"
    instruction: ClassVar[str] = "Each value is a plain decimal number without its unit, or null if you cannot tell."
    schema: ClassVar[dict[str, Any]] = {"type": ["number", "null"]}

    truth: float | None
    period: float | None = None  # after which the value wraps, such as 360 for an angle
    raw_floats: bool = False  # the paper's rule for an answer on the limit
    read: Mapping[str, Any] | None = None  # the field's entry in `reads`, which lists its neighbours' values

    @classmethod
    def from_columns(cls, columns: Mapping[str, Any]) -> tuple["NumberField", Tolerance]:
        """The field and its tolerance, from an entry in the `fields` of an exported row."""
        field = cls(
            name=columns["name"],
            unit=columns["unit"],
            checkpoint=columns["checkpoint"],
            truth=columns["truth"],
            period=columns.get("period"),
        )
        return field, Tolerance(columns["absolute_tolerance"] or 0, columns["relative_tolerance"] or 0)

    def judge(self, answers: FoundAnswers, tolerance: Tolerance) -> FieldScore:
        answer: float | None = answers.values[self.name]
        abstained = self.name in answers.nulls
        passed = abstained and self.truth is None
        allowed = error = mistake = None
        if self.truth is not None:
            margin = tolerance.margin(self.truth)
            allowed = (self.truth - margin, self.truth + margin)
            if answer is not None:
                nearest = self._nearest(answer, self.truth)
                passed = tolerance.accepts(nearest, self.truth, raw_floats=self.raw_floats)
                error = scaled_error(nearest, self.truth, allowed)
                mistake = None if passed else self._mistake(answer, self.truth, tolerance)
        return FieldScore(
            truth=self.truth,
            answer=answer,
            passed=passed,
            allowed=allowed,
            checkpoint=self.checkpoint,
            cause=None if passed or self.checkpoint else self._cause(answers, tolerance),
            wrong_reads=False,
            error=error,
            mistake=mistake,
            abstained=abstained,
        )

    def objection_to(self, tolerance: Tolerance) -> str | None:
        if self.truth is None:
            return None
        share = f"{100 * tolerance.relative:g}%"
        if self.truth == 0 and tolerance.relative and not tolerance.absolute:
            return f"is {share} of 0, which allows only exactly 0; give an absolute tolerance"
        if self.truth != 0 and tolerance.relative >= 1:
            return (
                f"is {share} of the value, so even an answer of 0 passes; give an absolute tolerance, "
                f"or a share below 100% (as a plain number, {tolerance.relative:g}% is {tolerance.relative / 100:g})"
            )
        if self.period and 2 * tolerance.margin(self.truth) >= self.period:
            return f"covers the whole period of {self.period:g}, so every answer passes; give a smaller one"
        return None

    def identity(self) -> object:
        return self.name, self.truth, not self.checkpoint

    def limits(self, tolerance: Tolerance) -> str:
        if self.truth is None:
            return "absent"
        margin = f"{tolerance.margin(self.truth):.12g}"
        return f"{margin} modulo {self.period:.12g}" if self.period else margin

    def columns(self, tolerance: Tolerance) -> dict[str, Any]:
        if self.truth is None:
            return {}
        low, high = tolerance.limits(self.truth)
        return {
            "truth": self.truth,
            "absolute_tolerance": float(tolerance.absolute),
            "relative_tolerance": float(tolerance.relative),
            "allowed_low": low,
            "allowed_high": high,
            "period": self.period,
        }

    def _nearest(self, value: float, target: float) -> float:
        """The value, moved by whole periods to where it is nearest to the target."""
        if not self.period or abs(value - target) <= self.period / 2:
            return value
        return target + math.remainder(math.remainder(value, self.period) - target, self.period)

    def _agrees(self, value: float, target: float, tolerance: Tolerance, *, raw_floats: bool = False) -> bool:
        return tolerance.accepts(self._nearest(value, target), target, raw_floats=raw_floats)

    def _cause(self, answers: FoundAnswers, tolerance: Tolerance) -> Cause:
        """Why the field was missed. Its derivation, applied to the model's own reads, shows a miscalculation."""
        answer = answers.values[self.name]
        if answer is None:
            return "format" if self.name in answers.unreadable else "no_answer"
        if self.truth is None:
            return "invented"
        if self.derivation is None:
            return "perception"
        from_own_reads = formulas.evaluate(self.derivation, answers.values)
        if from_own_reads is None:
            return "both"
        if self._agrees(from_own_reads, self.truth, tolerance, raw_floats=self.raw_floats):
            return "reasoning"
        return "perception" if self._agrees(answer, from_own_reads, tolerance) else "both"

    def _mistake(self, answer: float, truth: float, tolerance: Tolerance) -> Mistake | None:
        """What a wrong number agrees with, to within the field's tolerance."""
        for kind in _NEIGHBOURS:
            if any(self._agrees(answer, value, tolerance) for value in self._neighbours(kind)):
                return kind
        turn = full_turn(self.name, self.unit)
        if turn and (tolerance.accepts(answer - turn, truth) or tolerance.accepts(answer + turn, truth)):
            return "full_turn"
        # Where zero passes, so does any number divided by a thousand, and the sign means little.
        if tolerance.accepts(0, truth):
            return None
        if any(tolerance.accepts(answer * factor, truth) for factor in _PREFIX_FACTORS):
            return "unit_prefix"
        return "sign" if self._agrees(-answer, truth, tolerance) else None

    def _neighbours(self, kind: Mistake) -> list[float]:
        values = self.read.get(kind) if self.read else None
        if not isinstance(values, list):
            return []
        return [number for value in values if (number := to_number(value)) is not None]


def full_turn(name: str, unit: str) -> float | None:
    """One turn, if the field is an angle. A field without a unit has it at the end of its name."""
    unit = unit.strip() or name.partition("_at_")[0].rpartition("_")[2]
    if _DEGREES.fullmatch(unit):
        return 360.0
    return math.tau if _RADIANS.fullmatch(unit) else None


def scaled_error(answer: float | None, truth: float | None, allowed: tuple[float, float] | None) -> float | None:
    """How far an answer is off, in units of what is allowed: 0 is exact, and 1 or -1 the limit."""
    if answer is None or truth is None or allowed is None:
        return None
    if answer == truth:
        return 0.0
    margin = allowed[1] / 2 - allowed[0] / 2
    if abs(answer - truth) >= WILD_ERROR * margin:  # Any miss of a field that must be exact, too.
        return WILD_ERROR if answer > truth else -WILD_ERROR
    return (answer - truth) / margin

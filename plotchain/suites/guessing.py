"""How far constant answers get on a set of items, chosen with the right answers in hand."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from plotchain._util.text import percent
from plotchain.dataset.curves.axes import Points
from plotchain.dataset.fields.curve import CurveField, TrueCurve
from plotchain.dataset.item import Item
from plotchain.dataset.tolerance import Tolerance
from plotchain.scoring.policy import Policy

_PLOTREAD = Policy.built_in("plotread")
_CURVES_TRIED = 30  # Each is measured against every item of its family.

Constant = float | Points | None


class GuessingLimits(NamedTuple):
    """The largest shares of a whole suite's fields and items that the best constants may pass."""

    fields: float = 0.2
    items: float = 0.05


class NumberTarget(NamedTuple):
    truth: float | None
    tolerance: Tolerance

    def accepts(self, answer: Constant) -> bool:
        if answer is None or self.truth is None:
            return answer is None and self.truth is None
        return not isinstance(answer, tuple) and self.tolerance.accepts(answer, self.truth)


class CurveTarget(NamedTuple):
    field: CurveField
    tolerance: Tolerance

    @property
    def truth(self) -> TrueCurve | None:
        return self.field.truth

    def accepts(self, answer: Constant) -> bool:
        if answer is None or self.truth is None:
            return answer is None and self.truth is None
        return isinstance(answer, tuple) and self.field.measure(answer).largest <= self.tolerance.relative


AnyTarget = NumberTarget | CurveTarget


class AnswerKey(NamedTuple):
    """What counts as right on one item."""

    family: str
    targets: Mapping[str, AnyTarget]
    final_fields: Collection[str]

    @classmethod
    def of(cls, item: Item) -> "AnswerKey":
        targets: dict[str, AnyTarget] = {}
        for field in item.asked:
            tolerance = _PLOTREAD.tolerance_of(item, field)
            if isinstance(field, CurveField):
                targets[field.name] = CurveTarget(field, tolerance)
            else:
                targets[field.name] = NumberTarget(field.truth, tolerance)
        return cls(item.family, targets, item.final_fields)


class Hits(NamedTuple):
    passed: int
    total: int

    @property
    def rate(self) -> float:
        return self.passed / self.total

    def __str__(self) -> str:
        return f"{self.passed:,} of {self.total:,} ({percent(self.rate)})"


class Guesses(NamedTuple):
    """`constants` and `by_field` are keyed by family and field."""

    constants: dict[tuple[str, str], Constant]
    by_field: dict[tuple[str, str], Hits]
    fields: Hits
    items: Hits


def best_constant(targets: Iterable[NumberTarget]) -> float | None:
    """Finds the middle of the widest stretch where most targets overlap, or null if more of them are absent."""
    ends = []
    absent = 0
    for truth, tolerance in targets:
        if truth is None:
            absent += 1
            continue
        margin = tolerance.margin(truth)
        ends += [(truth - margin, False), (truth + margin, True)]  # at one place, ranges open before others close
    ends.sort()
    depth = 0
    candidates = []
    for (start, closes), (stop, _) in pairwise(ends):
        depth += -1 if closes else 1
        candidates.append((depth, stop - start, start / 2 + stop / 2))
    most, _, middle = max(candidates, default=(0, 0.0, 0.0))
    return middle if most >= absent else None


def best_curve(targets: Sequence[CurveTarget]) -> Points | None:
    """Finds the true curve that passes for most others, or null if that does better.

    A curve that passes only for itself is no guess at any other item.
    """
    shown = [target.truth.points for target in targets if target.truth]
    hits = {points: sum(target.accepts(points) for target in targets) for points in shown[:_CURVES_TRIED]}
    absent = len(targets) - len(shown)
    if max(hits.values(), default=0) <= max(absent, 1):
        return None
    return max(hits, key=hits.__getitem__)


def _best_guess(targets: Sequence[AnyTarget]) -> Constant:
    if numbers := [target for target in targets if isinstance(target, NumberTarget)]:
        return best_constant(numbers)
    return best_curve([target for target in targets if isinstance(target, CurveTarget)])


def guess(keys: Sequence[AnswerKey]) -> Guesses:
    """Finds the best constant for each field of each family, and counts what they pass."""
    targets = defaultdict(list)
    for key in keys:
        for name, target in key.targets.items():
            targets[key.family, name].append(target)
    constants = {field: _best_guess(wanted) for field, wanted in targets.items()}
    by_field = {
        field: Hits(sum(target.accepts(constants[field]) for target in wanted), len(wanted))
        for field, wanted in targets.items()
    }
    fields = Hits(sum(share.passed for share in by_field.values()), sum(share.total for share in by_field.values()))
    items = sum(
        all(key.targets[name].accepts(constants[key.family, name]) for name in key.final_fields) for key in keys
    )
    return Guesses(constants, by_field, fields, Hits(items, len(keys)))

"""How far constant answers get on a set of items, chosen with the right answers in hand."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from plotchain._util.text import percent
from plotchain.dataset.item import Item
from plotchain.dataset.tolerance import Tolerance
from plotchain.scoring.policy import Policy

_PLOTREAD = Policy.built_in("plotread")


class GuessingLimits(NamedTuple):
    """The largest shares of a whole suite's fields and items that the best constants may pass."""

    fields: float = 0.2
    items: float = 0.05


class Target(NamedTuple):
    truth: float | None
    tolerance: Tolerance

    def accepts(self, answer: float | None) -> bool:
        if answer is None or self.truth is None:
            return answer is None and self.truth is None
        return self.tolerance.accepts(answer, self.truth)


class AnswerKey(NamedTuple):
    """What counts as right on one item."""

    family: str
    targets: Mapping[str, Target]
    final_fields: Collection[str]

    @classmethod
    def of(cls, item: Item) -> "AnswerKey":
        targets = {name: Target(item.truth[name], _PLOTREAD.tolerance(item, name)) for name in item.fields}
        return cls(item.family, targets, item.final_fields)


class Hits(NamedTuple):
    passed: int
    total: int

    @property
    def rate(self) -> float:
        return self.passed / self.total

    def __str__(self) -> str:
        return f"{self.passed:,} of {self.total:,} ({percent(self.rate)})"


@dataclass(frozen=True)
class Guesses:
    """`constants` and `by_field` are keyed by family and field."""

    constants: dict[tuple[str, str], float | None]
    by_field: dict[tuple[str, str], Hits]
    fields: Hits
    items: Hits


def best_constant(targets: Iterable[Target]) -> float | None:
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


def guess(keys: Sequence[AnswerKey]) -> Guesses:
    """Finds the best constant for each field of each family, and counts what they pass."""
    targets = defaultdict(list)
    for key in keys:
        for name, target in key.targets.items():
            targets[key.family, name].append(target)
    constants = {field: best_constant(wanted) for field, wanted in targets.items()}
    by_field = {
        field: Hits(sum(target.accepts(constants[field]) for target in wanted), len(wanted))
        for field, wanted in targets.items()
    }
    fields = Hits(sum(share.passed for share in by_field.values()), sum(share.total for share in by_field.values()))
    items = sum(
        all(key.targets[name].accepts(constants[key.family, name]) for name in key.final_fields) for key in keys
    )
    return Guesses(constants, by_field, fields, Hits(items, len(keys)))

"""Judges whether constants pass too much of a dataset.

The limits are set for a whole suite. Constants do better by luck on fewer items, so the limits grow as a set shrinks.
"""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import fmean

from plotchain._util.text import counted, figure
from plotchain.suites.guessing import AnswerKey, Guesses, GuessingLimits, Hits, guess

_WHOLE_SUITE = 450  # items
_FULL_FAMILY = 30  # items
_STANDARD_ERRORS = 3.1  # a chance of about one in a thousand

_ONE_FIELD_LIMIT = 0.4
_FEWEST_VALUES = 10
_LUCKY_HITS = 3  # allowed on top of that limit where a field has too few values: any constant passes one of one


@dataclass
class Guessability:
    best: Guesses
    findings: list[str] = field(default_factory=list)
    not_checked: list[str] = field(default_factory=list)


def judge(keys: Sequence[AnswerKey], limits: GuessingLimits) -> Guessability:
    """Holds the best constants to the limits. Small families are judged apart, so that they hide no full one."""
    result = Guessability(guess(keys))
    sizes = Counter(key.family for key in keys)

    if full := [key for key in keys if sizes[key.family] >= _FULL_FAMILY]:
        best = guess(full)
        result.findings += _over_limit(best.fields, "fields", _widened(limits.fields, len(full)))
        result.findings += _over_limit(best.items, "items", _widened(limits.items, len(full)))

    if small := [key for key in keys if sizes[key.family] < _FULL_FAMILY]:
        families = f"{counted(len({key.family for key in small}), 'family')} of under {_FULL_FAMILY} items"
        limit = _limit_in_small_families(limits.fields, small)
        if limit < 1:
            result.findings += _over_limit(guess(small).fields, f"fields in {families}", limit)
            result.not_checked.append(f"the share of items in {families}")
        else:
            result.not_checked.append(f"the shares of fields and items in {families}")

    for (family, name), hits in sorted(result.best.by_field.items(), key=lambda entry: -entry[1].rate):
        has_enough_values = sizes[family] >= _FULL_FAMILY and hits.total >= _FEWEST_VALUES
        luck = 0 if has_enough_values else _LUCKY_HITS
        if (hits.passed - luck) / hits.total > _ONE_FIELD_LIMIT:
            answer = result.best.constants[family, name]
            constant = "one curve" if isinstance(answer, tuple) else figure(answer)
            result.findings.append(f"{family}.{name}: {constant} passes {hits}; the limit is {_ONE_FIELD_LIMIT:.0%}")
    return result


def _widened(limit: float, items: int) -> float:
    """Widens a limit by how much more a share of this many items scatters than a share of a whole suite."""
    deviation = math.sqrt(limit * (1 - limit))
    extra_error = deviation / math.sqrt(items) - deviation / math.sqrt(_WHOLE_SUITE)
    return limit + _STANDARD_ERRORS * max(extra_error, 0)


def _limit_in_small_families(limit: float, keys: Sequence[AnswerKey]) -> float:
    """Raises a limit on fields, since a constant that is chosen for fewer values passes a larger share of them."""
    sizes = Counter(key.family for key in keys)
    by_family = {family: min(limit * math.sqrt(_FULL_FAMILY / size), 1) for family, size in sizes.items()}
    by_family |= {family: 1 for family, size in sizes.items() if size == 1}
    raised = fmean(by_family[key.family] for key in keys for _ in key.targets)
    return _widened(raised, len(keys))


def _over_limit(hits: Hits, what: str, limit: float) -> list[str]:
    if hits.rate <= limit:
        return []
    return [f"constants pass {hits} {what}; the limit for so many is {limit:.1%}"]

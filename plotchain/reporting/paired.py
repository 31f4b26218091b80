"""Tests of pass rates for two runs over the same items. Each item is one observation, however often it was asked."""

import bisect
import math
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.special import bdtr, betainc, gammaln, ndtri, xlog1py, xlogy

from plotchain.reporting.entries import attempts, passes_at_best
from plotchain.reporting.pairing import ItemPair
from plotchain.reporting.rates import tidy
from plotchain.reporting.schema import Attempt, Change, Count

POWER = 0.8
# One-sided, so that a test agrees with its 95% interval.
ALPHA_OF_95_PERCENT = 0.025
_FINEST_STEPS = 1000
_MOST_ITEMS_ADVISED = 10**6
_SMALLEST_Z = 1e-3


class Outcomes(NamedTuple):
    """How often one item passed in each run."""

    passed_now: int
    asked_now: int
    passed_before: int
    asked_before: int

    @property
    def change(self) -> float:
        return self.passed_now / self.asked_now - self.passed_before / self.asked_before

    def reversed(self) -> "Outcomes":
        return Outcomes(self.passed_before, self.asked_before, self.passed_now, self.asked_now)


def outcomes_of(pair: ItemPair, passes: Callable[[Attempt], bool] = passes_at_best) -> Outcomes:
    now = attempts(pair.now)
    before = attempts(pair.before)
    return Outcomes(sum(map(passes, now)), len(now), sum(map(passes, before)), len(before))


def lost_and_gained(items: Sequence[Outcomes]) -> tuple[Count, Count]:
    """An item that goes from three passes of three to one is two thirds lost."""
    changes = [item.change for item in items]
    lost = -sum(change for change in changes if change < 0)
    gained = sum(change for change in changes if change > 0)
    return tidy(lost), tidy(gained)


def drop_test(items: Sequence[Outcomes], alpha: float) -> Change:
    """The one-sided test for a drop, with the interval that agrees with it."""
    lost, gained = lost_and_gained(items)
    p = p_worse(items)
    return {
        "items": len(items),
        "lost": lost,
        "gained": gained,
        "change_points": 100 * (gained - lost) / len(items),
        "ci95_points": _change_interval(items, p if lost >= gained else p_better(items), alpha),
        "confidence": 1 - 2 * alpha,
        "p": p,
        "alpha": alpha,
        "significant": p <= alpha,
    }


def p_worse(items: Sequence[Outcomes]) -> float:
    """The chance of losing so much if both runs were alike. With one repeat, this is McNemar's exact test."""
    p = p_by_flipping_signs([item.change for item in items])
    if all(item.asked_now == item.asked_before for item in items):
        return p
    # Unequal repeats make many small changes go one way and a few large ones the other, which flipping ignores.
    return max(p, _p_by_shuffling_repeats(items))


def p_better(items: Sequence[Outcomes]) -> float:
    return p_worse([item.reversed() for item in items])


def p_different(items: Sequence[Outcomes]) -> float:
    return min(1.0, 2 * min(p_worse(items), p_better(items)))


def p_by_flipping_signs(changes: Sequence[float]) -> float:
    """The chance of gaining so little if each change could as well have gone the other way."""
    steps = _in_whole_steps([change for change in changes if change])
    gained = sum(step for step in steps if step > 0)
    if all(abs(step) == 1 for step in steps):
        return float(bdtr(gained, len(steps), 0.5)) if gained < len(steps) else 1.0
    chance_of_gaining = np.zeros(gained + 1)
    chance_of_gaining[0] = 1
    for size in map(abs, steps):
        chance_of_gaining[size:] += chance_of_gaining[:-size].copy()
        chance_of_gaining /= 2
    return min(1.0, float(chance_of_gaining.sum()))


def _in_whole_steps(changes: Sequence[float]) -> list[int]:
    """The changes as multiples of the largest step that divides them all, or else of the finest step."""
    sizes = {abs(change) for change in changes}
    fitting = (n for n in range(1, _FINEST_STEPS) if all(math.isclose(size * n, round(size * n)) for size in sizes))
    steps_in_one = next(fitting, _FINEST_STEPS)
    return [step for change in changes if (step := round(change * steps_in_one))]


def _p_by_shuffling_repeats(items: Sequence[Outcomes]) -> float:
    """The chance of passing so seldom now if each item's repeats were dealt to the two runs at random."""
    chances = np.ones(1)
    passes_above_fewest = 0
    for item in items:
        passed = item.passed_now + item.passed_before
        passes_above_fewest += item.passed_now - max(0, passed - item.asked_before)
        chances = np.convolve(chances, _chances_of_passes_now(passed, item.asked_now, item.asked_before))
    return min(1.0, float(chances[: passes_above_fewest + 1].sum()))


@lru_cache(maxsize=4096)
def _chances_of_passes_now(passed: int, asked_now: int, asked_before: int) -> list[float]:
    """The hypergeometric distribution, from the fewest passes that are possible to the most."""
    possible = range(max(0, passed - asked_before), min(passed, asked_now) + 1)
    deals = math.comb(asked_now + asked_before, passed)
    return [math.comb(asked_now, now) * math.comb(asked_before, passed - now) / deals for now in possible]


def _change_interval(items: Sequence[Outcomes], p_of_its_direction: float, alpha: float) -> list[float]:
    """Agresti and Min's interval in points, which adds two items that change half the time."""
    changes = [item.change for item in items]
    total = len(changes) + 2
    net = tidy(sum(changes))
    largest = max(map(abs, changes)) or 1
    squares = sum(change**2 for change in changes) + largest**2
    half = float(-ndtri(alpha)) * math.sqrt(squares - net**2 / total)
    ends = agreeing([(net - half) / total, (net + half) / total], net / len(changes), p_of_its_direction, alpha)
    return [100 * max(-1.0, min(1.0, end)) for end in ends]


def agreeing(ends: list[float], estimate: float, p_of_its_direction: float, alpha: float) -> list[float]:
    """An interval that holds zero exactly when the test is not significant.

    Where the approximate `ends` disagree with the exact test, the end on zero's side is the one that its p implies.
    """
    low, high = ends
    holds_zero = low <= 0 <= high
    if holds_zero == (p_of_its_direction > alpha):
        return ends
    z_of_the_test = max(_SMALLEST_Z, float(-ndtri(p_of_its_direction)))
    implied = estimate * (1 + float(ndtri(alpha)) / z_of_the_test)
    return [implied, max(high, estimate)] if estimate > 0 else [min(low, estimate), implied]


def holm(p_values: Sequence[float]) -> list[float]:
    adjusted = [0.0] * len(p_values)
    highest = 0.0
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        highest = max(highest, min(1.0, (len(p_values) - rank) * p_values[index]))
        adjusted[index] = highest
    return adjusted


def items_to_show(drop: Change) -> int:
    """About how many items would make this drop significant, if they were lost and gained at the same rates."""

    def shows_it(items: int) -> bool:
        times = items / drop["items"]
        return bool(betainc(drop["lost"] * times, drop["gained"] * times + 1, 0.5) <= drop["alpha"])

    sizes = range(drop["items"] + 1, _MOST_ITEMS_ADVISED)
    return sizes.start + bisect.bisect_left(sizes, True, key=shows_it)


@lru_cache(maxsize=256)
def detectable_drop(items: int, noise: float, alpha: float) -> float | None:
    """The smallest drop, in points, that the test finds four times in five. `noise` is the share of chance flips."""
    flips = np.arange(items + 1)
    ways = gammaln(items + 1) - gammaln(flips + 1) - gammaln(items - flips + 1)
    most_gained = np.array([_most_gained(count, alpha) for count in range(items + 1)])

    def is_found(dropped: int) -> bool:
        flipping = min(1.0, noise + dropped / items)
        chance = np.exp(ways + xlogy(flips, flipping) + xlog1py(items - flips, -flipping))
        alarm = np.where(most_gained >= 0, bdtr(np.maximum(most_gained, 0), flips, noise / 2 / flipping), 0)
        return bool(chance @ alarm >= POWER)

    drops = range(1, math.floor(items * (1 - noise)) + 1)
    position = bisect.bisect_left(drops, True, key=is_found)
    return 100 * drops[position] / items if position < len(drops) else None


@lru_cache(maxsize=8192)
def _most_gained(flips: int, alpha: float) -> int:
    """The most gains among so many flips that still raise an alarm, or -1."""
    return bisect.bisect_left(range(flips + 1), True, key=lambda gained: float(bdtr(gained, flips, 0.5)) > alpha) - 1

"""Statistics for two runs over the same items. Only the items whose verdict flipped carry evidence."""

import bisect
import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from scipy.special import bdtr, gammaln, xlog1py, xlogy

from plotchain.reporting.rates import Z_95

POWER = 0.8
BOOTSTRAP_DRAWS = 10_000


def p_worse(lost: int, gained: int) -> float:
    """The one-sided exact McNemar test: the chance of losing so many if a flip went either way alike."""
    return float(bdtr(gained, lost + gained, 0.5)) if lost else 1.0


def p_different(lost: int, gained: int) -> float:
    return min(1.0, 2 * p_worse(max(lost, gained), min(lost, gained)))


def change_interval(lost: int, gained: int, items: int) -> list[float]:
    """Agresti and Min's 95% interval for the change in pass rate, in points."""
    down, up, total = lost + 0.5, gained + 0.5, items + 2
    half = Z_95 * math.sqrt(down + up - (up - down) ** 2 / total)
    return [max(-100.0, 100 * (up - down - half) / total), min(100.0, 100 * (up - down + half) / total)]


def bootstrap_interval(lost: int, gained: int, items: int) -> list[float]:
    """The percentile interval for the same change. Resampling items is a multinomial draw of the three outcomes."""
    shares = np.array([lost, gained, items - lost - gained]) / items
    draws = np.random.default_rng(0).multinomial(items, shares, size=BOOTSTRAP_DRAWS)
    return [float(end) for end in np.percentile(100 * (draws[:, 1] - draws[:, 0]) / items, [2.5, 97.5])]


def holm(p_values: Sequence[float]) -> list[float]:
    adjusted, highest = [0.0] * len(p_values), 0.0
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        highest = max(highest, min(1.0, (len(p_values) - rank) * p_values[index]))
        adjusted[index] = highest
    return adjusted


@lru_cache(maxsize=256)
def detectable_drop(items: int, noise: float, alpha: float) -> float | None:
    """The smallest drop, in points, that the test finds four times in five. `noise` is the share of chance flips."""
    flips = np.arange(items + 1)
    ways = gammaln(items + 1) - gammaln(flips + 1) - gammaln(items - flips + 1)
    most_gained = np.array([_most_gained(count, alpha) for count in range(items + 1)])

    def is_found(dropped: int) -> bool:
        flipping = min(1.0, noise + dropped / items)
        chance = np.exp(ways + xlogy(flips, flipping) + xlog1py(items - flips, -flipping))
        alarm = bdtr(np.maximum(most_gained, 0), flips, noise / 2 / flipping) * (most_gained >= 0)
        return bool(chance @ alarm >= POWER)

    drops = range(1, math.floor(items * (1 - noise)) + 1)
    position = bisect.bisect_left(drops, True, key=is_found)
    return 100 * drops[position] / items if position < len(drops) else None


def _most_gained(flips: int, alpha: float) -> int:
    """The most gains among so many flips that still raise an alarm, or -1."""
    return bisect.bisect_left(range(flips + 1), True, key=lambda gained: p_worse(flips - gained, gained) > alpha) - 1

"""Statistics for two runs over the same items. Each item is one observation, however often it was asked."""

import bisect
import math
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from statistics import fmean, stdev

import numpy as np
from scipy.special import bdtr, betainc, gammaln, stdtr, stdtrit, xlog1py, xlogy

from plotchain.reporting.pairing import Pair
from plotchain.reporting.precision import LARGEST_ERROR, SMALLEST_ERROR, mean_log_error
from plotchain.reporting.rates import Z_95, tidy
from plotchain.reporting.schema import Count, ErrorRatio

POWER = 0.8
BOOTSTRAP_DRAWS = 10_000
# One-sided, so that the test agrees with the 95% interval.
ERROR_RATIO_ALPHA = 0.025
# Errors are clipped, so no ratio is larger, however wide the t interval of a few items is.
WIDEST_LOG_RATIO = math.log(LARGEST_ERROR / SMALLEST_ERROR)


def lost_and_gained(changes: Sequence[Count]) -> tuple[Count, Count]:
    """From each item's change in pass share. An item that goes from three passes of three to one is two thirds lost."""
    return tidy(-sum(change for change in changes if change < 0)), tidy(sum(change for change in changes if change > 0))


def p_worse(lost: Count, gained: Count) -> float:
    """The one-sided exact McNemar test: the chance of losing so many if a flip went either way alike.

    Parts of items vary less than whole ones, so the same distribution is on the safe side for them.
    """
    if not lost:
        return 1.0
    if isinstance(lost, int) and isinstance(gained, int):
        return float(bdtr(gained, lost + gained, 0.5))
    return float(betainc(lost, gained + 1, 0.5))


def p_different(lost: Count, gained: Count) -> float:
    return min(1.0, 2 * p_worse(max(lost, gained), min(lost, gained)))


def change_interval(lost: Count, gained: Count, items: int) -> list[float]:
    """Agresti and Min's 95% interval for the change in pass rate, in points."""
    down, up, total = lost + 0.5, gained + 0.5, items + 2
    half = Z_95 * math.sqrt(down + up - (up - down) ** 2 / total)
    return [max(-100.0, 100 * (up - down - half) / total), min(100.0, 100 * (up - down + half) / total)]


def bootstrap_interval(changes: Sequence[Count]) -> list[float]:
    """The percentile interval for the same change. Resampling items is a multinomial draw of their outcomes."""
    counts = Counter(changes)
    outcomes = [-1, 1, *sorted(counts.keys() - {-1, 0, 1}), 0]
    shares = np.array([counts[outcome] for outcome in outcomes]) / len(changes)
    draws = np.random.default_rng(0).multinomial(len(changes), shares, size=BOOTSTRAP_DRAWS)
    return [float(end) for end in np.percentile(100 * (draws @ outcomes) / len(changes), [2.5, 97.5])]


def error_ratio(pairs: Sequence[Pair], *, two_sided: bool = False) -> ErrorRatio | None:
    """How many times larger the errors are now: a paired t test on each item's mean log error."""
    differences = []
    for now, before in pairs:
        fields = now.get("fields", {}).items()
        if shown := [name for name, field in fields if not field["checkpoint"] and field["truth"] is not None]:
            differences.append(mean_log_error(now, shown) - mean_log_error(before, shown))
    if not differences:
        return None
    items, mean = len(differences), fmean(differences)
    if items == 1:
        return {"items": 1, "ratio": math.exp(mean), "ci95": None, "p": 1.0, "significant": False}
    spread = stdev(differences) / math.sqrt(items)
    half = float(stdtrit(items - 1, 0.975)) * spread
    evidence = abs(mean) if two_sided else mean
    p = float(stdtr(items - 1, -evidence / spread)) if spread else float(evidence <= 0)
    # Even if every item agrees, that happens by chance this often.
    p = max(p, 0.5 ** sum(map(bool, differences)))
    return {
        "items": items,
        "ratio": math.exp(mean),
        "ci95": [math.exp(max(mean - half, -WIDEST_LOG_RATIO)), math.exp(min(mean + half, WIDEST_LOG_RATIO))],
        "p": min(1.0, 2 * p) if two_sided else p,
        "significant": p <= ERROR_RATIO_ALPHA,
    }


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

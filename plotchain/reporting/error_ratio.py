"""How many times larger one run's errors are than another's: a paired t test on each item's mean log error."""

import math
from collections.abc import Sequence
from statistics import fmean, median

import numpy as np
from scipy.special import stdtr, stdtrit

from plotchain.reporting.entries import attempts, is_answered
from plotchain.reporting.paired import ALPHA_OF_95_PERCENT, agreeing
from plotchain.reporting.pairing import ItemPair
from plotchain.reporting.schema import ErrorRatio, ItemEntry

# In tolerances. Below the floor an answer is as good as exact, and above the ceiling as good as none.
FLOOR = 0.01
CEILING = 100
_WIDEST_LOG_RATIO = math.log(CEILING / FLOOR)
_SHARE_THAT_THE_FLOOR_HIDES = 0.25


def error_ratio(pairs: Sequence[ItemPair], *, two_sided: bool = False) -> ErrorRatio | None:
    """The errors now over those before. None if no final field has a number for its truth."""
    sizes = _sizes_of_shown_values(pairs)
    differences = _log_ratios(sizes)
    if not differences:
        return None
    mean = fmean(differences)
    p_larger = _p_above_zero(differences)
    p_of_its_direction = p_larger if mean >= 0 else _p_above_zero([-difference for difference in differences])
    p = p_of_its_direction if two_sided else p_larger
    all_now = [size for now, _ in sizes for size in now]
    all_before = [size for _, before in sizes for size in before]
    smaller_errors = all_before if mean >= 0 else all_now
    floor_hides = fmean(size < FLOOR for size in smaller_errors) > _SHARE_THAT_THE_FLOOR_HIDES
    return {
        "items": len(differences),
        "ratio": math.exp(mean),
        "ci95": _interval(differences, p_of_its_direction),
        "p": min(1.0, 2 * p) if two_sided else p,
        "significant": p <= ALPHA_OF_95_PERCENT,
        "medians_under_floor": [median(all_before), median(all_now)] if floor_hides else None,
    }


def p_ratio_above(pairs: Sequence[ItemPair], limit: float) -> float:
    """The one-sided test that the ratio is above `limit`."""
    differences = _log_ratios(_sizes_of_shown_values(pairs))
    return _p_above_zero([difference - math.log(limit) for difference in differences]) if differences else 1.0


def p_ratio_below(pairs: Sequence[ItemPair], limit: float) -> float:
    """The one-sided test that the ratio is below `limit`. Without an error to measure, it cannot be above."""
    differences = _log_ratios(_sizes_of_shown_values(pairs))
    return _p_above_zero([math.log(limit) - difference for difference in differences]) if differences else 0.0


def _sizes_of_shown_values(pairs: Sequence[ItemPair]) -> list[tuple[list[float], list[float]]]:
    """Now and before, for each item that has a final field with a number for its truth."""
    sizes = []
    for pair in pairs:
        fields = pair.before["fields"].items()
        if shown := [name for name, field in fields if not field["checkpoint"] and field["truth"] is not None]:
            sizes.append((_sizes(pair.now, shown), _sizes(pair.before, shown)))
    return sizes


def _log_ratios(sizes: Sequence[tuple[list[float], list[float]]]) -> list[float]:
    return [_mean_log(now) - _mean_log(before) for now, before in sizes]


def _sizes(item: ItemEntry, names: Sequence[str]) -> list[float]:
    """Over all repeats. No number counts as the ceiling, so that abstaining never looks precise.

    An attempt without a reply counts as exact, which gives the best case for a run that lacks some.
    """
    sizes = []
    for attempt in attempts(item):
        for name in names:
            error = attempt["fields"][name]["error"] if is_answered(attempt) else 0
            # To the digits that a baseline file keeps, so that a run is exactly as precise as its own baseline.
            sizes.append(CEILING if error is None else float(f"{abs(error):.4g}"))
    return sizes


def _mean_log(sizes: Sequence[float]) -> float:
    return fmean(math.log(min(CEILING, max(FLOOR, size))) for size in sizes)


def _standard_error(differences: Sequence[float]) -> float:
    return float(np.std(differences, ddof=1)) / math.sqrt(len(differences))


def _p_above_zero(differences: Sequence[float]) -> float:
    mean = fmean(differences)
    if len(differences) == 1:
        return 1.0
    if spread := _standard_error(differences):
        p = float(stdtr(len(differences) - 1, -mean / spread))
    else:
        p = 0.0 if mean > 0 else 1.0
    # Even if every item agrees, that happens by chance this often.
    changed = sum(difference != 0 for difference in differences)
    return max(p, 0.5**changed)


def _interval(differences: Sequence[float], p_of_its_direction: float) -> list[float] | None:
    if len(differences) == 1:
        return None
    mean = fmean(differences)
    half = float(stdtrit(len(differences) - 1, 1 - ALPHA_OF_95_PERCENT)) * _standard_error(differences)
    ends = agreeing([mean - half, mean + half], mean, p_of_its_direction, ALPHA_OF_95_PERCENT)
    # Errors are clipped, so no ratio is larger, however wide the interval of a few items is.
    return [math.exp(max(-_WIDEST_LOG_RATIO, min(_WIDEST_LOG_RATIO, end))) for end in ends]

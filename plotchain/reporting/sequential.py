"""Statistics for a sample that grows until it is enough."""

import math
from collections.abc import Sequence

_FIRST_LOOKS = (30, 60, 90, 120, 150, 180, 210, 240)
_GROWTH = 1.25
_STAKES = (0.1, 0.2, 0.35, 0.5, 0.65, 0.8, 0.95)
# By Ville's inequality, a fair bet grows so many times over in at most one run of 20, however often one looks.
_WINNINGS_THAT_CONVINCE = 20


def looks(items: int) -> list[int]:
    """The sizes at which to look, ending with all the items. They are fixed, so no verdict depends on timing."""
    sizes = list(_FIRST_LOOKS)
    while sizes[-1] < items:
        sizes.append(round(sizes[-1] * _GROWTH))
    return [*(size for size in sizes if size < items), items]


def is_shown_above(values: Sequence[float], bound: float, lowest_possible: float) -> bool:
    """Whether the mean behind these values is shown to be above `bound`, at 5% over all looks together.

    It bets on each value being above the bound, at several stakes, and averages the winnings.
    """
    if bound <= lowest_possible:
        return True
    gains = [(value - bound) / (bound - lowest_possible) for value in values]
    log_winnings = [math.fsum(math.log1p(stake * gain) for gain in gains) for stake in _STAKES]
    enough = math.log(_WINNINGS_THAT_CONVINCE * len(_STAKES))
    return math.fsum(math.exp(min(enough, one) - enough) for one in log_winnings) >= 1

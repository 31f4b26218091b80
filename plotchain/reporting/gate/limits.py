"""The limits that a user can set on the gate, and on a choice among runs."""

from dataclasses import dataclass

from plotchain._util.errors import PlotChainError
from plotchain._util.options import Given, flag_of, number, option, read

# Real reruns of one model have given ratios from 0.99 to 1.11.
DEFAULT_MAX_ERROR_RATIO = 1.25
# In points. A larger drop does not pass merely because the items are too few to prove it.
LARGEST_UNEXPLAINED_DROP = 10
DEFAULT_MARGIN = 5


@dataclass(frozen=True)
class GateLimits:
    max_drop: float | None = option(
        "POINTS",
        f"fail on a larger drop in the pass rate (default: an unproven one of over {LARGEST_UNEXPLAINED_DROP} "
        "is incomplete)",
        number(0, 100),
    )
    min_pass_rate: float | None = option("PERCENT", "fail if the item pass rate is below this", number(0, 100))
    max_error_ratio: float | None = option(
        "R",
        f"fail if errors are significantly larger, and over R times the baseline's (default: {DEFAULT_MAX_ERROR_RATIO}"
        "; none turns it off)",
        number(1),
        default=DEFAULT_MAX_ERROR_RATIO,
        takes_none=True,
    )
    early_stop: float | None = option(
        "POINTS", "stop once a regression is shown, or a drop of POINTS is ruled out", number(0.1, 100)
    )

    @classmethod
    def read(cls, given: Given, *, has_baseline: bool) -> "GateLimits":
        limits = read(cls, given)
        for keyword in ("max_drop", "max_error_ratio", "early_stop"):
            if keyword in given and getattr(limits, keyword) is not None and not has_baseline:
                raise PlotChainError(f"{flag_of(keyword)} needs a --baseline to compare with")
        return limits


@dataclass(frozen=True)
class Margin:
    within: float = option(
        "POINTS",
        f"how far behind the best a run may be and still be chosen (default: {DEFAULT_MARGIN})",
        number(0, 100),
        default=DEFAULT_MARGIN,
    )

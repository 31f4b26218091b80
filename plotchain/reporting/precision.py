"""The size of errors, which tells apart two models that both pass everything."""

import math
from collections.abc import Iterator, Sequence
from statistics import fmean

from plotchain.reporting import rates
from plotchain.reporting.entries import attempts, is_answered
from plotchain.reporting.schema import Attempt, ErrorSizes, FieldEntry, ItemEntry, Precision, ScaledRate

SCALES = (1 / 16, 1 / 8, 1 / 4, 1 / 2, 1, 2, 4)
_ROUNDING = 1 + 1e-9


def precision(items: Sequence[ItemEntry]) -> Precision:
    return {
        **error_sizes(items),
        "pass_rates": _pass_rates([attempt for item in items for attempt in _scored(item)]),
        "families": rates.grouped(items, "family", error_sizes),
    }


def error_sizes(items: Sequence[ItemEntry]) -> ErrorSizes:
    """Of the final fields that have both a truth and an answer. A curve's distance has no sign, and so no bias."""
    fields = [field for item in items for attempt in _scored(item) for field in _final(attempt)]
    errors = [error for field in fields if (error := field["error"]) is not None]
    if not errors:
        return {"fields": 0, "median_error": None, "p90_error": None, "bias": None}
    sizes = sorted(map(abs, errors))
    signed = [error for field in fields if "curve" not in field and (error := field["error"]) is not None]
    return {
        "fields": len(errors),
        "median_error": percentile(sizes, 0.5),
        "p90_error": percentile(sizes, 0.9),
        # One wild answer would otherwise decide the mean.
        "bias": fmean(max(-SCALES[-1], min(SCALES[-1], error)) for error in signed) if signed else None,
    }


def _pass_rates(scored: Sequence[Attempt]) -> list[ScaledRate]:
    needed = [[_scale_needed(field) for field in _final(attempt)] for attempt in scored]
    by_item, by_field = [max(own, default=0) for own in needed], [scale for own in needed for scale in own]
    return [
        {"scale": scale, "items": _share_within(by_item, scale), "final_fields": _share_within(by_field, scale)}
        for scale in SCALES
    ]


def _scale_needed(field: FieldEntry) -> float:
    """The verdict decides at the limit itself, and for an absent value."""
    if (error := field["error"]) is None:
        return 0 if field["passed"] else math.inf
    return min(1, abs(error) / _ROUNDING) if field["passed"] else max(_ROUNDING, abs(error) / _ROUNDING)


def _share_within(needed: Sequence[float], scale: float) -> float | None:
    return sum(own <= scale for own in needed) / len(needed) if needed else None


def _scored(item: Attempt) -> list[Attempt]:
    return attempts(item) if is_answered(item) else []


def _final(attempt: Attempt) -> Iterator[FieldEntry]:
    return (field for field in attempt["fields"].values() if not field["checkpoint"])


def percentile(ordered: Sequence[float], share: float) -> float:
    below, beyond = divmod(share * (len(ordered) - 1), 1)
    return ordered[int(below)] * (1 - beyond) + ordered[min(int(below) + 1, len(ordered) - 1)] * beyond

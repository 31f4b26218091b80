"""Errors in the plot's own terms: how many percent an answer is off, whatever its tolerance."""

from collections.abc import Sequence
from typing import TypedDict

from plotchain.dataset.fields.number import WILD_ERROR
from plotchain.reporting.precision import percentile
from plotchain.reporting.schema import FieldEntry, ItemEntry
from plotchain.reporting.summaries import final_fields

_NUMBER = (int, float)


class RelativeErrors(TypedDict):
    """Shares, so 0.02 is 2%. Half of the `answers` are within `median`, and nine in ten within `p90`."""

    answers: int
    median: float
    p90: float


def of_numbers(items: Sequence[ItemEntry]) -> RelativeErrors | None:
    """As shares of the truth, over the final fields that got a number. A truth of 0 has no shares."""
    shares = [share for field in final_fields(items) if (share := share_of_truth(field)) is not None]
    return _summary(shares)


def of_curves(items: Sequence[ItemEntry]) -> RelativeErrors | None:
    """The largest distance of each final curve from its truth, as a share of the axes."""
    curves = (field.get("curve") for field in final_fields(items))
    return _summary([curve["distance"] for curve in curves if curve and curve["distance"] is not None])


def distance(field: FieldEntry) -> float | None:
    """From the truth to the answer, in the field's unit. An angle goes the short way round, as its `error` does."""
    truth = field["truth"]
    answer = field["answer"]
    error = field["error"]
    if error is None or not (isinstance(truth, _NUMBER) and isinstance(answer, _NUMBER)):
        return None
    if abs(error) >= WILD_ERROR or not field["allowed"]:
        return abs(answer - truth)
    low, high = field["allowed"]
    return abs(error) * (high / 2 - low / 2)


def share_of_truth(field: FieldEntry) -> float | None:
    off_by = distance(field)
    truth = field["truth"]
    if off_by is None or not (truth and isinstance(truth, _NUMBER)):
        return None
    return min(off_by / abs(truth), WILD_ERROR)


def _summary(shares: list[float]) -> RelativeErrors | None:
    if not shares:
        return None
    shares.sort()
    return {"answers": len(shares), "median": percentile(shares, 0.5), "p90": percentile(shares, 0.9)}

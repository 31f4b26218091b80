"""Truths that every run disputes alike. The truth may be wrong, or the plot unreadable."""

from collections.abc import Sequence
from typing import Any, TypedDict

from plotchain.dataset.curves.axes import Axis, Points
from plotchain.dataset.fields.curve import CurveField, TrueCurve
from plotchain.reporting.entries import attempts, brief
from plotchain.reporting.schema import FieldEntry, ItemEntry

# An absent value has no tolerance to agree within.
_AGREEMENT_WITHOUT_A_TRUTH = 0.02


class SuspectTruth(TypedDict):
    """`answers` has the first of each run, in the order given. A curve stands as its number of points."""

    id: str
    field: str
    truth: Any
    answers: list[Any]


def suspect_truths(runs: Sequence[Sequence[ItemEntry]]) -> list[SuspectTruth]:
    """`runs` hold the same items in one order."""
    suspects: list[SuspectTruth] = []
    for rows in zip(*runs, strict=True):
        for name, field in rows[0]["fields"].items():
            readings = [attempt["fields"][name] for row in rows for attempt in attempts(row)]
            if not field["checkpoint"] and _miss_alike(readings):
                answers = [attempts(row)[0]["fields"][name]["answer"] for row in rows]
                truth = brief(field["truth"])
                suspects.append({"id": rows[0]["id"], "field": name, "truth": truth, "answers": [*map(brief, answers)]})
    return suspects


def _miss_alike(readings: Sequence[FieldEntry]) -> bool:
    """All miss, and they lie within one tolerance of each other, or all say that the value is not shown."""
    if any(reading["passed"] for reading in readings):
        return False
    if all(reading["abstained"] for reading in readings):
        return True
    if "curve" in readings[0]:
        return _are_one_curve(readings)
    numbers = [answer for reading in readings if isinstance(answer := reading["answer"], int | float)]
    if len(numbers) < len(readings):
        return False
    allowed = readings[0]["allowed"]
    margin = (allowed[1] - allowed[0]) / 2 if allowed else _AGREEMENT_WITHOUT_A_TRUTH * max(map(abs, numbers))
    return max(numbers) - min(numbers) <= margin


def _are_one_curve(readings: Sequence[FieldEntry]) -> bool:
    """Whether every answer would pass if the first were the truth. A baseline holds no points, and cannot tell."""
    curves: list[Points] = [answer for one in readings if isinstance(answer := one["answer"], tuple) and answer]
    entry = readings[0]["curve"]
    if entry is None or len(curves) < len(readings):
        return False
    first = CurveField(
        name="",
        truth=TrueCurve(curves[0]),
        shape=entry["shape"],
        x_axis=Axis.from_stored(entry["x_axis"]),
        y_axis=Axis.from_stored(entry["y_axis"]),
    )
    tolerance = entry["tolerance"] or _AGREEMENT_WITHOUT_A_TRUTH
    return all(first.measure(curve).largest <= tolerance for curve in curves[1:])

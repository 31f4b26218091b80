"""Tells a misreading from a miscalculation, by applying a field's derivation to the model's own reads."""

from collections.abc import Mapping
from typing import Literal

from plotchain.dataset import formulas
from plotchain.dataset.item import Item
from plotchain.dataset.tolerance import Tolerance

Cause = Literal["perception", "reasoning", "both", "no_answer"]


def cause_of_miss(item: Item, name: str, answers: Mapping[str, float | None], tolerance: Tolerance) -> Cause:
    answer = answers[name]
    if answer is None:
        return "no_answer"
    if name not in item.derivations:
        return "perception"
    from_own_reads = formulas.evaluate(item.derivations[name], answers)
    if from_own_reads is None:
        return "both"
    if tolerance.accepts(from_own_reads, item.truth[name], raw_floats=item.raw_floats):
        return "reasoning"
    return "perception" if tolerance.accepts(answer, from_own_reads) else "both"


def rests_on_wrong_reads(item: Item, name: str, passed: Mapping[str, bool]) -> bool:
    """Whether a right answer stands on a read that is wrong or absent."""
    if name not in item.derivations or not passed[name]:
        return False
    return not all(passed[read] for read in formulas.inputs(item.derivations[name]))

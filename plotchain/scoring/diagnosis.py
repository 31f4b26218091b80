"""The part of a diagnosis that takes the verdicts of several fields. Each field explains its own miss."""

from collections.abc import Mapping

from plotchain.dataset import formulas
from plotchain.dataset.fields.field import Field
from plotchain.dataset.fields.verdict import Cause, FieldScore, Mistake

__all__ = ["Cause", "Mistake", "rests_on_wrong_reads"]


def rests_on_wrong_reads(field: Field, scores: Mapping[str, FieldScore]) -> bool:
    """Whether a right final answer stands on a read that is wrong or absent."""
    if field.derivation is None or field.checkpoint or not scores[field.name].passed:
        return False
    return not all(scores[read].passed for read in formulas.inputs(field.derivation))

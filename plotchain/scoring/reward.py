"""One number for a reply, by which training can prefer it to another."""

from collections.abc import Mapping, Sequence
from typing import Any

from plotchain._util.errors import PlotChainError
from plotchain.dataset.fields.curve import CurveField
from plotchain.dataset.fields.field import Field
from plotchain.dataset.fields.number import NumberField
from plotchain.dataset.fields.verdict import FieldScore
from plotchain.dataset.item import Item
from plotchain.dataset.tolerance import Tolerance
from plotchain.scoring.parsing import parse_reply
from plotchain.scoring.policy import Policy

# Passing is worth as much as all else together, which a reply that fails never earns in full.
_FOR_PASSING = 0.5
_FOR_FINAL_FIELDS = 0.45
_FOR_CHECKPOINTS = 0.05
# An exact curve is a rounding error away from itself.
_DECIMALS = 9
_POLICY = Policy.built_in("plotread")


def reward(item: Item | Mapping[str, Any], text: str) -> float:
    """How good a reply is, from 0 for no answer to 1 for an exact one. It is over 0.5 if and only if the item passes.

    `item` is an `Item`, or a row of `export --format=chat` or `--format=huggingface`.
    """
    if not isinstance(text, str):
        raise PlotChainError(f"reward takes the text of a reply, not a {type(text).__name__}")
    scores = _judge(_asked_by(item), text)
    final = [score for score in scores if not score.checkpoint]
    checkpoints = [score for score in scores if score.checkpoint] or final
    passed = all(score.passed for score in final)
    # Null is right for an absent value, but proves nothing unless the values that the plot shows were read too.
    for_a_right_null = 1.0 if passed else _nearness([score for score in final if score.truth is not None], 0.0)
    total = _FOR_PASSING if passed else 0.0
    total += _FOR_FINAL_FIELDS * _nearness(final, for_a_right_null)
    total += _FOR_CHECKPOINTS * _nearness(checkpoints, for_a_right_null)
    return round(total, _DECIMALS)


def _nearness(scores: Sequence[FieldScore], for_a_right_null: float) -> float:
    """The mean of 1 for an exact answer, a half at the limit of its tolerance, and less and less beyond."""
    total = 0.0
    for score in scores:
        if score.error is not None:
            total += 1 / (1 + abs(score.error))
        elif score.passed:
            total += for_a_right_null
    return total / len(scores) if scores else 0.0


def _judge(asked: Sequence[tuple[Field, Tolerance]], text: str) -> list[FieldScore]:
    names = [field.name for field, _ in asked]
    units = {field.name: field.unit for field, _ in asked if field.unit}
    curve_units = {field.name: field.x_unit for field, _ in asked if isinstance(field, CurveField)}
    parsed = parse_reply(text, names, "complete", units, curve_units)
    return [field.judge(parsed, tolerance) for field, tolerance in asked]


def _asked_by(item: Item | Mapping[str, Any]) -> list[tuple[Field, Tolerance]]:
    if isinstance(item, Item):
        return [(field, _POLICY.tolerance_of(item, field)) for field in item.asked]
    try:
        asked = [_from_columns(columns) for columns in item["fields"]]
    except (LookupError, TypeError, ValueError, AttributeError):
        asked = []
    if all(field.checkpoint for field, _ in asked):
        raise PlotChainError('reward takes an Item, or an exported row with its "fields" as the export wrote them')
    return asked


def _from_columns(columns: Mapping[str, Any]) -> tuple[Field, Tolerance]:
    return CurveField.from_columns(columns) if columns.get("curve") else NumberField.from_columns(columns)

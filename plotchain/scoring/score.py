"""Scores the raw text of a reply against an item."""

from dataclasses import dataclass, replace

from plotchain.dataset.fields.verdict import FieldScore
from plotchain.dataset.item import Item
from plotchain.scoring.diagnosis import rests_on_wrong_reads
from plotchain.scoring.parsing import Ending, ReplyStatus, parse_reply
from plotchain.scoring.policy import Policy

__all__ = ["FieldScore", "Score", "score_reply"]


@dataclass(frozen=True, slots=True)
class Score:
    """The verdict on one reply. `passed` is true when every final field passed."""

    status: ReplyStatus
    passed: bool
    strict_json: bool
    fields: dict[str, FieldScore]


def score_reply(item: Item, text: str, policy: Policy | str = "plotread", *, ending: Ending = "complete") -> Score:
    """Parses a reply, and has each of the item's fields judge its answer.

    `policy` is `plotread`, `strict` or a loaded policy. A reply that did not end by itself answers nothing.
    """
    if isinstance(policy, str):
        policy = Policy.built_in(policy)
    parsed = parse_reply(text, item.fields, ending, item.units, item.curve_units)
    scores = {field.name: field.judge(parsed, policy.tolerance_of(item, field)) for field in item.asked}
    for field in item.asked:
        if rests_on_wrong_reads(field, scores):
            scores[field.name] = replace(scores[field.name], wrong_reads=True)
    passed = all(score.passed for score in scores.values() if not score.checkpoint)
    return Score(parsed.status, passed, parsed.strict_json, scores)

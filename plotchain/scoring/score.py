"""Scores the raw text of a reply against an item."""

from dataclasses import dataclass

from plotchain.dataset.item import Item
from plotchain.scoring.diagnosis import Cause, cause_of_miss, rests_on_wrong_reads
from plotchain.scoring.parsing import Ending, ReplyStatus, parse_reply
from plotchain.scoring.policy import Policy


@dataclass(frozen=True, slots=True)
class FieldScore:
    """`allowed` is the lowest and highest passing answer. Only a failed final field has a `cause`."""

    truth: float
    answer: float | None
    passed: bool
    allowed: tuple[float, float]
    checkpoint: bool
    cause: Cause | None
    wrong_reads: bool


@dataclass(frozen=True, slots=True)
class Score:
    """`passed` is true when every final field passed."""

    status: ReplyStatus
    passed: bool
    strict_json: bool
    fields: dict[str, FieldScore]


def score_reply(item: Item, text: str, policy: Policy | str = "plotread", *, ending: Ending = "complete") -> Score:
    """`policy` is `plotread`, `strict` or a loaded policy. A reply that did not end by itself answers nothing."""
    if isinstance(policy, str):
        policy = Policy.built_in(policy)
    parsed = parse_reply(text, item.fields, ending)
    tolerances = {name: policy.tolerance(item, name) for name in item.fields}
    passed = {
        name: answer is not None and tolerances[name].accepts(answer, item.truth[name], raw_floats=item.raw_floats)
        for name, answer in parsed.values.items()
    }
    fields = {}
    for name, tolerance in tolerances.items():
        truth, final = item.truth[name], name in item.final_fields
        margin = tolerance.margin(truth)
        fields[name] = FieldScore(
            truth=truth,
            answer=parsed.values[name],
            passed=passed[name],
            allowed=(truth - margin, truth + margin),
            checkpoint=not final,
            cause=cause_of_miss(item, name, parsed.values, tolerance) if final and not passed[name] else None,
            wrong_reads=final and rests_on_wrong_reads(item, name, passed),
        )
    return Score(parsed.status, all(passed[name] for name in item.final_fields), parsed.strict_json, fields)

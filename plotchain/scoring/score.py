"""Scores the raw text of a reply against an item."""

from dataclasses import dataclass

from plotchain.dataset.item import Item
from plotchain.dataset.tolerance import Tolerance
from plotchain.scoring.diagnosis import Cause, Mistake, cause_of_miss, mistake_in, rests_on_wrong_reads
from plotchain.scoring.error_size import scaled_error
from plotchain.scoring.parsing import Ending, Parsed, ReplyStatus, parse_reply
from plotchain.scoring.policy import Policy


@dataclass(frozen=True, slots=True)
class FieldScore:
    """`allowed` is the lowest and highest passing answer. Only a failed final field has a `cause`.

    A value that the plot does not show has no `truth` and no `allowed`. `abstained` means an explicit null.
    """

    truth: float | None
    answer: float | None
    passed: bool
    allowed: tuple[float, float] | None
    checkpoint: bool
    cause: Cause | None
    wrong_reads: bool
    error: float | None
    mistake: Mistake | None
    abstained: bool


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
    parsed = parse_reply(text, item.fields, ending, item.units)
    tolerances = {name: policy.tolerance(item, name) for name in item.fields}
    passed = {name: _passes(item, name, parsed, tolerance) for name, tolerance in tolerances.items()}
    fields = {}
    for name, tolerance in tolerances.items():
        truth, answer, final = item.truth[name], parsed.values[name], name in item.final_fields
        allowed = None if truth is None else (truth - tolerance.margin(truth), truth + tolerance.margin(truth))
        fields[name] = FieldScore(
            truth=truth,
            answer=answer,
            passed=passed[name],
            allowed=allowed,
            checkpoint=not final,
            cause=cause_of_miss(item, name, parsed, tolerance) if final and not passed[name] else None,
            wrong_reads=final and rests_on_wrong_reads(item, name, passed),
            error=scaled_error(answer, truth, allowed),
            mistake=None if passed[name] or answer is None else mistake_in(item, name, answer, tolerance),
            abstained=name in parsed.nulls,
        )
    return Score(parsed.status, all(passed[name] for name in item.final_fields), parsed.strict_json, fields)


def _passes(item: Item, name: str, parsed: Parsed, tolerance: Tolerance) -> bool:
    answer, truth = parsed.values[name], item.truth[name]
    if truth is None:
        return name in parsed.nulls
    return answer is not None and tolerance.accepts(answer, truth, raw_floats=item.raw_floats)

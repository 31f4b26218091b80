"""One item's row in the report."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import cast

from plotchain._util.reading import to_number
from plotchain._util.text import clip, figure, sha256
from plotchain.dataset.curves.axes import Points, thinned
from plotchain.dataset.fields.curve import CurveField
from plotchain.dataset.fields.verdict import CurveScore
from plotchain.dataset.item import Item
from plotchain.models.reply import Reply
from plotchain.reporting.schema import Attempt, CurveEntry, FieldEntry, ItemEntry, ItemKey, ReplyEntry, Source, Status
from plotchain.scoring.policy import Policy
from plotchain.scoring.score import Score

MOST_CHARACTERS_OF_A_REPLY = 10_000
_FEWEST_CHARACTERS_OF_A_REPLY = 400
_CHARACTERS_OF_ALL_REPLIES = 20_000_000
_CHARACTERS_IN_A_REPLY_ID = 100
# Enough for 200 points, each spread over four indented lines.
_CHARACTERS_OF_A_CURVE = 15_000
_MOST_POINTS_OF_A_TRUTH = 1000


def item_key(item: Item, policy: Policy) -> ItemKey:
    """The digests are of what is asked and what is right, and of how near an answer must be."""
    return {"id": item.id, "sha256": item.digest, "limits_sha256": sha256(json.dumps(policy.limits(item)))[:8]}


def item_entry(item: Item, policy: Policy, repeats: Sequence[Attempt]) -> ItemEntry:
    level = item.generation.get("level")
    look = item.generation.get("look")
    row = {
        **item_key(item, policy),
        "family": item.family,
        "difficulty": item.difficulty,
        "level": level if type(level) is int else None,
        "look": _encodable(look) if isinstance(look, str) else None,
        **worst(repeats),
    }
    if len(repeats) > 1:
        row["repeats"] = list(repeats)
    return cast(ItemEntry, row)


def worst(repeats: Sequence[Attempt]) -> Attempt:
    """The first without a reply, or else the first that failed."""
    return min(repeats, key=lambda attempt: (is_answered(attempt), bool(attempt["passed"])))


def is_answered(attempt: Attempt) -> bool:
    """An item that lacks a reply is in no rate: nothing is known about the model."""
    return attempt["passed"] is not None


def passes_at_best(attempt: Attempt) -> bool:
    """An attempt without a reply counts as passed, which gives the best case for a run that lacks some."""
    return attempt["passed"] is not False


def answered(items: Iterable[ItemEntry]) -> list[ItemEntry]:
    return [item for item in items if is_answered(item)]


def attempts(entry: Attempt) -> list[Attempt]:
    """Every repeat of an item."""
    return cast(ItemEntry, entry).get("repeats") or [entry]


def replies_of(items: Iterable[Attempt]) -> Iterator[ReplyEntry]:
    return (attempt["reply"] for item in items for attempt in attempts(item) if attempt["reply"])


def reply_id(reply: ReplyEntry) -> str:
    """Tells one paid reply from another with the same words, under whatever name its recording is kept."""
    return sha256(json.dumps([reply["recorded_at"], reply["latency_s"], reply["text"][:_CHARACTERS_IN_A_REPLY_ID]]))[
        :12
    ]


def reply_ids(items: Iterable[ItemEntry]) -> list[str]:
    """Of each item's first recorded reply, which every run on that recording has, whatever its repeats."""
    firsts = (attempts(item)[0]["reply"] for item in items)
    return [reply_id(reply) for reply in firsts if reply and reply["source"] != "computed"]


def characters_kept(replies: int) -> int:
    """How much of each reply a report of so many holds. The cassettes hold them whole."""
    fair_share = _CHARACTERS_OF_ALL_REPLIES // replies
    return max(_FEWEST_CHARACTERS_OF_A_REPLY, min(MOST_CHARACTERS_OF_A_REPLY, fair_share))


def scored_attempt(
    item: Item,
    score: Score,
    reply: Reply,
    source: Source,
    cost_usd: float | None,
    characters: int = MOST_CHARACTERS_OF_A_REPLY,
) -> Attempt:
    derivations = item.derivations
    fields: dict[str, FieldEntry] = {
        name: {
            "truth": field.truth,
            "answer": field.answer,
            "passed": field.passed,
            "allowed": field.allowed,
            "checkpoint": field.checkpoint,
            "derived": name in derivations,
            "cause": field.cause,
            "wrong_reads": field.wrong_reads,
            "error": field.error,
            "mistake": field.mistake,
            "abstained": field.abstained,
        }
        for name, field in score.fields.items()
    }
    for asked in item.asked:
        if isinstance(asked, CurveField) and (measured := score.fields[asked.name].curve):
            fields[asked.name]["curve"] = _curve_entry(asked, measured)
            fields[asked.name]["truth"] = thinned(asked.truth.points, _MOST_POINTS_OF_A_TRUTH) if asked.truth else None
            characters += _CHARACTERS_OF_A_CURVE
    nested = reply.sent.get("generationConfig")
    details: ReplyEntry = {
        "text": _encodable(reply.text, characters) or "",
        "source": source,
        "strict_json": score.strict_json,
        "finish_reason": _encodable(reply.finish_reason),
        "model_version": _encodable(reply.model_version),
        "temperature": to_number((nested if isinstance(nested, dict) else reply.sent).get("temperature")),
        "picture_shrunk_to": reply.sent.get("picture_shrunk_to"),
        "recorded_at": _encodable(reply.recorded_at),
        "latency_s": reply.latency_s,
        "tokens": {
            "input": reply.input_tokens,
            "cached_input": reply.cached_input_tokens,
            "output": reply.output_tokens,
            "reasoning": reply.reasoning_tokens,
        },
        "cost_usd": cost_usd,
        "trace": reply.trace,
    }
    return {"status": score.status, "passed": score.passed, "fields": fields, "reply": details, "problem": None}


def _curve_entry(field: CurveField, score: CurveScore) -> CurveEntry:
    return {
        "shape": field.shape,
        "x_axis": field.x_axis.stored(),
        "y_axis": field.y_axis.stored(),
        "x_unit": field.x_unit,
        "unit": field.unit,
        "tolerance": score.tolerance,
        "distance": score.distance,
        "typical_distance": score.typical_distance,
        "miss": {"truth": score.miss[0], "answer": score.miss[1]} if score.miss else None,
        "summary": score.summary,
    }


def brief(value: float | Points | None) -> float | str | None:
    """A truth or an answer for one cell of a table, where a curve's points have no room."""
    if not isinstance(value, tuple | list):
        return value
    if not value:
        return "a curve"  # A baseline does not say of how many points.
    return "1 point" if len(value) == 1 else f"{len(value):,} points"


def shown_value(value: float | Points | None) -> str:
    short = brief(value)
    return short if isinstance(short, str) else figure(short)


def unanswered_attempt(status: Status, problem: str) -> Attempt:
    return {"status": status, "passed": None, "fields": {}, "reply": None, "problem": problem}


def _encodable(text: str | None, characters: int = MOST_CHARACTERS_OF_A_REPLY) -> str | None:
    """A cut-off emoji leaves half of a surrogate pair, which no file can hold."""
    return text and clip(text, characters).encode(errors="backslashreplace").decode()

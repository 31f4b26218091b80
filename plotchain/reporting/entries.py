"""One item's line in the report. It holds built-in types only, since it travels between xdist processes."""

import json
from collections.abc import Sequence
from typing import cast

from plotchain._util.reading import to_number
from plotchain._util.text import clip, sha256
from plotchain.dataset.item import Item
from plotchain.models.reply import Reply
from plotchain.reporting.schema import Attempt, FieldEntry, ItemEntry, ReplyEntry, Source, Status
from plotchain.scoring.error_size import scaled_error
from plotchain.scoring.policy import Policy
from plotchain.scoring.score import Score

REPLY_CHARACTERS_KEPT = 10_000


def item_entry(item: Item, policy: Policy, repeats: Sequence[Attempt]) -> ItemEntry:
    shown = min(repeats, key=lambda attempt: (None, False, True).index(attempt["passed"]))
    entry = cast(ItemEntry, {"id": item.id, "family": item.family, "difficulty": item.difficulty, **shown})
    if type(level := item.generation.get("level")) is int:
        entry["level"] = level
    if isinstance(look := item.generation.get("look"), str):
        entry["look"] = _encodable(look) or ""
    entry["sha256"], entry["limits_sha256"] = digests(item, policy)
    if repeats[1:]:
        entry["repeats"] = list(repeats)
    return entry


def digests(item: Item, policy: Policy) -> tuple[str, str]:
    """Of what is asked and what is right, and of how near an answer must be. The item's id does not count."""
    truths = [(name, item.truth[name], name in item.final_fields) for name in sorted(item.fields)]
    content = json.dumps([item.prompt, item.image_sha256, truths])
    return sha256(content)[:16], sha256(json.dumps(policy.limits(item)))[:8]


def attempts(entry: Attempt) -> list[Attempt]:
    """Every repeat of an item."""
    return cast(ItemEntry, entry).get("repeats") or [entry]


def error_of(field: FieldEntry) -> float | None:
    return field["error"] if "error" in field else scaled_error(field["answer"], field["truth"], field["allowed"])


def scored_attempt(item: Item, score: Score, reply: Reply, source: Source, cost_usd: float | None) -> Attempt:
    fields: dict[str, FieldEntry] = {
        name: {
            "truth": field.truth,
            "answer": field.answer,
            "passed": field.passed,
            "allowed": field.allowed,
            "checkpoint": field.checkpoint,
            "derived": name in item.derivations,
            "cause": field.cause,
            "wrong_reads": field.wrong_reads,
            "error": field.error,
            "mistake": field.mistake,
            "abstained": field.abstained,
        }
        for name, field in score.fields.items()
    }
    nested = reply.sent.get("generationConfig")
    details: ReplyEntry = {
        "text": _encodable(reply.text) or "",
        "source": source,
        "strict_json": score.strict_json,
        "finish_reason": _encodable(reply.finish_reason),
        "model_version": _encodable(reply.model_version),
        "temperature": to_number((nested if isinstance(nested, dict) else reply.sent).get("temperature")),
        "recorded_at": _encodable(reply.recorded_at),
        "latency_s": reply.latency_s,
        "tokens": {
            "input": reply.input_tokens,
            "cached_input": reply.cached_input_tokens,
            "output": reply.output_tokens,
            "reasoning": reply.reasoning_tokens,
        },
        "cost_usd": cost_usd,
    }
    return {"status": score.status, "passed": score.passed, "fields": fields, "reply": details, "problem": None}


def unanswered_attempt(status: Status, problem: str) -> Attempt:
    return {"status": status, "passed": None, "fields": {}, "reply": None, "problem": problem}


def _encodable(text: str | None) -> str | None:
    """Half of a surrogate pair, as a cut-off emoji leaves, would end an xdist run."""
    return text and clip(text, REPLY_CHARACTERS_KEPT).encode(errors="backslashreplace").decode()

"""One item's line in the report. It holds built-in types only, since it travels between xdist processes."""

from plotchain._util.reading import to_number
from plotchain._util.text import clip
from plotchain.dataset.item import Item
from plotchain.models.reply import Reply
from plotchain.reporting.schema import FieldEntry, ItemEntry, ReplyEntry, Source, Status
from plotchain.scoring.score import Score

REPLY_CHARACTERS_KEPT = 10_000


def scored_entry(item: Item, score: Score, reply: Reply, source: Source) -> ItemEntry:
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
        "cost_usd": None,
    }
    entry = unanswered_entry(item, score.status, None)
    entry.update({"passed": score.passed, "fields": fields, "reply": details})
    return entry


def unanswered_entry(item: Item, status: Status, problem: str | None) -> ItemEntry:
    return {
        "id": item.id,
        "family": item.family,
        "difficulty": item.difficulty,
        "status": status,
        "passed": None,
        "fields": {},
        "reply": None,
        "problem": problem,
    }


def _encodable(text: str | None) -> str | None:
    """Half of a surrogate pair, as a cut-off emoji leaves, would end an xdist run."""
    return text and clip(text, REPLY_CHARACTERS_KEPT).encode(errors="backslashreplace").decode()

"""Tells a model's reply from a server's trouble, by its finish reason, its token counts and, last, its text."""

import json
import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Literal

from plotchain.models.reply import Reply
from plotchain.models.services import SERVICES, Api
from plotchain.scoring.parsing import Ending, parse_reply

# An outage is retried and never recorded. A closed account stops the run.
Outcome = Ending | Literal["outage", "account closed"]
# A blunder is the model's own failure, so it is recorded even if it left no text and no tokens.
_Meaning = Outcome | Literal["blunder"]

_FINISH_REASONS: dict[Api, dict[_Meaning, str]] = {
    "responses": {
        "complete": "completed",
        "truncated": "incomplete max_output_tokens max_messages reasoning_deadline_exceeded",
        "refused": "content_filter",
        "outage": "failed cancelled queued in_progress",
    },
    "chat": {
        "complete": "stop eos eos_token end complete tool_calls function_call",
        "truncated": "length model_length repetition",
        "refused": "content_filter sensitive",
        "outage": "error abort insufficient_system_resource network_error",
    },
    "messages": {
        "complete": "end_turn stop_sequence tool_use",
        "truncated": "max_tokens model_context_window_exceeded schema_enforcement_failed",
        "refused": "refusal guardrail_intervened content_filtered",
    },
    "gemini": {
        "complete": "stop",
        "truncated": "max_tokens continuation",
        "refused": "safety recitation language blocklist prohibited_content spii model_armor escalation jailbreak "
        "image_safety image_recitation image_prohibited_content",
        "blunder": "malformed_function_call unexpected_tool_call too_many_tool_calls",
        "account closed": "pup_limited_disabled",
    },
}
# Gateways pass on each other's reasons, so every table serves every provider.
_OUTCOMES = {
    reason: outcome
    for table in _FINISH_REASONS.values()
    for outcome, reasons in table.items()
    for reason in reasons.split()
}
_TROUBLE_IN_REASON = re.compile(r"error|fail|time_?out|unavailable|overload|rate_?limit")
_WORDS_IN_REASON: dict[Outcome, re.Pattern[str]] = {
    "truncated": re.compile(r"length|max_\w*tokens?|tokens?_limit|context_(window|limit|size)|truncat"),
    "refused": re.compile(r"content_(filter|policy)|safety|moderat|guardrail|censor|refus"),
}
_GATEWAY_TEXT = re.compile(
    r"\W*((gateway|upstream|proxy|backend|provider|api|server|internal server) error|error\W*(\d{3}\b|[:\]])"
    r"|(http )?5\d\d\b\W*[a-z]|bad gateway|service (temporarily )?unavailable|gateway time-?out)",
    re.IGNORECASE,
)


def outcome_of(reply: Reply, fields: Iterable[str]) -> Outcome:
    """`reply.ending` is what the response's structure showed, such as a refusal in a field of its own."""
    named = _named_outcome(reply.finish_reason)
    if named == "account closed":
        return named
    if "refused" in (named, reply.ending):
        return "refused"
    if named == "truncated":
        return "outage" if reply.input_tokens == reply.output_tokens == 0 and not reply.text.strip() else named
    if named == "blunder" or (named == "complete" and _a_model_wrote(reply)):
        return reply.ending
    # Nothing vouches for this reply but its own text. After a known interruption, any prose may hold a mere draft.
    return reply.ending if _is_whole_answer(reply.text, fields, alone=named == "outage") else "outage"


def judged_again(reply: Reply, provider: str, fields: Iterable[str]) -> Reply | None:
    """A stored reply by today's tables, or None for a server's trouble. The first release knew fewer finish reasons."""
    imported = not reply.sent and {reply.finish_reason, reply.input_tokens, reply.output_tokens} == {None}
    if provider not in SERVICES or imported:
        return reply
    fields = tuple(fields)
    calls_a_tool = reply.finish_reason in ("tool_calls", "function_call", "tool_use")
    if calls_a_tool and offers_tools(reply) and not is_answer(reply.text, fields):
        return None
    outcome = outcome_of(reply, fields)
    if outcome == "outage" or outcome == "account closed":
        return None
    return reply if outcome == reply.ending else replace(reply, ending=outcome)


def offers_tools(reply: Reply) -> bool:
    """Whether the request declared tools through --extra, which nothing here can run."""
    return bool(reply.sent.get("tools") or reply.sent.get("functions"))


def is_answer(arguments: str, fields: Iterable[str]) -> bool:
    """Whether a tool call's arguments are mainly the asked fields, as when a gateway turns the schema into a tool."""
    parsed = parse_reply(arguments, fields)
    answered = {name for name, value in parsed.values.items() if value is not None} | parsed.nulls | parsed.unreadable
    given = json.loads(arguments, parse_int=float) if parsed.strict_json else {}
    other_numbers = [name for name, value in given.items() if name not in answered and isinstance(value, float)]
    return len(answered) >= max(1, len(other_numbers))


def _named_outcome(finish_reason: str | None) -> _Meaning | None:
    reason = re.sub(r"[ -]", "_", (finish_reason or "")[:100].lower())
    if reason in _OUTCOMES or _TROUBLE_IN_REASON.search(reason):
        return _OUTCOMES.get(reason)
    return next((outcome for outcome, words in _WORDS_IN_REASON.items() if words.search(reason)), None)


def _a_model_wrote(reply: Reply) -> bool:
    if reply.output_tokens is not None:
        return reply.output_tokens > 0
    return bool(reply.text.strip()) and not _GATEWAY_TEXT.match(reply.text[:200])


def _is_whole_answer(text: str, fields: Iterable[str], *, alone: bool) -> bool:
    parsed = parse_reply(text, fields)
    if parsed.status != "ok" or not (parsed.nulls or parsed.unreadable or set(parsed.values.values()) - {None}):
        return False
    last = text.rstrip()[-1]
    breaks_off = last.isalnum() or last in ",:;(-=" or "}" not in text  # A list has no end that shows.
    return parsed.strict_json if alone else not breaks_off

"""From a response's text to one JSON value, also where a gateway streams although it was not asked to."""

import json
import re
from collections import defaultdict
from typing import Any

from plotchain.models.providers.wire import dig, objects_at, text_at

_DECODER = json.JSONDecoder(strict=False)
_BETWEEN_VALUES = re.compile(r"(?:[\s\ufeff]+|data:(?: *\[DONE\])?|(?:event|id|retry)?:[^\r\n]*)*+")


def joined_body(text: str) -> Any:
    """Returns the one value that a response amounts to, or None if the text holds no JSON."""
    values = _values(text)
    events = [value for value in values if isinstance(value, dict)]
    if not events:
        return values[0] if values else None
    if responses := [event["response"] for event in events if isinstance(event.get("response"), dict)]:
        body = responses[-1]
    elif any(event.get("type") == "message_start" for event in events):
        body = _joined_message(events)
    elif any(dig(event, "choices", 0, "delta") for event in events if not dig(event, "choices", 0, "message")):
        body = _joined_completion(events)
    elif len(events) > 1 and any("candidates" in event for event in events):
        body = _joined_content(events)
    else:
        return next((event for event in events if event.keys() - {"type"}), events[0])
    errors = [event.get("error") or event for event in events if event.get("error") or event.get("type") == "error"]
    return body | {"error": errors[0]} if errors else body


def _values(text: str) -> list[Any]:
    values: list[Any] = []
    position = 0
    while gap := _BETWEEN_VALUES.match(text, position):
        try:
            value, position = _DECODER.raw_decode(text, gap.end())
        except (ValueError, RecursionError):
            break
        if not isinstance(value, dict | list):
            break
        values += value if isinstance(value, list) else [value]
    return values


def _latest(parts: list[Any]) -> dict[str, Any]:
    """For each key, the last value that says anything."""
    return {key: value for part in parts if isinstance(part, dict) for key, value in part.items() if value}


def _text(parts: list[Any], *path: str) -> str:
    return "".join(text_at(part, *path) or "" for part in parts)


def _joined_completion(events: list[dict[str, Any]]) -> dict[str, Any]:
    choices = [choice for event in events for choice in objects_at(event, "choices") if not choice.get("index")]
    deltas = [choice.get("delta") for choice in choices]
    calls = defaultdict(list)
    for delta in deltas:
        for call in objects_at(delta, "tool_calls"):
            calls[str(call.get("index"))].append(call)
    message: dict[str, Any] = {
        key: _text(deltas, key) for key in ("content", "refusal", "reasoning_content", "reasoning")
    }
    message["tool_calls"] = [_joined_tool_call(pieces) for pieces in calls.values()]
    return _latest(events) | {"choices": [{"message": message} | _latest(choices)]}


def _joined_tool_call(pieces: list[dict[str, Any]]) -> dict[str, Any]:
    functions = [piece.get("function") for piece in pieces]
    return _latest(pieces) | {"function": _latest(functions) | {"arguments": _text(functions, "arguments")}}


def _joined_message(events: list[dict[str, Any]]) -> dict[str, Any]:
    start = _latest([event.get("message") for event in events])
    blocks = defaultdict(list)
    for event in events:
        blocks[str(event.get("index"))].append(event)
    return start | {
        "content": list(filter(None, map(_joined_block, blocks.values()))),
        "stop_reason": _latest([event.get("delta") for event in events]).get("stop_reason"),
        "usage": _latest([part.get("usage") for part in (start, *events)]),
    }


def _joined_block(events: list[dict[str, Any]]) -> dict[str, Any]:
    block = _latest([event.get("content_block") for event in events])
    for key in ("text", "thinking", "signature"):
        if text := _text(events, "delta", key):
            block[key] = text
    if arguments := _text(events, "delta", "partial_json"):
        block = {"type": "tool_use"} | block | {"input": next(iter(_values(arguments)), arguments)}
    return {"type": "text"} | block if block else {}


def _joined_content(events: list[dict[str, Any]]) -> dict[str, Any]:
    candidates = [dig(event, "candidates", 0) for event in events]
    parts = [part for candidate in candidates for part in objects_at(candidate, "content", "parts")]
    return _latest(events) | {"candidates": [_latest(candidates) | {"content": {"parts": parts}}]}

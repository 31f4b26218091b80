"""Small helpers for JSON on the wire. No SDK checks a successful response, so nothing in one can be relied on."""

import base64
import json
from typing import Any

from plotchain.dataset.images import media_type
from plotchain.models.messages import ToolCall, ToolResult

_PICTURE_FOLLOWS = "The picture follows."


def dig(value: Any, *path: str | int) -> Any:
    for step in path:
        if isinstance(value, list) and isinstance(step, int):
            value = value[step] if step < len(value) else None
        else:
            value = value.get(step) if isinstance(value, dict) else None
    return value


def text_at(value: Any, *path: str | int) -> str | None:
    found = dig(value, *path)
    return found if isinstance(found, str) else None


def count_at(value: Any, *path: str | int) -> int | None:
    found = dig(value, *path)
    return int(found) if type(found) in (int, float) and 0 <= found < 1e12 else None


def objects_at(value: Any, *path: str | int) -> list[dict[str, Any]]:
    found = dig(value, *path)
    return [part for part in found if isinstance(part, dict)] if isinstance(found, list) else []


def joined(parts: list[dict[str, Any]], kind: str, key: str = "text") -> str:
    return "".join(text_at(part, key) or "" for part in parts if part.get("type") == kind)


def encoded(image: bytes) -> str:
    return base64.b64encode(image).decode()


def data_url(image: bytes) -> str:
    return f"data:{media_type(image)};base64,{encoded(image)}"


def tool_call(call_id: str | None, name: str | None, arguments: Any) -> ToolCall:
    """Builds a call from arguments that came as JSON text or as an object."""
    written = arguments if isinstance(arguments, str) else json.dumps(arguments or {})
    return ToolCall(call_id, name or "", written)


def announcement_of(result: ToolResult) -> str:
    """The text of a tool's result, where an API takes its picture only apart from that."""
    return f"{result.caption} {_PICTURE_FOLLOWS}".lstrip()


def result_text(result: ToolResult) -> str:
    """For an API that has no other way to mark an error."""
    if isinstance(result.content, bytes):
        return announcement_of(result)
    return f"Error: {result.content}" if result.is_error else result.content


def output_count(usage: Any, input_key: str, output_key: str) -> int | None:
    """Counts the output tokens, including reasoning that xAI reports only in the total."""
    given = count_at(usage, output_key)
    total = count_at(usage, "total_tokens")
    prompt = count_at(usage, input_key)
    return max(given or 0, total - prompt) if total and prompt else given

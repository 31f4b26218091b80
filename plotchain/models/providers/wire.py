"""Small helpers for JSON on the wire. No SDK checks a successful response, so nothing in one can be relied on."""

import base64
import json
from collections.abc import Iterable
from typing import Any

from plotchain.dataset.images import media_type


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


def with_tool_calls(text: str, arguments: Iterable[Any]) -> str:
    """Some gateways turn a schema into a tool, so that the answer comes as the tool's arguments."""
    written = [part if isinstance(part, str) else json.dumps(part) for part in arguments if part]
    return "\n".join([text, *written] if text.strip() else written) or text


def output_count(usage: Any, input_key: str, output_key: str) -> int | None:
    """xAI counts reasoning only in the total."""
    given, total, prompt = (count_at(usage, key) for key in (output_key, "total_tokens", input_key))
    return max(given or 0, total - prompt) if total and prompt else given

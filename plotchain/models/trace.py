"""The steps on the way to a reply, in the one short form that cassettes and reports hold."""

import json
from collections.abc import Callable, Mapping
from typing import Any

from typing_extensions import TypedDict  # pydantic cannot check the standard library's before Python 3.12.

from plotchain._util.reading import parse_object, to_number
from plotchain._util.text import clip

ZOOM = "zoom"
EDGES = ("left", "top", "right", "bottom")
_MOST_CHARACTERS = 300
_MOST_STEPS = 200
_KNOWN_KEYS = ("tool", "name", "arguments", "box", "result", "error")


class Step(TypedDict):
    """One call of a tool. `box` has the `EDGES` of the part that was looked at, as fractions of the picture."""

    tool: str
    arguments: dict[str, Any] | str  # text, where they are long or no JSON object
    box: list[float] | None
    result: str | None
    error: str | None


def steps_from(given: object, redact: Callable[[str], str] = str) -> list[Step]:
    """Makes steps of whatever is given, since a trace that makes no sense must not cost a paid reply."""
    if given is None:
        return []
    entries = given if isinstance(given, list | tuple) else [given]
    return [_step(entry, redact) for entry in entries[:_MOST_STEPS]]


def _step(entry: object, redact: Callable[[str], str]) -> Step:
    given: Mapping[Any, Any] = entry if isinstance(entry, Mapping) else {"result": entry}
    tool = _short(given.get("tool", given.get("name")), redact) or ""
    others = {key: value for key, value in given.items() if key not in _KNOWN_KEYS}
    arguments = _arguments(given.get("arguments", others), redact)
    error = _short(given.get("error"), redact)
    box = given.get("box")
    if box is None and tool == ZOOM and error is None:
        box = arguments
    result = _short(given.get("result"), redact)
    return {"tool": tool, "arguments": arguments, "box": _box(box), "result": result, "error": error}


def _arguments(given: object, redact: Callable[[str], str]) -> dict[str, Any] | str:
    text = _short(given, redact) or "{}"
    try:
        arguments = parse_object(text)
        json.dumps(arguments, allow_nan=False, ensure_ascii=False).encode()  # A report must be able to hold them.
    except ValueError:
        return text
    return arguments


def _box(given: object) -> list[float] | None:
    if isinstance(given, Mapping):
        given = [given.get(edge) for edge in EDGES]
    if not isinstance(given, list | tuple):
        return None
    match list(map(to_number, given)):
        case [float(left), float(top), float(right), float(bottom)]:
            if 0 <= left < right <= 1 and 0 <= top < bottom <= 1:
                return [left, top, right, bottom]
    return None


def _short(value: object, redact: Callable[[str], str]) -> str | None:
    if value is None:
        return None
    # Clipped only after redaction, or half a key could stay.
    return clip(redact(_as_text(value)).encode(errors="backslashreplace").decode(), _MOST_CHARACTERS)


def _as_text(value: object) -> str:
    if isinstance(value, bytes | bytearray):
        return f"{len(value):,} bytes"
    if not isinstance(value, dict | list | tuple):
        return str(value)
    try:
        return json.dumps(value, default=_as_text, skipkeys=True, ensure_ascii=False)
    except (ValueError, RecursionError):  # It holds itself.
        return f"a {type(value).__name__}"

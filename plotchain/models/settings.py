"""The request settings that can change a model's answers. A recording holds one set of them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

# Thinking counts against the cap. This is also the most that the older hosted models accept.
DEFAULT_OUTPUT_CAP = 16_384
# A call that times out is paid for and lost, so this lets a model reach the default cap at 14 tokens a second.
DEFAULT_TIMEOUT_S = 1200
DEFAULT_MAX_TURNS = 10
_CAP_FIELDS = ("max_tokens", "max_completion_tokens", "max_output_tokens", "maxOutputTokens")


@dataclass(frozen=True)
class Settings:
    temperature: float | None = 0.0
    max_output_tokens: int = DEFAULT_OUTPUT_CAP
    reasoning_effort: str | None = None
    image_detail: str | None = None
    structured_output: bool = False
    extra: dict[str, Any] = field(default_factory=dict)


def cap_in(request_fields: Mapping[str, Any]) -> int | None:
    """Returns the output cap in `Settings.extra` or `Reply.sent`, under whichever name the API has for it."""
    for key, value in request_fields.items():
        if key in _CAP_FIELDS and isinstance(value, int):
            return value
        if key in ("generationConfig", "generation_config") and isinstance(value, dict) and (cap := cap_in(value)):
            return cap
    return None


def merged(base: dict[str, Any], changes: dict[str, Any], *, keep_nulls: bool = False) -> dict[str, Any]:
    """Nested tables are merged, and a null removes its field."""
    result = dict(base)
    for key, value in changes.items():
        if isinstance(value, dict):
            result[key] = merged(result[key] if isinstance(result.get(key), dict) else {}, value, keep_nulls=keep_nulls)
        elif value is None and not keep_nulls:
            result.pop(key, None)
        else:
            result[key] = value
    return result

"""The settings that a model gets where the user chose none."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from plotchain.models.names import Model
from plotchain.models.settings import Settings

# These take an effort, but think only if they are told to. Later models think by default.
_THINKS_ON_REQUEST = re.compile(r"claude-(opus-4-[678]|sonnet-4-6)\b")


def settings_for(
    model: Model, wanted: Settings, recorded: Mapping[str, Any] | None, *, temperature_is_explicit: bool = False
) -> Settings:
    """Returns the settings to send, and to write in the recording's header.

    `recorded` is the header's settings, or None for a new take. A take that began without one of these defaults goes
    on without it, so that it never mixes settings.
    """
    settings = wanted
    began_without_thinking = recorded is not None and "thinking" not in (recorded.get("extra") or {})
    if _must_be_told_to_think(model, wanted) and not began_without_thinking:
        settings = replace(settings, extra={"thinking": {"type": "adaptive"}} | wanted.extra)

    chosen = temperature_is_explicit or wanted.temperature != Settings().temperature
    began_with_temperature = recorded is not None and recorded.get("temperature") is not None
    if not (chosen or began_with_temperature or _heeds_temperature(model, settings)):
        settings = replace(settings, temperature=None)
    return settings


def _must_be_told_to_think(model: Model, wanted: Settings) -> bool:
    if not wanted.reasoning_effort or "thinking" in wanted.extra:
        return False
    return model.api == "messages" and bool(_THINKS_ON_REQUEST.match(model.family))


def _heeds_temperature(model: Model, settings: Settings) -> bool:
    claude_thinks = model.api == "messages" and settings.extra.get("thinking") == {"type": "adaptive"}
    return not (claude_thinks or model.rejects_temperature or model.ignores_temperature)

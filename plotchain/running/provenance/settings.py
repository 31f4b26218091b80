"""Holds a recording's header and cassettes against each other, and against the settings that a run asks for."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from plotchain._util.options import flag_of
from plotchain._util.text import clip, counted
from plotchain.models.redaction import redact_settings, redact_url
from plotchain.models.settings import DEFAULT_OUTPUT_CAP
from plotchain.reporting.gate.ownership import NEW_TAKE
from plotchain.reporting.naming import PROMPT_TEXTS
from plotchain.reporting.schema import Caveat
from plotchain.running.cassettes import Cassette, RecordingHeader

# They differ between items, or a model may have made the run change them.
_SCHEMA_KEYS = {"schema", "responseJsonSchema"}
_CAP_KEYS = {"max_tokens", "max_completion_tokens", "max_output_tokens", "maxOutputTokens"}
_NOT_SHOWN = (*PROMPT_TEXTS, "fingerprint")
_LONGEST_VALUE_SHOWN = 140


def differences(recorded: RecordingHeader, wanted: RecordingHeader, names: Sequence[str]) -> list[str]:
    """For each of these settings that differs, the words that follow "was recorded with"."""
    then = _values(recorded)
    now = _values(wanted)
    found = []
    for name in names:
        if then.get(name) == now.get(name):
            continue
        if name == "max_turns" and (name not in then or name not in now) and "tools" in names:
            continue  # That goes with the tools.
        if name in _NOT_SHOWN or (name == "tools" and name not in then):
            which = "no" if name not in then else "another" if name in now else "a"
            found.append(f"{which} {flag_of(name)}")
        elif name == "tools" and name not in now:
            found.append(f"tools {_shown(then[name])}")
        else:
            found.append(f"{name} {_shown(then.get(name))}, not {_shown(now.get(name))}")
    return found


def _values(header: RecordingHeader) -> dict[str, Any]:
    return {"endpoint": header.endpoint and redact_url(header.endpoint), **redact_settings(header.settings)}


def _shown(value: object) -> str:
    return clip(json.dumps(value), _LONGEST_VALUE_SHOWN)


def mixed_settings(header: RecordingHeader, cassettes: Sequence[Cassette]) -> list[Caveat]:
    """Copying shards together keeps one of their headers, whatever the others said."""
    settings_digests = (None, header.settings_sha256)
    model_digests = (None, header.model_sha256)
    others = sum(
        one.settings_sha256 not in settings_digests or one.model_sha256 not in model_digests for one in cassettes
    )
    others += _unlike_the_most(header, [one.reply.sent for one in cassettes if one.settings_sha256 is None])
    if not others:
        return []
    message = (
        f"the recording mixes settings: {counted(others, 'reply')} came from another model, endpoint or setting than "
        f"its recording.json states: {NEW_TAKE}"
    )
    return [{"message": message, "blocks_gate": True}]


def _unlike_the_most(header: RecordingHeader, sent: Sequence[Mapping[str, Any]]) -> int:
    """For the cassettes of version 1.0, which have no digest but say what was sent."""
    ignored = set(_SCHEMA_KEYS)
    if header.settings.get("max_output_tokens") == DEFAULT_OUTPUT_CAP:
        ignored |= _CAP_KEYS
    kinds = Counter(json.dumps(_chosen(body, ignored, header), sort_keys=True) for body in sent)
    return kinds.total() - max(kinds.values(), default=0)


def _chosen(sent: Mapping[str, Any], ignored: set[str], header: RecordingHeader) -> dict[str, Any]:
    return {
        key: _chosen(value, ignored, header) if isinstance(value, dict) else value
        for key, value in sent.items()
        if key not in ignored and (key, value) != ("temperature", header.settings.get("temperature"))
    }

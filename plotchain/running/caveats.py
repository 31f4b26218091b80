"""Reasons to doubt that recorded replies are what the run says they are."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from plotchain._util.text import counted
from plotchain.models.settings import DEFAULT_OUTPUT_CAP
from plotchain.reporting.schema import Caveat
from plotchain.running.cassettes import Cassette, Header
from plotchain.running.sources import PASSED_FUNCTION, module_digests

# They differ between items, or a model may have made the run change them.
_SCHEMA_KEYS = {"schema", "responseJsonSchema"}
_CAP_KEYS = {"max_tokens", "max_completion_tokens", "max_output_tokens", "maxOutputTokens"}


def mixed_settings(header: Header, cassettes: Sequence[Cassette]) -> list[Caveat]:
    """Copying shards together keeps one of their headers, whatever the others said."""
    own = header.settings_sha256
    others = sum(cassette.settings_sha256 not in (None, own) for cassette in cassettes)
    if unmarked := [cassette.reply.sent for cassette in cassettes if cassette.settings_sha256 is None]:
        ignored = _SCHEMA_KEYS | (
            _CAP_KEYS if header.settings.get("max_output_tokens") == DEFAULT_OUTPUT_CAP else set()
        )
        kinds = Counter(json.dumps(_chosen(sent, ignored, header), sort_keys=True) for sent in unmarked)
        others += kinds.total() - max(kinds.values())
    if not others:
        return []
    message = f"the recording mixes settings: {counted(others, 'reply')} had others than the report states"
    return [{"message": f"{message}; record those shards again with the same options", "blocks_gate": True}]


def _chosen(sent: Mapping[str, Any], ignored: set[str], header: Header) -> dict[str, Any]:
    return {
        key: _chosen(value, ignored, header) if isinstance(value, dict) else value
        for key, value in sent.items()
        if key not in ignored and (key, value) != ("temperature", header.settings.get("temperature"))
    }


def changed_sources(cassettes: Sequence[Cassette], passed: Mapping[str, str], *, waived: bool) -> list[Caveat]:
    """`passed` is the digest of a function that was given as an object."""
    now = module_digests({name for cassette in cassettes for name in cassette.sources} - {PASSED_FUNCTION}) | dict(
        passed
    )
    changes = [
        [name for name, then in cassette.sources.items() if now.get(name, then) != then] for cassette in cassettes
    ]
    if not (names := sorted({name for changed in changes for name in changed})):
        return []
    message = f"the source of {', '.join(names)} has changed since {counted(sum(map(bool, changes)), 'reply')} came"
    remedy = "" if waived else "; record a new --take, or pass --allow-changed-function if its answers are the same"
    return [{"message": message + remedy, "blocks_gate": not waived}]

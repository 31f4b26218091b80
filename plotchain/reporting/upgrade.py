"""Brings a stored report or baseline to today's shape, once, as it is loaded. Nothing that it held is changed."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from plotchain._util.errors import PlotChainError
from plotchain._util.text import printable
from plotchain.dataset.fields.number import scaled_error
from plotchain.dataset.loading import Dataset
from plotchain.reporting import baseline_file
from plotchain.reporting.entries import attempts, item_key, replies_of, reply_ids
from plotchain.reporting.gate.ownership import mixed_versions
from plotchain.reporting.schema import Coverage, ItemEntry, Report, no_evidence
from plotchain.reporting.summaries import summarize
from plotchain.scoring.policy import Policy

_NEWER_KEYS_OF_AN_ITEM = {"level": None, "look": None, "sha256": None, "limits_sha256": None}
_NOT_IN_A_BASELINE = {
    "created_at": "",
    "endpoint": None,
    "stopped": None,
    "retries": 0,
    "blind_floor": None,
    "gate": None,
}
_CONFIDENCE = 0.95

_adapter = cache(TypeAdapter)


def upgraded(stored: dict[str, Any], path: Path) -> Report:
    if stored.get("kind") == "baseline":
        stored = _baseline_as_report(stored, path)
    if isinstance(stored.get("items"), list):
        _upgrade_items(stored["items"], path)
        if "coverage" not in stored or stored.get("kind") == "baseline":
            _add_what_follows_from_the_items(stored)
    items = stored.get("items")
    report: Report = _checked(Report, stored | {"items": [] if isinstance(items, list) else items}, path)
    report["items"] = stored["items"]
    return report


def _checked(shape: Any, value: object, path: Path, *place: object) -> Any:
    try:
        return _adapter(shape).validate_python(value)
    except ValidationError as error:
        first = error.errors()[0]
        key = ".".join(map(str, (*place, *first["loc"])))
        raise PlotChainError(printable(f"{path}: is not a PlotChain report: {key}: {first['msg']}")) from None


def _baseline_as_report(baseline: dict[str, Any], path: Path) -> dict[str, Any]:
    try:
        items = baseline_file.unpacked_items(baseline)
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise PlotChainError(printable(f"{path}: is a damaged baseline ({error!r}); accept a run again")) from None
    return {"reply_ids": None, **baseline, **_NOT_IN_A_BASELINE, "cost": {"usd": None}, "items": items}


def _upgrade_items(items: list[Any], path: Path) -> None:
    """In place and one at a time, so that a large report is never in memory twice."""
    for position, item in enumerate(items):
        lacks_errors = False
        for attempt in _objects([item, *_part(item, "repeats", list)]):
            for reply in _objects([attempt.get("reply")]):
                reply.setdefault("picture_shrunk_to", None)
                reply.setdefault("trace", [])
            for field in _objects(_part(attempt, "fields", dict).values()):
                lacks_errors = lacks_errors or "error" not in field
                field.setdefault("error", None)
                field.setdefault("mistake", None)
                # Version 1.0 did not tell a null from a key that was left out, and neither does a baseline.
                field.setdefault("abstained", attempt.get("status") == "ok" and field.get("answer") is None)
        whole = _NEWER_KEYS_OF_AN_ITEM | item if isinstance(item, dict) else item
        items[position] = _checked(ItemEntry, whole, path, "items", position)
        if lacks_errors:
            _add_errors(items[position])


def _part(parent: object, key: str, kind: type) -> Any:
    """Empty where the file is malformed, which the check of its shape then reports."""
    part = parent.get(key) if isinstance(parent, dict) else None
    return part if isinstance(part, kind) else kind()


def _objects(values: Any) -> Iterator[dict[str, Any]]:
    return (value for value in values if isinstance(value, dict))


def _add_errors(item: ItemEntry) -> None:
    for attempt in (item, *attempts(item)):
        for field in attempt["fields"].values():
            if isinstance(field["answer"], float) and isinstance(field["truth"], float):
                field["error"] = scaled_error(field["answer"], field["truth"], field["allowed"])


def _add_what_follows_from_the_items(stored: dict[str, Any]) -> None:
    items = stored["items"]
    replies = list(replies_of(items))
    is_function = str(stored.get("model")).startswith("python:")
    mixture = mixed_versions((reply["model_version"] for reply in replies), of_function=is_function)
    stored["caveats"] = _part(stored, "caveats", list) + mixture
    coverage: Coverage = {"kind": "selection", "unsampled": [], "unselected": None}
    if stored.get("complete") or len(items) == _part(stored, "dataset", dict).get("items"):
        coverage = {"kind": "whole", "unsampled": [], "unselected": []}
    newer = {
        "kind": "report",
        "label": None,
        "setting_files": {},
        "answered_by": None,
        "replay": all(reply["source"] != "live" for reply in replies),
        "reply_ids": reply_ids(items),
        "dataset": {"path": None},
    }
    _add_missing(stored, newer | summarize(items))
    stored.setdefault("coverage", coverage)
    if isinstance(stored.get("gate"), dict):
        _upgrade_gate(stored["gate"])


def _upgrade_gate(gate: dict[str, Any]) -> None:
    _add_missing(gate, {"cautions": [], "early_stop": None, "max_error_ratio": None, **no_evidence()})
    for change in _objects([gate["overall"], gate["checkpoints"], *_part(gate, "families", dict).values()]):
        change.setdefault("confidence", _CONFIDENCE)
    for errors in _objects([gate["precision"]]):
        errors.setdefault("medians_under_floor", None)


def _add_missing(stored: dict[str, Any], current: Mapping[str, Any]) -> None:
    for key, value in current.items():
        if key not in stored:
            stored[key] = value
        elif isinstance(stored[key], dict) and isinstance(value, dict):
            _add_missing(stored[key], value)


def add_digests(baseline: Report, dataset: Dataset, policy: Policy) -> None:
    """Gives a baseline of version 1.0 the digests of its items, if the dataset still holds them all unchanged."""
    listed = {item["id"] for item in baseline["items"] if item["sha256"] is None}
    if not listed:
        return
    kept = replace(dataset, items=tuple(item for item in dataset if item.id in listed))
    if kept.digest == baseline["dataset"]["sha256"] and policy.digest(kept) == baseline["policy_sha256"]:
        for item in baseline["items"]:
            key = item_key(dataset[item["id"]], policy)
            item["sha256"] = key["sha256"]
            item["limits_sha256"] = key["limits_sha256"]

"""An accepted baseline: what a gate needs of a report, one item to a line, with nothing that changes by itself."""

import json
from pathlib import Path
from typing import Any

from plotchain._util.writing import write_text
from plotchain.reporting.entries import attempts
from plotchain.reporting.schema import FORMAT, Attempt, FieldEntry, Report

KIND = "baseline"
_COLUMNS = ["answer", "truth", "margin", "error", "passed"]
_OF_THE_RUN = ("plotchain", "model", "take", "probe", "settings", "dataset", "policy", "policy_sha256", "complete")
_OF_AN_ITEM = ("id", "family", "difficulty", "level", "look", "sha256", "limits_sha256")


def write_baseline(report: Report, path: Path) -> None:
    whole: dict[str, Any] = dict(report)
    head = {"format": FORMAT, "kind": KIND, **{key: whole[key] for key in _OF_THE_RUN}, "columns": _COLUMNS}
    rows = []
    for item in whole["items"]:
        row = {"id": item["id"], "replies": list(map(_packed, attempts(item)))}
        rows.append(json.dumps(row | {key: item[key] for key in _OF_AN_ITEM if key in item}, separators=(",", ":")))
    items = ",\n".join(rows)
    write_text(path, json.dumps(head, indent=1).removesuffix("\n}") + f',\n "items": [\n{items}\n]}}\n')


def unpacked_items(stored: dict[str, Any]) -> list[dict[str, Any]]:
    """The rows of a report, without replies or causes. Raises LookupError, TypeError or ValueError if damaged."""
    items = []
    for row in stored["items"]:
        repeats = list(map(_unpacked, row["replies"]))
        item = {key: row[key] for key in _OF_AN_ITEM if key in row} | min(repeats, key=lambda one: one["passed"])
        items.append(item | ({"repeats": repeats} if repeats[1:] else {}))
    return items


def _packed(attempt: Attempt) -> dict[str, Any]:
    packed: dict[str, Any] = {"passed": attempt["passed"]} | (
        {} if attempt["status"] == "ok" else {"status": attempt["status"]}
    )
    for name, field in attempt["fields"].items():
        packed.setdefault("checkpoints" if field["checkpoint"] else "final", {})[name] = _columns(field)
    return packed


def _columns(field: FieldEntry) -> list[object]:
    margin = field["allowed"][1] / 2 - field["allowed"][0] / 2 if field["allowed"] else None
    return [
        field["answer"],
        _rounded(field["truth"], 6),
        _rounded(margin, 4),
        _rounded(field["error"], 4),
        field["passed"],
    ]


def _rounded(number: float | None, digits: int) -> float | None:
    return None if number is None else float(f"{number:.{digits}g}")


def _unpacked(packed: dict[str, Any]) -> dict[str, Any]:
    fields = {}
    for kind in ("final", "checkpoints"):
        for name, (answer, truth, margin, error, passed) in dict(packed.get(kind, {})).items():
            allowed = None if truth is None else (float(truth) - float(margin), float(truth) + float(margin))
            fields[name] = {"truth": truth, "answer": answer, "passed": passed, "allowed": allowed, "error": error}
            fields[name] |= {"checkpoint": kind != "final", "derived": False, "cause": None, "wrong_reads": False}
    return {
        "status": packed.get("status", "ok"),
        "passed": packed["passed"],
        "fields": fields,
        "reply": None,
        "problem": None,
    }

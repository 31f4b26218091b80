"""An accepted baseline: what a gate needs of a report, one item to a line, with nothing that changes by itself."""

import json
from pathlib import Path
from typing import Any

from plotchain._util.writing import FileKind, write_text
from plotchain.reporting.entries import attempts
from plotchain.reporting.naming import public_dataset, settings_without_texts
from plotchain.reporting.schema import FORMAT, Attempt, FieldEntry, ItemEntry, Report

# Also one that a merge has left with conflict markers.
BASELINE_FILE = FileKind.starting("baseline", rb'(<{7}[^\n]*\s*)?\{[^{]{0,200}"kind":\s*"baseline"')
_COLUMNS = ["answer", "truth", "margin", "error", "passed"]
_CURVE = "curve"  # stands in the column of the margin, and for the points, which a gate does not need
_KEYS_OF_AN_ITEM = ("id", "family", "difficulty", "level", "look", "sha256", "limits_sha256")


def write_baseline(report: Report, path: Path) -> None:
    head = {
        "format": FORMAT,
        "kind": "baseline",
        "plotchain": report["plotchain"],
        "label": report["label"],
        "model": report["model"],
        "take": report["take"],
        "probe": report["probe"],
        "settings": settings_without_texts(report["settings"], report["setting_files"]),
        "dataset": public_dataset(report["dataset"]),
        "policy": report["policy"],
        "policy_sha256": report["policy_sha256"],
        "complete": report["complete"],
        "coverage": report["coverage"],
        "reply_ids": report["reply_ids"],
        "columns": _COLUMNS,
    }
    lines = [f" {json.dumps(key)}: {json.dumps(value)}," for key, value in head.items()]
    rows = ",\n".join(map(_row, report["items"]))
    write_text(path, BASELINE_FILE, "\n".join(["{", *lines, ' "items": [', rows, "]}", ""]))


def _row(item: ItemEntry) -> str:
    entry: dict[str, Any] = dict(item)
    row = {"id": item["id"], "replies": list(map(_packed, attempts(item)))}
    row |= {key: entry[key] for key in _KEYS_OF_AN_ITEM if entry[key] is not None}
    return json.dumps(row, separators=(",", ":"))


def unpacked_items(stored: dict[str, Any]) -> list[dict[str, Any]]:
    """The rows of a report, without replies or causes. Raises LookupError, TypeError or ValueError if damaged."""
    items = []
    for row in stored["items"]:
        repeats = list(map(_unpacked, row["replies"]))
        item = {key: row[key] for key in _KEYS_OF_AN_ITEM if key in row}
        item |= min(repeats, key=lambda attempt: attempt["passed"])
        if len(repeats) > 1:
            item["repeats"] = repeats
        items.append(item)
    return items


def _packed(attempt: Attempt) -> dict[str, Any]:
    packed: dict[str, Any] = {"passed": attempt["passed"]}
    if attempt["status"] != "ok":
        packed["status"] = attempt["status"]
    for name, field in attempt["fields"].items():
        packed.setdefault("checkpoints" if field["checkpoint"] else "final", {})[name] = _columns(field)
    return packed


def _columns(field: FieldEntry) -> list[object]:
    verdict = [_rounded(field["error"], 4), field["passed"]]
    truth = field["truth"]
    if "curve" in field or isinstance(truth, tuple):
        return [*(None if points is None else _CURVE for points in (field["answer"], truth)), _CURVE, *verdict]
    margin = field["allowed"][1] / 2 - field["allowed"][0] / 2 if field["allowed"] else None
    return [field["answer"], _rounded(truth, 6), _rounded(margin, 4), *verdict]


def _rounded(number: float | None, digits: int) -> float | None:
    return None if number is None else float(f"{number:.{digits}g}")


def _values(answer: Any, truth: Any, margin: Any) -> dict[str, Any]:
    if margin == _CURVE:
        return {"truth": truth and (), "answer": answer and (), "allowed": None, "curve": None}
    allowed = None if truth is None else (float(truth) - float(margin), float(truth) + float(margin))
    return {"truth": truth, "answer": answer, "allowed": allowed}


def _unpacked(packed: dict[str, Any]) -> dict[str, Any]:
    fields = {}
    for kind in ("final", "checkpoints"):
        for name, (answer, truth, margin, error, passed) in dict(packed.get(kind, {})).items():
            fields[name] = _values(answer, truth, margin) | {"passed": passed, "error": error}
            fields[name] |= {"checkpoint": kind != "final", "derived": False, "cause": None, "wrong_reads": False}
    return {
        "status": packed.get("status", "ok"),
        "passed": packed["passed"],
        "fields": fields,
        "reply": None,
        "problem": None,
    }

"""Reads and writes reports."""

import json
import os
from collections import Counter
from pathlib import Path
from typing import Any, cast

from plotchain._util.errors import PlotChainError
from plotchain._util.reading import read_object
from plotchain._util.text import printable, quoted
from plotchain._util.writing import replacing
from plotchain.reporting import baseline_file
from plotchain.reporting.entries import attempts, error_of
from plotchain.reporting.schema import FORMAT, Report
from plotchain.reporting.summaries import summarize


def load_report(path: str | os.PathLike[str]) -> Report:
    """A stored report or accepted baseline, checked against its format. Keys that it predates are worked out."""
    from pydantic import TypeAdapter, ValidationError

    stored = read_object(Path(path).expanduser(), FORMAT)
    is_baseline = stored.get("kind") == baseline_file.KIND
    try:
        report = TypeAdapter(Report).validate_python(_as_report(stored, path) if is_baseline else stored)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))
        raise PlotChainError(printable(f"{path}: is not a PlotChain report: {place}: {first['msg']}")) from None
    for item_id, times in Counter(item["id"] for item in report["items"]).most_common(1):
        if times > 1:
            raise PlotChainError(f"{path}: lists the item {quoted(item_id)} {times} times")
    if is_baseline or "precision" not in report:
        _complete(report, replace_summaries=is_baseline)
    return report


def _as_report(baseline: dict[str, Any], path: object) -> dict[str, Any]:
    try:
        items = baseline_file.unpacked_items(baseline)
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise PlotChainError(printable(f"{path}: is a damaged baseline ({error!r}); accept a run again")) from None
    unknown = {"created_at": "", "endpoint": None, "stopped": None, "retries": 0, "blind_floor": None, "gate": None}
    return {**baseline, **unknown, **summarize([]), "items": items}


def _complete(report: Report, *, replace_summaries: bool) -> None:
    for attempt in (attempt for item in report["items"] for attempt in (item, *attempts(item))):
        for field in attempt["fields"].values():
            field["error"] = error_of(field)
            field.setdefault("mistake", None)
            # The first release did not tell a null from a key that was left out.
            field.setdefault("abstained", attempt["status"] == "ok" and field["answer"] is None)
    report.setdefault("caveats", [])
    summaries = summarize(report["items"])
    if replace_summaries:
        summaries["cost"]["usd"] = None
        cast(dict[str, Any], report).update(summaries)
    else:
        _add_missing(cast(dict[str, Any], report), dict(summaries))


def _add_missing(stored: dict[str, Any], current: dict[str, Any]) -> None:
    for key, value in current.items():
        if isinstance(stored.setdefault(key, value), dict) and isinstance(value, dict) and stored[key] is not value:
            _add_missing(stored[key], value)


def write_report(report: Report, path: Path) -> None:
    """One item to a line, so that a committed report has a readable diff."""
    head = json.dumps({key: value for key, value in report.items() if key != "items"}, indent=1)
    with replacing(path) as stream:
        stream.write(head.removesuffix("\n}") + ',\n "items": [')
        for position, item in enumerate(report["items"]):
            stream.write(f"{',' if position else ''}\n  {json.dumps(item)}")
        stream.write("\n ]\n}\n")


def is_ours_or_absent(path: Path) -> bool:
    """Whether a page or a Markdown file may be replaced. The user did not name it, so it may be something of theirs."""
    try:
        with path.open("rb") as stream:
            start = stream.read(1000)
    except OSError:
        return not os.path.lexists(path)
    return (
        not start
        or start.startswith(b"## Comparison on ")
        or b"## PlotChain: " in start
        or b"<title>PlotChain: " in start
    )

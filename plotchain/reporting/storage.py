"""Reads and writes reports."""

import json
import os
from collections import Counter
from itertools import dropwhile, islice, takewhile
from pathlib import Path
from typing import Any

from plotchain._util.errors import PlotChainError
from plotchain._util.reading import describe, parse_object, read_object
from plotchain._util.text import quoted
from plotchain._util.writing import FileKind, replacing
from plotchain.reporting.schema import FORMAT, Report

REPORT_FILE = FileKind.starting("report", rb'\{\s*"format":\s*"?1"?,\s*("kind":\s*"report",\s*)?"plotchain":')
_START_OF_THE_ITEMS = ' "items": ['
_LARGEST_READ_AT_ONCE = 20_000_000
_LONG_KEYS = ("coverage", "reply_ids")


def load_report(path: str | os.PathLike[str]) -> Report:
    """A stored report or accepted baseline of any release, checked against its format."""
    from plotchain.reporting.upgrade import upgraded  # It loads pydantic, which a run without a baseline can spare.

    file = Path(path).expanduser()
    is_large = file.is_file() and file.stat().st_size > _LARGEST_READ_AT_ONCE
    report = upgraded(_read_item_by_item(file) if is_large else read_object(file, FORMAT), file)
    for item_id, times in Counter(item["id"] for item in report["items"]).most_common(1):
        if times > 1:
            raise PlotChainError(f"{path}: lists the item {quoted(item_id)} {times} times")
    return report


def _read_item_by_item(path: Path) -> dict[str, Any]:
    """A report of any size, without its text in memory beside it. Every release has written one item to a line."""
    head = read_report_head(path)
    if not head or head.get("format") != FORMAT:
        return read_object(path, FORMAT)  # Another program has laid it out, or it is damaged.
    items: list[dict[str, Any]] = []
    with path.open(encoding="utf-8-sig", errors="replace") as stream:
        lines = dropwhile(lambda numbered: not numbered[1].startswith(_START_OF_THE_ITEMS), enumerate(stream, start=1))
        for number, line in islice(lines, 1, None):
            if line.lstrip().startswith("]"):
                return head | {"items": items}
            try:
                items.append(parse_object(line.rstrip().removesuffix(",")))
            except ValueError as error:
                raise PlotChainError(f"{path}:{number}: {describe(error)}") from error
    raise PlotChainError(f"{path}: ends before its last item")


def read_report_head(path: Path) -> dict[str, Any] | None:
    """All of a report but its items, which may be very many. None if there is no file, and empty if it is damaged."""
    if not (path.is_file() and path.stat().st_size):
        return None
    with path.open(encoding="utf-8-sig", errors="replace") as stream:
        head = "".join(takewhile(lambda line: not line.startswith(_START_OF_THE_ITEMS), stream))
    try:
        stored: dict[str, Any] = json.loads(head.rstrip().removesuffix(",") + "}")
    except ValueError:
        return {}
    return stored


def write_report(report: Report, path: Path) -> None:
    """One item to a line, so that a committed report has a readable diff."""
    with replacing(path, REPORT_FILE) as stream:
        stream.write("{")
        for key, value in report.items():
            if key != "items":
                text = json.dumps(value, indent=None if key in _LONG_KEYS else 1).replace("\n", "\n ")
                stream.write(f'\n "{key}": {text},')
        stream.write(f"\n{_START_OF_THE_ITEMS}")
        for position, item in enumerate(report["items"]):
            stream.write(f"{',' if position else ''}\n  {json.dumps(item)}")
        stream.write("\n ]\n}\n")

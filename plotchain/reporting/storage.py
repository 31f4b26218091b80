"""Reads and writes reports."""

import json
import os
from collections import Counter
from pathlib import Path

from plotchain._util.errors import PlotChainError
from plotchain._util.reading import read_object
from plotchain._util.text import printable, quoted
from plotchain._util.writing import replacing
from plotchain.reporting.schema import FORMAT, Report


def load_report(path: str | os.PathLike[str]) -> Report:
    """A stored report, checked against its format."""
    from pydantic import TypeAdapter, ValidationError

    try:
        report = TypeAdapter(Report).validate_python(read_object(Path(path).expanduser(), FORMAT))
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))
        raise PlotChainError(printable(f"{path}: is not a PlotChain report: {place}: {first['msg']}")) from None
    for item_id, times in Counter(item["id"] for item in report["items"]).most_common(1):
        if times > 1:
            raise PlotChainError(f"{path}: lists the item {quoted(item_id)} {times} times")
    return report


def write_report(report: Report, path: Path) -> None:
    """One item to a line, so that a committed baseline has a readable diff."""
    head = json.dumps({key: value for key, value in report.items() if key != "items"}, indent=1)
    with replacing(path) as stream:
        stream.write(head.removesuffix("\n}") + ',\n "items": [')
        for position, item in enumerate(report["items"]):
            stream.write(f"{',' if position else ''}\n  {json.dumps(item)}")
        stream.write("\n ]\n}\n")

"""Reads and writes reports, and decides where they go."""

import json
import os
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from plotchain.cassettes import DEFAULT_TAKE
from plotchain.errors import PlotChainError
from plotchain.files import check_writable, replacing
from plotchain.options import RunOptions
from plotchain.report_format import FORMAT, Report
from plotchain.text import printable, quoted, safe_name
from plotchain.userfiles import read_object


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


@dataclass(frozen=True)
class Outputs:
    report: Path

    @property
    def page(self) -> Path:
        return self._beside(".html")

    @property
    def markdown(self) -> Path:
        return self._beside(".md")

    def _beside(self, ending: str) -> Path:
        return self.report.with_name(self.report.name.removesuffix(".json") + ending)


class ReportPlace:
    """Made before the first call, so that a run is not paid for and then has nowhere to go."""

    def __init__(self, options: RunOptions) -> None:
        name = safe_name(options.model.label)
        name += "" if options.take == DEFAULT_TAKE else f"@{safe_name(options.take)}"
        name += f"+{options.probe}" if options.probe else ""
        self._chosen_by_user = options.report is not None
        self._usual = Outputs(options.report or Path("reports", f"{name}.json").absolute())
        self._partial = Outputs(self._usual.report.parent / f"{name}.partial.json")
        if os.path.lexists(self._usual.report) and not self._usual.report.is_file():
            raise PlotChainError(f"{self._usual.report}: is not a file; --report needs a file's name")
        for outputs in [self._usual] if self._chosen_by_user else [self._usual, self._partial]:
            for path in (outputs.report, outputs.page, outputs.markdown):
                if options.baseline and options.baseline.exists() and path.exists() and path.samefile(options.baseline):
                    raise PlotChainError(f"{path}: the report would overwrite its baseline; pass another --report=FILE")
            for path in [outputs.markdown, outputs.page] if options.page else [outputs.markdown]:
                if not _is_ours_or_absent(path):
                    raise PlotChainError(
                        f"{path}: is not a PlotChain file, but would be replaced; pass another --report=FILE"
                    )
        check_writable(self._usual.report.parent, "the report")

    def outputs_for(self, report: Report) -> Outputs:
        keep_usual = self._chosen_by_user or report["complete"] or not _is_complete(self._usual.report)
        return self._usual if keep_usual else self._partial


def _is_complete(path: Path) -> bool:
    try:
        return path.exists() and read_object(path, FORMAT).get("complete") is not False
    except PlotChainError:
        return True  # Not ours to judge, so not ours to replace with less.


def _is_ours_or_absent(path: Path) -> bool:
    """The user named only the JSON file, so the files beside it may be something else of theirs."""
    try:
        with path.open("rb") as stream:
            start = stream.read(1000)
    except OSError:
        return not os.path.lexists(path)
    return not start or b"## PlotChain: " in start or b"<title>PlotChain: " in start

"""Decides where the report of a run and the files beside it go."""

import os
from dataclasses import dataclass
from pathlib import Path

from plotchain._util.errors import PlotChainError
from plotchain._util.reading import read_object
from plotchain._util.text import safe_name
from plotchain._util.writing import check_writable
from plotchain.models.names import DEFAULT_TAKE
from plotchain.reporting.schema import FORMAT, Report
from plotchain.running.options import RunOptions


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

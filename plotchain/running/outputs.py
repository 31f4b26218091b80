"""Writes the report of a run and the files beside it, and loses none that was there."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

from plotchain._util.errors import PlotChainError
from plotchain._util.reading import read_object
from plotchain._util.text import safe_name
from plotchain._util.writing import check_writable, write_text
from plotchain.dataset.loading import Dataset
from plotchain.models.names import DEFAULT_TAKE
from plotchain.reporting.render import markdown
from plotchain.reporting.schema import FORMAT, Report
from plotchain.reporting.storage import is_ours_or_absent, write_report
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

    @property
    def paths(self) -> tuple[Path, ...]:
        return self.report, self.markdown, self.page

    def marked(self, mark: str) -> "Outputs":
        return Outputs(self._beside(f".{mark}.json"))

    def _beside(self, ending: str) -> Path:
        return self.report.with_name(self.report.name.removesuffix(".json") + ending)


class ReportPlace:
    """Made before the first call, so that a run is not paid for and then has nowhere to go."""

    def __init__(self, options: RunOptions) -> None:
        name = safe_name(options.model.label)
        name += "" if options.take == DEFAULT_TAKE else f"@{safe_name(options.take)}"
        name += f"+{options.probe}" if options.probe else ""
        self._options = options
        self._usual = Outputs(options.report or Path("reports", f"{name}.json").absolute())
        self._partial = self._usual.marked("partial")
        if os.path.lexists(self._usual.report) and not self._usual.report.is_file():
            raise PlotChainError(f"{self._usual.report}: is not a file; --report needs a file's name")
        for outputs in (self._usual, self._partial):
            for path in outputs.paths:
                if options.baseline and options.baseline.exists() and path.exists() and path.samefile(options.baseline):
                    raise PlotChainError(f"{path}: the report would overwrite its baseline; pass another --report=FILE")
            for path in [outputs.markdown, outputs.page] if options.page else [outputs.markdown]:
                if not is_ours_or_absent(path):
                    raise PlotChainError(
                        f"{path}: is not a PlotChain file, but would be replaced; pass another --report=FILE"
                    )
        check_writable(self._usual.report.parent, "the report")

    def write(self, report: Report, dataset: Dataset, baseline: Report | None) -> tuple[list[Path], list[str]]:
        """The files that were written, and what the user should know of older ones."""
        outputs, notes = self._make_room(report)
        write_report(report, outputs.report)
        write_text(outputs.markdown, markdown.run_summary(report, baseline))
        if not self._options.page:
            if is_ours_or_absent(outputs.page):
                outputs.page.unlink(missing_ok=True)  # It would show another run than the report beside it.
            return [outputs.report, outputs.markdown], notes

        from plotchain.reporting.render.run_page import write_run_page

        write_run_page(outputs.page, report, dataset, baseline)
        return list(outputs.paths), notes

    def _make_room(self, report: Report) -> tuple[Outputs, list[str]]:
        if (old := _report_at(self._usual.report)) is None:
            return self._usual, []
        is_less = old.get("complete") is not False and not report["complete"]
        if is_less and not (self._options.report and report["totals"]["items"]["total"]):
            return self._partial, [f"{self._usual.report.name} holds a fuller run, and is left as it was"]
        if self._options.report is None and _basis(old) != _basis(report):
            why = "another dataset or policy"
        elif is_less and "format" in old:
            why = "a complete run"
        else:
            return self._usual, []
        return self._usual, [f"the earlier report is of {why}, and is now {self._set_aside().name}"]

    def _set_aside(self) -> Path:
        names = (self._usual.marked(f"earlier-{number}") for number in count(1))
        aside = next(outputs for outputs in names if not any(map(os.path.lexists, outputs.paths)))
        try:
            for old, new in zip(self._usual.paths, aside.paths, strict=True):
                if old.exists() and (old == self._usual.report or is_ours_or_absent(old)):
                    old.rename(new)
        except OSError as error:
            raise PlotChainError(f"{aside.report}: cannot write: {error.strerror}") from error
        return aside.report


def _report_at(path: Path) -> dict[str, Any] | None:
    try:
        return read_object(path, FORMAT) if path.exists() and path.stat().st_size else None
    except PlotChainError:
        return {}  # Not ours to judge, so not ours to replace with less.


def _basis(report: Mapping[str, Any]) -> tuple[object, object]:
    dataset = report.get("dataset")
    return dataset.get("sha256") if isinstance(dataset, dict) else None, report.get("policy_sha256")

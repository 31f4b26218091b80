"""Writes the report of a run and the files beside it, and loses none that was there."""

import os
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

from plotchain._util.errors import PlotChainError
from plotchain._util.text import safe_name, sha256
from plotchain._util.writing import FileKind, check_replaceable, check_writable, remove_if_ours, write_text
from plotchain.dataset.loading import Dataset
from plotchain.models.names import DEFAULT_TAKE
from plotchain.reporting.render import markdown
from plotchain.reporting.render.file_kinds import RUN_PAGE_FILE, RUN_SUMMARY_FILE
from plotchain.reporting.render.opening import typed
from plotchain.reporting.render.run_contents import run_contents
from plotchain.reporting.schema import Report
from plotchain.reporting.storage import REPORT_FILE, read_report_head, write_report
from plotchain.running.options import ANSWER_SHEET, RunOptions

_JUNIT_FILE = FileKind.starting("JUnit file", rb"(<\?xml[^>]*>\s*)?<testsuite")


class Outputs(NamedTuple):
    report: Path

    @property
    def page(self) -> Path:
        return self._beside(".html")

    @property
    def markdown(self) -> Path:
        return self._beside(".md")

    @property
    def paths(self) -> list[Path]:
        return [self.report, self.markdown, self.page]

    def marked(self, mark: str) -> "Outputs":
        return Outputs(self._beside(f".{mark}.json"))

    def _beside(self, ending: str) -> Path:
        return self.report.with_name(self.report.name.removesuffix(".json") + ending)


class Written(NamedTuple):
    files: list[Path]
    notes: list[str]  # what became of older ones


class ReportPlace:
    """Made before the first call, so that a run is not paid for and then has nowhere to go."""

    def __init__(self, options: RunOptions, place_of_replies: Path | None) -> None:
        judging = options.judging
        self._is_chosen = judging.report is not None
        self._with_page = not judging.no_page
        self._usual = Outputs(judging.report or Path("reports", _default_name(options, place_of_replies)).absolute())
        self._partial = self._usual.marked("partial")
        inputs = [judging.baseline] if judging.baseline else []
        for outputs in [self._usual] if self._is_chosen else [self._usual, self._partial]:
            check_replaceable(outputs.report, REPORT_FILE, inputs)
            check_replaceable(outputs.markdown, RUN_SUMMARY_FILE)
            if self._with_page:
                check_replaceable(outputs.page, RUN_PAGE_FILE)
        check_writable(self._usual.report.parent, "the report")

    def write(self, report: Report, dataset: Dataset, baseline: Report | None) -> Written:
        outputs, notes = self._make_room(report)
        write_report(report, outputs.report)
        contents = run_contents(report, baseline, typed(outputs.report))
        write_text(outputs.markdown, RUN_SUMMARY_FILE, markdown.run_summary(contents))
        if not self._with_page:
            remove_if_ours(outputs.page, RUN_PAGE_FILE)  # It would show another run than the report beside it.
            return Written([outputs.report, outputs.markdown], notes)

        from plotchain.reporting.render.run_page import write_run_page

        write_run_page(outputs.page, contents, dataset)
        return Written(outputs.paths, notes)

    def _make_room(self, report: Report) -> tuple[Outputs, list[str]]:
        """A chosen path always gets this run, since whoever chose it will read the verdict there."""
        old = read_report_head(self._usual.report)
        if old is None:
            return self._usual, []
        is_less = old.get("complete") is not False and not report["complete"]
        if is_less and not self._is_chosen:
            return self._partial, [f"{self._usual.report.name} holds a fuller run, and is left as it was"]
        old_basis = old.get("dataset", {}).get("sha256"), old.get("policy_sha256")
        if is_less:
            why = "a complete run"
        elif not self._is_chosen and old_basis != (report["dataset"]["sha256"], report["policy_sha256"]):
            why = "another dataset or policy"
        else:
            return self._usual, []
        return self._usual, [f"the earlier report is of {why}, and is now {self._set_aside().name}"]

    def _set_aside(self) -> Path:
        names = (self._usual.marked(f"earlier-{number}") for number in count(1))
        aside = next(outputs for outputs in names if not any(map(os.path.lexists, outputs.paths)))
        kinds = [REPORT_FILE, RUN_SUMMARY_FILE, RUN_PAGE_FILE]
        try:
            for old, new, kind in zip(self._usual.paths, aside.paths, kinds, strict=True):
                if old.exists() and kind.may_replace(old):
                    old.rename(new)
        except OSError as error:
            raise PlotChainError(f"{aside.report}: cannot write: {error.strerror}") from error
        return aside.report


def _default_name(options: RunOptions, place_of_replies: Path | None) -> str:
    asking = options.asking
    name = safe_name(options.model.label)
    if options.model.provider == ANSWER_SHEET and place_of_replies and place_of_replies.parent != Path.cwd():
        name += f"-{sha256(str(place_of_replies.parent))[:6]}"  # Two people's sheets often have one name.
    if asking.take != DEFAULT_TAKE:
        name += f"@{safe_name(asking.take)}"
    if asking.probe:
        name += f"+{asking.probe}"
    return f"{name}.json"


def withdraw_summary(report: Path | None, reason: str) -> None:
    """After a run that has no result, an earlier one's summary at the chosen `--report` must not go on saying PASS."""
    if report and Outputs(report).markdown.exists():
        with suppress(PlotChainError):
            write_text(Outputs(report).markdown, RUN_SUMMARY_FILE, markdown.refusal(reason))


def check_junit_file(path: str | None) -> None:
    """pytest writes it, and would replace anything."""
    if path and Path(path).expanduser().is_file():
        check_replaceable(Path(path).expanduser(), _JUNIT_FILE)

"""The part that runs once: checks the run, gathers the results, writes the report and sets the exit status."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import pytest

from plotchain._util.errors import ExitStatus, PlotChainError
from plotchain._util.memory import long_lived
from plotchain._util.writing import write_text
from plotchain.plugin.summary import Summary
from plotchain.plugin.worker import parameter_id
from plotchain.reporting.entries import unanswered_entry
from plotchain.reporting.gate import Basis, judge
from plotchain.reporting.render import markdown
from plotchain.reporting.schema import ItemEntry, Report
from plotchain.reporting.storage import load_report, write_report
from plotchain.running.outputs import ReportPlace
from plotchain.running.plan import Run
from plotchain.running.replies import NOT_ASKED
from plotchain.running.report import build_report
from plotchain.running.request import Request
from plotchain.scoring.policy import Policy

if TYPE_CHECKING:
    from plotchain.running.calling.board import Board

_STATUS_OF_VERDICT = {"pass": ExitStatus.PASSED, "regressed": ExitStatus.FAILED, "incomplete": ExitStatus.INCOMPLETE}


class Controller:
    def __init__(self, config: pytest.Config, run: Run, policy: Policy) -> None:
        self.board: Board | None = None
        self.for_workers: dict[str, Any] = {}
        self._run = run
        self._policy = policy
        self._policy_sha256 = policy.digest(run.dataset)
        self.baseline = self._load_baseline()
        self._only_listing = any(config.getoption(name) for name in ("collectonly", "showfixtures", "setupplan"))
        if not self._only_listing:
            self._place = ReportPlace(run.options)
            run.check_ready()
        self._requests = {parameter_id(request.item): request for request in run.requests}
        self._selected: list[Request] = []
        self._entries: dict[str, ItemEntry] = {}
        self._summary = Summary()
        config.pluginmanager.register(self._summary, "plotchain-summary")
        self._tune(config)

    def _load_baseline(self) -> Report | None:
        path = self._run.options.baseline
        if path is None:
            return None
        baseline = load_report(path)
        basis = Basis(self._run.dataset.digest, self._policy_sha256, self._policy.name, self._run.options.probe)
        basis.check(baseline, str(path), "this run")
        return baseline

    def _tune(self, config: pytest.Config) -> None:
        if config.option.reportchars == "fE":
            config.option.reportchars = "N"  # A line per failure would push the summary off the screen.
        if self._run.options.dry_run:
            config.option.dist, config.option.tx = "no", []
        if self._run.may_call and getattr(config.option, "maxschedchunk", 0) is None:
            config.option.maxschedchunk = 1  # Calls are slow and uneven, so no worker should sit on a queue.

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        node.workerinput["plotchain"] = self.for_workers

    @pytest.hookimpl(optionalhook=True)
    def pytest_xdist_node_collection_finished(self, ids: list[str]) -> None:
        self._note_selection(ids)

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        self._note_selection(test.nodeid for test in session.items)

    def _note_selection(self, node_ids: Iterable[str]) -> None:
        chosen = {self._request_of(node_id).item.id for node_id in node_ids}
        self._selected = [request for request in self._run.requests if request.item.id in chosen]

    def _request_of(self, node_id: str) -> Request:
        return self._requests[node_id.rpartition("[")[2].partition("]")[0]]

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self) -> bool | None:
        if not self._run.options.dry_run:
            return None
        from plotchain.running.calling.estimate import describe_plan

        self._summary.plan = describe_plan(self._run, self._selected)
        return True

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if entry := getattr(report, "plotchain", None):
            self._entries[entry["id"]] = entry
        elif report.failed:
            item = self._request_of(report.nodeid).item
            self._entries.setdefault(item.id, unanswered_entry(item, "error", "the test or its worker crashed"))

    @pytest.hookimpl(trylast=True)
    def pytest_sessionfinish(self, session: pytest.Session, exitstatus: int) -> None:
        if exitstatus == pytest.ExitCode.NO_TESTS_COLLECTED or (
            exitstatus == pytest.ExitCode.OK and not self._selected
        ):
            self._summary.cannot_run = "the selection matches no item"
        elif self._selected and not (self._only_listing or self._run.options.dry_run):
            try:
                with long_lived():
                    status = self._conclude()
                if exitstatus != pytest.ExitCode.INTERNAL_ERROR:
                    session.exitstatus = status
            except PlotChainError as error:
                self._summary.cannot_run = str(error)
        if self._summary.cannot_run:
            session.exitstatus = ExitStatus.CANNOT_RUN

    def _conclude(self) -> ExitStatus:
        options = self._run.options
        stop, retries = (self.board.stopped(), self.board.retries()) if self.board else (None, 0)
        items = [self._entries.get(r.item.id) or unanswered_entry(r.item, "missing", NOT_ASKED) for r in self._selected]
        if stop and stop.status == ExitStatus.CANNOT_RUN:
            self._summary.cannot_run = stop.reason
            if not any(item["reply"] for item in items):
                return stop.status
        reason = stop.reason if stop else None
        report = build_report(self._run, self._policy, self._policy_sha256, items, stopped=reason, retries=retries)
        if self.baseline or options.min_pass_rate is not None:
            report["gate"] = judge(
                report, self.baseline, max_drop=options.max_drop, min_pass_rate=options.min_pass_rate
            )
        self._write(report)
        if report["gate"]:
            return _STATUS_OF_VERDICT[report["gate"]["verdict"]]
        if any(item["passed"] is None for item in items):
            return ExitStatus.INCOMPLETE
        return ExitStatus.PASSED if all(item["passed"] for item in items) else ExitStatus.FAILED

    def _write(self, report: Report) -> None:
        outputs = self._place.outputs_for(report)
        write_report(report, outputs.report)
        write_text(outputs.markdown, markdown.run_summary(report))
        if self._run.options.page:
            from plotchain.reporting.render.run_page import write_run_page

            write_run_page(outputs.page, report, self._run.dataset, self.baseline)
        self._summary.report = report
        self._summary.files = [outputs.report, outputs.markdown] + [outputs.page] * self._run.options.page

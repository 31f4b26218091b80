"""A whole run, with no pytest in it: plan, obtain the replies, score them, conclude."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from plotchain._util.errors import ExitStatus
from plotchain.dataset.item import Item
from plotchain.reporting.gate import judge_within
from plotchain.reporting.pairing import check_comparable, with_digests
from plotchain.reporting.schema import ItemEntry, Report
from plotchain.reporting.storage import load_report
from plotchain.running.calling.control import StopCause
from plotchain.running.outputs import ReportPlace
from plotchain.running.plan import Plan
from plotchain.running.preflight import check_ready
from plotchain.running.replies import NOT_ASKED, CallLog, Replies, Unanswered
from plotchain.running.report import build_report
from plotchain.running.scorer import Scorer

_STATUS_OF_VERDICT = {"pass": ExitStatus.PASSED, "regressed": ExitStatus.FAILED, "incomplete": ExitStatus.INCOMPLETE}


@dataclass(frozen=True)
class Conclusion:
    """`cannot_run` says why the status is 4. There is no report then, unless some replies came first."""

    status: ExitStatus
    report: Report | None = None
    files: list[Path] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    cannot_run: str | None = None


class Run:
    """Making one checks its policy and its baseline. `prepare` checks what calls and files will need."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.scorer = Scorer(plan)
        self._policy_sha256 = self.scorer.policy.digest(plan.dataset)
        self._place: ReportPlace | None = None
        self.baseline: Report | None = None
        self.known_misses: list[str] = []
        if plan.options.baseline:
            self._load_baseline(plan.options.baseline)

    def prepare(self, *, writes_files: bool = True) -> None:
        self._place = ReportPlace(self.plan.options) if writes_files else None
        check_ready(self.plan)

    def execute(self, replies: Replies) -> Conclusion:
        """Under pytest, the tests take the place of this loop."""
        entries = {}
        with replies:
            for item in replies.as_ready(self.plan.items):
                entries[item.id] = self.scorer.entry(item, replies.of(item))
        return self.conclude(self.plan.items, entries, replies.log)

    def conclude(self, selected: Sequence[Item], entries: Mapping[str, ItemEntry], log: CallLog) -> Conclusion:
        options = self.plan.options
        items = [entries.get(item.id) or self.unanswered(item, Unanswered("missing", NOT_ASKED)) for item in selected]
        cannot_run = log.stop.reason if log.stop and log.stop.cause is StopCause.CANNOT_RUN else None
        if cannot_run and not any(item["reply"] for item in items):
            return Conclusion(ExitStatus.CANNOT_RUN, cannot_run=cannot_run)
        report = build_report(self.plan, self.scorer.policy, self._policy_sha256, items, log)
        if self.baseline or options.min_pass_rate is not None:
            limits = options.max_drop, options.min_pass_rate, options.max_error_ratio
            report["gate"] = judge_within(
                self._whole_dataset if self.baseline else None, report, self.baseline, *limits
            )
        files, notes = self._place.write(report, self.plan.dataset, self.baseline) if self._place else ([], [])
        return Conclusion(ExitStatus.CANNOT_RUN if cannot_run else _status(report), report, files, notes, cannot_run)

    def unanswered(self, item: Item, outcome: Unanswered) -> ItemEntry:
        return self.scorer.entry(item, [outcome] * self.plan.options.repeats)

    def _load_baseline(self, path: Path) -> None:
        baseline = with_digests(load_report(path), self.plan.dataset, self.scorer.policy)
        blank = build_report(self.plan, self.scorer.policy, self._policy_sha256, [], CallLog())
        pairing = check_comparable(blank, baseline, str(path), "this run", own_items=self._whole_dataset)
        self.baseline = baseline
        self.known_misses = [item["id"] for item, before in pairing.pairs if before["passed"] is False]

    @cached_property
    def _whole_dataset(self) -> list[ItemEntry]:
        """Rows without replies, to tell an item that was removed from one that was merely not selected."""
        return [self.scorer.entry(item, [Unanswered("missing", NOT_ASKED)]) for item in self.plan.askable]


def _status(report: Report) -> ExitStatus:
    if report["gate"]:
        return _STATUS_OF_VERDICT[report["gate"]["verdict"]]
    verdicts = {item["passed"] for item in report["items"]}
    return ExitStatus.INCOMPLETE if None in verdicts else ExitStatus.FAILED if False in verdicts else ExitStatus.PASSED

"""Runs the candidates one after another on the same growing samples, and drops each clear loser."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, replace

from plotchain._util.errors import PlotChainError
from plotchain._util.text import counted, dollars
from plotchain.reporting.choice import Contender, Contest
from plotchain.reporting.entries import answered, replies_of
from plotchain.reporting.gate import ownership
from plotchain.reporting.naming import name_of
from plotchain.reporting.schema import Report
from plotchain.reporting.sequential import looks
from plotchain.running.calling.control import Notify, StopCause
from plotchain.running.options import RunOptions
from plotchain.running.run import Run
from plotchain.running.sources.base import Consumer

_CONCURRENCY_OF_A_HOSTED_MODEL = 8


@dataclass
class Candidate:
    options: RunOptions
    report: Report | None = None  # of its latest round
    is_dropped: bool = False
    problem: str | None = None  # why it could not be run

    @property
    def name(self) -> str:
        asking = self.options.asking
        return name_of(self.options.judging.label, self.options.model.label, asking.take, asking.probe)


class Rounds:
    """All the candidates have one selection and one `--max-cost`."""

    def __init__(self, candidates: Sequence[RunOptions], within_points: float, notify: Notify) -> None:
        self.candidates = [Candidate(options) for options in candidates]
        self.dataset = candidates[0].selection.load_dataset()
        self.calls = 0
        self.spent_usd = 0.0
        self.is_cost_known = True
        self.is_out_of_money = False
        self._within = within_points
        self._budget = candidates[0].calling.max_cost
        self._unpriced_at_worst_usd = 0.0
        self._notify = notify
        self._said: set[str] = set()

    def play(self) -> None:
        for candidate in self.candidates:
            self._prepared(candidate, None)  # So that a bad key shows before anything is spent.
        items = len(self.candidates[0].options.selection.choose(self.dataset.items).items)
        for size in looks(items):
            for candidate in self._playing():
                self._ask(candidate, size)
                if self.is_out_of_money:
                    return
            if not self._playing() or self._judge_round(size):
                return

    def estimate(self) -> list[str]:
        """What `--dry-run` prints."""
        lines = ["at most, if no candidate is dropped and the choice stays open to the end:"]
        for candidate in self.candidates:
            run = self._prepared(candidate, None)
            lines += [candidate.name, *(f"  {line}" for line in (run.estimate() if run else [candidate.problem]))]
        return lines

    @property
    def finishers(self) -> list[tuple[Candidate, Report]]:
        return [(one, one.report) for one in self.candidates if one.report and not one.problem]

    @property
    def gaps(self) -> list[str]:
        """Why the choice may not be the one that a finished contest would make."""
        gaps = [f"{one.name} is left out: {one.problem}" for one in self.candidates if one.problem]
        if self.is_out_of_money:
            return [*gaps, f"--max-cost of {dollars(self._budget)} is reached: run the same command again to go on"]
        for one, report in self.finishers:
            if lacking := len(report["items"]) - len(answered(report["items"])):
                gaps.append(f"{one.name} has no reply for {counted(lacking, 'item')}: run the same command again")
        return gaps

    def _playing(self) -> list[Candidate]:
        return [one for one in self.candidates if not (one.is_dropped or one.problem)]

    def _prepared(self, candidate: Candidate, size: int | None) -> Run | None:
        options = candidate.options
        left = None if self._budget is None else max(0.0, self._budget - self.spent_usd - self._unpriced_at_worst_usd)
        try:
            run = Run(options._replace(calling=replace(options.calling, max_cost=left)), dataset=self.dataset)
            run.keep_first(size)
            run.prepare(writes_files=False)
        except PlotChainError as error:
            candidate.problem = str(error)
            return None
        return run

    def _ask(self, candidate: Candidate, size: int) -> None:
        run = self._prepared(candidate, size)
        if run is None:
            return
        options = candidate.options
        concurrency = options.calling.concurrency or (_CONCURRENCY_OF_A_HOSTED_MODEL if options.model.service else 1)
        with closing(run.results(self._say_once, Consumer(concurrency, own_processes=concurrency > 1))) as results:
            for _ in results:
                pass
        if run.stop_cause is StopCause.INTERRUPTED:
            raise KeyboardInterrupt
        self._unpriced_at_worst_usd += run.source.origin().other_spending.unpriced_at_worst_usd
        conclusion = run.conclude()
        candidate.problem = conclusion.cannot_run
        if conclusion.report:
            self._take_report(candidate, conclusion.report, run.stop_cause is StopCause.OUT_OF_MONEY)

    def _take_report(self, candidate: Candidate, report: Report, is_out_of_money: bool) -> None:
        self.calls += report["sources"]["live"]
        self.spent_usd += _spent_on(report)
        self.is_cost_known = self.is_cost_known and report["cost"]["this_run_usd"] is not None
        if answered(report["items"]):
            candidate.report = report
        if is_out_of_money:
            self.is_out_of_money = True
        elif not candidate.problem:
            doubts = [report["stopped"], *ownership.doubts(report)]
            no_reply = None if candidate.report else report["items"][0]["problem"]
            candidate.problem = next(filter(None, doubts), no_reply)

    def _judge_round(self, size: int) -> bool:
        """Drops the losers, and returns whether the choice is settled."""
        playing = {str(position): one for position, one in enumerate(self._playing())}  # Names need not differ.
        contenders = [Contender(key, one.report) for key, one in playing.items() if one.report]
        contest = Contest(contenders, self._within)
        for key in contest.losers:
            playing[key].is_dropped = True
            self._notify(
                f"{playing[key].name} is dropped after {size} items: it is over {self._within:g} points behind"
            )
        return contest.is_decided

    def _say_once(self, message: str) -> None:
        if message not in self._said:
            self._said.add(message)
            self._notify(message)


def _spent_on(report: Report) -> float:
    """What is known to be billed for the calls that this very run made."""
    bought = (reply["cost_usd"] or 0 for reply in replies_of(report["items"]) if reply["source"] == "live")
    cost = report["cost"]
    return sum(bought) + cost["failed_attempts_usd"] + (cost["unfinished_usd"] or 0) - cost["resumed_usd"]

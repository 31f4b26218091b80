"""A whole run, with no pytest in it: check, yield each item as it is finished, and conclude."""

from collections.abc import Generator, Iterable, Sequence
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from plotchain._util.errors import PlotChainError
from plotchain._util.text import printable
from plotchain.dataset.item import Item
from plotchain.dataset.loading import Dataset
from plotchain.reporting.gate import coverage, ownership
from plotchain.reporting.gate.verdict import judge_within
from plotchain.reporting.pairing import check_comparable
from plotchain.reporting.schema import ItemEntry, Report
from plotchain.reporting.sequential import looks
from plotchain.reporting.storage import load_report
from plotchain.running import dealing
from plotchain.running.calling.control import Control, Notify, StopCause
from plotchain.running.options import RunOptions
from plotchain.running.outputs import ReportPlace
from plotchain.running.report import Reporter, Scope
from plotchain.running.request import Request, build_requests
from plotchain.running.sources import source_for
from plotchain.running.sources.base import NOT_ASKED, Consumer, Outcome, ReplySource, outcome_of
from plotchain.scoring.policy import load_policy


class Finished(NamedTuple):
    """An item with its row of the report."""

    item: Item
    entry: ItemEntry


class Conclusion(NamedTuple):
    """`cannot_run` says why the run broke off. There is no report then, unless some replies came first."""

    report: Report | None = None
    files: Sequence[Path] = ()
    notes: Sequence[str] = ()
    cannot_run: str | None = None

    @property
    def gaps(self) -> list[str]:
        """What makes the run incomplete. Without a gate, a mixed take can still be replayed."""
        if self.report is None:
            return []
        if gate := self.report["gate"]:
            return gate["reasons"] if gate["verdict"] == "incomplete" else []
        doubts = ownership.doubts(self.report) if self.report["sources"]["live"] else []
        return coverage.missing_replies(self.report) + doubts


class Run:
    """Making one reads its inputs. `prepare` then checks all that could otherwise show only after money was spent."""

    def __init__(self, options: RunOptions, source: ReplySource | None = None, dataset: Dataset | None = None) -> None:
        self.options = options
        self.dataset = dataset or options.selection.load_dataset()
        self.policy = load_policy(options.judging.policy, self.dataset)
        self._first_requests = {one.item.id: one for one in build_requests(self.dataset, options.asking.probe)}
        askable = [request.item for request in self._first_requests.values()]
        if not askable:
            raise PlotChainError("no item has checkpoints")
        self.items, unsampled = options.selection.choose(askable)
        self.source = source or source_for(options, self.dataset)
        self._reporter = Reporter(options, self.dataset, self.policy, askable)
        self._baseline = self._load_baseline(options.judging.baseline) if options.judging.baseline else None
        self._control = Control(lambda message: None)
        self._place: ReportPlace | None = None
        self.entries: dict[str, ItemEntry] = {}
        self._scope = Scope(unsampled)
        self._selected_count: int | None = None  # where an early stop has left fewer in `items`

    def narrow_to(self, items: Sequence[Item], *, by_results: bool = False) -> None:
        """For a caller that selects further, as pytest does. `by_results` says that earlier results chose the items."""
        self._scope = self._scope._replace(is_chosen_by_results=by_results and len(items) < len(self.items))
        self.items = list(items)

    def keep_first(self, size: int | None) -> None:
        """Makes the run a sample of its items, as `--sample` would."""
        self.items, self._scope = self._first(size or len(self.items))

    def _first(self, size: int) -> tuple[list[Item], Scope]:
        kept = dealing.sample(self.items, size)
        kept_ids = {item.id for item in kept}
        others = [item for item in self.items if item.id not in kept_ids]
        return kept, self._scope._replace(unsampled=[*self._scope.unsampled, *others])

    def prepare(self, *, writes_files: bool) -> None:
        if meaningless := self.policy.meaningless_tolerances(self.dataset):
            raise PlotChainError("\n".join(meaningless))
        if writes_files:
            self._place = ReportPlace(self.options, self.source.place)
        self.source.check(self._requests(self.items))
        self._check_baseline()

    def estimate(self) -> list[str]:
        """What `--dry-run` prints."""
        first, *others = self.source.estimate(self._requests(self.items))
        if self.options.limits.early_stop:
            others.append("that is the most, since --early-stop may need far fewer calls")
        return list(map(printable, [first, *self._notices(), *self._shrinking_notes(), *others]))

    def results(self, notify: Notify, consumer: Consumer) -> Generator[Finished]:
        """Each item, as soon as all its replies are there. This is the one loop of every kind of run."""
        self._control = Control(notify)
        for notice in self._notices():
            notify(notice)
        with closing(self.source):
            if self.options.limits.early_stop is None:
                yield from self._ask(self.items, consumer)
            else:
                yield from self._ask_until_decided(consumer)

    def forget(self, unused: Iterable[Finished]) -> None:
        """For a caller that took replayed results ahead, and then stopped. They count as not asked."""
        for finished in unused:
            del self.entries[finished.item.id]

    def _ask_until_decided(self, consumer: Consumer) -> Generator[Finished]:
        for size in looks(len(self.items)):
            items, scope = self._first(size)
            yield from self._ask([item for item in items if item.id not in self.entries], consumer)
            if self._control.stopped or any(item.id not in self.entries for item in items):
                return
            if size < len(self.items) and self._is_decided_by(items, scope):
                self._selected_count = len(self.items)
                self._scope = scope._replace(is_decided_early=True)
                self.items = items
                return

    def _ask(self, items: Sequence[Item], consumer: Consumer) -> Generator[Finished]:
        repeats = self.options.asking.repeats
        arrived: dict[str, dict[int, Outcome]] = {}
        with closing(self.source.outcomes(self._requests(items), self._control, consumer)) as outcomes:
            for request, outcome in outcomes:
                arrived.setdefault(request.item.id, {})[request.repeat] = outcome
                if len(arrived[request.item.id]) == repeats:
                    yield self._finish(request.item, arrived.pop(request.item.id))
        for item_id, some in arrived.items():
            yield self._finish(self.dataset[item_id], some)

    def _is_decided_by(self, items: Sequence[Item], scope: Scope) -> bool:
        from plotchain.reporting.gate import early

        assert self._baseline
        report = self._report([self.entries[item.id] for item in items], scope)
        return early.is_decided(report, self._baseline, self.options.limits, of=len(self.items))

    @property
    def is_decided_early(self) -> bool:
        return self._scope.is_decided_early

    @property
    def stop_cause(self) -> StopCause | None:
        stop = self._control.stopped
        return stop.cause if stop else None

    def conclude(self) -> Conclusion:
        """Builds the report, has the gate judge it, and writes the files."""
        stop = self._control.stopped
        problems = [stop.reason or ""] if stop and stop.cause is StopCause.CANNOT_RUN else []
        report = self._report([self.entries.get(item.id) or self._entry(item, {}) for item in self.items])
        if problems and not any(report["sources"].values()):
            return Conclusion(cannot_run=printable(problems[0]))
        report["caveats"] += [{"message": note, "blocks_gate": False} for note in self._shrinking_notes()]
        if self.options.is_gated:
            report["gate"] = judge_within(self.options.limits, report, self._baseline, self._selected_count)
        conclusion = Conclusion(report)
        try:
            if self._place:
                conclusion = Conclusion(report, *self._place.write(report, self.dataset, self._baseline))
        except PlotChainError as error:
            problems.append(str(error))
        problems += self.source.origin().rescued
        return conclusion._replace(cannot_run="\n".join(map(printable, problems)) or None)

    def _requests(self, items: Sequence[Item]) -> list[Request]:
        firsts = (self._first_requests[item.id] for item in items)
        repeats = range(self.options.asking.repeats)
        return [first._replace(repeat=repeat) if repeat else first for first in firsts for repeat in repeats]

    def _finish(self, item: Item, outcomes: dict[int, Outcome]) -> Finished:
        self.entries[item.id] = self._entry(item, outcomes)
        return Finished(item, self.entries[item.id])

    def _entry(self, item: Item, outcomes: dict[int, Outcome]) -> ItemEntry:
        repeats = self.options.asking.repeats
        in_order = [outcomes.get(repeat, NOT_ASKED) for repeat in range(repeats)]
        return self._reporter.entry(item, in_order, replies_in_run=len(self.items) * repeats)

    def _report(self, entries: list[ItemEntry], scope: Scope | None = None) -> Report:
        stop = self._control.stopped
        return self._reporter.report(entries, self.source.origin(), stop.reason if stop else None, scope or self._scope)

    def _blank_report(self) -> Report:
        return self._report([self._reporter.entry(item, [NOT_ASKED]) for item in self.items])

    def _notices(self) -> list[str]:
        notices = [*self.dataset.notices, *self.source.notices(self._requests(self.items))]
        if self.options.is_gated and not self.options.judging.replay:
            blank = self._blank_report()
            gaps = coverage.chosen_by_results(blank)
            gaps += coverage.gaps_against(blank, self._baseline) if self._baseline else []
            notices += [f"the gate cannot pass: {gap}" for gap in gaps]
        return notices

    def _shrinking_notes(self) -> list[str]:
        """A suite's pictures are drawn at a size that is fair to every vendor."""
        options = self.options
        settings = self.source.origin().settings
        is_a_suite = "suite" in (self.dataset.manifest or {})
        if is_a_suite or not options.model.service or "preprocess" in settings or options.asking.probe == "no-image":
            return []

        from plotchain.running.picture_scale import shrinking_note

        note = shrinking_note(options.model, self.items, settings.get("image_detail"))
        return [note] if note else []

    def _load_baseline(self, path: Path) -> Report:
        from plotchain.reporting.upgrade import add_digests

        baseline = load_report(path)
        add_digests(baseline, self.dataset, self.policy)
        return baseline

    def _check_baseline(self) -> None:
        baseline = self._baseline
        if baseline is None:
            return
        check_comparable(self._blank_report(), baseline, "this run", str(self.options.judging.baseline))
        if baseline["model"] != self.options.model.label or not self.source.may_call:
            return
        firsts = (self._first_requests[item.id] for item in self.items)
        on_record = [self._reporter.entry(first.item, [outcome_of(self.source.find, first)]) for first in firsts]
        if reused := ownership.replies_of_the_baseline(self._report(on_record), baseline):
            raise PlotChainError(ownership.own_recording_message(reused, self.source.new_take()))

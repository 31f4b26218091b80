"""The part that runs once: it makes the calls, gathers the tests' results, and has the run conclude."""

import traceback
from collections.abc import Iterable
from contextlib import ExitStack
from typing import Any

import pytest

from plotchain._util.errors import ExitStatus, PlotChainError
from plotchain._util.memory import sparing_existing_objects
from plotchain._util.terminal import forgiving_output, notices_past_capture
from plotchain.dataset.item import Item
from plotchain.plugin.summary import Summary
from plotchain.plugin.tests import parameter_id
from plotchain.reporting.schema import ItemEntry
from plotchain.running.replies import Replies, Unanswered
from plotchain.running.run import Conclusion, Run


class Controller:
    def __init__(self, config: pytest.Config, run: Run) -> None:
        self._run = run
        self._plan = plan = run.plan
        self._only_listing = any(config.getoption(name) for name in ("collectonly", "showfixtures", "setupplan"))
        if not self._only_listing:
            run.prepare()
        self._items = {parameter_id(item): item for item in plan.items}
        self._selected: list[Item] = []
        self._entries: dict[str, ItemEntry] = {}
        self._summary = Summary()
        config.pluginmanager.register(self._summary, "plotchain-summary")
        if config.option.reportchars == "fE":
            config.option.reportchars = "N"  # A line per failure would push the summary off the screen.

        workers = len(getattr(config.option, "tx", ()))
        self._runs_the_tests = plan.may_call or plan.options.dry_run or not workers
        if self._runs_the_tests:
            # Scoring takes a second or two, so a worker would only add its start-up to the calls.
            config.option.dist, config.option.tx = "no", []
        concurrency = plan.options.concurrency or workers or 1
        self._cleanup = ExitStack()
        config.add_cleanup(self._cleanup.close)
        self._cleanup.enter_context(forgiving_output())
        notify = self._cleanup.enter_context(notices_past_capture())
        self.replies = Replies(plan, notify, concurrency=concurrency, own_processes=workers > 0 or concurrency > 1)

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        node.workerinput["plotchain"] = {"known_misses": self._run.known_misses}

    @pytest.hookimpl(optionalhook=True)
    def pytest_xdist_node_collection_finished(self, ids: list[str]) -> None:
        self._note_selection(ids)

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        self._note_selection(test.nodeid for test in session.items)

    def _note_selection(self, node_ids: Iterable[str]) -> None:
        chosen = {self._item_of(node_id).id for node_id in node_ids}
        self._selected = [item for item in self._plan.items if item.id in chosen]

    def _item_of(self, node_id: str) -> Item:
        return self._items[node_id.rpartition("[")[2].partition("]")[0]]

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> bool | None:
        if self._plan.options.dry_run:
            from plotchain.running.estimate import describe_plan

            self._summary.plan = describe_plan(self._plan, self._selected)
            return True
        if self._only_listing or session.testsfailed or not self._runs_the_tests:
            return None
        self._run_tests_as_replies_come(session)
        return True

    def _run_tests_as_replies_come(self, session: pytest.Session) -> None:
        """pytest's own loop, but in the order of the replies. After `-x` fires, calls in flight are still scored."""
        waiting: dict[str, list[pytest.Item]] = {}
        for test in session.items:
            waiting.setdefault(self._item_of(test.nodeid).id, []).append(test)
        items = [self._plan.dataset[item_id] for item_id in waiting]
        self._cleanup.enter_context(self.replies)
        may_stop = any(session.config.getoption(name, None) for name in ("maxfail", "stepwise"))

        def wanted() -> bool:
            return not (session.shouldfail or session.shouldstop)

        for item in self.replies.as_ready(items, wanted if may_stop else None):
            for test in waiting.pop(item.id):
                # Any other test will do: it only tells pytest which fixtures to keep.
                following = next(reversed(waiting.values()), [None])[0]
                session.config.hook.pytest_runtest_protocol(item=test, nextitem=following)
            if not (may_stop or wanted()):
                break  # Another plugin has ended the session.
        if session.shouldfail:
            raise session.Failed(session.shouldfail)
        if session.shouldstop:
            raise session.Interrupted(session.shouldstop)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if entry := getattr(report, "plotchain", None):
            self._entries[entry["id"]] = entry
        elif report.failed and (item := self._item_of(report.nodeid)).id not in self._entries:
            self._entries[item.id] = self._run.unanswered(item, Unanswered("error", "the test or its worker crashed"))

    @pytest.hookimpl(trylast=True)
    def pytest_sessionfinish(self, session: pytest.Session, exitstatus: int) -> None:
        if not self._selected and exitstatus in (pytest.ExitCode.NO_TESTS_COLLECTED, pytest.ExitCode.OK):
            conclusion = Conclusion(ExitStatus.CANNOT_RUN, cannot_run="the selection matches no item")
        elif self._selected and not (self._only_listing or self._plan.options.dry_run):
            conclusion = self._conclude()
        else:
            return
        self._summary.conclusion = conclusion
        if exitstatus != pytest.ExitCode.INTERNAL_ERROR:
            session.exitstatus = conclusion.status
        # pytest ends with two full collections, which would walk through the whole SDK.
        self._cleanup.enter_context(sparing_existing_objects())

    def _conclude(self) -> Conclusion:
        try:
            return self._run.conclude(self._selected, self._entries, self.replies.log)
        except PlotChainError as error:
            return Conclusion(ExitStatus.CANNOT_RUN, cannot_run=str(error))
        except Exception:  # pytest would let it through, and Python's status 1 means a regression here.
            traceback.print_exc()
            return Conclusion(ExitStatus.CRASHED, cannot_run="crashed; the replies are safe in their cassettes")

"""Runs each item's test as its replies come, and then the tests that need the whole run."""

import math
import sys
import traceback
from collections import deque
from collections.abc import Generator, Sequence
from contextlib import ExitStack, closing
from itertools import islice

import pytest

from plotchain._util.errors import ExitStatus
from plotchain._util.memory import sparing_existing_objects
from plotchain._util.terminal import forgiving_output, notices_past_capture, redacted_output
from plotchain._util.text import counted
from plotchain.models.redaction import redact
from plotchain.plugin.misses import Misses, ToleranceMiss
from plotchain.plugin.plot_tests import PlotTests, item_of
from plotchain.plugin.summary import Summary
from plotchain.plugin.user_output import UserOutput
from plotchain.plugin.verdict_tests import VerdictTests
from plotchain.reporting.schema import Gate, ItemEntry
from plotchain.running.options import RunOptions
from plotchain.running.outputs import check_junit_file, withdraw_summary
from plotchain.running.run import Conclusion, Finished, Run
from plotchain.running.sources.base import Consumer

_SUITE_MODULE = "test_plots.py"
# Scoring and pytest are both quicker when they do not take turns for every item.
_REPLIES_SCORED_AHEAD = 500
_OPTIONS_THAT_RUN_NO_TEST = ("collectonly", "showfixtures", "show_fixtures_per_test", "setuponly", "setupplan")
_OPTIONS_THAT_SELECT_BY_RESULTS = ("lf", "stepwise", "stepwise_skip")
_OPTIONS_THAT_STOP_EARLY = ("maxfail", "stepwise", "stepwise_skip")


class Controller:
    def __init__(self, config: pytest.Config, options: RunOptions) -> None:
        self._config = config
        self._is_listing = self._has_any(_OPTIONS_THAT_RUN_NO_TEST)
        with redacted_output(redact):
            check_junit_file(config.getoption("xmlpath", None))
            self._run = Run(options)
            if not self._is_listing:
                self._run.prepare(writes_files=True)
        self._verdict_tests = VerdictTests()
        self._gate_test: pytest.Item | None = None
        self._summary = Summary()
        self._has_crashed = False
        config.pluginmanager.register(PlotTests(self._run), "plotchain-plot-tests")
        config.pluginmanager.register(Misses(self._run.policy), "plotchain-misses")
        config.pluginmanager.register(self._verdict_tests, "plotchain-verdict-tests")
        config.pluginmanager.register(self._summary, "plotchain-summary")
        if config.option.reportchars == "fE":
            config.option.reportchars = "N"  # A line per failure would push the summary off the screen.

        # Scoring takes less time than a worker takes to start, so -n only says how many calls to make at once.
        self._workers = len(getattr(config.option, "tx", ()))
        config.option.dist = "no"
        config.option.tx = []
        self._concurrency = options.calling.concurrency or self._workers or 1
        self._cleanup = ExitStack()
        config.add_cleanup(self._cleanup.close)
        self._cleanup.enter_context(forgiving_output())
        self._notify = self._cleanup.enter_context(notices_past_capture())

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_collection_modifyitems(self, session: pytest.Session, items: list[pytest.Item]) -> Generator[None]:
        yield
        wanted = (item_of(test) for test in items if not test.get_closest_marker("skip"))
        ids = {item.id for item in wanted if item}
        selected = [item for item in self._run.items if item.id in ids]
        self._run.narrow_to(selected, by_results=self._has_any(_OPTIONS_THAT_SELECT_BY_RESULTS))
        if self._run.options.is_gated and selected:
            self._gate_test = self._verdict_tests.collect(session, "test_gate")
            items.append(self._gate_test)

    def pytest_report_collectionfinish(self) -> list[str]:
        if not self._workers:
            return []
        if not self._run.source.may_call:
            return [f"plotchain: -n {self._workers} starts no workers, since this run makes no calls"]
        return [f"plotchain: -n {self._workers} starts no workers; up to {counted(self._concurrency, 'call')} at once"]

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> bool | None:
        """Takes the place of pytest's own loop, except where it returns None."""
        if self._is_listing or (session.testsfailed and not self._config.option.continue_on_collection_errors):
            return None
        if not self._run.items:
            if session.items and not (self._run.options.is_gated or self._run.options.calling.dry_run):
                return None  # Only tests of the user's own were selected.
            self._summary.conclusion = Conclusion(cannot_run="the selection matches no item")
        elif self._run.options.calling.dry_run:
            self._summary.estimate = self._run.estimate()
        else:
            self._run_all_tests(session)
        if session.shouldfail:
            raise session.Failed(session.shouldfail)
        if session.shouldstop:
            raise session.Interrupted(session.shouldstop)
        return True

    def _run_all_tests(self, session: pytest.Session) -> None:
        waiting = dict.fromkeys(test for test in session.items if test is not self._gate_test)
        try:
            self._run_tests_as_replies_come(session, waiting)
        except KeyboardInterrupt:
            self._conclude_and_run(session, [])
            raise
        self._conclude_and_run(session, list(waiting))

    def _run_tests_as_replies_come(self, session: pytest.Session, waiting: dict[pytest.Item, None]) -> None:
        """Takes from `waiting` each test that it runs. After `-x` fires, the calls in flight are still scored."""
        # Only the tests of one module, so that any of them can tell pytest which fixtures to keep for the next.
        module = min(filter(item_of, waiting), key=lambda test: test.path.name != _SUITE_MODULE).parent
        by_item = {item.id: test for test in reversed(waiting) if (item := item_of(test)) and test.parent is module}
        with closing(self._results(session)) as results:
            for finished in results:
                # Only the verdict will tell whether the gate allows a miss.
                is_held = self._run.options.is_gated and finished.entry["passed"] is False
                if finished.item.id in by_item and not is_held:
                    test = by_item.pop(finished.item.id)
                    del waiting[test]
                    following = next(iter(by_item.values()), None)
                    self._config.hook.pytest_runtest_protocol(item=test, nextitem=following)

    def _results(self, session: pytest.Session) -> Generator[Finished]:
        def wants_more() -> bool:
            return not (session.shouldfail or session.shouldstop)

        may_stop = self._has_any(_OPTIONS_THAT_STOP_EARLY)
        own_processes = self._workers > 0 or self._concurrency > 1
        consumer = Consumer(self._concurrency, own_processes, wants_more if may_stop else None)
        batch_size = 1
        if self._run.options.judging.replay and not may_stop:
            batch_size = math.ceil(_REPLIES_SCORED_AHEAD / self._run.options.asking.repeats)
        with ExitStack() as stack:
            output = UserOutput(self._config, runs_user_code=bool(self._run.options.code_targets))
            stack.enter_context(output.redacted())
            results = stack.enter_context(closing(self._run.results(self._notify, consumer)))
            ready: deque[Finished] = deque()
            # A run that is cut short must not look complete because of replies that no test has seen.
            stack.callback(self._run.forget, ready)
            while may_stop or wants_more():  # Another plugin may end the session too.
                if not ready:
                    with output.captured():
                        ready.extend(islice(results, batch_size))
                if not ready:
                    return
                yield ready.popleft()

    def _conclude_and_run(self, session: pytest.Session, tests: Sequence[pytest.Item]) -> None:
        conclusion = self._conclude()
        gate = conclusion.report["gate"] if conclusion.report else None
        for test in tests:
            item = item_of(test)
            entry = self._run.entries.get(item.id) if item else None
            if gate and entry and _is_an_allowed_miss(gate, entry):
                test.add_marker(pytest.mark.xfail(reason="the gate decides", raises=ToleranceMiss, strict=False))
        upcoming = [*tests, self._gate_test]
        # The last test before could not know what would follow it.
        session._setupstate.teardown_exact(upcoming[0])
        for test, following in zip(tests, upcoming[1:], strict=True):
            if session.shouldfail or session.shouldstop:
                break
            self._config.hook.pytest_runtest_protocol(item=test, nextitem=following)
        last = self._gate_test
        if conclusion.gaps and not gate and not session.testsfailed:
            last = self._verdict_tests.collect(session, "test_the_run_is_complete")
            session.items.append(last)
            session.testscollected += 1
        if last:
            session._setupstate.teardown_exact(last)  # After a stop, the tests that were to come before it did not run.
            self._config.hook.pytest_runtest_protocol(item=last, nextitem=None)

    def _conclude(self) -> Conclusion:
        try:
            conclusion = self._run.conclude()
        except Exception:  # pytest would call it an internal error, and not say that the replies are safe.
            print(redact(traceback.format_exc()), file=sys.stderr)
            self._has_crashed = True
            conclusion = Conclusion(cannot_run="crashed; the replies are safe in their cassettes")
        self._summary.conclusion = conclusion
        self._verdict_tests.conclusion = conclusion
        return conclusion

    @pytest.hookimpl(trylast=True)
    def pytest_sessionfinish(self, session: pytest.Session, exitstatus: int) -> None:
        """The tests decide whether the run passes. This only tells apart the ways in which it can fail."""
        conclusion = self._summary.conclusion
        if conclusion is None or exitstatus == pytest.ExitCode.INTERNAL_ERROR:
            return
        if conclusion.cannot_run:
            session.exitstatus = ExitStatus.CRASHED if self._has_crashed else ExitStatus.CANNOT_RUN
            if not conclusion.files:
                withdraw_summary(self._run.options.judging.report, conclusion.cannot_run)
        elif session.testsfailed:
            session.exitstatus = ExitStatus.INCOMPLETE if conclusion.gaps else ExitStatus.FAILED
        # pytest ends with two full collections, which would walk through the whole SDK.
        self._cleanup.enter_context(sparing_existing_objects())

    def _has_any(self, pytest_options: Sequence[str]) -> bool:
        return any(self._config.getoption(name, None) for name in pytest_options)


def _is_an_allowed_miss(gate: Gate, entry: ItemEntry) -> bool:
    """A gate that regressed holds against the run the items that were lost, or every miss if it has no baseline."""
    if entry["passed"] is not False:
        return False
    return gate["verdict"] != "regressed" or (gate["baseline"] is not None and entry["id"] not in gate["lost"])

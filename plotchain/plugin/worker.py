"""The part that runs where the tests run: one test per item, each given its scored reply."""

import re
from collections.abc import Generator
from dataclasses import dataclass

import pytest

from plotchain._util.text import sha256
from plotchain.dataset.item import Item
from plotchain.reporting.entries import scored_entry, unanswered_entry
from plotchain.reporting.schema import ItemEntry
from plotchain.running.plan import Run
from plotchain.running.replies import NOT_ASKED, Runner, Unanswered
from plotchain.running.request import Request
from plotchain.scoring.policy import Policy
from plotchain.scoring.score import Score, score_reply

_ENTRY = pytest.StashKey[ItemEntry]()


class ToleranceMiss(pytest.fail.Exception):  # type: ignore[misc,name-defined]
    """A wrong answer. It has its own class, so that xfail can never hide an outage."""

    def __init__(self, table: str) -> None:
        super().__init__(table, pytrace=False)


@dataclass(frozen=True, slots=True)
class Reading:
    item: Item
    score: Score
    reply_text: str


def parameter_id(item: Item) -> str:
    """The item's id in a form that pytest leaves as it is, so that a node id leads back to its item."""
    plain = re.sub(r"[^A-Za-z0-9_.+-]", "_", item.id)
    return plain if plain == item.id else f"{plain}~{sha256(item.id)[:8]}"


class Worker:
    def __init__(self, run: Run, policy: Policy, runner: Runner, known_misses: set[str]) -> None:
        self._run = run
        self._policy = policy
        self._runner = runner
        self._known_misses = known_misses

    def pytest_generate_tests(self, metafunc: pytest.Metafunc) -> None:
        if "reading" in metafunc.fixturenames:
            requests = self._run.requests
            metafunc.parametrize("reading", requests, ids=[parameter_id(r.item) for r in requests], indirect=True)

    def pytest_itemcollected(self, item: pytest.Function) -> None:
        request = item.callspec.params["reading"]
        assert isinstance(request, Request)
        item.extra_keyword_matches.update((request.item.id, request.item.family, request.item.difficulty))
        if request.item.id in self._known_misses:
            item.add_marker(pytest.mark.xfail(reason="missed in the baseline too", raises=ToleranceMiss, strict=False))

    @pytest.fixture
    def reading(self, request: pytest.FixtureRequest) -> Reading:
        """The reply is fetched in a fixture, so that an outage shows as an error and never as a failure."""
        item: Item = request.param.item
        outcome = self._runner.obtain(request.param)
        if isinstance(outcome, Unanswered):
            request.node.stash[_ENTRY] = unanswered_entry(item, outcome.status, outcome.problem)
            if outcome.problem == NOT_ASKED:
                pytest.skip(NOT_ASKED)
            pytest.fail(outcome.problem, pytrace=False)
        score = score_reply(item, outcome.reply.text, self._policy, ending=outcome.reply.ending)
        request.node.stash[_ENTRY] = scored_entry(item, score, outcome.reply, outcome.source)
        return Reading(item, score, outcome.reply.text)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        if call.excinfo and isinstance(call.excinfo.value, ToleranceMiss):
            # No traceback is shown, but pytest would still work through every frame of it.
            call.excinfo.traceback = call.excinfo.traceback[-1:]
        report = yield
        if _ENTRY in item.stash:
            report.plotchain = item.stash[_ENTRY]  # type: ignore[attr-defined]
            del item.stash[_ENTRY]
        return report

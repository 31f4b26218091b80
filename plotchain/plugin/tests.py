"""The part that runs where the tests run: one test per item, each given its scored replies."""

import re
from collections.abc import Generator, Iterable
from dataclasses import dataclass

import pytest

from plotchain._util.text import sha256
from plotchain.dataset.item import Item
from plotchain.reporting.schema import ItemEntry
from plotchain.running.plan import Plan
from plotchain.running.replies import NOT_ASKED, Replies
from plotchain.running.scorer import Scorer

_ENTRY = pytest.StashKey[ItemEntry]()


class ToleranceMiss(pytest.fail.Exception):  # type: ignore[misc,name-defined]
    """A wrong answer. It has its own class, so that xfail can never hide an outage."""

    def __init__(self, table: str) -> None:
        super().__init__(table, pytrace=False)


@dataclass(frozen=True, slots=True)
class Reading:
    """Of several repeats, `entry` shows the first that failed, if any did."""

    item: Item
    entry: ItemEntry


def parameter_id(item: Item) -> str:
    """The item's id in a form that pytest leaves as it is, so that a node id leads back to its item."""
    plain = re.sub(r"[^A-Za-z0-9_.+-]", "_", item.id)
    return plain if plain == item.id else f"{plain}~{sha256(item.id)[:8]}"


class PlotTests:
    def __init__(self, plan: Plan, scorer: Scorer, replies: Replies, known_misses: Iterable[str]) -> None:
        self._items = plan.items
        self._scorer = scorer
        self._replies = replies
        self._known_misses = set(known_misses)

    def pytest_generate_tests(self, metafunc: pytest.Metafunc) -> None:
        if "reading" in metafunc.fixturenames:
            metafunc.parametrize("reading", self._items, ids=list(map(parameter_id, self._items)), indirect=True)

    def pytest_itemcollected(self, item: pytest.Function) -> None:
        plot = item.callspec.params["reading"]
        assert isinstance(plot, Item)
        item.extra_keyword_matches.update((plot.id, plot.family, plot.difficulty))
        if plot.id in self._known_misses:
            item.add_marker(pytest.mark.xfail(reason="missed in the baseline too", raises=ToleranceMiss, strict=False))

    @pytest.fixture
    def reading(self, request: pytest.FixtureRequest) -> Reading:
        """The reply is fetched in a fixture, so that an outage shows as an error and never as a failure."""
        item: Item = request.param
        entry = request.node.stash[_ENTRY] = self._scorer.entry(item, self._replies.of(item))
        if entry["problem"] == NOT_ASKED:
            pytest.skip(NOT_ASKED)
        if entry["problem"]:
            pytest.fail(entry["problem"], pytrace=False)
        return Reading(item, entry)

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

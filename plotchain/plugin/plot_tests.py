"""Makes a test of each item from every test function that takes `reading`."""

import re
from collections.abc import Generator

import pytest

from plotchain._util.text import sha256, without_log_commands
from plotchain.dataset.item import Item
from plotchain.models.redaction import redact
from plotchain.plugin.reading import Answers, Reading
from plotchain.running.run import Run
from plotchain.running.sources.base import NOT_ASKED


def item_of(test: pytest.Item) -> Item | None:
    """None for a test that is about no plot."""
    item = test.callspec.params.get("reading") if hasattr(test, "callspec") else None
    return item if isinstance(item, Item) else None


def _parameter_id(item: Item) -> str:
    """The item's id in a form that pytest leaves as it is."""
    plain = re.sub(r"[^A-Za-z0-9_.+-]", "_", item.id)
    return plain if plain == item.id else f"{plain}~{sha256(item.id)[:8]}"


class PlotTests:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._first_of_function: dict[object, pytest.Function] = {}

    def pytest_generate_tests(self, metafunc: pytest.Metafunc) -> None:
        if "reading" in metafunc.fixturenames:
            items = self._run.items
            metafunc.parametrize("reading", items, ids=list(map(_parameter_id, items)), indirect=True)

    def pytest_itemcollected(self, item: pytest.Item) -> None:
        if plot := item_of(item):
            item.extra_keyword_matches.update((plot.id, plot.family, plot.difficulty))
            if isinstance(item, pytest.Function):
                self._share_location(item)

    def _share_location(self, test: pytest.Function) -> None:
        """pytest would look for the same source file once for every item."""
        file, line, _ = self._first_of_function.setdefault(test.function, test).location
        test.location = file, line, test.getmodpath()

    @pytest.fixture
    def reading(self, request: pytest.FixtureRequest) -> Reading:
        """One item with the model's answers. Without a reply this fails, so an outage is an error and never a miss.

        The reply came before the test began, so nothing that happens to a test can lose one or buy it again.
        """
        item: Item = request.param
        entry = self._run.entries.get(item.id)
        if entry is None or entry["problem"] == NOT_ASKED.problem:
            pytest.skip("not needed for the verdict" if self._run.is_decided_early else NOT_ASKED.problem)
        if entry["problem"]:
            pytest.fail(entry["problem"], pytrace=False)
        return Reading(item, self._run.policy, Answers(entry))

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        report.sections = [(title, without_log_commands(redact(text))) for title, text in report.sections]
        return report

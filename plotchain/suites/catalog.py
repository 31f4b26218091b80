"""The suites that come with PlotChain. A new one is added to `SUITES`, and named nowhere else."""

from collections.abc import Collection

from plotchain._util.errors import PlotChainError
from plotchain._util.text import quoted, suggestion
from plotchain.dataset.item import Item
from plotchain.suites.curves.definition import CURVES
from plotchain.suites.engine.suite import EngineSuite
from plotchain.suites.suite import Suite
from plotchain.suites.v1.definition import V1
from plotchain.suites.v2.definition import V2

SUITES: dict[str, Suite] = {suite.name: suite for suite in (V1, V2, CURVES)}
DEFAULT_SUITE: Suite = V1


def suite_named(name: str) -> Suite:
    if name not in SUITES:
        raise PlotChainError(f"unknown suite {quoted(name)}; {suggestion(name, SUITES)}")
    return SUITES[name]


def suite_of(item: Item) -> Suite | None:
    """Finds the suite that made an item. Anyone else's plot has none, even with the same family and field names."""
    return next((suite for suite in SUITES.values() if suite.made(item)), None)


def engine_suite_for(families: Collection[str]) -> Suite:
    """Finds the first suite on the engine that has the most of these families. The others are the user's modules."""
    on_engine = [suite for suite in SUITES.values() if isinstance(suite, EngineSuite)]
    return max(on_engine, key=lambda suite: len(set(families) & set(suite.families)))

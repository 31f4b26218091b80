"""The suites that come with PlotChain."""

from plotchain._util.errors import PlotChainError
from plotchain._util.text import quoted, suggestion
from plotchain.dataset.item import Item
from plotchain.suites.suite import Suite
from plotchain.suites.v1.definition import V1
from plotchain.suites.v2.definition import V2

SUITES = {suite.name: suite for suite in (V1, V2)}
DEFAULT_SUITE = V1


def suite_named(name: str) -> Suite:
    if name not in SUITES:
        raise PlotChainError(f"unknown suite {quoted(name)}; {suggestion(name, SUITES)}")
    return SUITES[name]


def suite_of(item: Item) -> Suite | None:
    """None for anyone else's plot, even one with the same family and field names."""
    return next((suite for suite in SUITES.values() if suite.made(item)), None)

"""A run with tools, against a server that holds it to the vendors' rules."""

from functools import cache

import pytest

from plotchain.models.providers import connect
from tests.support.datasets import right
from tests.support.standin import KEYS
from tests.support.vendors import Vendor

LEFT_HALF = {"left": 0, "top": 0, "right": 0.5, "bottom": 1}
CORNER = {"left": 0.5, "top": 0.5, "right": 1, "bottom": 1}
PRICE = (10, 100)
TURN_USD = 0.02  # at that price


def taking_turns(*turns):
    """A model that makes these lists of calls, one to a turn, and then answers rightly."""

    def model(dialogue):
        taken = len(dialogue.exchanges)
        return turns[taken] if taken < len(turns) and dialogue.may_call else right(dialogue.plot)

    return model


ZOOMS_TWICE = taking_turns([("zoom", LEFT_HALF)], [("zoom", CORNER)])


@pytest.fixture
def vendor(server):
    server.respond = Vendor(ZOOMS_TWICE)
    return server.respond


@pytest.fixture
def ask(evaluate, server, vendor, monkeypatch):
    """`evaluate` with zoom, on the first item unless told otherwise."""
    for name, key in KEYS.items():
        monkeypatch.setenv(name, key)
    # The rules are the same for small pictures, which are much quicker to make.
    monkeypatch.setattr("plotchain.running.tools.zoom._PIXELS", 10_000)

    # A client is slow to build, as it loads the system's certificates.
    monkeypatch.setattr("plotchain.running.sources.live.connect", cache(connect))

    def run(model="gpt-5.4", **options):
        version = "/v1" if model.startswith(("gpt", "compat")) else ""
        defaults = {"endpoint": server.url + version, "tools": "zoom", "price": PRICE, "sample": 1}
        return evaluate(model, **defaults | options)

    return run


def reply_in(report):
    return report["items"][0]["reply"]

"""A user's own pipeline states its cost, and the steps that it took."""

import json
from decimal import Decimal

import pytest

from plotchain import Response, load_report
from tests.support.datasets import right
from tests.support.standin import KEY

BOX = {"left": 0.1, "top": 0.2, "right": 0.5, "bottom": 1}
BLANK = {"tool": "", "arguments": {}, "box": None, "result": None, "error": None}


def responding(**details):
    return lambda image, prompt: Response(right(image), **details)


def test_a_stated_cost_and_trace_are_recorded_and_replayed(evaluate, work):
    read = responding(cost_usd=Decimal("0.25"), trace=[{"tool": "zoom", "arguments": BOX, "result": b"crop"}])
    evaluate(read, take="one")
    evaluate(read, take="one", replay=True, report=work.report)
    report = load_report(work.report)
    step = {"tool": "zoom", "arguments": BOX, "box": [0.1, 0.2, 0.5, 1], "result": "4 bytes", "error": None}
    assert report["items"][0]["reply"]["trace"] == [step]
    assert report["cost"]["usd"] == 2


def test_a_stated_cost_counts_against_the_budget(evaluate):
    assert evaluate(responding(cost_usd=0.25), max_cost=0.8)["sources"]["live"] == 3


@pytest.mark.parametrize(("cost", "number"), [(0, 2), (None, 1), (float("nan"), 1), (-1, 1), ("dear", 1)])
def test_only_a_cassette_with_a_cost_is_closed_to_releases_that_would_ignore_it(evaluate, work, cost, number):
    evaluate(responding(cost_usd=cost))
    assert json.loads(work.replies()[0].read_text())["format"] == number


@pytest.mark.parametrize(
    ("given", "step"),
    [
        ("looked twice", {"result": "looked twice"}),
        ({"name": "ocr", "language": "en"}, {"tool": "ocr", "arguments": {"language": "en"}}),
        ({"box": (0.5, 0, 0.2, 1)}, {}),
        ({"arguments": {"x": float("inf")}}, {"arguments": '{"x": Infinity}'}),
        ({"error": f"401 for {KEY} \ud83d"}, {"error": "401 for [redacted] \\ud83d"}),
    ],
)
def test_any_step_gets_the_one_shape(evaluate, work, given, step):
    evaluate(responding(trace=[given]), report=work.report)
    assert load_report(work.report)["items"][0]["reply"]["trace"] == [BLANK | step]

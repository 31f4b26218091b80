"""Tools are part of a take, and what cannot work is refused before a call."""

import json
import sys

import pytest

from plotchain import PlotChainError
from tests.support.datasets import right
from tests.support.standin import MODELS


@pytest.mark.parametrize(
    ("first", "second", "said"),
    [
        ({"tools": None}, {}, "was recorded with no --tools. To ask"),
        ({}, {"tools": None}, r'was recorded with tools \["zoom"\]. To ask'),
        ({}, {"max_turns": 4}, "max_turns 10, not 4"),
        ({}, {"tools": None, "max_turns": 4, "replay": True}, "max_turns 10, not 4"),
        ({"tools": None}, {"replay": True}, "no --tools"),
    ],
)
def test_a_take_keeps_to_its_tools(ask, vendor, first, second, said):
    vendor.model = lambda dialogue: right(dialogue.plot)
    ask(**first)
    with pytest.raises(PlotChainError, match=said):
        ask(**second)


@pytest.mark.parametrize(("tools", "number"), [("zoom", 2), ([], 1)])
def test_only_a_take_with_tools_is_closed_to_earlier_releases(ask, vendor, work, tools, number):
    vendor.model = lambda dialogue: right(dialogue.plot)
    ask(tools=tools)
    assert [json.loads(path.read_text())["format"] for path in work.cassettes.rglob("*.json")] == [number] * 2


@pytest.mark.parametrize(
    ("model", "options", "said"),
    [
        ("python:mine:read", {}, "--tools needs a model behind an API.*Response"),
        ("blind", {}, "--tools needs a model behind an API"),
        ("answers:sheet.csv", {}, "--tools needs a model behind an API"),
        ("gpt-5.4", {"tools": None, "max_turns": 3}, "--max-turns needs --tools"),
        ("gpt-5.4", {"tools": "zom"}, "--tools must be zoom or module:function"),
        ("gpt-5.4", {"tools": "zoom,mine:zoom"}, "two tools named"),
        ("gpt-5.4", {"tools": [lambda image: ""]}, "with def"),
        ("gpt-5.4", {"max_turns": 0}, "--max-turns must be a whole number"),
        ("gpt-5.4", {"extra": {"tool_choice": "required"}}, "--extra cannot set"),
        (MODELS["gemini"], {"structured_output": True}, "before Gemini 3"),
    ],
)
def test_what_cannot_work_is_refused(ask, model, options, said):
    if not model.startswith(("gpt", "gemini")):
        options = options | {"endpoint": None}
    with pytest.raises(PlotChainError, match=said):
        ask(model, **options)


def test_a_replay_loads_no_tool_and_no_sdk(ask, work):
    (work.folder / "mine.py").write_text("def count(image: bytes) -> str:\n    return '3'\n")
    ask(tools="mine:count,zoom")
    replay = (
        "import sys, plotchain\n"
        "report = plotchain.evaluate('gpt-5.4', dataset='dataset', tools='zoom, mine:count', sample=1, replay=True)\n"
        "print(report['sources']['replayed'], {'mine', 'openai', 'plotchain.running.tools'} & set(sys.modules))"
    )
    assert work.finish(work.start([sys.executable, "-c", replay], cwd=work.folder)).lines == ["1 set()"]


def test_a_dry_run_counts_all_turns(ask, record):
    options = ["--tools=zoom", "--price=10,100", "--dry-run", "--model=gpt-5.4"]
    _, guess = record(*options)
    assert "8 conversations to hold" in guess
    assert "600 out, in 3 turns (a guess" in guess
    assert "if each took 10 turns" in guess
    ask()
    assert "estimated cost: $0.42" in record(*options)[1]

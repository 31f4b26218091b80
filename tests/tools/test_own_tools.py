"""A user's functions as tools."""

import io
import sys
from typing import Annotated, Literal

import pytest
from PIL import Image
from pydantic import Field

from plotchain import PlotChainError
from tests.tools.conftest import TURN_USD, reply_in, taking_turns


def pixel(image: bytes, x: Annotated[int, Field(description="From the left.")], schema: Literal["a", "b"] = "a") -> str:
    """Gives the grey of a pixel."""
    return f"{Image.open(io.BytesIO(image)).getpixel((x, 0))} {schema}"


def test_annotations_give_the_schema_and_the_docstring_the_description(ask, vendor):
    vendor.model = taking_turns([("pixel", {"x": "3"})])
    report = ask(tools=[pixel])
    [declared] = vendor.dialogues[0].tools
    assert declared["description"] == "Gives the grey of a pixel."
    assert declared["parameters"]["required"] == ["x"]
    assert declared["parameters"]["properties"] == {
        "x": {"type": "integer", "description": "From the left."},
        "schema": {"type": "string", "enum": ["a", "b"], "default": "a"},
    }
    assert reply_in(report)["trace"] == [
        {"tool": "pixel", "arguments": {"x": "3"}, "box": None, "result": "255 a", "error": None}
    ]


def test_bad_arguments_go_back_to_the_model(ask, vendor):
    calls = [{}, {"x": "__import__('os')"}, {"x": 1, "image": "other"}, [1]]
    vendor.model = taking_turns([("pixel", arguments) for arguments in calls])
    assert ask(tools=pixel)["items"][0]["passed"]
    missing, wrong, unknown, no_object = vendor.dialogues[1].exchanges[0].errors
    assert "x: Field required" in missing
    assert "x: Input should be a valid integer" in wrong
    assert "image: Extra inputs" in unknown
    assert "must be a JSON object" in no_object


@pytest.mark.parametrize(
    ("trouble", "said"),
    [(ValueError("no legend"), "no legend"), (SystemExit(1), "SystemExit"), (None, "NoneType"), (b"text", "returned")],
)
def test_a_crash_is_a_failed_call_and_costs_no_turn(ask, vendor, trouble, said):
    outcomes = [{"lines": 2}, trouble]

    async def legend(image):
        if isinstance(outcome := outcomes.pop(), BaseException):
            raise outcome
        return outcome

    vendor.model = taking_turns([("legend", {})])
    item = ask(tools=[legend])["items"][0]
    assert item["passed"] is None
    assert said in item["problem"]
    assert ask(tools=[legend])["items"][0]["passed"]
    assert [dialogue.results for dialogue in vendor.dialogues] == [[], ['{"lines": 2}']]


@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("import absent_module", "No module named"),
        ("def look(): pass", "first parameter must take the picture"),
        ("def look(x: float): pass", "first parameter must take the picture"),
        ("def look(image, *others): pass", r"cannot give \*others"),
        ("import io\ndef look(image, file: io.BytesIO): pass", "BytesIO"),
    ],
)
def test_a_tool_that_cannot_be_used_is_refused_before_any_call(ask, server, work, source, said):
    (work.folder / "mine.py").write_text(source)
    with pytest.raises(PlotChainError, match=f"cannot use mine:look as a tool: .*{said}"):
        ask(tools="mine:look")
    assert not server.seen


@pytest.mark.parametrize("options", [{}, {"max_cost": 1.5 * TURN_USD}], ids=["finished", "unfinished"])
def test_the_modules_of_a_tool_are_code_behind_the_recording(ask, vendor, work, options):
    (work.folder / "mine.py").write_text("import scale\ndef look(image):\n    return scale.NAME\n")
    (work.folder / "scale.py").write_text("NAME = 'log'\n")
    vendor.model = taking_turns([("look", {})])
    ask(tools="mine:look", **options)
    (work.folder / "scale.py").write_text("NAME = 'linear'\n")
    with pytest.raises(PlotChainError, match="the source of scale has changed"):
        ask(tools="mine:look")


def test_a_tool_that_crashed_can_be_mended_within_its_take(ask, vendor, work):
    (work.folder / "mine.py").write_text("def look(image):\n    return 1 / 0\n")
    vendor.model = taking_turns([("look", {})])
    ask(tools="mine:look")
    (work.folder / "mine.py").write_text("def look(image):\n    return 'mended'\n")
    del sys.modules["mine"]
    assert ask(tools="mine:look")["items"][0]["passed"]
    assert len(vendor.dialogues) == 2


def test_a_tool_that_was_passed_as_an_object_counts_too(ask):
    def saying(word):
        def look(image):
            return word

        return look

    ask(tools=[saying("log")])
    with pytest.raises(PlotChainError, match=r":look\) has changed"):
        ask(tools=[saying("linear")])

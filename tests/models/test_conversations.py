"""Tools, tool calls and their results, in each vendor's format and through its real SDK."""

import base64
import json
from dataclasses import asdict

import pytest

from plotchain.models.messages import Tool, ToolCall, ToolResult, ToolResults, Turn
from plotchain.models.reply import Reply
from tests.models.conftest import ANSWER
from tests.support.standin import MODELS, SIGNATURE, Http, calling_tools

every_provider = pytest.mark.parametrize("provider", MODELS)

SCHEMA = {"type": "object", "properties": {"left_edge": {"type": "number"}}}
ZOOM = Tool("zoom", "Enlarges a part.", SCHEMA)
CALLS = [("zoom", {"left_edge": 0.5}), ("zoom", {})]
PICTURE = b"\x89PNG\r\n\x1a\ncrop"
BASE64 = base64.b64encode(PICTURE).decode()
DATA_URL = f"data:image/png;base64,{BASE64}"

DECLARED = {
    "openai": {"type": "function", **asdict(ZOOM), "strict": False},
    "compat": {"type": "function", "function": asdict(ZOOM)},
    "anthropic": {"name": "zoom", "description": ZOOM.description, "input_schema": SCHEMA},
    "gemini": {
        "functionDeclarations": [{"name": "zoom", "description": ZOOM.description, "parametersJsonSchema": SCHEMA}]
    },
}

GEMINI_PICTURE = {"inlineData": {"data": BASE64, "mime_type": "image/png"}}
GEMINI_FIRST = {"id": "c0", "name": "zoom", "response": {"output": "The picture follows."}}
GEMINI_SECOND = {"functionResponse": {"id": "c1", "name": "zoom", "response": {"output": "No box."}}}
CLAUDE_PICTURE = {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": BASE64}}
RESULTS = {
    "openai": [
        {
            "type": "function_call_output",
            "call_id": "c0",
            "output": [{"type": "input_image", "image_url": DATA_URL, "detail": "auto"}],
        },
        {"type": "function_call_output", "call_id": "c1", "output": "No box."},
    ],
    "compat": [
        {"role": "tool", "tool_call_id": "c0", "content": "The picture follows."},
        {"role": "tool", "tool_call_id": "c1", "content": "No box."},
        {"role": "user", "content": [{"type": "image_url", "image_url": {"url": DATA_URL}}]},
    ],
    "anthropic": [
        {
            "role": "user",
            "content": [
                {"type": "tool_result", "tool_use_id": "c0", "content": [CLAUDE_PICTURE]},
                {"type": "tool_result", "tool_use_id": "c1", "content": "No box."},
            ],
        }
    ],
    "gemini": [{"role": "user", "parts": [{"functionResponse": GEMINI_FIRST}, GEMINI_PICTURE, GEMINI_SECOND]}],
}


def echo_of(provider, body):
    if provider == "openai":
        return body["output"]
    if provider == "anthropic":
        return [{"role": "assistant", "content": body["content"]}]
    if provider == "gemini":
        return [{"role": "model", "parts": body["candidates"][0]["content"]["parts"]}]
    return [body["choices"][0]["message"]]


def two_turns(attempt, model, body):
    turn = attempt(model, Http(200, body), tools=(ZOOM,), image=PICTURE)
    first, second = turn.tool_calls
    results = ToolResults((ToolResult(first, PICTURE), ToolResult(second, "No box.")))
    return attempt(model, tools=(ZOOM,), image=PICTURE, later_messages=(turn, results))


@every_provider
def test_tools_are_declared_only_if_there_are_some(attempt, stand_in, provider):
    attempt(provider, tools=(ZOOM,))
    attempt(provider)
    with_tools, without = stand_in.seen
    assert with_tools.body["tools"] == [DECLARED[provider]]
    assert "tools" not in without.body


@every_provider
def test_a_request_for_tools_is_a_turn(attempt, provider):
    turn = attempt(provider, Http(200, calling_tools(provider, *CALLS)), tools=(ZOOM,))
    assert turn.tool_calls == (ToolCall("c0", "zoom", '{"left_edge": 0.5}'), ToolCall("c1", "zoom", "{}"))
    assert turn.text == ""
    assert turn.output_tokens == 100


@every_provider
def test_the_next_request_only_appends_the_turn_unchanged_and_the_results(attempt, stand_in, provider):
    body = calling_tools(provider, *CALLS)
    reply = two_turns(attempt, provider, body)
    first, second = (seen.messages for seen in stand_in.seen)
    assert second == first + echo_of(provider, body) + RESULTS[provider]
    assert type(reply) is Reply
    assert reply.text == ANSWER


def test_gemini_3_gets_a_picture_inside_the_result(attempt, stand_in):
    two_turns(attempt, "gemini-3.8-flash", calling_tools("gemini", *CALLS))
    first = {"functionResponse": GEMINI_FIRST | {"parts": [GEMINI_PICTURE]}}
    assert stand_in.seen[1].parts == [first, GEMINI_SECOND]


def test_a_tool_call_that_was_cut_off_is_not_to_be_run(attempt):
    body = calling_tools("anthropic", *CALLS) | {"stop_reason": "max_tokens"}
    reply = attempt("anthropic", Http(200, body), tools=(ZOOM,))
    assert not isinstance(reply, Turn)
    assert reply.ending == "truncated"


def chat_delta(**call):
    return {"choices": [{"delta": {"tool_calls": [{"index": 0, **call}]}}]}


STREAMS = {
    "compat": [
        chat_delta(id="c0", function={"name": "zoom", "arguments": '{"left_edge"'}),
        chat_delta(function={"arguments": ": 0.5}"}),
        {"choices": [{"delta": {"reasoning_content": SIGNATURE}, "finish_reason": "tool_calls"}]},
    ],
    "anthropic": [
        {"type": "message_start", "message": {"usage": {"input_tokens": 1000}}},
        {"index": 0, "content_block": {"type": "thinking", "thinking": ""}},
        {"index": 0, "delta": {"signature": SIGNATURE}},
        {"index": 1, "content_block": {"type": "tool_use", "id": "c0", "name": "zoom", "input": {}}},
        {"index": 1, "delta": {"partial_json": '{"left_edge"'}},
        {"index": 1, "delta": {"partial_json": ": 0.5}"}},
        {"delta": {"stop_reason": "tool_use"}, "usage": {"output_tokens": 100}},
    ],
}


@pytest.mark.parametrize("provider", STREAMS)
def test_a_streamed_tool_call_is_joined(attempt, provider):
    stream = "".join(f"data: {json.dumps(event)}\n\n" for event in STREAMS[provider])
    turn = attempt(provider, Http(200, stream), tools=(ZOOM,))
    assert turn.tool_calls == (ToolCall("c0", "zoom", '{"left_edge": 0.5}'),)
    assert SIGNATURE in json.dumps(turn.vendor_items)

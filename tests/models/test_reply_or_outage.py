"""A server's trouble is never a reply, and a paid reply is never trouble."""

import json
from dataclasses import asdict
from pathlib import Path

import pytest

from plotchain._util.errors import PlotChainError
from plotchain.models.endings import judged_again
from plotchain.models.failures import Fatal, Transient
from plotchain.models.reply import Reply
from plotchain.models.settings import Settings
from plotchain.scoring.parsing import parse_reply
from tests.models.conftest import ANSWER, FIELDS
from tests.support.standin import DROP, MODELS, Http, calling_tools, error, success
from tests.support.workspace import CHECKOUT

CASES = json.loads(Path(__file__).with_name("responses.json").read_text())
VALUES = json.loads(ANSWER)
every_provider = pytest.mark.parametrize("provider", MODELS)


def result_of(outcome, provider):
    if not isinstance(outcome, Reply):
        return "error" if isinstance(outcome, Transient) else "stop" if isinstance(outcome, Fatal) else outcome
    assert judged_again(outcome, provider, FIELDS) == outcome
    parsed = parse_reply(outcome.text, FIELDS, outcome.ending)
    return parsed.values if parsed.status == "ok" else parsed.status


@pytest.mark.parametrize("case", CASES)
def test_reported_responses(attempt, case):
    provider = case["provider"]
    assert result_of(attempt(provider, Http(case["status"], case["body"])), provider) == case["expected"]


@every_provider
@pytest.mark.parametrize(
    ("reason", "text", "expected"),
    [
        ("new_reason", ANSWER, VALUES),
        ("new_reason", f"```json\n{ANSWER}\n```\nRead at the corner.", VALUES),
        ("new_reason", "The flat part sits at", "error"),
        ("new_reason", '{"error": "overloaded"}', "error"),
        ("new_reason", f"Draft: {ANSWER}. On a closer look the", "error"),
        ("OTHER", "", "error"),
        ("MALFORMED_FUNCTION_CALL", "", "empty"),
        ("UNEXPECTED_TOOL_CALL", "", "empty"),
        ("TOO_MANY_TOOL_CALLS", "Let me look.", "unparsable"),
        ("abort", f"Draft: {ANSWER}. That is wrong.", "error"),
        ("abort", ANSWER, VALUES),
        ("content_filter_error", "", "error"),
        ("rate_limit", "", "error"),
        ("MAX_TOKENS", f"Draft: {ANSWER}", "truncated"),
        ("context_length_exceeded", f"Draft: {ANSWER}", "truncated"),
        ("SAFETY", "", "refused"),
        ("output_moderation", "", "refused"),
        ("PUP_LIMITED_DISABLED", "", "stop"),
        (None, "I cannot read this plot.", "unparsable"),
        (None, "", "empty"),
    ],
)
def test_a_finish_reason_means_the_same_from_any_provider(attempt, provider, reason, text, expected):
    assert result_of(attempt(provider, Http(200, success(provider, text, reason))), provider) == expected


ZEROS = dict.fromkeys(("input_tokens", "output_tokens", "prompt_tokens", "completion_tokens", "promptTokenCount"), 0)


@every_provider
@pytest.mark.parametrize(
    ("usage", "text", "expected"),
    [
        (ZEROS, "", "error"),
        (ZEROS, "All backends are busy.", "error"),
        (ZEROS, ANSWER, VALUES),
        (None, " ", "error"),
        (None, "Error: upstream closed the connection", "error"),
        (None, "Error bars hide the curve.", "unparsable"),
        (None, ANSWER, VALUES),
    ],
)
def test_without_tokens_only_the_text_shows_that_a_model_ran(attempt, provider, usage, text, expected):
    body = success(provider, text) | {"usage": usage, "usageMetadata": usage}
    assert result_of(attempt(provider, Http(200, body)), provider) == expected


@pytest.mark.parametrize(
    ("provider", "content"),
    [
        ("openai", {"output": [{"type": "function_call", "arguments": ANSWER}]}),
        ("anthropic", {"stop_reason": "tool_use", "content": [{"type": "tool_use", "input": VALUES}]}),
        ("gemini", {"candidates": [{"content": {"parts": [{"functionCall": {"args": VALUES}}]}}]}),
        ("compat", {"choices": [{"message": {"content": "Here.", "function_call": {"arguments": VALUES}}}]}),
    ],
)
def test_an_answer_in_a_tool_call_is_read(attempt, provider, content):
    assert result_of(attempt(provider, Http(200, success(provider, "") | content)), provider) == VALUES


OFFER = Settings(extra={"tools": [{"name": "crop"}]})
CROP = ("crop", {"x": 0, "y": 0, "width": 50, "height": 50})


@every_provider
@pytest.mark.parametrize("fields", [FIELDS, ("width",)])
def test_a_request_for_a_tool_from_extra_is_no_answer(attempt, provider, fields):
    failure = attempt(provider, Http(200, calling_tools(provider, CROP)), settings=OFFER, fields=fields)
    assert type(failure) is Fatal
    assert "'crop'" in str(failure)
    assert failure.billed.output_tokens == 100


@every_provider
def test_an_answer_through_a_tool_from_extra_is_read(attempt, provider):
    body = calling_tools(provider, CROP, ("submit", VALUES | {"why": "the corner"}))
    assert result_of(attempt(provider, Http(200, body), settings=OFFER), provider) == VALUES


@every_provider
def test_a_call_to_a_tool_that_nobody_offered_is_the_models_failure(attempt, provider):
    reply = attempt(provider, Http(200, calling_tools(provider, CROP)))
    assert reply.text.startswith("crop({")
    assert not parse_reply(reply.text, FIELDS).strict_json


def test_a_stored_request_for_a_tool_is_no_answer():
    stored = Reply(json.dumps(CROP[1]), finish_reason="tool_calls", sent=OFFER.extra, output_tokens=30)
    assert judged_again(stored, "compat", FIELDS) is None


@pytest.mark.parametrize(
    ("response", "expected"),
    [
        (DROP, True),
        (Http(504, "Gateway timeout"), True),
        (Http(200, 'data: {"choices": [{"delta": {"content": "The"}}]}\n\n'), True),
        (Http(200, "<html>Sign in to the Wi-Fi</html>"), False),
        (error(503, "busy"), False),
        (error(429, "slow down"), False),
    ],
)
def test_a_failed_attempt_says_if_it_may_have_been_billed(attempt, response, expected):
    assert attempt("compat", response).may_be_billed is expected


@every_provider
def test_a_failed_attempt_says_what_it_was_billed(attempt, provider):
    for body in (success(provider, "", "new_reason"), success(provider, "The") | {"error": {"message": "lost"}}):
        billed = attempt(provider, Http(200, body)).billed
        assert (billed.input_tokens, billed.output_tokens, billed.model_version) == (1000, 100, "stand-in-1")
    assert attempt(provider, Http(503, "down")).billed is None


@pytest.mark.parametrize(
    ("text", "ending", "reason", "tokens", "expected"),
    [
        ("The flat part sits at", "complete", "insufficient_system_resource", 30, True),
        ("", "complete", "stop", 0, True),
        ("", "complete", None, 0, True),
        ("[gateway error] backend answered 503", "complete", "stop", 0, True),
        ("", "truncated", "MALFORMED_RESPONSE", 0, True),
        ("", "refused", "PUP_LIMITED_DISABLED", 0, True),
        (ANSWER, "complete", "new_reason", 30, False),
        ("", "complete", "stop", 30, False),
        ("", "truncated", "length", 30, False),
        ("No.", "refused", None, 30, False),
    ],
)
def test_what_the_first_release_stored(text, ending, reason, tokens, expected):
    reply = Reply(text, ending, reason, {"max_tokens": 256}, input_tokens=700, output_tokens=tokens)
    assert (judged_again(reply, "compat", FIELDS) is None) is expected
    assert judged_again(reply, "python", FIELDS) == reply


def test_imported_and_real_replies_are_no_outage():
    assert judged_again(Reply(""), "openai", FIELDS)
    real = [json.loads(path.read_text()) for path in (CHECKOUT / "cassettes").rglob("[0-9a-f]*-*.json")]
    assert real and all(judged_again(Reply.from_stored(stored), "compat", FIELDS) for stored in real)


def test_a_reply_loads_what_it_stored_and_names_a_wrong_key():
    reply = Reply("x", "truncated", "length", {"a": 1}, "m", 9, 2, 7, 3, 0.5, "2026-01-01", 4, "flex")
    assert Reply.from_stored(asdict(reply)) == reply
    with pytest.raises(PlotChainError, match='"cache_write_tokens" is missing or wrong'):
        Reply.from_stored(asdict(reply) | {"cache_write_tokens": "4"})


def test_a_draft_that_the_first_release_took_for_complete_is_cut_off():
    stored = Reply('{"gain_db": 10}. But', finish_reason="model_context_window_exceeded", output_tokens=30)
    assert judged_again(stored, "compat", FIELDS).ending == "truncated"

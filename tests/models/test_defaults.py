"""The settings that a new take gets, and that an old one keeps."""

from dataclasses import asdict

import pytest

from plotchain.models.defaults import settings_for
from plotchain.models.names import Model
from plotchain.models.settings import DEFAULT_OUTPUT_CAP, DEFAULT_TIMEOUT_S, Settings

EFFORT = Settings(reasoning_effort="high")
ADAPTIVE = {"type": "adaptive"}


@pytest.mark.parametrize(
    ("model", "temperature"),
    [
        ("claude-sonnet-4-5", None),
        ("bedrock:anthropic.claude-opus-4-7", None),
        ("bedrock:us.anthropic.claude-sonnet-4-5-20250929-v1:0", 0),
        ("vertex:claude-sonnet-4-5@20250929", 0),
        ("anthropic:another-vendors-model", 0),
        ("gemini-3.5-flash", 0),
        ("gemini-3.6-flash", None),
        ("vertex:gemini-4-argon", None),
        ("gemini-flash-latest", None),
        ("gpt-4.1", 0),
        ("python:mine:ask", 0),
    ],
)
def test_a_new_take_sends_a_temperature_only_where_it_counts(model, temperature):
    assert settings_for(Model.parse(model), Settings(), None) == Settings(temperature=temperature)


def test_a_chosen_temperature_is_sent():
    claude = Model.parse("claude-opus-4-7")
    assert settings_for(claude, Settings(temperature=0.5), None).temperature == 0.5
    assert settings_for(claude, Settings(), None, temperature_is_explicit=True).temperature == 0


@pytest.mark.parametrize(
    ("model", "wanted", "thinking"),
    [
        ("claude-opus-4-6", EFFORT, ADAPTIVE),
        ("claude-opus-4-8", EFFORT, ADAPTIVE),
        ("bedrock:us.anthropic.claude-opus-4-6-v1", EFFORT, ADAPTIVE),
        ("claude-opus-4-5", EFFORT, None),
        ("claude-opus-4-7", Settings(), None),
        ("claude-opus-4-7", Settings(reasoning_effort="high", extra={"thinking": None}), None),
    ],
)
def test_an_effort_turns_thinking_on(attempt, stand_in, model, wanted, thinking):
    attempt(model, settings=settings_for(Model.parse(model), wanted, None))
    (seen,) = stand_in.seen
    assert seen.body.get("thinking") == thinking
    assert "temperature" not in seen.body


@pytest.mark.parametrize("model", ["claude-opus-4-7", "gemini-3.8-flash", "gpt-4.1"])
@pytest.mark.parametrize(
    "wanted", [Settings(), EFFORT, Settings(None, reasoning_effort="low"), Settings(extra={"thinking": ADAPTIVE})]
)
def test_the_same_options_continue_an_old_take_and_a_new_one(model, wanted):
    model = Model.parse(model)
    assert settings_for(model, wanted, asdict(wanted)) == wanted
    new = settings_for(model, wanted, None)
    assert settings_for(model, wanted, asdict(new)) == new


def test_a_changed_option_still_differs_from_the_recording():
    claude = Model.parse("claude-opus-4-7")
    assert settings_for(claude, Settings(), asdict(Settings(temperature=0.5))).temperature != 0.5
    assert settings_for(claude, Settings(), asdict(settings_for(claude, EFFORT, None))).extra == {}


def test_gemini_gets_minus_one_as_a_budget(attempt, stand_in):
    attempt("gemini", settings=Settings(reasoning_effort="-1"))
    assert stand_in.seen[0].settings["thinkingConfig"] == {"thinkingBudget": -1}


def test_a_slow_model_reaches_the_default_cap_before_the_default_timeout():
    tokens_a_second = 15
    assert DEFAULT_OUTPUT_CAP / tokens_a_second < DEFAULT_TIMEOUT_S

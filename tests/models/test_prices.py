"""What a reply costs, from the response to the dollars."""

import warnings
from dataclasses import replace

import pytest

from plotchain.models.cost import PriceList
from plotchain.models.names import Model
from plotchain.models.reply import Reply
from tests.models.conftest import ANSWER
from tests.support.standin import Http, success

REPLY = Reply("", input_tokens=1000, output_tokens=100, recorded_at="2026-12-01T00:00:00+00:00")
GPT_4_1 = pytest.approx(0.0028)


def cost(model, reply=REPLY, *, endpoint=None, override=None, **changes):
    return PriceList(Model.parse(model), endpoint, override).cost_of(replace(reply, **changes))


def test_reasoning_that_only_the_total_counts_is_output(attempt):
    usage = {"prompt_tokens": 700, "completion_tokens": 30, "total_tokens": 1230}
    assert attempt("compat", Http(200, success("compat", ANSWER) | {"usage": usage})).output_tokens == 530


@pytest.mark.parametrize(
    ("provider", "model", "usage"),
    [
        ("openai", "gpt-5.6-sol", {"input_tokens": 1000, "input_tokens_details": {"cache_write_tokens": 1000}}),
        ("compat", "gpt-5.6-sol", {"prompt_tokens": 1000, "prompt_tokens_details": {"cache_write_tokens": 1000}}),
        ("anthropic", "claude-sonnet-4-5", {"input_tokens": 0, "cache_creation_input_tokens": 1000}),
    ],
)
def test_a_cache_write_costs_a_quarter_more(attempt, provider, model, usage):
    reply = replace(attempt(provider, Http(200, success(provider, ANSWER) | {"usage": usage})), output_tokens=0)
    assert cost(model, reply) == pytest.approx(1.25 * cost(model, reply, cache_write_tokens=0))


def test_the_service_tier_counts(attempt):
    reply = attempt("openai", Http(200, success("openai", ANSWER) | {"service_tier": "priority"}))
    assert cost("gpt-5.6-sol", reply) == pytest.approx(2 * cost("gpt-5.6-sol", reply, service_tier="default"))
    body = success("gemini", ANSWER)
    body["usageMetadata"]["trafficType"] = "ON_DEMAND_PRIORITY"
    reply = attempt("gemini", Http(200, body))
    assert cost("gemini-4-argon", reply) > cost("gemini-4-argon", reply, service_tier=None)


@pytest.mark.parametrize("model", ["azure:prod", "azure:gpt-4o-mini", "openai:prod", "python:mine:ask"])
def test_the_model_that_the_reply_names_sets_the_price(model):
    assert cost(model, model_version="gpt-4.1-2025-04-14") == GPT_4_1


def test_the_requested_name_is_the_second_choice_and_a_local_model_has_no_price():
    assert cost("gpt-4.1", model_version="stand-in-1") == GPT_4_1
    assert cost("azure:prod") is cost("python:mine:ask") is None
    assert cost("compat:gpt-4.1", endpoint="http://localhost:8000/v1", model_version="gpt-4.1") is None


def test_bedrock_is_priced_by_the_region_in_the_requested_name():
    name, named = (
        "anthropic.claude-sonnet-4-5-20250929-v1:0",
        replace(REPLY, model_version="claude-sonnet-4-5-20250929"),
    )
    assert cost(f"bedrock:us.{name}", named) == pytest.approx(1.1 * cost(f"bedrock:global.{name}", named))


@pytest.mark.parametrize("model", ["gpt-4.1", "compat:mine", "python:mine:ask"])
def test_a_given_price_replaces_the_table(model):
    assert cost(model, override=(1, 10)) == pytest.approx(0.002)
    assert cost(model, override=(1, 10), output_tokens=None) is None


def test_a_block_without_usage_is_free_at_any_price():
    assert cost("azure:prod", Reply("Blocked.", "refused", input_tokens=0, output_tokens=0)) == 0


@pytest.mark.parametrize(
    ("model", "tier", "factor"),
    [
        ("gemini-3.8-flash", "priority", 1.8),
        ("vertex:gemini-2.5-pro", "priority", 1.8),
        ("gemini-3.8-flash", "flex", 0.5),
        ("gemini-4-argon", "priority", 1.8),
        ("vertex:gemini-3.8-flash", "on_demand", 1),
        ("azure:gpt-4.1", "priority", 1.75),
        ("azure:phi-4", "auto", 1),
    ],
)
def test_a_tier_counts_where_the_table_leaves_it_out(model, tier, factor):
    assert cost(model, service_tier=tier) == pytest.approx(factor * cost(model))


def test_vertex_keeps_the_price_of_a_model_that_the_gemini_api_reroutes():
    assert cost("vertex:gemini-2.5-pro") == pytest.approx((1000 * 1.25 + 100 * 10) / 1e6)
    assert cost("gemini-2.5-pro") == pytest.approx(cost("gemini-3.8-flash"))


def test_the_time_of_day_counts():
    def at(time):
        return cost("compat:deepseek-chat", endpoint="https://api.deepseek.com", recorded_at=f"2025-06-02T{time}")

    assert at("16:31:00+00:00") < at("16:29:00+00:00")
    assert at("18:29:00+02:00") == at("16:29:00+00:00")


def test_a_look_up_neither_warns_nor_touches_the_filters(monkeypatch):
    with warnings.catch_warnings(action="error"), monkeypatch.context() as patch:
        patch.delattr(warnings, "catch_warnings")
        assert cost("gpt-4.1", input_tokens=1234, output_tokens=0) == pytest.approx(1234 * 2e-6)


def test_geminis_tool_results_are_input(attempt):
    body = success("gemini", ANSWER)
    body["usageMetadata"]["toolUsePromptTokenCount"] = 500
    assert attempt("gemini", Http(200, body)).input_tokens == 1500

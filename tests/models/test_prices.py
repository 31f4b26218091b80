"""What a reply costs, from the response to the dollars."""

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

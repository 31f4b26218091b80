"""Whose error it is: the moment's, the item's or the run's."""

import json
import time
from email.utils import formatdate

import pytest

from plotchain.models.failures import Fatal, NeedsAdjustment, RateLimited, Rejected, Transient
from plotchain.models.reply import Reply
from plotchain.models.settings import Settings
from tests.models.conftest import ANSWER, PROMPT
from tests.support.standin import MODELS, Http, error, success


def routed(status, cause):
    return error(status, "Provider returned error", code=status, metadata={"raw": json.dumps({"error": cause})})


WAIT = {"retry-after": "2"}
FILTER_DOWN = {"error": {"code": "content_filter_error", "message": "The contents are not filtered"}}
MEANINGS = {
    Reply: [
        error(400, "No.", code="content_policy_violation"),
        error(400, "No.", innererror={"code": "ResponsibleAIPolicyViolation"}),
        error(403, "No.", metadata={"reasons": ["violence"]}),
        error(403, "Your organization's content filter flagged this. Your account may be suspended."),
        error(451, "No.", type="input_moderation"),
        error(500, "No.", code="data_inspection_failed"),
        error(400, "Output blocked by content filtering policy", type="invalid_request_error"),
        error(400, "Your prompt was flagged as potentially violating our usage policy.", code="invalid_prompt"),
        error(403, "Your request was rejected by our safety system.", type="permission_error"),
        error(200, "No.", code=403, metadata={"flagged_input": "the credit balance is too low"}),
        error(400, "litellm.BadRequestError: Error code: 400 - {'error': {'code': 'content_filter', 'param': None}}"),
        routed(502, {"message": "No.", "code": "content_filter"}),
        Http(200, {"base_resp": {"status_code": 1026, "status_msg": "input new_sensitive"}}),
    ],
    Fatal: [
        error(402, "Add credit.", metadata={"reason": "no_credit"}),
        error(429, "Your plan has ended. Please recharge."),
        error(429, "Your balance is exhausted."),
        error(429, "No.", WAIT, code="insufficient_user_quota"),
        error(429, "No.", details=[{"violations": [{"quotaId": "RequestsPerDayPerProject"}]}, {"retryDelay": "7s"}]),
        error(403, "Your account was suspended for violating our content policy."),
        error(403, "No.", code="unsupported_country_region_territory"),
        error(200, "No.", code=401),
        *(
            error(400, "No.", type="invalid_request_error", details={"error_code": code})
            for code in ("organization_on_hold", "cmek_key_disabled", "cmek_not_approved", "inference_geo_required")
        ),
        error(403, "Your key may not use this resource.", type="permission_error"),
        Http(200, {"error": "Unexpected endpoint or method. (POST /chat/completions). Returning 200 anyway"}),
        Http(200, "Unknown route"),
        Http(200, {"detail": "Not Found"}),
        Http(407, "<h1>Proxy Authentication Required</h1>"),
        Http(403, {"Message": "No."}, {"x-amzn-errortype": "ExpiredTokenException:http://internal/"}),
        Http(400, {"message": "The provided model identifier is invalid."}),
        Http(422, {"detail": [{"loc": ["body", "topp"], "msg": "Extra inputs are not permitted", "input": 1}]}),
    ],
    RateLimited: [
        error(429, "No.", WAIT, code="content_filter"),
        error(402, "Insufficient credits for now.", WAIT, metadata={"reason": "in_flight_budget_exhausted"}),
        error(429, "You exceeded your current quota, please check your plan and billing details."),
        error(429, "Rate limit on tokens per minute (TPM): Limit 30000, Used 20000, Requested 17384."),
        error(429, "This request would exceed the limit of 8,000 output tokens per minute. Reduce max_tokens."),
        error(200, "Later.", code="rate_limit_exceeded"),
        error(429, "Rate limit reached. Top up for a higher tier."),
        error(403, "Rate limit exceeded"),
        Http(400, {"message": "Later."}, {"x-amzn-errortype": "ThrottlingException"}),
    ],
    Transient: [
        error(503, "No.", WAIT, code="content_filter"),
        error(503, "The request was blocked by the content filter."),
        error(500, "No.", WAIT, code="content_filter"),
        error(400, "No.", code="content_filter", innererror={"content_filter_result": FILTER_DOWN}),
        error(503, "The moderation service is unavailable, so the request was rejected.", code="moderation_error"),
        error(500, "The model `m` does not exist on this replica."),
        error(400, "Odd.", {"x-should-retry": "true"}),
        error(400, "Odd.", type="overloaded_error"),
        error(498, "Flex tier capacity exceeded."),
        routed(502, {"message": "No.", "code": "insufficient_quota"}),
        Http(200, "<html>Blocked by the content filter of your company</html>"),
    ],
    Rejected: [
        error(403, "Forbidden"),
        Http(403, "Blocked by our content filtering policy"),
        Http(403, {"message": "The firewall blocked this site under the content filtering policy"}),
        error(200, "No.", code="empty_image_file"),
        error(200, "No.", code="invalid_image_url"),
        error(400, "User location is not supported for the API use.", status="FAILED_PRECONDITION"),
        error(500, "Broken for good.", {"x-should-retry": "false"}),
        error(200, "Bad picture.", code="invalid_image"),
        error(400, "`max_tokens` must be greater than the budget"),
        error(400, "Invalid content in prompt: Read the temperature off this"),
        error(400, "Unsupported image. Unknown field in its header."),
        error(400, "The image exceeds the maximum of 8000 tokens, whatever max_tokens is."),
        error(400, "This image is not supported."),
        error(400, f"Could not process: {PROMPT}"),
        error(400, f"Could not process: {json.dumps(PROMPT)[:120]}"),
        error(400, "Could not process 'an invalid temperature was flagged by moderation'."),
        error(400, "Invalid text near temperature", param="messages"),
        error(400, "Invalid schema for response_format 'plot_reading'."),
        error(400, "[{'msg': 'Invalid image', 'input': {'temperature': 0.0, 'max_tokens': 16384, 'range': 1}}]"),
        error(400, "The maximum context length is 8192 tokens. However, your messages resulted in 9000 tokens."),
        error(400, "input length and `max_tokens` exceed context limit: 210000 + 16384 > 200000"),
        error(413, "Request too large on tokens per minute: Limit 6000, Requested 23000", code="rate_limit_exceeded"),
        Http(413, "<h1>Request Entity Too Large</h1>"),
        Http(403, "<html>Blocked by the content filter of your company</html>"),
    ],
}


@pytest.mark.parametrize(("kind", "response"), [(kind, one) for kind, many in MEANINGS.items() for one in many])
def test_an_error_means_the_same_from_any_provider(attempt, kind, response):
    assert {type(attempt(provider, response)) for provider in MODELS} == {kind}


def test_a_moderation_block_is_a_refusal_that_cost_nothing(attempt):
    reply = attempt("compat", error(400, "Input blocked.", code="content_filter"))
    assert (reply.ending, reply.text, reply.input_tokens, reply.output_tokens) == ("refused", "Input blocked.", 0, 0)


@pytest.mark.parametrize(
    ("text", "reason", "results", "expected"),
    [
        (None, "content_filter", FILTER_DOWN, Transient),
        (None, "stop", FILTER_DOWN, Transient),
        (ANSWER, "stop", FILTER_DOWN, Reply),
        (None, "content_filter", FILTER_DOWN | {"violence": {"filtered": True}}, Reply),
    ],
)
def test_a_filter_that_is_down_has_refused_nothing(attempt, text, reason, results, expected):
    body = success("compat", text, reason)
    body["choices"][0]["content_filter_results"] = results
    assert type(attempt("compat", Http(200, body))) is expected


def test_an_endpoint_without_its_version_is_named(attempt):
    response = Http(200, {"error": "Unexpected endpoint or method. (POST /chat/completions)"})
    assert "lack /v1?" in str(attempt("compat", response))


CONTEXT = "This model's maximum context length is 8192 tokens."


@pytest.mark.parametrize(
    ("status", "message", "cap"),
    [
        (
            400,
            f"{CONTEXT} However, you requested 16384 output tokens and your prompt contains 1000 input tokens.",
            7192,
        ),
        (400, f"{CONTEXT} You requested 16384 output tokens and your prompt contains at least 1 input tokens.", None),
        (400, f"{CONTEXT} You requested 16384 output tokens and your prompt contains 900 characters.", None),
        (400, f"{CONTEXT} However, you requested 17384 tokens (1000 in the messages, 16384 in the completion).", 7192),
        (
            400,
            f"{CONTEXT} You requested about 17,384 tokens (900 of text input, 100 of image, 16384 in the output)",
            7192,
        ),
        (400, f"'max_tokens' or 'max_completion_tokens' is too large: 16384. {CONTEXT} It has 1000 input tokens", 7192),
        (400, "max_tokens=16384 cannot be greater than max_model_len=8192.", None),
        (400, "input length and `max_tokens` exceed context limit: 190000 + 16384 > 200000", 10000),
        (422, "`inputs` tokens + `max_new_tokens` must be <= 4096. Given: 1000 `inputs` tokens and 16384", 3096),
        (413, "Request too large for model `m-4` on tokens per minute (TPM): Limit 6000, Requested 17384", 5000),
        (429, "Request too large for gpt-4o on tokens per min (TPM): Limit 10000, Requested 17384.", 9000),
        (400, "max_tokens: 16384 > 8192, which is the maximum allowed number of output tokens for claude-3-5", 8192),
        (400, "max_tokens is too large: 16384. This model supports at most 4096 completion tokens.", 4096),
        (400, "`max_tokens` must be less than or equal to `8192`, which is less than the `context_window`", 8192),
        (400, "It has a maxOutputTokens value of 16384 but the range is from 1 (inclusive) to 8193 (exclusive)", 8192),
        (400, "Invalid max_tokens value, the valid range of max_tokens is [1, 8192]", 8192),
    ],
)
def test_the_cap_that_would_fit(attempt, status, message, cap):
    failure = attempt("compat", error(status, message))
    assert (type(failure), failure.adjustment, failure.limit) == (NeedsAdjustment, "lower_cap", cap)


@pytest.mark.parametrize(
    "message",
    [
        "Only the default temperature is supported",
        "temperature is not a supported parameter",
        "invalid temperature: only 1 is allowed",
        "`temperature` (=0.0) has to be a strictly positive float",
        "This model does not support the temperature parameter",
        "Invalid value at 'generation_config.temperature'",
    ],
)
def test_a_rejected_temperature_in_other_words(attempt, message):
    assert attempt("compat", error(400, message)).adjustment == "no_temperature"


def test_the_cause_behind_a_router_is_shown_and_acted_on(attempt):
    response = routed(400, {"message": "`temperature` is deprecated for this model."})
    failure = attempt("compat", response)
    assert failure.adjustment == "no_temperature"
    assert str(failure) == "HTTP 400: Provider returned error: `temperature` is deprecated for this model."
    assert type(attempt("compat", response, settings=Settings(temperature=None))) is Rejected


def test_rejections_are_alike_whatever_their_ids_and_sizes(attempt):
    messages = ["Image of 812 px is bad (request id: fQzk)", "Image of 90 px is bad (request id: ab)", "On hold."]
    first, second, other = (attempt("openai", error(400, message)).signature for message in messages)
    assert first == second != other


@pytest.mark.parametrize("provider", MODELS)
def test_the_servers_delay_is_read_under_every_sdk(attempt, provider):
    assert attempt(provider, error(429, "Slow down", {"retry-after": "0.4"})).delay_hint_s == 0.4


def test_every_form_of_delay_hint(attempt):
    def hint(*args, **details):
        return attempt("compat", error(429, *args, **details)).delay_hint_s

    assert hint("", {"retry-after-ms": "1500", "retry-after": "2"}) == 1.5
    assert hint("", details=[{"retryDelay": "7s"}]) == 7
    assert hint("Please try again in 1m2.5s.") == 62.5
    assert hint("Please try again in 1h2m3.5s.") == 3723.5
    assert hint("Please try again in 250ms.") == 0.25
    assert hint("Retry after 2 minutes and 5 seconds.") == 125
    assert hint("", {"retry-after": "1m30s"}) == 90
    assert 500 < hint("", {"retry-after": formatdate(time.time() + 600, usegmt=True)}) <= 600
    assert hint("", {"retry-after": "soon"}) is None

"""What each real SDK sends, and how each kind of reply is recorded."""

import json

import pytest

from tests.support.datasets import number_of
from tests.support.standin import KEY, MODELS, Http, error, success

ONE = "--shard=1/8"
every_provider = pytest.mark.parametrize("provider", MODELS)


def cassette(work):
    (path,) = work.replies()
    return json.loads(path.read_text())


@every_provider
def test_the_default_request_and_its_cassette(record, server, work, provider):
    assert record(ONE, provider=provider)[0] == 0
    (seen,) = server.seen
    assert seen.protocol == provider
    assert number_of(seen.image) == 0
    assert '"width": <number or null>' in seen.prompt
    assert seen.settings.get("temperature") == (None if provider == "anthropic" else 0)
    assert 16384 in seen.settings.values()
    assert "additionalProperties" not in json.dumps(seen.body)
    assert KEY in seen.headers.get("authorization", "") + seen.headers.get("x-goog-api-key", "")
    stored = cassette(work)
    assert json.loads(stored["text"])["width"] == 100
    assert [stored[f"{kind}_tokens"] for kind in ("input", "output", "reasoning")] == [1000, 100, 40]
    assert (stored["model_version"], stored["ending"]) == ("stand-in-1", "complete")
    assert stored["latency_s"] > 0
    assert stored["recorded_at"]
    assert ('"temperature": 0' in json.dumps(stored["sent"])) == (provider != "anthropic")


SCHEMA = {
    "type": "object",
    "properties": {name: {"type": ["number", "null"]} for name in ("width", "cp_low", "cp_high")},
    "required": ["width", "cp_low", "cp_high"],
    "additionalProperties": False,
}
NAMED = {"name": "plot_reading", "strict": True, "schema": SCHEMA}
WITH_OPTIONS = {
    "openai": {
        "max_output_tokens": 500,
        "store": False,
        "reasoning": {"effort": "low"},
        "text": {"format": {"type": "json_schema", **NAMED}},
    },
    "compat": {
        "max_tokens": 500,
        "reasoning_effort": "low",
        "response_format": {"type": "json_schema", "json_schema": NAMED},
    },
    "anthropic": {
        "max_tokens": 500,
        "output_config": {"effort": "low", "format": {"type": "json_schema", "schema": SCHEMA}},
    },
    "gemini": {
        "maxOutputTokens": 500,
        "thinkingConfig": {"thinkingLevel": "LOW"},
        "mediaResolution": "MEDIA_RESOLUTION_HIGH",
        "responseMimeType": "application/json",
        "responseJsonSchema": SCHEMA,
    },
}


@every_provider
def test_options_reach_the_wire(record, server, provider):
    detail = "original" if provider == "anthropic" else "high"
    options = ["--structured-output", "--max-output-tokens=500", "--reasoning-effort=low", f"--image-detail={detail}"]
    extra = ["--temperature=none", "--extra=labels.team=plots", "--extra=labels.run=7"]
    assert record(ONE, *options, *extra, provider=provider)[0] == 0
    (seen,) = server.seen
    assert seen.settings.items() >= WITH_OPTIONS[provider].items()
    assert "temperature" not in seen.settings
    assert seen.body["labels"] == {"team": "plots", "run": 7}
    assert {"anthropic": '"oversized_image": "error"', "gemini": ""}.get(provider, '"high"') in json.dumps(
        seen.parts[0]
    )


def message(*parts, **more):
    return {"type": "message", "content": list(parts), **more}


NON_ANSWERS = [
    *((provider, success(provider, ""), "complete", "") for provider in MODELS),
    ("openai", success("openai", '{"wi', "max_output_tokens"), "truncated", '{"wi'),
    ("openai", {"status": "incomplete", "output": [{"type": "reasoning"}]}, "truncated", ""),
    ("openai", success("openai", "", "content_filter"), "refused", ""),
    ("openai", {"status": "completed", "output": [message({"type": "refusal", "refusal": "No."})]}, "refused", "No."),
    (
        "openai",
        {
            "status": "completed",
            "output": [
                message({"type": "output_text", "text": "Looking"}, phase="commentary"),
                message({"type": "output_text", "text": "{}"}, phase="final_answer"),
            ],
        },
        "complete",
        "{}",
    ),
    ("compat", success("compat", None, "length"), "truncated", ""),
    ("compat", success("compat", None, "content_filter"), "refused", ""),
    ("compat", {"choices": [{"message": {"content": None, "refusal": "No."}}]}, "refused", "No."),
    ("compat", {"choices": [{"finish_reason": "stop", "message": {"reasoning_content": "{}"}}]}, "complete", "{}"),
    ("anthropic", success("anthropic", '{"wi', "max_tokens"), "truncated", '{"wi'),
    ("anthropic", success("anthropic", "{}", "schema_enforcement_failed"), "truncated", "{}"),
    ("anthropic", {"stop_reason": "refusal", "content": []}, "refused", ""),
    ("gemini", {"candidates": [{"finishReason": "MAX_TOKENS"}]}, "truncated", ""),
    ("gemini", success("gemini", '{"wi', "CONTINUATION"), "truncated", '{"wi'),
    ("gemini", {"candidates": [{"finishReason": "SAFETY"}]}, "refused", ""),
    ("gemini", {"promptFeedback": {"blockReason": "OTHER"}}, "refused", ""),
]


@pytest.mark.parametrize(("provider", "body", "ending", "text"), NON_ANSWERS)
def test_a_non_answer_is_paid_for_so_it_is_recorded_once(record, server, work, provider, body, ending, text):
    server.script = [Http(200, body)]
    assert record(ONE, provider=provider)[0] == record(ONE, provider=provider)[0] == 0
    assert (cassette(work)["ending"], cassette(work)["text"], len(server.seen)) == (ending, text, 1)


def test_many_cut_off_replies_come_with_their_remedy(record, server):
    server.respond = lambda seen: Http(200, success("openai", "", "max_output_tokens"))
    assert "8 of 8 replies are cut off: raise --max-output-tokens" in record()[1]


@pytest.mark.parametrize(
    ("provider", "refusal"),
    [
        ("openai", "Unsupported value: 'temperature' does not support 0 with this model."),
        ("compat", "Unsupported parameter: 'temperature' is not supported with this model."),
        ("anthropic", "`temperature` is deprecated for this model."),
        ("gemini", "Temperature is not supported for this model."),
    ],
)
def test_a_refused_temperature_is_dropped_and_said_once(record, server, work, provider, refusal):
    answer = server.respond
    server.respond = lambda seen: error(400, refusal) if "temperature" in seen.settings else answer(seen)
    status, output = record("--concurrency=3", "--temperature=0", provider=provider)
    assert (status, output.count("refuses temperature"), len(work.replies())) == (0, 1, 8)
    assert len(server.seen) <= 8 + 3
    assert not any("temperature" in path.read_text() for path in work.replies())


def test_a_refused_max_tokens_gets_its_newer_name(record, server, work):
    refusal = (
        "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead."
    )
    server.script = [error(400, refusal, param="max_tokens")]
    assert record(ONE, provider="compat")[0] == 0
    assert cassette(work)["sent"] == {"temperature": 0, "max_completion_tokens": 16384}
    assert "max_tokens" not in server.seen[1].body


def test_the_default_cap_is_lowered_to_fit_but_a_chosen_one_is_not(record, server, work):
    answer, refusal = server.respond, error(400, "max_tokens is too large: this model supports at most 4096")
    server.respond = lambda seen: refusal if seen.body["max_tokens"] > 4096 else answer(seen)
    assert record(ONE, "--max-output-tokens=9000", provider="compat")[0] == 4
    assert record(ONE, provider="compat")[0] == 0
    assert cassette(work)["sent"]["max_tokens"] == 4096


@every_provider
def test_the_no_image_probe_sends_none(record, server, provider):
    server.respond = lambda seen: "{}"
    assert record(ONE, "--probe=no-image", provider=provider)[0] == 0
    assert len(server.seen[0].parts) == 1

"""Each real SDK against a failing server."""

import pytest

from plotchain.running.calling import retry
from tests.support.datasets import number_of
from tests.support.standin import DRIP, DROP, HANG, MODELS, Http, error

ONE = "--shard=1/8"
every_provider = pytest.mark.parametrize("provider", MODELS)

PASSING = {
    "429": error(429, "Rate limit reached. Limit: 0.5 a second"),
    "500": error(500, "oops"),
    "503": Http(503, "<h1>Service unavailable</h1>"),
    "529": error(529, "Overloaded", type="overloaded_error"),
    "dropped": DROP,
    "hang": HANG,
    "endless blanks": DRIP,
    "html with 200": Http(200, "<html>Sign in to the Wi-Fi</html>"),
    "{} with 200": Http(200, {}),
    "empty shell": Http(200, {"output": [], "content": [], "choices": [{"message": {}}], "candidates": [{}]}),
    "error with 200": Http(200, {"status": "failed", "output": [], "error": {"message": "upstream died"}}),
}
FATAL = {
    "401": (error(401, "Incorrect API key"), "key was rejected"),
    "gemini key": (error(400, "Bad", details=[{"reason": "API_KEY_INVALID"}]), "key was rejected"),
    "404": (error(404, "Not found"), "does not know this model"),
    "400 model": (error(400, "The model `x` does not exist."), "does not know this model"),
    "redirect": (Http(307, "", {"location": "/elsewhere"}), "does not know this model or address"),
    "402": (error(402, "Pay up"), "quota or credit is spent"),
    "quota": (error(429, "Check your plan", code="insufficient_quota"), "quota or credit is spent"),
    "spend limit": (error(429, "No", code="project_spend_limit_exceeded"), "quota or credit is spent"),
    "credit": (error(400, "Your credit balance is too low to access the API."), "quota or credit is spent"),
    "zero quota": (
        error(429, "Quota exceeded for metric: requests, limit: 0. Retry in 3s."),
        "quota or credit is spent",
    ),
    "no images": (error(400, "image_url is only supported by certain models."), "takes no images"),
    "no images, 500": (error(500, "image input is not supported - hint: provide the mmproj"), "takes no images"),
    "no images, 200": (Http(200, {"error": "Model does not support images."}), "takes no images"),
    "bad setting": (error(400, "Unknown parameter: 'topp'."), "rejects a setting"),
}


@every_provider
@pytest.mark.parametrize("fault", PASSING)
def test_a_passing_fault_is_retried_in_plain_sight(record, server, work, provider, fault):
    server.script = [PASSING[fault]]
    status, output = record(ONE, f"--call-timeout={1 if PASSING[fault] in (HANG, DRIP) else 60}", provider=provider)
    assert (status, len(server.seen), len(work.replies())) == (0, 2, 1)
    assert "retrying in" in output


@every_provider
@pytest.mark.parametrize("fault", FATAL)
def test_a_fatal_error_stops_the_run_with_one_line(record, server, work, provider, fault):
    response, words = FATAL[fault]
    server.respond = lambda seen: response
    status, output = record("--temperature=none", provider=provider)  # A temperature may come with a warning.
    assert (status, len(server.seen), output.count("\n")) == (4, 1, 1)
    assert words in output
    assert not work.cassettes.exists()


@every_provider
def test_a_moderation_block_is_recorded_and_the_run_goes_on(record, server, work, provider):
    server.script = [error(403, "Your input was flagged", metadata={"reasons": ["violence"]})]
    assert record("--max-cost=1", "--price=1,1", provider=provider)[0] == 0
    assert (len(server.seen), len(work.replies())) == (8, 8)


def test_a_bare_403_stops_the_run_only_when_other_items_get_it_too(record, server, work):
    server.script = [error(403, "Forbidden")]
    assert (record()[0], len(work.replies())) == (2, 7)
    server.respond, server.seen = lambda seen: error(403, "Forbidden"), []
    assert record("--take=other")[0] == 4
    assert 1 < len(server.seen) < 8


def test_a_delay_past_the_bound_is_not_waited_for(record, server):
    server.script = [error(429, "Slow down", {"retry-after": "3600"})]
    status, output = record(ONE)
    assert (status, len(server.seen)) == (2, 1)
    assert "asks for a wait of 3600 s" in output


@pytest.mark.parametrize("fault", [error(500, "oops"), error(400, "This image could not be processed")])
def test_the_next_run_makes_only_the_calls_that_failed(record, server, work, fault):
    answer = server.respond
    server.respond = lambda seen: fault if number_of(seen.image) in (2, 5) else answer(seen)
    assert (record("--max-wait=0.1")[0], len(work.replies())) == (2, 6)
    server.respond, server.seen = answer, []
    assert record()[0] == 0
    assert [number_of(seen.image) for seen in server.seen] == [2, 5]


def test_a_server_that_stays_down_ends_the_run_early(record, server):
    server.respond = lambda seen: error(503, "down")
    status, output = record("--max-wait=0.05")
    assert status == 2 and "the server stays down" in output
    assert len({seen.image for seen in server.seen}) == retry.FAILURES_UNTIL_DOWN

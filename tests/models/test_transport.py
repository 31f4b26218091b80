"""Addresses, certificates, streams that nobody asked for, and bodies that never end."""

import datetime
import json
import ssl
from itertools import chain, repeat

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ed25519

from plotchain.models.failures import Fatal, RateLimited, Rejected, Transient
from tests.models.conftest import ANSWER
from tests.support.standin import MODELS, Http, StandIn, Trickle, success

every_provider = pytest.mark.parametrize("provider", MODELS)
HALVES = ANSWER[:15], ANSWER[15:]


def delta(content=None, **choice):
    return {"model": "stand-in-1", "choices": [{"index": 0, "delta": {"content": content}, **choice}]}


def stream(events):
    return [f"event: chunk\r\ndata: {json.dumps(event)}\r\n\r\n" for event in events]


EVENTS = {
    "compat": [*map(delta, HALVES), delta(finish_reason="stop"), success("compat", "") | {"choices": []}],
    "openai": [{"response": {"status": "in_progress"}}, {"delta": "{"}, {"response": success("openai", ANSWER)}],
    "anthropic": [
        {"type": "message_start", "message": {"model": "stand-in-1", "usage": {"input_tokens": 1000}}},
        *({"delta": {"text": half}} for half in HALVES),
        {"delta": {"stop_reason": "end_turn"}, "usage": {"output_tokens": 100}},
    ],
    "gemini": [{"candidates": [{"content": {"parts": [{"text": HALVES[0]}]}}]}, success("gemini", HALVES[1])],
}


@every_provider
def test_an_event_stream_is_joined(attempt, provider):
    reply = attempt(provider, Http(200, "".join([": hello\n\n", *stream(EVENTS[provider]), "data: [DONE]\n\n"])))
    assert (reply.text, reply.ending, reply.model_version) == (ANSWER, "complete", "stand-in-1")
    assert (reply.input_tokens, reply.output_tokens) == (1000, 100)


@every_provider
def test_a_stream_that_stops_or_fails_is_no_reply(attempt, provider):
    begun = EVENTS[provider][:1]
    assert type(attempt(provider, Http(200, "".join(stream(begun))))) is Transient
    failing = [*begun, {"error": {"type": "rate_limit_error"}}]
    assert type(attempt(provider, Http(200, "".join(stream(failing))))) is RateLimited


def test_chat_completions_is_told_not_to_stream(attempt, stand_in):
    attempt("compat")
    assert stand_in.seen[0].body["stream"] is False


@pytest.mark.parametrize(
    "drip",
    [
        Trickle(repeat(" "), gzip=True),
        Trickle(repeat(""), gzip=True),
        Trickle(repeat(": keep-alive\n\n")),
        Trickle(chain.from_iterable(repeat(": {ping}\n")), pause_s=0.005),
        Trickle(repeat(stream([delta("")])[0])),
        Trickle(repeat(".")),
        Trickle(repeat("HTTP/1.1 102 Processing\r\n\r\n"), raw=True),
        Trickle(chain(["HTTP/1.1 200 OK\r\nx-slow: "], repeat("a")), raw=True),
        Trickle(chain(['{"choices": '], repeat("\n"))),
    ],
)
def test_a_drip_does_not_outlast_the_timeout(attempt, drip):
    failure = attempt("compat", drip, timeout_s=0.15)
    # The longest wait, for a reply that is arriving, would be 3 s.
    assert type(failure) is Transient
    assert str(failure) in ("timed out after 0 s", "timed out after 1 s")
    assert failure.may_be_billed


def test_the_timeout_holds_on_a_connection_that_is_used_again(attempt):
    assert attempt("openai", timeout_s=0.5).text == ANSWER
    endless = Trickle(repeat("HTTP/1.1 102 Processing\r\n\r\n"), raw=True)
    assert "timed out" in str(attempt("openai", endless, timeout_s=0.5))


@pytest.mark.parametrize("filler", ["\n", ":\n", "data:\n"])
def test_a_small_response_that_unpacks_to_a_flood_is_refused_early(attempt, filler):
    failure = attempt("compat", Trickle([filler * 5_000_000], pause_s=0, gzip=True))
    assert type(failure) is Rejected
    assert "unpacks to over 100 times its size" in str(failure)


WHOLE = json.dumps(success("compat", ANSWER), indent=1)


def test_a_reply_before_a_flood_is_kept(attempt):
    assert attempt("compat", Trickle([WHOLE + "\n" * 5_000_000], pause_s=0, gzip=True)).text == ANSWER


@pytest.mark.parametrize(
    "slow",
    [
        Trickle(chain(": wait\n\n", WHOLE), pause_s=0.003, gzip=True),
        Trickle(stream([*map(delta, ANSWER), delta(finish_reason="stop")]), pause_s=0.025),
        Trickle(chain([WHOLE], repeat("\n"))),
    ],
)
def test_a_reply_that_is_arriving_or_has_arrived_is_kept(attempt, slow):
    reply = attempt("compat", slow, timeout_s=0.6)
    assert reply.text == ANSWER and reply.latency_s > 0.6


def test_a_draft_in_a_stream_that_hangs_is_no_reply(attempt):
    hanging = Trickle(chain(stream([delta(f"Draft: {ANSWER}.")]), repeat(": wait\n")))
    assert "timed out" in str(attempt("compat", hanging, timeout_s=0.15))


@every_provider
def test_an_endpoint_keeps_its_query(attempt, stand_in, provider):
    assert attempt(provider, endpoint=f"{stand_in.url}/m/?api-version=1&team=a%26b").text == ANSWER
    (seen,) = stand_in.seen
    route, query = seen.path.split("?")
    assert (seen.protocol, query) == (provider, "api-version=1&team=a%26b")
    assert route.startswith("/m/") and "//" not in route


@every_provider
def test_a_system_prompt_is_sent_only_if_there_is_one(attempt, stand_in, provider):
    attempt(provider, system="Be exact.", prompt="Read.")
    attempt(provider, prompt="Read.")
    assert [(seen.system, seen.prompt) for seen in stand_in.seen] == [("Be exact.", "Read."), (None, "Read.")]


def test_a_request_that_cannot_be_built_is_the_items_own_fault(attempt):
    assert type(attempt("compat", prompt="\ud800")) is Rejected


@every_provider
def test_an_untrusted_certificate_stops_the_run(attempt, provider, tmp_path):
    key, name = ed25519.Ed25519PrivateKey.generate(), x509.Name.from_rfc4514_string("CN=stand-in")
    dates = datetime.datetime(2020, 1, 1), datetime.datetime(2120, 1, 1)
    certificate = x509.CertificateBuilder(name, name, key.public_key(), 1, *dates).sign(key, None)
    pem, path = serialization.Encoding.PEM, tmp_path / "self-signed.pem"
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    path.write_bytes(private + certificate.public_bytes(pem))
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(path)
    with StandIn(lambda seen: ANSWER, tls) as server:
        failure = attempt(provider, endpoint=server.url)
    assert type(failure) is Fatal
    assert "certificate is not trusted" in str(failure)
    assert not failure.may_be_billed

"""Which way a request goes, and which of the environment's secrets go with it."""

import json
import os
import sys

import pytest

from plotchain.models.failures import Fatal
from plotchain.models.providers import proxies
from plotchain.models.providers.proxies import proxy_for
from tests.models.conftest import ANSWER
from tests.support.standin import KEY, Http, StandIn

# These are connected anew for each attempt, so they read the environment.
ONE_OF_EACH_SDK = ["openai:m", "anthropic:m", "gemini:m", "compat:m"]
MARKER = "private-marker"


@pytest.fixture(autouse=True)
def no_proxies(monkeypatch):
    for name in list(os.environ):
        if name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)


@pytest.fixture
def proxy():
    with StandIn(lambda seen: Http(502, "Bad gateway")) as running:
        yield running


@pytest.mark.parametrize("model", ONE_OF_EACH_SDK)
def test_this_machine_is_reached_without_the_proxy(attempt, monkeypatch, proxy, model):
    monkeypatch.setenv("HTTP_PROXY", proxy.url)
    monkeypatch.setenv("ALL_PROXY", proxy.url.replace("http", "socks5"))
    assert attempt(model).text == ANSWER
    assert proxy.seen == []


def test_a_failure_names_the_proxy_but_not_its_password(attempt, monkeypatch, proxy):
    monkeypatch.setattr(proxies, "_is_this_machine", lambda host: False)
    monkeypatch.setenv("HTTP_PROXY", proxy.url.replace("//", f"//me:{MARKER}@"))
    failure = attempt("compat:m")
    assert str(failure) == f"through the proxy 127.0.0.1:{proxy.server_port} (HTTP_PROXY): HTTP 502: Bad gateway"
    assert len(proxy.seen) == 1


def test_a_socks_proxy_stops_only_a_run_that_needs_it(attempt, monkeypatch, proxy):
    monkeypatch.setattr(proxies, "_is_this_machine", lambda host: False)
    monkeypatch.setitem(sys.modules, "socksio", None)
    monkeypatch.setenv("ALL_PROXY", proxy.url.replace("http", "socks5"))
    failure = attempt("compat:m")
    assert type(failure) is Fatal
    assert "(ALL_PROXY): pip install socksio" in str(failure)
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    assert attempt("compat:m").text == ANSWER


@pytest.mark.parametrize(
    ("endpoint", "no_proxy", "direct"),
    [
        ("http://localhost:8000/v1", "", True),
        ("http://[::1]:8000", "", True),
        ("http://0.0.0.0:8000", "", True),
        ("http://gpu.lab.example", "", False),
        ("http://gpu.lab.example", "*", True),
        ("http://gpu.lab.example", "other, LAB.example", True),
        ("http://gpu.lab.example", ".lab.example", True),
        ("http://gpu.lab.example", "*.lab.example", True),
        ("http://gpu.biglab.example", "lab.example", False),
        ("http://gpu.lab.example:8000", "gpu.lab.example:8000", True),
        ("http://gpu.lab.example:8000", "gpu.lab.example:9000", False),
        ("http://192.0.2.7:8000", "192.0.2.0/24", True),
        ("http://192.0.2.7:8000", "192.0.2.8", False),
    ],
)
def test_which_addresses_need_no_proxy(monkeypatch, endpoint, no_proxy, direct):
    monkeypatch.setenv("HTTP_PROXY", "proxy.example:3128")
    monkeypatch.setenv("NO_PROXY", no_proxy)
    assert (proxy_for(endpoint) is None) is direct


@pytest.fixture
def vendors_secrets(monkeypatch):
    for vendor in ("OPENAI", "ANTHROPIC"):
        monkeypatch.setenv(f"{vendor}_CUSTOM_HEADERS", f"X-Gateway: {MARKER}\nAuthorization: Bearer {MARKER}")
        monkeypatch.setenv(f"{vendor}_API_KEY", f"{MARKER}-key")
    for name in ("OPENAI_ORG_ID", "OPENAI_PROJECT_ID", "OPENAI_ADMIN_KEY", "ANTHROPIC_AUTH_TOKEN"):
        monkeypatch.setenv(name, MARKER)
    monkeypatch.setenv("GOOGLE_CLOUD_PROJECT", "lab")


@pytest.mark.parametrize("model", ["openai:m", "anthropic:m", "compat:m", "azure:m", "bedrock:m", "vertex:claude-m"])
def test_another_vendor_gets_only_its_own_key(attempt, stand_in, vendors_secrets, model):
    assert attempt(model).text == ANSWER
    (seen,) = stand_in.seen
    assert MARKER not in json.dumps(seen.headers)
    assert seen.headers["authorization"] == f"Bearer {KEY}"


@pytest.mark.parametrize("vendor", ["openai", "anthropic"])
def test_the_vendors_headers_go_with_its_key_or_to_its_address(attempt, stand_in, vendors_secrets, monkeypatch, vendor):
    attempt(f"{vendor}:m", key=f"{MARKER}-key")
    monkeypatch.setenv(f"{vendor.upper()}_BASE_URL", stand_in.url)
    attempt(f"{vendor}:m")
    assert [seen.headers["x-gateway"] for seen in stand_in.seen] == [MARKER, MARKER]


def test_a_cloud_gets_the_headers_that_are_addressed_to_it(attempt, stand_in, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_CUSTOM_HEADERS", "X-Amzn-Bedrock-GuardrailIdentifier: g1")
    attempt("bedrock:m")
    assert stand_in.seen[0].headers["x-amzn-bedrock-guardrailidentifier"] == "g1"

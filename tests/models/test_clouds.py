"""Each cloud through its real SDK, with dummy secrets and made-up credential objects."""

import json
import time

import pytest
from google.auth import credentials, exceptions

from plotchain.cli import main
from plotchain.models.failures import Fatal, Transient
from plotchain.models.redaction import redact
from tests.models.conftest import ANSWER
from tests.support.standin import KEY, Http, error, success

TOKEN = "dummy-token-0123456789abcdef"
BEARER = ("authorization", f"Bearer {KEY}")
OLD_CLAUDE = "us.anthropic.claude-sonnet-4-5-20250929-v1:0"
PROJECT = {"CLOUDSDK_AUTH_ACCESS_TOKEN": KEY, "GOOGLE_CLOUD_PROJECT": "lab", "GOOGLE_CLOUD_LOCATION": "us-east5"}
DATED = {"AZURE_OPENAI_ENDPOINT": "{url}", "OPENAI_API_VERSION": "2024-10-21"}
DEPLOYMENT = "/openai/deployments/prod/chat/completions?api-version=2024-10-21"
ROUTES = {
    "azure": (
        "azure:prod",
        {"AZURE_OPENAI_ENDPOINT": "{url}", "AZURE_OPENAI_API_KEY": KEY},
        "/openai/v1/chat/completions",
        BEARER,
    ),
    "azure, dated": ("azure:prod", DATED | {"AZURE_OPENAI_API_KEY": KEY}, DEPLOYMENT, ("api-key", KEY)),
    "azure, token": ("azure:prod", DATED | {"AZURE_OPENAI_AD_TOKEN": KEY}, DEPLOYMENT, BEARER),
    "azure, whole route": (
        "azure:prod",
        {"AZURE_OPENAI_ENDPOINT": "{url}" + DEPLOYMENT, "AZURE_OPENAI_API_KEY": KEY},
        DEPLOYMENT,
        ("api-key", KEY),
    ),
    "bedrock": (
        f"bedrock:{OLD_CLAUDE}",
        {"ANTHROPIC_BEDROCK_BASE_URL": "{url}", "AWS_BEARER_TOKEN_BEDROCK": KEY},
        f"/model/{OLD_CLAUDE}/invoke",
        BEARER,
    ),
    "bedrock, mantle": (
        "bedrock:anthropic.claude-opus-4-7",
        {"ANTHROPIC_BEDROCK_MANTLE_BASE_URL": "{url}", "ANTHROPIC_AWS_API_KEY": KEY},
        "/v1/messages",
        BEARER,
    ),
    "vertex, key": (
        "vertex:gemini-2.5-pro",
        {"GOOGLE_VERTEX_BASE_URL": "{url}", "GOOGLE_API_KEY": KEY},
        "/v1beta1/publishers/google/models/gemini-2.5-pro:generateContent",
        ("x-goog-api-key", KEY),
    ),
    "vertex, gemini": (
        "vertex:gemini-2.5-pro",
        PROJECT | {"GOOGLE_VERTEX_BASE_URL": "{url}"},
        "/v1beta1/projects/lab/locations/us-east5/publishers/google/models/gemini-2.5-pro:generateContent",
        BEARER,
    ),
    "vertex, claude": (
        "vertex:claude-sonnet-4-5@20250929",
        PROJECT | {"ANTHROPIC_VERTEX_BASE_URL": "{url}/v1"},
        "/v1/projects/lab/locations/us-east5/publishers/anthropic/models/claude-sonnet-4-5@20250929:rawPredict",
        BEARER,
    ),
}
ON_VERTEX = pytest.mark.parametrize("model", ["vertex:gemini-2.5-pro", "vertex:claude-opus-4-7"])


@pytest.mark.parametrize("route", ROUTES)
def test_a_cloud_records_and_replays_without_its_secrets(server, work, monkeypatch, route):
    model, variables, path, (header, secret) = ROUTES[route]
    options = [f"--model={model}", *work.places, "--shard=1/4"]
    with monkeypatch.context() as patch:
        for name, value in variables.items():
            patch.setenv(name, value.format(url=server.url))
        assert main(["record", *options]) == 0
        assert redact(KEY) == "[redacted]"
    assert [(seen.path, seen.headers[header]) for seen in server.seen] == [(path, secret)] * 2
    assert sorted(json.loads(path.read_text())["output_tokens"] for path in work.replies()) == [100, 100]
    if route in ("azure", "bedrock", "vertex, gemini", "vertex, claude"):
        run = work.pytest(f"--model={model}", "--shard=1/4", "--replay", "--no-page", keys={})
        assert (run.status, run.report["sources"]["replayed"], len(server.seen)) == (0, 2, 2)


@pytest.mark.parametrize(
    ("model", "older_version"),
    [(f"bedrock:{OLD_CLAUDE}", "bedrock-2023-05-31"), ("vertex:claude-sonnet-4-5@20250929", "vertex-2023-10-16")],
)
def test_only_older_models_get_the_older_api_version(attempt, stand_in, monkeypatch, model, older_version):
    monkeypatch.setenv("GOOGLE_CLOUD_PROJECT", "lab")
    attempt(model)
    attempt(f"{model.partition(':')[0]}:claude-opus-4-7")
    old, new = (seen.body["anthropic_version"] for seen in stand_in.seen)
    assert old == older_version != new


def test_a_deployment_is_held_to_max_cost_by_the_model_that_it_names(server, work, monkeypatch):
    monkeypatch.setenv("AZURE_OPENAI_API_KEY", KEY)
    server.respond = lambda seen: Http(200, success("compat", ANSWER) | {"model": "gpt-4.1-2025-04-14"})
    main(["record", "--model=azure:prod", f"--endpoint={server.url}", *work.places, "--max-cost=0.01"])
    assert len(server.seen) == len(work.replies()) == 3  # Each costs $0.0028.


class GoogleCredentials(credentials.Credentials):
    def __init__(self, problem=None):
        super().__init__()
        self.problem = problem

    def refresh(self, request):
        if self.problem:
            raise self.problem
        self.token = TOKEN


@ON_VERTEX
def test_vertex_signs_in_with_default_credentials_and_hides_their_token(attempt, stand_in, monkeypatch, model):
    monkeypatch.setattr("google.auth.default", lambda scopes: (GoogleCredentials(), "found"))
    assert str(attempt(model, error(400, f"Odd {TOKEN}"), key=None)) == "HTTP 400: Odd [redacted]"
    (seen,) = stand_in.seen
    assert "/projects/found/locations/global/" in seen.path and seen.headers["authorization"] == f"Bearer {TOKEN}"


@ON_VERTEX
@pytest.mark.parametrize(
    ("problem", "kind"), [(exceptions.RefreshError, Fatal), (exceptions.TransportError, Transient)]
)
def test_a_failed_google_sign_in_says_whether_to_try_again(attempt, stand_in, monkeypatch, model, problem, kind):
    monkeypatch.setattr("google.auth.default", lambda scopes: (GoogleCredentials(problem("no")), "found"))
    assert (type(attempt(model, key=None)), stand_in.seen) == (kind, [])


@pytest.mark.parametrize("query", ["", "?api-version=2024-10-21"])
def test_azure_signs_in_with_entra(attempt, stand_in, monkeypatch, query):
    identity = pytest.importorskip("azure.identity")
    from azure.core.credentials import AccessToken

    class SignedIn:
        def get_token(self, *scopes, **_):
            assert scopes == ("https://cognitiveservices.azure.com/.default",)
            return AccessToken(TOKEN, int(time.time()) + 3600)

    class SignedOut:
        def get_token(self, *scopes, **_):
            raise identity.CredentialUnavailableError("nobody")

    monkeypatch.setattr(identity, "DefaultAzureCredential", SignedIn)
    assert attempt("azure:prod", key=None, endpoint=stand_in.url + query).text == ANSWER
    assert stand_in.seen[0].headers["authorization"] == f"Bearer {TOKEN}"
    monkeypatch.setattr(identity, "DefaultAzureCredential", SignedOut)
    failure = attempt("azure:prod", key=None, endpoint=stand_in.url + query)
    assert type(failure) is Fatal and "az login" in str(failure)


@pytest.mark.parametrize(("path", "service"), [("", "bedrock"), ("/anthropic", "bedrock-mantle")])
def test_bedrock_signs_with_aws_credentials(attempt, stand_in, monkeypatch, path, service):
    pytest.importorskip("boto3")
    secrets = {"AWS_ACCESS_KEY_ID": "DUMMYKEYID", "AWS_SECRET_ACCESS_KEY": KEY, "AWS_SESSION_TOKEN": TOKEN}
    for name, value in (secrets | {"AWS_REGION": "eu-west-1"}).items():
        monkeypatch.setenv(name, value)
    assert attempt(f"bedrock:{OLD_CLAUDE}", key=None, endpoint=stand_in.url + path).text == ANSWER
    assert f"/eu-west-1/{service}/aws4_request" in stand_in.seen[0].headers["authorization"]
    assert set(map(redact, secrets.values())) == {"[redacted]"}
    monkeypatch.setattr("boto3.Session.get_credentials", lambda session: None)
    assert "no AWS credentials" in str(attempt(f"bedrock:{OLD_CLAUDE}", key=None))

"""What a model's name implies before any call: its address, its key and its settings."""

import sys

import pytest

from plotchain._util.errors import PlotChainError
from plotchain.models.names import MODEL_SPELLINGS, Model
from plotchain.models.services import SERVICES
from plotchain.models.settings import Settings


@pytest.mark.parametrize(
    ("model", "variables", "expected"),
    [
        ("azure:prod", {"AZURE_OPENAI_ENDPOINT": "https://r.openai.azure.com/"}, "r.openai.azure.com"),
        ("bedrock:m", {"AWS_DEFAULT_REGION": "eu-west-1"}, "bedrock-runtime.eu-west-1.amazonaws.com"),
        ("vertex:gemini-2.5-pro", {}, "aiplatform.googleapis.com"),
        ("vertex:gemini-2.5-pro", {"GOOGLE_CLOUD_LOCATION": "eu"}, "aiplatform.eu.rep.googleapis.com"),
        ("vertex:claude-opus-4-7", {"CLOUD_ML_REGION": "us-east5"}, "us-east5-aiplatform.googleapis.com/v1"),
    ],
)
def test_a_clouds_address(monkeypatch, model, variables, expected):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert Model.parse(model).endpoint(None) == f"https://{expected}"


def test_bedrocks_region_may_come_from_a_profile_and_must_be_a_name(monkeypatch, tmp_path):
    model = Model.parse("bedrock:m")
    with pytest.raises(PlotChainError, match="set AWS_REGION"):
        model.endpoint(None)
    (tmp_path / "config").write_text("[default]\nregion = us-east-1\n[profile lab]\nregion = eu-north-1\n")
    monkeypatch.setenv("AWS_CONFIG_FILE", str(tmp_path / "config"))
    monkeypatch.setenv("AWS_PROFILE", "lab")
    assert ".eu-north-1." in model.endpoint(None)
    monkeypatch.setenv("AWS_REGION", "US East")
    with pytest.raises(PlotChainError, match="not the name of a region"):
        model.endpoint(None)


@pytest.mark.parametrize(("provider", "module"), [("azure", "azure.identity"), ("bedrock", "boto3")])
def test_signing_in_without_the_extra_names_what_to_install(monkeypatch, provider, module):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(PlotChainError, match=rf"pip install 'plotchain\[{provider}\]'"):
        Model(provider, "m").api_key(None)


def test_on_vertex_a_project_comes_before_a_key_unless_the_key_is_named(monkeypatch):
    model = Model.parse("vertex:gemini-2.5-pro")
    monkeypatch.setenv("GOOGLE_API_KEY", "dummy")
    assert (model.api_key(None), Model.parse("vertex:claude-opus-4-7").api_key(None)) == ("dummy", None)
    monkeypatch.setenv("GOOGLE_CLOUD_PROJECT", "lab")
    assert (model.api_key(None), model.api_key("GOOGLE_API_KEY")) == (None, "dummy")


@pytest.mark.parametrize("model", ["claude-opus-4-7", "bedrock:anthropic.claude-opus-4-7", "vertex:claude-opus-4-7"])
def test_claude_has_no_levels_of_image_detail(model):
    Model.parse(model).check_settings(Settings(image_detail="original"))
    with pytest.raises(PlotChainError, match="no levels of image detail"):
        Model.parse(model).check_settings(Settings(image_detail="high"))


@pytest.mark.parametrize(
    ("model", "temperature", "warned"),
    [
        ("claude-opus-4-7", 0, True),
        ("claude-opus-4-7", None, False),
        ("gemini-3.1-pro-preview", 0, True),
        ("vertex:gemini-10-flash", 0.5, True),
        ("gemini-3-flash", 1, False),
        ("gemini-3.8-flash", 1, True),
        ("vertex:claude-sonnet-4-5@20250929", 0, False),
        ("gemini-2.5-pro", 0, False),
        ("gpt-4.1", 0, False),
        ("reference", 0, False),
    ],
)
def test_a_discouraged_temperature_is_named(model, temperature, warned):
    cautions = Model.parse(model).cautions(Settings(temperature=temperature))
    assert [caution.split(",")[0] for caution in cautions] == [f"sending temperature {temperature}"] * warned


@pytest.mark.parametrize("provider", SERVICES)
def test_the_spellings_name_every_provider(provider):
    assert provider in MODEL_SPELLINGS
    for prefix in SERVICES[provider].own_prefixes:
        assert f"{prefix}..." in MODEL_SPELLINGS
        assert Model.parse(f"{prefix}9").provider == provider


def test_a_compatible_server_has_an_address_variable_of_its_own(monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", "http://localhost:1/v1")
    with pytest.raises(PlotChainError, match="PLOTCHAIN_COMPAT_BASE_URL"):
        Model.parse("compat:m").endpoint(None)
    monkeypatch.delenv("OPENAI_BASE_URL")
    monkeypatch.setenv("PLOTCHAIN_COMPAT_BASE_URL", "http://localhost:2/v1")
    assert Model.parse("compat:m").endpoint(None) == "http://localhost:2/v1"
    assert Model.parse("gpt-4.1").endpoint(None) == "https://api.openai.com/v1"


@pytest.mark.parametrize(
    ("model", "answered", "another"),
    [
        ("gpt-4.1", "gpt-4.1-2025-04-14", False),
        ("gpt-4.1", "gpt-4.1-mini-2025-04-14", True),
        ("gpt-5", "gpt-5.4", True),
        ("gpt-4.1", None, False),
        ("claude-sonnet-4-0", "claude-sonnet-4-20250514", False),
        ("claude-opus-4-5", "claude-opus-4-6", True),
        ("bedrock:us.anthropic.claude-sonnet-4-5-20250929-v1:0", "claude-sonnet-4-5-20250929", False),
        ("vertex:claude-sonnet-4-5@20250929", "claude-sonnet-4-5-20250929", False),
        ("gemini-2.5-pro", "gemini-3.8-flash", True),
        ("gemini-2.5-pro", "models/gemini-2.5-pro-preview-05-06", False),
        ("gemini-2.0-flash", "gemini-2.0-flash-001", False),
        ("gemini-flash-latest", "gemini-3.8-flash", True),
        ("compat:Qwen/Qwen3-VL-8B:free", "qwen3-vl-8b", False),
        ("compat:llava", "llava:latest", False),
        ("compat:llava:7b", "llava:13b", True),
        ("compat:deepseek-v3", "deepseek-v4", True),
        ("azure:prod", "gpt-4.1", False),
        ("python:mine:ask", "gpt-4.1", False),
    ],
)
def test_another_model_is_told_from_a_snapshot(model, answered, another):
    assert Model.parse(model).is_another(answered) is another

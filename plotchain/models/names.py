"""A model as the user names it, with its address, its key and the settings it can take. Imports no SDK."""

import os
import re
from dataclasses import dataclass
from importlib.util import find_spec
from urllib.parse import urlsplit

from plotchain._util.errors import PlotChainError
from plotchain._util.text import quoted
from plotchain.models.regions import first_set
from plotchain.models.services import SERVICES, Service, service_for
from plotchain.models.settings import Settings

DEFAULT_TAKE = "default"
BUILT_IN_MODELS = ("reference", "blind")
# Every way to name a model, for help and for errors.
MODEL_SPELLINGS = ", ".join(
    [
        *(f"{prefix}..." for service in SERVICES.values() for prefix in service.own_prefixes),
        f"PROVIDER:NAME ({', '.join(SERVICES)})",
        "python:module:function",
        "answers:FILE",
        " or ".join(BUILT_IN_MODELS),
    ]
)


@dataclass(frozen=True)
class Model:
    provider: str
    name: str

    @classmethod
    def parse(cls, written: str) -> "Model":
        written = written.strip()
        provider, _, name = written.partition(":")
        if written in BUILT_IN_MODELS:
            return cls("built-in", written)
        if provider == "python" and not re.fullmatch(r"[\w.]+:[\w.]+", name):
            raise PlotChainError(f"model {quoted(written)} must be written python:module:function")
        if name and provider in (*SERVICES, "python"):
            return cls(provider, name)
        if inferred := _infer_provider(written):
            return cls(inferred, written)
        raise PlotChainError(f"unknown model {quoted(written)}; use {MODEL_SPELLINGS}")

    @property
    def built_in(self) -> bool:
        return self.provider == "built-in"

    @property
    def label(self) -> str:
        """The shortest spelling, so that `openai:gpt-4.1` and `gpt-4.1` share a recording."""
        if self.built_in or _infer_provider(self.name) == self.provider:
            return self.name
        return f"{self.provider}:{self.name}"

    @property
    def service(self) -> Service | None:
        """None for a model that runs in this process."""
        return service_for(self.provider, self.name)

    @property
    def is_named_by_user(self) -> bool:
        """Whether the name is a function's or a deployment's, so that only a reply tells the model and its price."""
        return self.service is None or self.service.names_deployments

    @property
    def default_endpoint(self) -> str | None:
        return self.service.default_endpoint if self.service else None

    def endpoint(self, given: str | None) -> str | None:
        """The base URL that calls go to, or None for a model that runs in this process."""
        service = self.service
        if service is None:
            if given:
                raise PlotChainError(f"--endpoint does not apply to the model {quoted(self.label)}")
            return None
        url = (given or first_set(service.endpoint_variables) or service.default_endpoint or "").strip()
        if not url and service.regional_endpoint:
            return service.regional_endpoint()
        if not url:
            raise PlotChainError(
                f"{quoted(self.label)} needs its server's address, as in --endpoint={service.example_endpoint}, "
                f"or in {service.endpoint_variables[0]}"
            )
        if not _is_http_url(url):
            source = "--endpoint" if given else next(name for name in service.endpoint_variables if first_set([name]))
            raise PlotChainError(f"{source} must be a URL that starts with http:// or https://")
        return url if "?" in url else url.rstrip("/")

    def api_key(self, variable: str | None) -> str | None:
        """The key from the environment. None for a provider that may go without one."""
        service = self.service
        if service is None:
            return None
        variables = (variable,) if variable else service.secret_variables()
        for name in variables:
            if key := os.environ.get(name, "").strip():
                if not (key.isascii() and key.isprintable()):
                    raise PlotChainError(f"the key in {name} has characters that no key has; copy it again")
                return key
        if not (service.needs_key or variable):
            if (extra := service.sign_in_extra) and not _is_installed(extra.module):
                raise PlotChainError(
                    f"no key for {quoted(self.label)}: set {service.key_variables[0]}, or install what signs in "
                    f"without one: pip install 'plotchain[{extra.name}]'"
                )
            return None
        if variable and not re.fullmatch(r"[A-Z][A-Z0-9_]*", variable):
            # Not shown, as it may be the key itself.
            raise PlotChainError("--api-key-env must be the name of an environment variable that is set")
        raise PlotChainError(f"no key for {quoted(self.label)}: set {' or '.join(variables)}, or pass --replay")

    def check_settings(self, settings: Settings) -> None:
        """Raises for what the provider cannot take."""
        if self.service and self.service.api == "messages" and settings.image_detail not in (None, "original"):
            raise PlotChainError("Anthropic has no levels of image detail; --image-detail=original forbids downscaling")

    def cautions(self, settings: Settings) -> list[str]:
        """Warnings to show before the first call."""
        if self.service is None or settings.temperature is None:
            return []
        sent, remedy = f"sending temperature {settings.temperature:g}", "--temperature=none sends none"
        if self.service.api == "messages":
            return [f"{sent}, which Anthropic has deprecated and newer models may reject; {remedy}"]
        generation = re.search(r"gemini-(\d{1,3})\b", self.name)
        if generation and int(generation[1]) >= 3 and settings.temperature < 1:
            return [f"{sent}, though Google advises against less than 1 from Gemini 3 on; {remedy}"]
        return []


def _infer_provider(name: str) -> str | None:
    for provider, service in SERVICES.items():
        if name.startswith(service.own_prefixes) or (service.rarer_names and re.match(service.rarer_names, name)):
            return provider
    return None


def _is_installed(module: str) -> bool:
    try:
        return find_spec(module) is not None
    except ImportError:
        return False


def _is_http_url(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0 and url.isprintable()
    except ValueError:
        return False

"""Model names, and where each provider's address and key come from. Imports no SDK."""

import os
import re
from dataclasses import dataclass
from urllib.parse import urlsplit

from plotchain._util.errors import PlotChainError
from plotchain._util.text import quoted

DEFAULT_TAKE = "default"
BUILT_IN_MODELS = ("reference", "blind")
_INFERRED = {"openai": r"gpt-|chatgpt-|o\d+($|-)|ft:", "anthropic": r"claude-", "gemini": r"gemini-"}


@dataclass(frozen=True)
class Service:
    default_endpoint: str | None
    endpoint_variable: str
    key_variables: tuple[str, ...]


SERVICES = {
    "openai": Service("https://api.openai.com/v1", "OPENAI_BASE_URL", ("OPENAI_API_KEY",)),
    "anthropic": Service(
        "https://api.anthropic.com", "ANTHROPIC_BASE_URL", ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN")
    ),
    "gemini": Service(
        "https://generativelanguage.googleapis.com", "GOOGLE_GEMINI_BASE_URL", ("GOOGLE_API_KEY", "GEMINI_API_KEY")
    ),
    "compat": Service(None, "OPENAI_BASE_URL", ("PLOTCHAIN_COMPAT_API_KEY",)),
}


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
        raise PlotChainError(
            f"unknown model {quoted(written)}; use gpt-..., claude-..., gemini-..., reference, blind, "
            "python:module:function, or openai:, anthropic:, gemini: or compat: before its name"
        )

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
    def default_endpoint(self) -> str | None:
        return SERVICES[self.provider].default_endpoint if self.provider in SERVICES else None

    def endpoint(self, given: str | None) -> str | None:
        """The base URL that calls go to, or None for a model that runs in this process."""
        service = SERVICES.get(self.provider)
        if service is None:
            if given:
                raise PlotChainError(f"--endpoint does not apply to the model {quoted(self.label)}")
            return None
        url = (given or os.environ.get(service.endpoint_variable) or service.default_endpoint or "").strip()
        if not url:
            raise PlotChainError(
                "a compat: model needs its server's address, as in --endpoint=http://localhost:8000/v1"
            )
        if not _is_http_url(url):
            source = "--endpoint" if given else service.endpoint_variable
            raise PlotChainError(f"{source} must be a URL that starts with http:// or https://")
        return url.rstrip("/")

    def api_key(self, variable: str | None) -> str | None:
        """The key from the environment. Only a compat: server may go without one."""
        if self.provider not in SERVICES:
            return None
        variables = (variable,) if variable else SERVICES[self.provider].key_variables
        for name in variables:
            if key := os.environ.get(name, "").strip():
                if not (key.isascii() and key.isprintable()):
                    raise PlotChainError(f"the key in {name} has characters that no key has; copy it again")
                return key
        if self.provider == "compat" and not variable:
            return None
        if variable and not re.fullmatch(r"[A-Z][A-Z0-9_]*", variable):
            # Not shown, as it may be the key itself.
            raise PlotChainError("--api-key-env must be the name of an environment variable that is set")
        raise PlotChainError(f"no key for {quoted(self.label)}: set {' or '.join(variables)}, or pass --replay")


def _infer_provider(name: str) -> str | None:
    return next((provider for provider, pattern in _INFERRED.items() if re.match(pattern, name)), None)


def _is_http_url(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0 and url.isprintable()
    except ValueError:
        return False

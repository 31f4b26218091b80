"""A model as the user names it, with its address, its key and the settings it can take. Imports no SDK."""

import os
import re
from importlib.util import find_spec
from typing import NamedTuple
from urllib.parse import urlsplit

from plotchain._util.errors import PlotChainError
from plotchain._util.text import quoted
from plotchain.models.regions import first_set
from plotchain.models.services import SERVICES, Api, Service, service_for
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

_VENDOR_PREFIX = re.compile(r"^(.*/)?(([a-z-]+\.)?anthropic\.)?")
# A date, a revision or a tag, as in -2025-04-14, @20250929, -001, -preview-05-06, -v1:0 and :latest.
_SNAPSHOT_SUFFIX = re.compile(
    r"([-@](20\d{6}|\d{4}|\d\d-\d\d|\d\d-20\d\d|00\d|0|latest|preview|exp))*(:(\d+|[a-z]+))*$"
)
_TOOL_FIELDS = ("tools", "tool_choice", "functions", "function_call", "toolConfig", "tool_config")
_LONGEST_NAME = 300
_GEMINI_THAT_IGNORES_TEMPERATURE = (3, 6)


class Model(NamedTuple):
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
    def api(self) -> Api | None:
        return self.service.api if self.service else None

    @property
    def family(self) -> str:
        """The name without its cloud's prefix and its snapshot, and with dashes for dots, such as `gpt-4-1`."""
        return _family(self.name)

    @property
    def older_api_version(self) -> str | None:
        """The version of Anthropic's API that one of a cloud's older models needs."""
        if not (self.service and self.service.older_api):
            return None
        names, version = self.service.older_api
        return version if re.search(names, self.name) else None

    @property
    def rejects_temperature(self) -> bool:
        """Whether this is Claude under the current version of its API, which has no such setting."""
        return self.api == "messages" and self.family.startswith("claude") and not self.older_api_version

    @property
    def ignores_temperature(self) -> bool:
        return self.api == "gemini" and self._gemini_version >= _GEMINI_THAT_IGNORES_TEMPERATURE

    @property
    def _gemini_version(self) -> tuple[int, int]:
        if self.family == "gemini-flash":  # The alias gemini-flash-latest has passed this version.
            return _GEMINI_THAT_IGNORES_TEMPERATURE
        found = re.match(r"gemini-(\d{1,3})(?:-(\d{1,2}))?\b", self.family)
        return (int(found[1]), int(found[2] or 0)) if found else (0, 0)

    @property
    def is_named_by_user(self) -> bool:
        """Whether the name is a function's or a deployment's, so that only a reply tells the model and its price."""
        return self.service is None or self.service.names_deployments

    @property
    def default_endpoint(self) -> str | None:
        return self.service.default_endpoint if self.service else None

    def is_another(self, model_version: str | None) -> bool:
        """Whether a reply names another model than this one, and not merely a snapshot of it."""
        return bool(model_version) and not self.is_named_by_user and _family(model_version or "") != self.family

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
        if self.api == "messages" and settings.image_detail not in (None, "original"):
            raise PlotChainError("Anthropic has no levels of image detail; --image-detail=original forbids downscaling")

    def check_takes_tools(self, settings: Settings) -> None:
        """Raises for a setting that cannot go together with tools."""
        for name in _TOOL_FIELDS:
            if name in settings.extra:
                raise PlotChainError(f"--extra cannot set {quoted(name)} together with --tools")
        if settings.structured_output and self.api == "gemini" and self.family.startswith("gemini-2"):
            raise PlotChainError("before Gemini 3, --structured-output cannot go together with --tools; leave it out")

    def cautions(self, settings: Settings) -> list[str]:
        """Returns the warnings to show before the first call."""
        if self.service is None or settings.temperature is None:
            return []
        if self.rejects_temperature:
            problem = "which Anthropic's API no longer takes"
        elif self._gemini_version >= _GEMINI_THAT_IGNORES_TEMPERATURE:
            problem = "which Gemini ignores from 3.6 on"
        elif self._gemini_version >= (3, 0) and settings.temperature < 1:
            problem = "though Google advises against less than 1 from Gemini 3 on"
        else:
            return []
        return [f"sending temperature {settings.temperature:g}, {problem}; --temperature=none sends none"]


def _family(name: str) -> str:
    bare = _VENDOR_PREFIX.sub("", name[:_LONGEST_NAME].strip().lower(), count=1)
    if bare.startswith("claude"):  # Elsewhere, as in deepseek-v3, this names the model.
        bare = re.sub(r"-v\d+", "", bare)
    return _SNAPSHOT_SUFFIX.sub("", bare.replace(".", "-"), count=1)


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

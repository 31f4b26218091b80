"""Keeps keys out of everything that is stored or shown."""

import base64
import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit, urlunsplit

from plotchain._util.installation import environment
from plotchain.models.services import SECRET_VARIABLES

_SECRET_NAME = re.compile(r"(^|[_-])(api[_-]?key|key|token|secret|password|authorization)$", re.IGNORECASE)
_ASSIGNMENT = re.compile(r"""^\s*(?:export\s+)?(\w+)\s*=\s*["']?([^\s"']+)""", re.MULTILINE)
# Placeholders such as "x" or "EMPTY" are no secret, and removing them would mangle replies.
_SHORTEST_SECRET = 7


class Redactor:
    """Servers echo keys in errors, and a user's function may put one in an exception."""

    def __init__(self, endpoint: str | None, key_variable: str | None, also: Iterable[str] = ()) -> None:
        named = {key_variable, *SECRET_VARIABLES}
        secrets = {value.strip() for name, value in environment().items() if name in named or name.endswith("_API_KEY")}
        secrets |= set(also)
        url = urlsplit(endpoint or "")
        secrets |= {value for name, value in parse_qsl(url.query) if _SECRET_NAME.search(name)}
        if url.username or url.password:
            user, password = unquote(url.username or ""), unquote(url.password or "")
            secrets |= {password or user, base64.b64encode(f"{user}:{password}".encode()).decode()}
        self._secrets = sorted((secret for secret in secrets if len(secret) >= _SHORTEST_SECRET), key=len, reverse=True)

    def text(self, text: str) -> str:
        for secret in self._secrets:
            text = text.replace(secret, "[redacted]")
        return text

    def settings(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {k: "[redacted]" if _SECRET_NAME.search(k) else self.settings(v) for k, v in value.items()}
        if isinstance(value, list):
            return [self.settings(part) for part in value]
        return self.text(value) if isinstance(value, str) else value

    def url(self, url: str) -> str:
        parts = urlsplit(url)
        host = parts.netloc.rpartition("@")[2].lower()
        return self.text(urlunsplit((parts.scheme, host, parts.path.rstrip("/"), "", "")))


def function_secrets(modules: Iterable[str]) -> Iterator[str]:
    """Values with a secret's name wherever a user's function may keep one: the environment, `.env`, its modules."""
    named: list[tuple[object, object]] = list(environment().items())
    with suppress(OSError):
        named += _ASSIGNMENT.findall(Path(".env").read_text(errors="replace")) if os.path.isfile(".env") else []
    for module in modules:
        for name, value in list(getattr(sys.modules.get(module), "__dict__", {}).items()):
            named += list(value.items())[:100] if isinstance(value, dict) else [(name, value)]
    for key, secret in named:
        if isinstance(key, str) and isinstance(secret, str) and _SECRET_NAME.search(key) and _looks_random(secret):
            yield secret.strip()


def _looks_random(value: str) -> bool:
    """A constant such as ANSWER_KEY = "gain_db" is no secret, and removing it would spoil a paid reply."""
    return not re.fullmatch(r"[a-z0-9_]{,19}|[\d.]*|[A-Za-z_ ]{,19}", value.strip())

"""Keeps keys out of everything that is stored or shown."""

import base64
import os
import re
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit, urlunsplit

from plotchain.models.services import SECRET_VARIABLES

_SECRET_NAME = re.compile(r"(^|[_-])(api[_-]?key|key|token|secret|password|authorization)$", re.IGNORECASE)
# Placeholders such as "x" or "EMPTY" are no secret, and removing them would mangle replies.
_SHORTEST_SECRET = 7


class Redactor:
    """Servers echo keys in errors, and a user's function may put one in an exception."""

    def __init__(self, endpoint: str | None, key_variable: str | None) -> None:
        named = {key_variable, *SECRET_VARIABLES}
        secrets = {value.strip() for name, value in os.environ.items() if name in named or name.endswith("_API_KEY")}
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

"""The one redactor. Every message, printed line, setting and reply passes through it on its way out.

It looks for secrets anew each time, since a user's code may load one at any moment.
"""

import base64
import os
import re
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from functools import cache, lru_cache
from typing import Any
from urllib.parse import parse_qsl, quote, quote_plus, unquote, urlsplit, urlunsplit

from plotchain._util.installation import environment
from plotchain._util.text import sha256
from plotchain.models.own_modules import OWN_MODULES
from plotchain.models.services import SECRET_VARIABLES
from plotchain.scoring.parsing import parse_reply

REDACTED = "[redacted]"
# Placeholders such as "x" or "EMPTY" are no secret.
_SHORTEST_SECRET = 7
_SHORTEST_TOKEN = 16
_SHORTEST_RANDOM_TOKEN = 12
_LONGEST_WORD = 15
_LONGEST_NUMBER_IN_A_NAME = 3
_MOST_PARTS_OF_A_WORD = 4

_SURE_NAME = re.compile(r"api[_-]?key|secret|passw(or)?d|(access|auth|api|hf)[_-]?token|authorization", re.IGNORECASE)
_LIKELY_NAME = re.compile(r"(?i:(^|[_.-])(keys?|token|pass|pat|auth|credentials?))$|[a-z](Key|Token)$")
_NAME_IN_A_REQUEST = re.compile(r"(^|[_-])(api[_-]?key|key|token|secret|password|authorization)$", re.IGNORECASE)
_NO_VALUE_IS_SECRET = re.compile(r"[_-](env|var|variable|name|file|path|url|header)$", re.IGNORECASE)
_MARKUP_OR_SENTENCE = re.compile(r"[\s<>|\[\]{}]")
_PARTS_OF_AN_IDENTIFIER = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
_RANDOM_RUN = re.compile(r"(?=[A-Za-z]*+\d)(?=\d*+[A-Za-z])[A-Za-z\d]{16,}|[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}")
_OBJECT_OF_NUMBERS = re.compile(r"\{(?:[\s:,\[\]]|null|-?\d++(?:\.\d++)?(?:[eE][-+]?\d{1,3}+)?(?![\w.-]))*+\}")
_SECRET_BY_ITS_PLACE = re.compile(
    r"(?<=://)[^\s/@]++(?=@)"
    r"|(?:(?<=key=)|(?<=token=)|(?<=secret=)|(?<=password=)|(?<=sig=)|(?<=signature=)|(?<=bearer ))[\w%.~+/=-]{7,}"
    r"|\b(?:sk-|hf_|ghp_|github_pat_|xox[bp]-|AIza|ya29\.)[\w.-]{16,}",
    re.IGNORECASE,
)

_noted: set[str] = set()
_suspected: set[str] = set()
_noted_variables: set[str] = set()


def note_secrets(endpoint: str | None, key_variable: str | None) -> None:
    """Those of a run that no name gives away: the variable of its key, and what its endpoint carries."""
    if key_variable:
        _noted_variables.add(key_variable)
    url = urlsplit(endpoint or "")
    query = parse_qsl(url.query)
    _noted.update(value for name, value in query if _NAME_IN_A_REQUEST.search(name) or _RANDOM_RUN.search(value))
    _suspected.update(filter(_may_be_a_token, [*url.path.split("/"), *(value for _, value in query)]))
    _noted.update(segment for segment in url.path.split("/") if _RANDOM_RUN.search(segment))
    if url.username or url.password:
        user = unquote(url.username or "")
        password = unquote(url.password or "")
        _noted.update([password or user, base64.b64encode(f"{user}:{password}".encode()).decode()])


def redact(message: str) -> str:
    """For errors, notices and whatever a user's code prints. Removing too much costs little here."""
    return redactor()(message)


def redactor() -> Callable[[str], str]:
    """Returns `redact` for many texts of one moment, since looking for the secrets is what takes time."""

    @cache
    def spellings() -> set[str]:
        secrets = _secrets(_may_be_secret) | _suspected
        return {spelling for secret in secrets for spelling in (secret, quote(secret, safe=""), quote_plus(secret))}

    def redacted(message: str) -> str:
        if len(message) < _SHORTEST_SECRET:
            return message
        return _SECRET_BY_ITS_PLACE.sub(REDACTED, _without(message, spellings()))

    return redacted


def redact_reply(text: str, prompt: str, fields: Collection[str]) -> str:
    """For a paid reply, which is kept for good. A value that the prompt holds, or that the answer needs, is no key."""
    if len(text) < _SHORTEST_SECRET or _is_only_the_answer(text, fields):
        return text
    for secret in sorted(_secrets(is_secret), key=len, reverse=True):
        if secret in text and secret not in prompt:
            redacted = text.replace(secret, REDACTED)
            answer = parse_reply(text, fields)
            if answer.status != "ok" or parse_reply(redacted, fields).values == answer.values:
                text = redacted
    return text


def _is_only_the_answer(text: str, fields: Collection[str]) -> bool:
    """An object of the asked fields and their numbers has no room for a secret. That spares the slow search."""
    for field in fields:
        text = text.replace(f'"{field}"', "")
    return bool(fields) and _OBJECT_OF_NUMBERS.fullmatch(text.strip()) is not None


def redact_settings(value: Any) -> Any:
    """For the fields of a request or a response, at any depth."""
    if isinstance(value, dict):
        return {key: REDACTED if _NAME_IN_A_REQUEST.search(key) else redact_settings(value[key]) for key in value}
    if isinstance(value, list):
        return [redact_settings(part) for part in value]
    if not isinstance(value, str) or len(value) < _SHORTEST_SECRET:
        return value
    # Not those in a user's modules, which a replay does not load: its settings must come out the same.
    in_variables = {secret.strip() for name, secret in environment().items() if is_secret(name, secret)}
    return _without(value, in_variables | _keys_of_providers())


def redact_url(url: str) -> str:
    """Without a user, a password or a query. A token in the path becomes a digest, which still tells servers apart."""
    parts = urlsplit(url)
    host = parts.netloc.rpartition("@")[2].lower()
    segments = _without(parts.path.rstrip("/"), _keys_in_variables()).split("/")
    path = "/".join(f"[{sha256(segment)[:8]}]" if _may_be_a_token(segment) else segment for segment in segments)
    return urlunsplit((parts.scheme, host, path, "", ""))


def is_secret(name: str, value: object) -> bool:
    """Whether a variable or a constant holds a secret. `ANSWER_KEY = "gain_db"` does not."""
    if not isinstance(value, str) or len(value.strip()) < _SHORTEST_SECRET or _NO_VALUE_IS_SECRET.search(name):
        return False
    if _SURE_NAME.search(name):
        return True
    return bool(_LIKELY_NAME.search(name)) and _looks_random(value.strip())


def _may_be_secret(name: str, value: str) -> bool:
    return is_secret(name, value) or bool(_LIKELY_NAME.search(name) and not _MARKUP_OR_SENTENCE.search(value.strip()))


def _may_be_a_token(part_of_url: str) -> bool:
    return len(part_of_url) >= _SHORTEST_TOKEN or (
        len(part_of_url) >= _SHORTEST_RANDOM_TOKEN and _looks_random(part_of_url)
    )


def _looks_random(value: str) -> bool:
    """Unlike markup, a sentence or an identifier, such as "</think>" or "cutoff_3db_hz"."""
    if len(value) < _SHORTEST_SECRET or _MARKUP_OR_SENTENCE.search(value):
        return False
    for word in re.split(r"[\W_]+", value):
        parts = _PARTS_OF_AN_IDENTIFIER.findall(word)
        if len(parts) > _MOST_PARTS_OF_A_WORD:
            return True
        if any(len(part) > (_LONGEST_NUMBER_IN_A_NAME if part.isdigit() else _LONGEST_WORD) for part in parts):
            return True
    return False


def _without(text: str, secrets: Iterable[str]) -> str:
    for secret in sorted(secrets, key=len, reverse=True):
        if len(secret) >= _SHORTEST_SECRET:
            text = text.replace(secret, REDACTED)
    return text


def _keys_in_variables() -> set[str]:
    named = SECRET_VARIABLES | _noted_variables
    return {value.strip() for name, value in environment().items() if name in named or name.endswith("_API_KEY")}


def _keys_of_providers() -> set[str]:
    return _keys_in_variables() | _noted


def _secrets(counts: Callable[[str, str], bool]) -> set[str]:
    """Wherever a user may keep one: the environment, `.env`, and their own modules."""
    named = [*environment().items(), *_dotenv().items(), *OWN_MODULES.named_texts()]
    found = {value.strip() for name, value in named if counts(name, value)}
    return {secret for secret in found | _keys_of_providers() if len(secret) >= _SHORTEST_SECRET}


def _dotenv() -> dict[str, str]:
    with suppress(OSError, ValueError):
        if os.path.isfile(".env"):
            return _read_dotenv(os.path.abspath(".env"), os.stat(".env").st_mtime_ns)
    return {}


@lru_cache(maxsize=8)
def _read_dotenv(path: str, changed_at: int) -> dict[str, str]:
    from dotenv import dotenv_values

    return {name: value for name, value in dotenv_values(path, interpolate=False).items() if value}

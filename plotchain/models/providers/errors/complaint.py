"""Takes an error response apart: its codes, and the server's own words without anything that it quotes from us."""

import ast
import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from plotchain.models.providers.wire import dig, text_at

_LONGEST_TEXT = 8000
_DEEPEST_WRAPPING = 6
_CODE_KEYS = ("code", "type", "status", "reason", "error_code", "error_type", "status_code", "__type")
_MESSAGE_KEYS = ("message", "Message", "msg", "status_msg", "error", "detail", "raw")
# Where servers put the cause, or the error of the server behind them.
_INNER_KEYS = (
    "error",
    "errors",
    "innererror",
    "inner_error",
    "details",
    "detail",
    "metadata",
    "base_resp",
    "violations",
)

_WORD = re.compile(r"\\+[nrt]|\\+u[0-9a-f]{4}|([a-z0-9]+)")
_SHORTEST_QUOTATION = 4
_QUOTED = re.compile(r"""(?<!\w)(?:"[^"]*"|'(?:[^']|(?<=\w)'(?=\w))*+'|“[^”]*”)""")
# Validation errors repeat the request, settings and all.
_ECHO = re.compile(r"""(['"]input['"]: |\binput_value=|\b(request|body|payload)( was)?\W{0,3}\{).*""")


@dataclass(frozen=True)
class Complaint:
    """`parts` are the error and those inside it. `said` is for the user, and `words` for patterns."""

    parts: list[dict[str, Any]]
    codes: list[str]
    param: str
    said: str
    words: str
    is_json: bool

    def value(self, key: str) -> Any:
        return next((part[key] for part in self.parts if part.get(key) is not None), None)


def has_error(body: Any) -> bool:
    return bool(dig(body, "error") or dig(body, "choices", 0, "error") or dig(body, "base_resp", "status_code"))


def read_complaint(body: Any, text: str, headers: Mapping[str, str], prompts: str) -> Complaint:
    choice_error = dig(body, "choices", 0, "error")
    outermost = {"error": choice_error} if choice_error else body if isinstance(body, dict) else {"message": text}
    parts = list(_parts(outermost))
    codes = [headers.get("x-amzn-errortype"), *(part.get(key) for part in parts for key in _CODE_KEYS)]
    messages = list(dict.fromkeys(" ".join(said[:_LONGEST_TEXT].split()) for part in parts for said in _messages(part)))
    is_page = body is None and text.lstrip().startswith("<")
    own_words = " ; ".join(_own_words(said.lower(), prompts.lower()) for said in messages[:10])
    params = (text_at(part, "param") or ".".join(map(str, _list(part.get("loc"))[1:])) for part in parts)
    return Complaint(
        parts=parts,
        codes=[_plain_code(code) for code in codes if code and isinstance(code, str | int)],
        param=next(filter(None, params), "").lower(),
        said=": ".join(filter(None, messages))[:_LONGEST_TEXT],
        # A proxy's page speaks of its own filters and accounts.
        words="" if is_page else own_words[:_LONGEST_TEXT],
        is_json=isinstance(body, dict),
    )


def _parts(error: dict[str, Any], depth: int = 0) -> Iterator[dict[str, Any]]:
    inner = [part for key in (*_INNER_KEYS, "raw") for part in _list(error.get(key))[:20] if isinstance(part, dict)]
    error = dict(error)
    for key in _MESSAGE_KEYS:
        if (said := text_at(error, key)) and (wrapped := _wrapped_error(said)):
            error[key] = wrapped[0]
            inner.append(wrapped[1])
    yield error
    for part in inner if depth < _DEEPEST_WRAPPING else ():
        yield from _parts(part, depth + 1)


def _wrapped_error(said: str) -> tuple[str, dict[str, Any]] | None:
    """Gateways put the error that they got into their message, as JSON or as Python prints it."""
    start, end = said.find("{"), said.rfind("}") + 1
    if not 0 <= start < end <= _LONGEST_TEXT:
        return None
    for load in (json.loads, ast.literal_eval):
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            error = load(said[start:end])
            if isinstance(error, dict) and error.keys() & set(_MESSAGE_KEYS):
                return said[:start].rstrip(" -:[b'"), error
    return None


def _messages(part: dict[str, Any]) -> Iterator[str]:
    place = f"{part['loc']}: " if part.get("loc") else ""
    return (place + said for key in _MESSAGE_KEYS if (said := text_at(part, key)))


def _list(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [value]


def _plain_code(code: str | int) -> str:
    """`ThrottlingException:http://...`, `aws#ThrottlingException` and `throttling_exception` are one code."""
    name = str(code)[:200].partition(":")[0].rpartition("#")[2]
    return re.sub(r"(?<=[a-z])(?=[A-Z])|[ .-]", "_", name).lower()


def _own_words(said: str, prompts: str) -> str:
    said = _ECHO.sub("", said)
    ours = [word for word in _WORD.findall(prompts) if word]
    phrases = {tuple(ours[start : start + _SHORTEST_QUOTATION]) for start in range(len(ours))}
    found = [word for word in _WORD.finditer(said) if word[1]]
    letters = list(said)
    for start in range(len(found) - _SHORTEST_QUOTATION + 1):
        run = found[start : start + _SHORTEST_QUOTATION]
        if tuple(word[1] for word in run) in phrases:
            letters[run[0].start() : run[-1].end()] = " " * (run[-1].end() - run[0].start())
    said = _QUOTED.sub(
        lambda quoted: "" if quoted[0].count(" ") >= _SHORTEST_QUOTATION - 1 else quoted[0], "".join(letters)
    )
    return " ".join(said.split())

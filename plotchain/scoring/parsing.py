"""Finds a model's answer in its reply. A value is a number that the model wrote in a whole object, or it is None."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NoReturn

from plotchain._util import limits
from plotchain._util.reading import to_number
from plotchain.scoring.loose_json import last_answer

Ending = Literal["complete", "truncated", "refused"]
ReplyStatus = Literal["ok", "empty", "truncated", "refused", "unparsable"]

_THINK_TAG = re.compile(r"<(/?)(?:think|thinking|thought|reasoning)>", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Parsed:
    status: ReplyStatus
    values: dict[str, float | None]
    strict_json: bool = False
    # Two reasons for a value of None. The third is that the reply does not answer the field.
    nulls: frozenset[str] = frozenset()
    unreadable: frozenset[str] = frozenset()


def parse_reply(text: str, fields: Iterable[str], ending: Ending = "complete") -> Parsed:
    """A reply that did not end by itself answers nothing. Takes time linear in the reply's length."""
    nothing: dict[str, float | None] = dict.fromkeys(fields)
    if ending != "complete":
        return Parsed(ending, nothing)
    if len(text) > limits.REPLY_CHARACTERS:
        return Parsed("unparsable", nothing)
    whole = _strict_object(text)
    strict = whole is not None
    if whole and all(type(whole.get(name)) is float for name in nothing):
        return Parsed("ok", {name: to_number(whole[name]) for name in nothing}, strict)
    visible, still_thinking = (text, False) if strict else _without_thinking(text)
    if still_thinking:
        return Parsed("truncated", nothing)
    if not visible.strip():
        return Parsed("empty", nothing)
    answer, cut_off = last_answer(visible, nothing.keys())
    if cut_off:
        return Parsed("truncated", nothing)
    if answer is None:
        return Parsed("unparsable", nothing, strict)
    numbers = {name: value for name, value in answer.items() if isinstance(value, float)}
    return Parsed("ok", nothing | numbers, strict, frozenset(name for name in answer if answer[name] == "null"))


def _without_thinking(text: str) -> tuple[str, bool]:
    """The text outside think tags, and whether it ends inside one."""
    kept: list[str] = []
    position, thinking = 0, False
    for tag in _THINK_TAG.finditer(text):
        closing = bool(tag[1])
        if closing and not thinking:
            kept.clear()  # Some chat templates put the opening tag in the prompt.
        elif not thinking:
            kept.append(text[position : tag.start()])
        position, thinking = tag.end(), not closing
    return "".join([*kept, text[position:]]), thinking


def _strict_object(text: str) -> dict[str, object] | None:
    try:
        value = _STRICT.decode(text)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def _refuse(constant: str) -> NoReturn:
    raise ValueError(constant)


_STRICT = json.JSONDecoder(parse_constant=_refuse, parse_int=float)

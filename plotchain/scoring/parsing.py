"""Finds a model's answer in its reply, in three stages: normalise the text, choose the answer, read each value."""

import json
import math
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, NoReturn

from plotchain._util import limits
from plotchain.dataset.curves.axes import Points
from plotchain.dataset.fields.curve import CurveField

if TYPE_CHECKING:
    from plotchain.scoring.asked_fields import AskedFields

Ending = Literal["complete", "truncated", "refused"]
ReplyStatus = Literal["ok", "empty", "truncated", "refused", "unparsable"]
Values = dict[str, float | Points | None]


class Parsed(NamedTuple):
    status: ReplyStatus
    values: Values
    strict_json: bool = False
    # Two reasons for a value of None. The third is that the reply does not answer the field.
    nulls: frozenset[str] = frozenset()
    unreadable: frozenset[str] = frozenset()


def parse_reply(
    text: str,
    fields: Iterable[str],
    ending: Ending = "complete",
    units: Mapping[str, str] | None = None,
    curves: Mapping[str, str] | None = None,
) -> Parsed:
    """A reply that did not end by itself answers nothing. Takes time linear in the reply's length.

    A field that `units` leaves out is asked in the unit that ends its name, if any. `curves` names the fields that
    are curves, each with its unit of x.
    """
    nothing: Values = dict.fromkeys(fields)
    curves = curves or {}
    if ending != "complete":
        return Parsed(ending, nothing)
    if len(text) > limits.REPLY_CHARACTERS:
        return Parsed("unparsable", nothing)
    bare = text.strip()
    fenced = bare.startswith("```json\n") and bare.endswith("```")
    whole = _strict_json(bare[7:-3] if fenced else text)
    is_object = isinstance(whole, dict)
    strict = is_object and not fenced
    if isinstance(whole, dict) and whole and whole.keys() == nothing.keys() and _is_as_asked(whole, curves):
        points = {name: tuple(map(tuple, whole[name])) for name in curves if whole[name]}
        nulls = frozenset(name for name in whole if whole[name] is None)
        return Parsed("ok", nothing | whole | points, strict, nulls)
    asked = _asked(tuple(nothing), tuple((units or {}).items()), tuple(curves.items()))
    return _parse_loosely(whole if isinstance(whole, str) else text, nothing, asked, is_object, strict)


def _parse_loosely(text: str, nothing: Values, asked: "AskedFields", is_object: bool, strict: bool) -> Parsed:
    # Their patterns take long to compile, and plain JSON needs none of them.
    from plotchain.scoring.answer_choice import choose_answer
    from plotchain.scoring.markup import plain, plain_characters
    from plotchain.scoring.thinking import without_thinking

    text = plain_characters(text)
    visible, still_thinking = (text, False) if is_object else without_thinking(text)
    if still_thinking:
        return Parsed("truncated", nothing)
    # In an echo of the template, the brackets of a curve's placeholder would look like a broken answer.
    visible = plain(visible).replace(CurveField.placeholder, "<points>")
    if not visible.strip():
        return Parsed("empty", nothing)
    answer = choose_answer(visible, asked)
    if isinstance(answer, str):
        return Parsed("unparsable" if strict else answer, nothing, strict)
    return Parsed(
        "ok",
        nothing | {name: value for name, value in answer.items() if not isinstance(value, str)},
        strict,
        nulls=frozenset(name for name, value in answer.items() if value == "null"),
        unreadable=frozenset(name for name, value in answer.items() if value == "unreadable"),
    )


@lru_cache(maxsize=256)
def _asked(
    fields: tuple[str, ...], units: tuple[tuple[str, str], ...], curves: tuple[tuple[str, str], ...]
) -> "AskedFields":
    from plotchain.scoring.asked_fields import AskedFields

    return AskedFields(fields, dict(units), dict(curves))


def _is_as_asked(answer: dict[str, Any], curves: Mapping[str, str]) -> bool:
    given = ((name, value) for name, value in answer.items() if value is not None)
    return all(_is_curve(value) if name in curves else _is_number(value) for name, value in given)


def _is_curve(value: object) -> bool:
    if not isinstance(value, list) or not 0 < len(value) <= limits.CURVE_POINTS:
        return False
    return all(type(point) is list and len(point) == 2 and all(map(_is_number, point)) for point in value)


def _is_number(value: object) -> bool:
    return isinstance(value, float) and math.isfinite(value)


def _strict_json(text: str) -> object:
    try:
        return _STRICT.decode(text)
    except (ValueError, RecursionError):
        return None


def _refuse(constant: str) -> NoReturn:
    raise ValueError(constant)


_STRICT = json.JSONDecoder(parse_constant=_refuse, parse_int=float)

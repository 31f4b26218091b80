"""Chooses the answer among a reply's objects. A draft is never scored in place of a later answer."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from plotchain.scoring.asked_fields import AskedFields, Fit, words_of
from plotchain.scoring.labels import (
    OFTEN_SUBJECTS,
    SOMETIMES_SUBJECTS,
    Role,
    announces_final,
    mentions_aside,
    role_of_caption,
    role_of_lead_in,
    subject_words,
)
from plotchain.scoring.listed_answers import lists_in
from plotchain.scoring.listed_curves import curves_in
from plotchain.scoring.loose_json import FoundObject, Object, Scalar, objects_in
from plotchain.scoring.object_answer import Answer, agree, answer_in, unless_contradicted
from plotchain.scoring.value_reading import read_value

Failure = Literal["truncated", "unparsable"]

_ASSIGNMENT = re.compile(
    r"""(?<!\w)(\w{1,200}+)(["'”]?)[*`\s]{0,4}+(?:[:=|]|(?<=["'”] ))[*\s]{0,4}+(?=((?:[^,;|\n}]|,\d){1,40}))"""
)
_FINAL_HEADING = re.compile(r"\b(?:final answer is|(?:final|corrected|revised)(?: answer)?\**:|correction\**:)", re.I)
_CONFIRMATION = re.compile(r"(?:this|that|it) is (?:also )?(?:my |the )?final", re.IGNORECASE)
_NUMBER = re.compile(r"\d++(?:\.\d++)?")
_GIVES_UP = re.compile(r"cannot|can.t|unable|unknown|unreadable|\{", re.IGNORECASE)


@dataclass(slots=True)
class _Part:
    values: Answer
    role: Role
    in_other_units: set[str]


@dataclass(slots=True)
class _Choice:
    """The values that were chosen, or the status that says why there are none."""

    values: Answer = field(default_factory=dict)
    failure: Failure | None = None
    is_draft: bool = False  # by its label, or because later words overrule it
    # Whether a later answer is broken, so that no aside may take its place.
    is_withdrawn: bool = False


def choose_answer(text: str, asked: AskedFields) -> Answer | Failure:
    """Chooses among the objects. If they give no answer, or only a draft, a list or table after them may."""
    objects = list(objects_in(text))
    if any(found.state == "too_deep" for found in objects):
        return "unparsable"
    choice = _choose_with_any_label(text, objects, asked)
    if choice.failure == "unparsable" or choice.is_draft:
        prose = _prose_after_answers(text, objects, asked)
        listed = _choose_with_any_label(prose, list(lists_in(prose, asked)), asked)
        if asked.curves:
            is_named = any(answer_in(found.node, asked, Role.PLAIN, asked.words).names_a_field for found in objects)
            listed = _with_listed_curves(listed, prose if is_named else text, asked)
        # Only its fence can show that a list was cut off, perhaps in the middle of a number.
        is_fence_open = text.count("```") % 2 == 1
        if listed.failure == "truncated" or (listed.values and is_fence_open):
            return "truncated"
        if listed.values:
            return listed.values
    return choice.failure or choice.values


def _with_listed_curves(listed: _Choice, text: str, asked: AskedFields) -> _Choice:
    """A list of values takes one line for each, which may be only the start of a curve."""
    curves = _choose_with_any_label(text, list(curves_in(text, asked)), asked)
    if "truncated" in (listed.failure, curves.failure):
        return _Choice(failure="truncated")
    others: Answer = {name: "unreadable" if isinstance(one, tuple) else one for name, one in listed.values.items()}
    return _Choice(others | curves.values)


def _prose_after_answers(text: str, objects: Sequence[FoundObject], asked: AskedFields) -> str:
    """Returns what stands outside objects, after the last one that names a field. A broken one has no known end."""
    pieces = [text[objects[-1].end :] if objects else text]
    for found in reversed(objects):
        if answer_in(found.node, asked, _role_of(found, text, asked.words), asked.words).names_a_field:
            if found.state != "whole":
                return ""
            break
        pieces.append(found.lead_in)
    return "\n".join(reversed(pieces))


def _choose_with_any_label(text: str, objects: Sequence[FoundObject], asked: AskedFields) -> _Choice:
    """Lets labels choose between objects, but not discard a field's only answer for what may be the plot's subject."""
    own_words = subject_words(asked.words)
    choice = _choose(text, objects, asked, own_words, in_doubt=False)
    for subjects in (OFTEN_SUBJECTS, SOMETIMES_SUBJECTS):
        may_replace_draft = choice.is_draft and subjects is OFTEN_SUBJECTS
        is_complete = len(choice.values) == len(asked.names)
        is_settled = is_complete or choice.is_draft
        if choice.failure == "truncated" or choice.is_withdrawn or (is_settled and not may_replace_draft):
            break
        if subjects.isdisjoint(words_of(text)):
            continue
        wider = _choose(text, objects, asked, own_words | subjects, in_doubt=True)
        if may_replace_draft or wider.values.items() >= choice.values.items():
            choice = wider
    return choice


def _choose(
    text: str, objects: Sequence[FoundObject], asked: AskedFields, own_words: frozenset[str], *, in_doubt: bool
) -> _Choice:
    """Chooses the last answer. `in_doubt`, a later object may be an aside, and replaces only what it says it does."""
    parts: list[_Part] = []
    prose: list[str] = []  # since the last part, without the objects
    end = 0
    withdrawn = False
    for found in objects:
        role = _role_of(found, text, own_words)
        answer = answer_in(found.node, asked, role, own_words)
        if answer.is_draft:
            role = Role.DRAFT
        elif in_doubt and role in (Role.PLAIN, Role.ANSWER) and not announces_final(found.lead_in):
            role = Role.UNSURE
        prose.append(found.lead_in)
        if found.state == "cut_off":
            is_bare_brace = found.node in (Object(), [Object()]) and role not in (Role.ASIDE, Role.UNITS)
            if not parts or answer.names_a_field or role is Role.FINAL or is_bare_brace:
                return _Choice(failure="truncated")
        elif not answer.values:
            if parts:
                parts[-1].in_other_units |= answer.in_other_units
        elif (role is Role.DRAFT and withdrawn) or (parts and _outranks(parts[-1].role, role)):
            end = found.end
        elif found.state == "broken":
            parts = []
            withdrawn = role is not Role.DRAFT
        else:
            if role is Role.UNSURE and parts and parts[-1].role is not Role.DRAFT:
                answer.values = unless_contradicted(answer.values, parts[-1].values)
            parts.append(_Part(answer.values, role, answer.in_other_units))
            prose = []
            end = found.end
            withdrawn = False
    if not parts:
        return _Choice(failure="unparsable", is_withdrawn=withdrawn)
    choice = _Choice(_joined(parts), is_draft=parts[-1].role is Role.DRAFT)
    prose.append(text[objects[-1].end :])
    return _unless_overruled(choice, text[end:], "\n".join(prose), asked)


def _role_of(found: FoundObject, text: str, own_words: frozenset[str]) -> Role:
    return role_of_caption(text, found.end, own_words) or role_of_lead_in(found.lead_in, own_words)


def _unless_overruled(choice: _Choice, rest: str, prose: str, asked: AskedFields) -> _Choice:
    """Withdraws an answer if the rest of the reply gives or promises another. `prose` is that without its objects."""
    _, *final = _FINAL_HEADING.split(rest)
    if final and not final[-1].replace("```json", "").strip(" \t\r\n*`:"):
        return _Choice(failure="truncated")
    overruled = (
        (choice.is_draft and announces_final(_CONFIRMATION.sub("", rest)))
        or (final and _departs_from(choice.values, final[-1]))
        or _assigns_otherwise(choice.values, prose, asked)
    )
    return _Choice(failure="unparsable", is_draft=True) if overruled else choice


def _outranks(earlier: Role, later: Role) -> bool:
    return (later is Role.DRAFT and earlier is not Role.DRAFT) or (later is Role.UNSURE and earlier is Role.FINAL)


def _joined(parts: list[_Part]) -> Answer:
    """Returns the last object, completed from those before it as far back as the one that it replaces."""
    values: Answer = {}
    in_other_units: set[str] = set()
    for part in reversed(parts):
        if part.values.keys() <= values.keys():
            continue
        if not agree(part.values, values) or (part.role is Role.DRAFT and parts[-1].role is not Role.DRAFT):
            break
        in_other_units |= part.in_other_units - values.keys()
        values |= part.values
    return values | {name: "unreadable" for name in in_other_units if isinstance(values.get(name), float)}


def _departs_from(values: Answer, prose: str) -> bool:
    """Tells whether a final answer in words gives up, or has numbers and none of the object's."""
    stated = set(map(float, _NUMBER.findall(prose.replace(",", ""))))
    numbers = {abs(value) for value in values.values() if isinstance(value, float)}
    return bool(numbers) and stated.isdisjoint(numbers) and bool(stated or _GIVES_UP.search(prose))


def _assigns_otherwise(values: Answer, after: str, asked: AskedFields) -> bool:
    """Tells whether text after the last object gives a field another number, as in `"gain_db": 12` with no brace."""
    position = 0
    announced = False
    for assignment in _ASSIGNMENT.finditer(after):
        key, quote, text = assignment.groups()
        names, fit = asked.named_by(key)
        before = after[position : assignment.start() if names else assignment.end()]
        if mentions_aside(before):
            return False
        position = assignment.end()
        announced = announced or announces_final(before)
        if fit > Fit.DOUBTFUL and (quote or announced or before.endswith("\n")):
            value = read_value(Scalar(text), names[0], asked)
            if isinstance(value, float) and value != values.get(names[0], value):
                return True
    return False

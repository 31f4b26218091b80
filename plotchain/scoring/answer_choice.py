"""Chooses the answer among a reply's objects. A draft is never scored in place of a later answer."""

import re
from dataclasses import dataclass
from typing import Literal

from plotchain.scoring.asked_fields import AskedFields, Fit
from plotchain.scoring.labels import Role, announces_final, mentions_aside, role_of_caption, role_of_lead_in
from plotchain.scoring.loose_json import Object, Scalar, objects_in
from plotchain.scoring.object_answer import Answer, agree, answer_in, unless_contradicted
from plotchain.scoring.value_reading import read_value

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


def choose_answer(text: str, asked: AskedFields) -> Answer | Literal["truncated", "unparsable"]:
    parts: list[_Part] = []
    prose: list[str] = []  # Since the last part, without the objects.
    end, last_end, withdrawn = 0, 0, False
    for found in objects_in(text):
        role = role_of_caption(text, found.end, asked.words) or role_of_lead_in(found.lead_in, asked.words)
        answer = answer_in(found.node, asked, role)
        role = Role.DRAFT if answer.is_draft else role
        prose.append(found.lead_in)
        last_end = found.end
        if found.state == "too_deep":
            return "unparsable"
        if found.state == "cut_off":
            if not parts or answer.names_a_field or role is Role.FINAL:
                return "truncated"
            if found.node in (Object(), [Object()]) and role not in (Role.ASIDE, Role.UNITS):
                return "truncated"
        elif not answer.values:
            if parts:
                parts[-1].in_other_units |= answer.in_other_units
        elif (role is Role.DRAFT and withdrawn) or (parts and _outranks(parts[-1].role, role)):
            end = found.end
        elif found.state == "broken":
            parts, withdrawn = [], role is not Role.DRAFT
        else:
            if role is Role.UNSURE and parts and parts[-1].role is not Role.DRAFT:
                answer.values = unless_contradicted(answer.values, parts[-1].values)
            parts.append(_Part(answer.values, role, answer.in_other_units))
            end, withdrawn, prose = found.end, False, []
    if not parts:
        return "unparsable"
    values = _joined(parts)
    _, *final = _FINAL_HEADING.split(text[end:])
    if final and not final[-1].replace("```json", "").strip(" \t\r\n*`:"):
        return "truncated"
    overruled = (
        (parts[-1].role is Role.DRAFT and announces_final(_CONFIRMATION.sub("", text[end:])))
        or (final and _departs_from(values, final[-1]))
        or _assigns_otherwise(values, "\n".join([*prose, text[last_end:]]), asked)
    )
    return "unparsable" if overruled else values


def _outranks(earlier: Role, later: Role) -> bool:
    return (later is Role.DRAFT and earlier is not Role.DRAFT) or (later is Role.UNSURE and earlier is Role.FINAL)


def _joined(parts: list[_Part]) -> Answer:
    """The last object, completed from those before it as far back as the one that it replaces."""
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
    """Whether a final answer in words gives up, or has numbers and none of the object's."""
    stated = set(map(float, _NUMBER.findall(prose.replace(",", ""))))
    numbers = {abs(value) for value in values.values() if isinstance(value, float)}
    return bool(numbers) and stated.isdisjoint(numbers) and bool(stated or _GIVES_UP.search(prose))


def _assigns_otherwise(values: Answer, after: str, asked: AskedFields) -> bool:
    """Whether the text after the last object gives a field another number, as in `"gain_db": 12` with no brace."""
    position, announced = 0, False
    for assignment in _ASSIGNMENT.finditer(after):
        key, quote, text = assignment.groups()
        names, fit = asked.named_by(key)
        before = after[position : assignment.start() if names else assignment.end()]
        if mentions_aside(before):
            return False
        position, announced = assignment.end(), announced or announces_final(before)
        if fit > Fit.DOUBTFUL and (quote or announced or before.endswith("\n")):
            value = read_value(Scalar(text), names[0], asked)
            if isinstance(value, float) and value != values.get(names[0], value):
                return True
    return False

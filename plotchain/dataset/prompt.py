"""The text and the schema that a model is sent.

Cassettes are found by the prompt's digest, so a change to this wording would orphan users' paid replies.
"""

import copy
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from plotchain.dataset.fields.field import Field
from plotchain.dataset.fields.number import NumberField

_ASKED_FIELD = re.compile(rf'"([^"\n]+)": {re.escape(NumberField.placeholder)}')


def build_prompt(question: str, definitions: Mapping[str, str], kinds: Mapping[str, type[Field]] | None = None) -> str:
    """Writes the prompt around a question.

    `definitions` maps every field, in the order asked, to its meaning and unit, or to an empty string. Without
    `kinds`, all fields are numbers.
    """
    kinds = kinds or dict.fromkeys(definitions, NumberField)
    defined = "\n".join(f"- {name}: {definition}" for name, definition in definitions.items() if definition)
    instructions = _instructions(set(kinds.values()))
    template = ", ".join(f"{json.dumps(name, ensure_ascii=False)}: {kinds[name].placeholder}" for name in definitions)
    paragraphs = [
        "Read the engineering plot in the image.",
        question.strip(),
        f"Fields:\n{defined}" if defined else "",
        f"Reply with one JSON object and nothing else. It has exactly the keys below. {instructions}\n{{{template}}}",
    ]
    return "\n\n".join(filter(None, paragraphs))


def _instructions(kinds: set[type[Field]]) -> str:
    sentences = sorted(kind.instruction for kind in kinds - {NumberField})
    if NumberField in kinds:
        subject = "Each other value" if sentences else "Each value"
        sentences.append(NumberField.instruction.replace("Each value", subject))
    return " ".join(sentences)


def prompt_for(question: str, fields: Sequence[Field]) -> str:
    """Writes the prompt for fields that define themselves."""
    definitions = {field.name: field.definition for field in fields}
    return build_prompt(question, definitions, {field.name: type(field) for field in fields})


def asked_fields(prompt: str) -> list[str]:
    return list(dict.fromkeys(_ASKED_FIELD.findall(prompt)))


def with_given_reads(prompt: str, reads: Mapping[str, float]) -> str:
    listed = "\n".join(f"- {name} = {value:.6g}" for name, value in reads.items())
    return f"{prompt.rstrip()}\n\nThese values were read from the plot for you and are correct. Use them:\n{listed}"


def answer_schema(fields: Iterable[Field | str]) -> dict[str, Any]:
    """The JSON schema of a reply. A bare name stands for a number."""
    asked = [NumberField(name=field, truth=None) if isinstance(field, str) else field for field in fields]
    properties = {field.name: copy.deepcopy(field.schema) for field in asked}  # An SDK may change what it is given.
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}

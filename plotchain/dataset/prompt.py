"""The text and the schema that a model is sent.

Cassettes are found by the prompt's digest, so a change to this wording would orphan users' paid replies.
"""

import json
import re
from collections.abc import Iterable, Mapping
from typing import Any

_ASKED_FIELD = re.compile(r'"([^"\n]+)": <number or null>')


def build_prompt(question: str, definitions: Mapping[str, str]) -> str:
    """`definitions` maps every field, in the order asked, to its meaning and unit, or to an empty string."""
    defined = "\n".join(f"- {name}: {definition}" for name, definition in definitions.items() if definition)
    template = ", ".join(f"{json.dumps(name, ensure_ascii=False)}: <number or null>" for name in definitions)
    paragraphs = [
        "Read the engineering plot in the image.",
        question.strip(),
        f"Fields:\n{defined}" if defined else "",
        "Reply with one JSON object and nothing else. It has exactly the keys below. Each value is a plain decimal "
        "number without its unit, or null if you cannot tell.\n"
        f"{{{template}}}",
    ]
    return "\n\n".join(filter(None, paragraphs))


def asked_fields(prompt: str) -> list[str]:
    return list(dict.fromkeys(_ASKED_FIELD.findall(prompt)))


def with_given_reads(prompt: str, reads: Mapping[str, float]) -> str:
    listed = "\n".join(f"- {name} = {value:.6g}" for name, value in reads.items())
    return f"{prompt.rstrip()}\n\nThese values were read from the plot for you and are correct. Use them:\n{listed}"


def answer_schema(fields: Iterable[str]) -> dict[str, Any]:
    properties = {name: {"type": ["number", "null"]} for name in fields}
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}

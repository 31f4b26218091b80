"""The blind model: never looks at the image, and answers with constants. Its score is the floor of the suite."""

import json
from functools import cache
from pathlib import Path

from plotchain.prompt import asked_fields

CONSTANTS = Path(__file__).with_name("blind.json")  # written by `python -m plotchain.blind_fit`


def answer(image: bytes, prompt: str) -> str:
    """The constants of the family that has most of the asked fields, and null for any other field."""
    asked = asked_fields(prompt)
    family = max(_families(), key=lambda constants: len(constants.keys() & asked))
    return json.dumps({name: family.get(name) for name in asked})


@cache
def _families() -> list[dict[str, float]]:
    return list(json.loads(CONSTANTS.read_bytes())["constants"].values())

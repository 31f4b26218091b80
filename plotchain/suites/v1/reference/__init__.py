"""The reference model: a classical plot reader that gets what any model gets, the image and the prompt.

It shows that every truth of the suite is really in its picture, so it may know nothing of how a plot was made.
"""

import json
import math

from plotchain.dataset.prompt import asked_fields


def answer(image: bytes, prompt: str) -> str:
    """The asked fields as JSON, with null for whatever cannot be read."""
    from plotchain.suites.v1.reference.methods import measure  # here, so that importing the package costs nothing

    asked = asked_fields(prompt)
    values = measure(image, asked)
    readable = {name: float(f"{value:.6g}") for name, value in values.items() if math.isfinite(value)}
    return json.dumps({name: readable.get(name) for name in asked})

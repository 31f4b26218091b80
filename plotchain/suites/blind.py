"""The blind model: never looks at the image, and answers with constants. Its score is the floor of a suite."""

import json
from functools import cache
from pathlib import Path

from plotchain.dataset.item import Item
from plotchain.suites.suite import Suite


def answer(suite: Suite, item: Item) -> str:
    """Answers with the suite's constants for the item's family, and with null for any other field."""
    constants = _stored(suite.blind_constants).get(item.family, {})
    return json.dumps({name: constants.get(name) for name in item.fields})


@cache
def _stored(path: Path) -> dict[str, dict[str, object]]:
    return dict(json.loads(path.read_bytes())["constants"])

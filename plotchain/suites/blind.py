"""The blind model: never looks at the image, and answers with constants. Its score is the floor of a suite."""

import json
from functools import cache
from pathlib import Path
from typing import Any

from plotchain._util.writing import write_text
from plotchain.dataset.item import Item
from plotchain.suites.guessing import AnswerKey, guess
from plotchain.suites.suite import Suite

_FIT_SEED = 271_828


def answer(suite: Suite, item: Item) -> str:
    """The suite's constants for the item's family, and null for any other field."""
    constants = _stored(suite.blind_constants).get(item.family, {})
    return json.dumps({name: constants.get(name) for name in item.fields})


def answer_keys(suite: Suite, seed: int, per_family: int) -> list[AnswerKey]:
    return [
        suite.make_item(seed, family, index).answer_key() for family in suite.families for index in range(per_family)
    ]


def fit(suite: Suite) -> dict[str, Any]:
    constants: dict[str, dict[str, float | None]] = {}
    for (family, field), value in guess(answer_keys(suite, _FIT_SEED, suite.blind_fit_items)).constants.items():
        constants.setdefault(family, {})[field] = None if value is None else float(f"{value:.6g}")
    return {"seed": _FIT_SEED, "per_family": suite.blind_fit_items, "constants": constants}


def write_constants(suite: Suite) -> None:
    write_text(suite.blind_constants, json.dumps(fit(suite), indent=1) + "\n")


@cache
def _stored(path: Path) -> dict[str, dict[str, float | None]]:
    return dict(json.loads(path.read_bytes())["constants"])

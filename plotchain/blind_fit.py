"""Fits the blind model's constants. `python -m plotchain.blind_fit` writes them."""

import json
from collections.abc import Iterable
from typing import Any

from plotchain.blind import CONSTANTS
from plotchain.families import SUITE_FAMILIES
from plotchain.families._item import SuiteItem
from plotchain.files import write_text
from plotchain.guessing import AnswerKey, Target, guess

SEED, PER_FAMILY = 271_828, 300


def answer_keys(seed: int, per_family: int, families: Iterable[str] = SUITE_FAMILIES) -> list[AnswerKey]:
    """The right answers to a suite, without drawing it."""
    keys = []
    for family in families:
        for index in range(per_family):
            fields = SuiteItem(seed, family, index).problem.fields
            targets = {field.name: Target(field.truth, field.tolerance) for field in fields}
            keys.append(AnswerKey(family, targets, [field.name for field in fields if not field.is_checkpoint]))
    return keys


def fit() -> dict[str, Any]:
    constants: dict[str, dict[str, float]] = {}
    for (family, field), value in guess(answer_keys(SEED, PER_FAMILY)).constants.items():
        constants.setdefault(family, {})[field] = float(f"{value:.6g}")
    return {"seed": SEED, "per_family": PER_FAMILY, "constants": constants}


if __name__ == "__main__":
    write_text(CONSTANTS, json.dumps(fit(), indent=1) + "\n")

"""A simulated model, and reports of it with just what the gate reads."""

import math
from dataclasses import dataclass, replace

import numpy as np

from plotchain.reporting.entries import worst

FAMILIES = 15
PASS_RATE = 0.65
ABSENT_EVERY = 10
TYPICAL_ERROR = 0.15
# Of the logarithm of an error's size: between items, and between replies to one item.
SPREAD_OF_ITEMS = 1.0
SPREAD_OF_REPLIES = 1.0


@dataclass(frozen=True)
class Model:
    """For each item, its chance of passing and the usual size of its error."""

    chances: np.ndarray
    sizes: np.ndarray

    @classmethod
    def draw(cls, random: np.random.Generator, items: int, flips: float) -> "Model":
        """`flips` of the items differ between two runs. The rest always pass or always miss."""
        coin_tosses = 2 * flips
        always = PASS_RATE - coin_tosses / 2
        chances = random.choice([1, 0.5, 0], size=items, p=[always, coin_tosses, 1 - always - coin_tosses])
        return cls(chances, TYPICAL_ERROR * random.lognormal(0, SPREAD_OF_ITEMS, items))

    def dropped(self, random: np.random.Generator, points: float, among: int | None = None) -> "Model":
        """With so many points lost, by items that always passed, `among` the first so many."""
        always = np.flatnonzero(self.chances[:among] == 1)
        chances = self.chances.copy()
        chances[random.choice(always, math.ceil(points / 100 * len(chances)), replace=False)] = 0
        return replace(self, chances=chances)

    def errors(self, random: np.random.Generator, repeats: int = 1) -> np.ndarray:
        shape = len(self.chances), repeats
        passes = random.random(shape) < self.chances[:, None]
        sizes = self.sizes[:, None] * random.lognormal(0, SPREAD_OF_REPLIES, shape)
        return np.where(passes, np.minimum(sizes, 1), 1.01 + 10 * sizes)[:, :, None]

    def run(self, random: np.random.Generator, repeats: int = 1) -> dict:
        return report_with(self.errors(random, repeats), absent_every=ABSENT_EVERY)


def report_with(errors: np.ndarray, families: int = FAMILIES, absent_every: int | None = None) -> dict:
    """`errors` are in tolerances, by item, repeat and final field. Where a value is absent, a miss invents it."""
    items = []
    for number, repeats in enumerate(errors.tolist()):
        is_absent = absent_every is not None and number % absent_every == absent_every - 1
        attempts = [_attempt(fields, is_absent) for fields in repeats]
        keys = {"id": str(number), "sha256": str(number), "limits_sha256": ""}
        family = str(number * families // len(errors))
        items.append({**keys, "family": family, **worst(attempts), "repeats": attempts})
    return {
        "label": None,
        "model": "simulated",
        "take": "default",
        "probe": None,
        "settings": None,
        "replay": True,
        "dataset": {"sha256": ""},
        "policy": "",
        "policy_sha256": "",
        "coverage": {"kind": "whole", "unsampled": [], "unselected": []},
        "caveats": [],
        "gate": None,
        "cost": {"usd": None},
        "stability": {"repeats": errors.shape[1]},
        "items": items,
    }


def _attempt(errors: list[float], is_absent: bool) -> dict:
    fields = {str(number): _field(error, is_absent) for number, error in enumerate(errors)}
    passed = all(field["passed"] for field in fields.values())
    return {"status": "ok", "passed": passed, "fields": fields, "reply": None}


def _field(error: float, is_absent: bool) -> dict:
    passed = abs(error) <= 1
    field = {"passed": passed, "checkpoint": False, "cause": None}
    if is_absent:
        return field | {"truth": None, "answer": None if passed else 1.0, "error": None}
    return field | {"truth": 0.0, "answer": error, "error": error}

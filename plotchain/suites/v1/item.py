"""One item of the suite: its dataset line and its picture, from (seed, family, index)."""

import importlib
from collections.abc import Iterator
from contextlib import contextmanager
from types import ModuleType
from typing import Any

import matplotlib.style

from plotchain.dataset.prompt import build_prompt
from plotchain.suites import png
from plotchain.suites.dice import Dice
from plotchain.suites.guessing import AnswerKey, NumberTarget
from plotchain.suites.v1.drawing import Canvas
from plotchain.suites.v1.problem import Field, Problem
from plotchain.suites.v1.style import COLOURMAPS, CURVE_COLOURS, DIFFICULTIES, FONTS, Look

_DIFFICULTY_BY_RANK = [difficulty for difficulty in DIFFICULTIES for _ in range(difficulty.in_ten)]
_UNITS_NOTE = "Answer in the unit that each field names, even where an axis is labelled in another."


class V1Item:
    def __init__(self, seed: int, family: str, index: int) -> None:
        self.dice = dice = Dice(seed, family, index)
        self.id = f"{family}_{index:03d}"
        self.image_path = f"images/{family}/{self.id}.png"
        # The problem is built without knowing the style, so the difficulty cannot be tied to an answer.
        self.problem: Problem = family_module(family).build(dice)
        self.style = Look(
            difficulty=_DIFFICULTY_BY_RANK[dice.rank_in_ten("style.difficulty")],
            font=dice.choice("style.font", FONTS),
            colour=dice.choice("style.colour", CURVE_COLOURS),
            colourmap=dice.choice("style.colourmap", COLOURMAPS),
            boxed=dice.share("style.boxed") < 0.7,
            noise_seed=dice.bits("style.noise"),
        )

    def line(self) -> dict[str, Any]:
        problem = self.problem
        fields = sorted(problem.fields, key=lambda field: field.is_checkpoint)
        question = f"{problem.question} {_UNITS_NOTE}"
        tolerances: dict[str, dict[str, list[float]]] = {}
        for field in fields:
            for policy, tolerance in field.tolerances.items():
                tolerances.setdefault(policy, {})[field.name] = [tolerance.absolute, round(tolerance.relative, 12)]
        return {
            "id": self.id,
            "type": self.dice.family,
            "image_path": self.image_path,
            "question": question,
            "prompt": build_prompt(question, {field.name: _with_unit(field) for field in fields}),
            "ground_truth": {field.name: field.truth for field in fields},
            "plot_params": {
                **problem.params,
                "x_limits": [problem.x.low, problem.x.high],
                "y_limits": [problem.y.low, problem.y.high],
            },
            "generation": {
                "difficulty": self.style.difficulty.name,
                "final_fields": [field.name for field in fields if not field.is_checkpoint],
                "checkpoint_fields": [field.name for field in fields if field.is_checkpoint],
            },
            "tolerances": tolerances,
            "units": {field.name: field.unit for field in fields},
            "derivations": {field.name: field.derivation for field in fields if field.derivation},
        }

    def answer_key(self) -> AnswerKey:
        fields = self.problem.fields
        targets = {field.name: NumberTarget(field.truth, field.tolerance) for field in fields}
        return AnswerKey(self.dice.family, targets, [field.name for field in fields if not field.is_checkpoint])

    @contextmanager
    def drawn(self) -> Iterator[Canvas]:
        """The finished canvas, with the user's matplotlib settings set aside for as long as it is in use."""
        # Unhinted text keeps its shape from one FreeType version to the next.
        with matplotlib.style.context(["default", {"text.hinting": "no_hinting"}]):
            canvas = Canvas(self.problem.x, self.problem.y, self.style)
            self.problem.draw(canvas)
            canvas.finish(self.problem.title)
            yield canvas

    def picture(self) -> bytes:
        with self.drawn() as canvas:
            return png.encode(canvas.sheet.pixels())


def family_module(family: str) -> ModuleType:
    return importlib.import_module(f"plotchain.suites.v1.families.{family}")


def _with_unit(field: Field) -> str:
    return f"{field.definition}, in {field.unit}" if field.unit else f"{field.definition}, as a plain number"

"""One item of a suite, from (seed, family, level, number): the first attempt that is fair and proved."""

import json
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np

from plotchain._util.errors import PlotChainError
from plotchain.dataset.appearance import as_seen
from plotchain.dataset.curves.axes import Points
from plotchain.dataset.fields.curve import CurveField, TrueCurve
from plotchain.dataset.fields.number import NumberField
from plotchain.dataset.item import Item
from plotchain.dataset.prompt import build_prompt
from plotchain.dataset.tolerance import Tolerance
from plotchain.suites.engine.curve_entries import curve_entries
from plotchain.suites.engine.draft import Draft
from plotchain.suites.engine.family import Family
from plotchain.suites.engine.geometry import Unfair
from plotchain.suites.engine.looks.finish import Finish
from plotchain.suites.engine.problem import Derived, Field, Problem
from plotchain.suites.engine.reads.read import Read
from plotchain.suites.engine.reads.whole import WholeRead
from plotchain.suites.guessing import AnswerKey

ATTEMPTS = 60
NOTES = (
    "Answer in the unit that each field names, even where an axis is labelled in another. "
    "If the plot does not show a value, answer null for it: do not extrapolate or guess."
)
CURVE_NOTES = (
    "Give each curve over all of its visible length, up to where it ends or leaves the frame, and no further. "
    "Follow it through any label that interrupts it, and along any line with which it merges."
)
MARKS_NOTES = "Give the centre of each mark of a series once, in any order. A symbol in a legend is no mark."
LIST_NOTES = (
    "Answer in the units that each field names. "
    "If the plot has nothing of the name that a field gives, answer null for it: do not interpolate or guess."
)
_NEIGHBOURS_KEPT = 6


class ProvedItem:
    def __init__(self, family: Family, seed: int, level: int, number: int) -> None:
        self.family = family
        self.seed = seed
        self.level = level
        self.number = number
        self.id = f"{family.name}_L{level}_{number:03d}"
        self.redraws: list[str] = []  # the reason for each

    def line(self) -> dict[str, Any]:
        return self.line_of(self._proved[0])

    def picture(self) -> bytes:
        return self._proved[1]

    def answer_key(self) -> AnswerKey:
        """Returns the key of the first fair draft, which is nearly always the item."""
        draft = next(self.drafts())
        final = [field.name for field in draft.problem.fields if not field.is_checkpoint]
        return AnswerKey(self.family.name, draft.targets(), final)

    def drafts(self) -> Iterator[Draft]:
        """Yields the attempts whose geometry is fair."""
        self.redraws = []
        for attempt in range(ATTEMPTS):
            try:
                yield Draft(self.family, self.seed, self.level, self.number, attempt)
            except Unfair as reason:
                self.redraws.append(str(reason))
        commonest = Counter(self.redraws).most_common(1)[0][0]
        raise PlotChainError(f"{self.family.name} has no fair draw at level {self.level} in {ATTEMPTS}: {commonest}")

    @cached_property
    def _proved(self) -> tuple[Draft, bytes]:
        drafts = self.drafts()
        while True:
            draft = next(drafts)
            try:
                picture = draft.picture()
                problems = draft.unproved(picture, draft.targets())
            except Unfair as reason:
                problems = [str(reason)]
            if not problems:
                return draft, picture
            self.redraws.append(f"in the picture, {problems[0]}")

    def line_of(self, draft: Draft) -> dict[str, Any]:
        fields = _in_asked_order(draft.problem)
        reads = {field.name: field.read for field in fields}
        shown = {name: read for name, read in reads.items() if read.truth is not None}
        return {
            "id": self.id,
            "type": self.family.name,
            "image_path": f"images/{self.family.name}/{self.id}.{draft.finish.suffix}",
            "question": _question(draft.problem),
            "prompt": _prompt(draft.problem),
            "ground_truth": {name: _stored(read.truth) for name, read in reads.items()},
            "plot_params": json.loads(json.dumps(dict(draft.problem.params), default=lambda array: array.tolist())),
            "generation": {
                "suite": self.family.suite,
                "level": self.level,
                "look": draft.look,
                "difficulty": f"level{self.level}",
                "seed": self.seed,
                "number": self.number,
                "attempt": draft.attempt,
                "final_fields": [field.name for field in fields if not field.is_checkpoint],
                "checkpoint_fields": [field.name for field in fields if field.is_checkpoint],
            },
            "tolerances": {
                "plotread": {name: _pair(read.tolerance) for name, read in shown.items()},
                "strict": {name: _pair(read.strict) for name, read in shown.items()},
            },
            "units": {field.name: field.value_unit for field in fields},
            "derivations": {name: read.formula for name, read in reads.items() if isinstance(read, Derived)},
            "reads": {name: entry for name, read in shown.items() if (entry := _whereabouts(read, draft.finish))},
            **curve_entries(fields, draft.finish),
        }


def unproved(family: Family, item: Item, *, drawn_elsewhere: bool) -> list[str] | None:
    """Lists why a stored picture does not show its stored truths. Only the geometry and the blank sheet are made again.

    Other libraries or another kind of processor can make another plot from the same dice. Then the result is None.
    """
    key: list[Any] = [item.generation.get(name) for name in ("seed", "level", "number", "attempt")]
    if not all(type(part) is int and part >= 0 for part in key) or not 1 <= key[1] <= family.highest_level:
        return ['"generation" does not say which item it is: it needs a seed, level, number and attempt']
    try:
        draft = Draft(family, *key)
        problems = draft.unproved(as_seen(item.read_image()), AnswerKey.of(item).targets)
    except Unfair as reason:
        return None if drawn_elsewhere else [str(reason)]
    if problems and drawn_elsewhere and not _is_same_plot(draft, item):
        return None
    return problems


def _is_same_plot(draft: Draft, item: Item) -> bool:
    """Tells whether a draft asks what a stored item asks, and the stored picture proves the draft's own truths."""
    return _prompt(draft.problem) == item.prompt and not draft.unproved(as_seen(item.read_image()), draft.targets())


def _in_asked_order(problem: Problem) -> list[Field]:
    return sorted(problem.fields, key=lambda field: field.is_checkpoint)


def _question(problem: Problem) -> str:
    notes = (note for field in problem.fields for note in _notes_on(field.read))
    return " ".join([problem.question, *dict.fromkeys(notes)])


def _notes_on(read: Read | WholeRead) -> list[str]:
    if not isinstance(read, WholeRead):
        return [NOTES]
    return [MARKS_NOTES if read.shape == "points" else CURVE_NOTES, LIST_NOTES]


def _prompt(problem: Problem) -> str:
    fields = _in_asked_order(problem)
    kinds = {field.name: CurveField if isinstance(field.read, WholeRead) else NumberField for field in fields}
    return build_prompt(_question(problem), {field.name: field.wording for field in fields}, kinds)


def _stored(truth: float | TrueCurve | None) -> float | Points | None:
    return truth.points if isinstance(truth, TrueCurve) else truth


def _pair(tolerance: Tolerance) -> list[float]:
    return [float(f"{part:.12g}") for part in (tolerance.absolute, tolerance.relative)]


def _whereabouts(read: Read | WholeRead, finish: Finish) -> dict[str, Any]:
    entry: dict[str, Any] = {}
    if isinstance(read, WholeRead):
        return entry
    if read.place is not None:
        entry["place"] = finish.to_picture(read.place).round(1).tolist()
    if scale := read.scale():
        places = np.round(finish.to_picture(scale[1]), 1).tolist()
        entry["scale"] = [[float(f"{value:.6g}"), *place] for value, place in zip(scale[0], places, strict=True)]
    for key, values in (("other_curve", read.other_curves()), ("other_axis", read.other_axes())):
        if values:
            entry[key] = [float(f"{value:.6g}") for value in values[:_NEIGHBOURS_KEPT]]
    return entry

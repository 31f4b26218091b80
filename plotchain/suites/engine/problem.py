"""What a family hands over: a question and its fields."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from plotchain.dataset import formulas
from plotchain.suites.engine.drawing.sheet import Sheet
from plotchain.suites.engine.geometry import Unfair
from plotchain.suites.engine.reads.picture import Picture
from plotchain.suites.engine.reads.read import Absent, Read, Within, as_tolerance
from plotchain.suites.engine.reads.whole import WholeRead

MOST_FIELDS = 16  # one provider's structured output allows no more that can be null


class Derived(Read):
    def __init__(self, formula: str, within: Within | None) -> None:
        self.formula, self._within = formula, within

    def resolve(self, reads: Mapping[str, Read]) -> None:
        """Takes its truth, and by default its tolerance, from the fields that its formula names."""
        inputs = {name: reads[name] for name in formulas.inputs(self.formula)}
        truths = {name: read.truth for name, read in inputs.items()}
        self.truth = truth = formulas.evaluate(self.formula, truths)
        if truth is None:
            if None not in truths.values():
                raise Unfair(f"{self.formula} has no value")
            return

        def effect(name: str, slip: float) -> float:
            slipped = [{**truths, name: (truths[name] or 0) + way * slip} for way in (-1, 1)]
            results = [formulas.evaluate(self.formula, values) for values in slipped]
            return max((abs(result - truth) for result in results if result is not None), default=math.inf)

        self.resolution = math.hypot(*(effect(name, read.resolution) for name, read in inputs.items()))
        usual = math.hypot(*(effect(name, read.margin) for name, read in inputs.items()))
        self.tolerance = as_tolerance(usual if self._within is None else self._within)

    def measure(self, picture: Picture) -> float | None:
        raise TypeError("a derived field follows from the measured reads, not from the picture")


def derived(formula: str, within: Within | None = None) -> Read:
    """Arithmetic over other fields of the item. It is absent if one of them is."""
    return Derived(formula, within)


def absent(sheet: Sheet, name: str) -> Read:
    """A value of a series called `name`, which the sheet does not have."""
    return Absent(sheet.frames, name)


@dataclass(frozen=True)
class Field:
    """A number or a whole curve that is asked for. Its name starts with `cp_` if it is a checkpoint."""

    name: str
    definition: str
    unit: str | tuple[str, str]  # for a whole curve, those of x and y
    read: Read | WholeRead

    def __post_init__(self) -> None:
        if isinstance(self.read, WholeRead) == isinstance(self.unit, str):
            raise ValueError(f'{self.name}: a number has one unit, and a whole curve has two, such as ("V", "pF")')

    @property
    def x_unit(self) -> str:
        return "" if isinstance(self.unit, str) else self.unit[0]

    @property
    def value_unit(self) -> str:
        return self.unit if isinstance(self.unit, str) else self.unit[1]

    @property
    def is_checkpoint(self) -> bool:
        return self.name.startswith("cp_")

    @property
    def wording(self) -> str:
        if isinstance(self.read, WholeRead):
            curve = replace(self.read.field(), x_unit=self.x_unit, unit=self.value_unit)
            return f"{self.definition}: {curve.definition}"
        return f"{self.definition}, in {self.unit}" if self.unit else f"{self.definition}, as a plain number"


@dataclass(frozen=True)
class Problem:
    title: str
    question: str
    fields: Sequence[Field]
    params: Mapping[str, Any] = field(default_factory=dict)

    def wholes(self) -> dict[str, WholeRead]:
        """The reads of whole curves, by name."""
        return {one.name: one.read for one in self.fields if isinstance(one.read, WholeRead)}

    def resolved(self) -> dict[str, Read]:
        """The reads of numbers by name, each derived one after its inputs."""
        names = {one.name for one in self.fields}
        if not len(names) == len(self.fields) <= MOST_FIELDS or all(one.is_checkpoint for one in self.fields):
            raise ValueError(f"a problem has at most {MOST_FIELDS} fields, with distinct names, and a final one")
        waiting = {one.name: one.read for one in self.fields if isinstance(one.read, Read)}
        reads = {name: read for name, read in waiting.items() if not isinstance(read, Derived)}
        while len(reads) < len(waiting):
            left = {name: read for name, read in waiting.items() if name not in reads and isinstance(read, Derived)}
            ready = [name for name, read in left.items() if reads.keys() >= set(formulas.inputs(read.formula))]
            if not ready:
                raise ValueError(f"the formula of {next(iter(left))} names a curve, a missing field, or itself")
            left[ready[0]].resolve(reads)
            reads[ready[0]] = left[ready[0]]
        return reads

"""One attempt at an item: its sheet, its reads, its picture, and the proof that the one is in the other."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property

import matplotlib.style

from plotchain._util.text import figure
from plotchain.dataset import formulas
from plotchain.suites.engine.dice import Dice
from plotchain.suites.engine.drawing.printing import Print
from plotchain.suites.engine.drawing.series import Series
from plotchain.suites.engine.drawing.sheet import Sheet
from plotchain.suites.engine.family import Family
from plotchain.suites.engine.geometry import Floats, Unfair, joined
from plotchain.suites.engine.looks.finish import FINISHES, Finish
from plotchain.suites.engine.looks.furniture import Furniture
from plotchain.suites.engine.looks.style import style_of
from plotchain.suites.engine.problem import Derived, Problem
from plotchain.suites.engine.reads.picture import Picture
from plotchain.suites.engine.reads.read import Askable
from plotchain.suites.guessing import AnyTarget, CurveTarget, NumberTarget

_ATTEMPTS_IN_ONE_STYLE = 9
_ATTEMPTS_IN_ONE_LOOK = 30


class Draft:
    """Raises Unfair if its geometry is. Nothing is rendered until a picture or a proof is asked for."""

    def __init__(self, family: Family, seed: int, level: int, number: int, attempt: int) -> None:
        self.attempt = attempt
        # Redraws keep the look, so that a look in which draws fail more often is no rarer for it. But where it
        # hardly ever works, as a photo of many fine colour reads, another is better than no suite.
        new_look = attempt if attempt >= _ATTEMPTS_IN_ONE_LOOK else 0
        self.look = Dice.of(seed, family.name, level, number, new_look).choice("look", family.looks)
        # After many, its font or tilt may be the trouble.
        restyled = attempt if attempt >= _ATTEMPTS_IN_ONE_STYLE else 0
        self._look_dice = looks = Dice.of(seed, family.name, level, number, restyled)
        self.style = style_of(self.look, family.looks, looks)
        dice = Dice.of(seed, family.name, level, number, attempt)
        with self._settings():
            self.sheet = Sheet(self.style, looks.uniform("look.scale", 0.93, 1))
            self.problem: Problem = family.build(dice, level, self.sheet)
        if not isinstance(self.problem, Problem):
            raise TypeError("build must return a Problem")
        self.reads = self.problem.resolved()
        self.wholes = self.problem.wholes()
        self._asked: dict[str, Askable] = {**self.reads, **self.wholes}
        for name, read in self._asked.items():
            if flaw := read.flaw:
                raise Unfair(f"{name}: {flaw}")
        lacking = any(one.read.truth is None for one in self.problem.fields)
        if family.asks_absent and lacking != dice.absent:
            raise Unfair("a value is absent by chance" if lacking else "dice.absent is set, but no value is absent")

    @cached_property
    def finish(self) -> Finish:
        size, coded = self.sheet.canvas.get_width_height(), bool(self.sheet.colour_fields)
        return FINISHES.get(self.look, Finish)(size, self.style, self._look_dice, colour_coded=coded)

    def targets(self) -> dict[str, AnyTarget]:
        numbers = {name: NumberTarget(read.truth, read.tolerance) for name, read in self.reads.items()}
        curves = {name: CurveTarget(read.field(name), read.tolerance) for name, read in self.wholes.items()}
        return {**numbers, **curves}

    def picture(self) -> bytes:
        with self._settings():
            sheet = self._print.whole()
        pens = {self.style.colour(0), *(series.colour for panel in self.sheet.frames for series in panel.series)}
        return self.finish.encode(self.finish.develop(sheet), len(pens))

    def unproved(self, encoded: bytes, targets: Mapping[str, AnyTarget]) -> list[str]:
        """Why a finished picture does not show these truths to within half their tolerances, or nothing."""
        numbers = {name: target for name, target in targets.items() if isinstance(target, NumberTarget)}
        curves = {name: target for name, target in targets.items() if isinstance(target, CurveTarget)}
        if numbers.keys() != self.reads.keys() or curves.keys() != self.wholes.keys():
            return [f"its fields are not those of its family: {', '.join(self._asked)}"]
        picture = Picture(encoded, self._print, self.finish)
        problems = self._unproved_numbers(picture, numbers)
        for name, read in self.wholes.items():
            try:
                read.prove(picture, curves[name])
            except Unfair as reason:
                problems.append(f"{name}: {reason}")
        return problems

    def _unproved_numbers(self, picture: Picture, targets: Mapping[str, NumberTarget]) -> list[str]:
        measured: dict[str, float | None] = {}
        problems = []
        for name, read in self.reads.items():
            truth, tolerance = targets[name]
            try:
                for series in read.series:
                    picture.require_name(series)
                value = (
                    formulas.evaluate(read.formula, measured) if isinstance(read, Derived) else read.measure(picture)
                )
            except Unfair as reason:
                problems.append(f"{name}: {reason}")
                continue
            measured[name] = value
            if not NumberTarget(truth, tolerance.scaled(0.5)).accepts(value):
                problems.append(f"{name} measures {figure(value)}, but its truth is {figure(truth)}")
            elif truth is not None:
                margin = tolerance.margin(truth)
                if margin < read.resolution * (1 - 1e-9):
                    problems.append(f"{name}: its tolerance is finer than the picture resolves")
                if any(abs(other - truth) < 2 * margin for other in read.other_curves()):
                    problems.append(f"{name}: another series is within twice the tolerance")
        return problems

    @cached_property
    def _print(self) -> Print:
        asked: dict[Series, list[Floats]] = defaultdict(list)
        for read in self._asked.values():
            for series in read.series:
                asked[series] += [] if read.place is None else [read.place]
        with self._settings():
            Furniture(self.sheet.figure, self.style, self._look_dice).add(self.problem.title, self.sheet.readouts)
            reserved = joined([read.reserved() for read in self.reads.values()])
            wholes = {series for read in self.wholes.values() for series in read.series}
            return Print(self.sheet, reserved, asked, wholes)

    @contextmanager
    def _settings(self) -> Iterator[None]:
        """The look's, in place of the user's own."""
        with matplotlib.style.context(["default", self.style.settings()]):
            yield

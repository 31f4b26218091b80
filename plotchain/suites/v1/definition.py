"""Suite v1 as a value."""

import json
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import Self

from plotchain._util.errors import PlotChainError
from plotchain._util.installation import frozen_suite
from plotchain._util.reading import numbered_lines
from plotchain._util.text import figure, quoted, suggestion
from plotchain.dataset.appearance import as_seen
from plotchain.dataset.item import Item
from plotchain.dataset.loading import INDEX
from plotchain.suites.guessing import AnswerKey, NumberTarget
from plotchain.suites.suite import Suite, SuiteItem
from plotchain.suites.v1 import reference
from plotchain.suites.v1.families import FAMILIES
from plotchain.suites.v1.style import DIFFICULTIES


class V1Suite(Suite):
    """v1 is older than the engine. It has its own drawing code, and takes no further families."""

    proved_by = "the reference reader"

    def narrowed(self, families: Sequence[str], levels: Sequence[int]) -> Self:
        if levels:
            raise PlotChainError(f"suite {self.name} has no levels; leave out --levels, or choose another suite")
        for name in families:
            if name not in self.families:
                hint = suggestion(name, self.families)
                raise PlotChainError(f"suite {self.name} has no family {quoted(name)}; {hint}")
        return replace(self, families=tuple(families) or self.families)

    def make_item(self, seed: int, family: str, index: int) -> SuiteItem:
        from plotchain.suites.v1.item import V1Item

        return V1Item(seed, family, index)

    def made(self, item: Item) -> bool:
        """Knows an item by its prompt, which is the same on every seed. v1's lines do not name their suite."""
        return bool(item.params) and (item.family, item.prompt) in _released_prompts()

    def readability_problems(self, item: Item, *, drawn_elsewhere: bool) -> list[str]:
        """Lists what the reference reader misreads. It draws nothing, so it does not matter what drew the item."""
        answers = json.loads(reference.answer(as_seen(item.read_image()), item.prompt))
        return [
            f"{name} reads {figure(answers.get(name))}, but its truth is {figure(target.truth)}"
            for name, target in AnswerKey.of(item).targets.items()
            if isinstance(target, NumberTarget) and not target.accepts(answers.get(name))
        ]


@cache
def _released_prompts() -> set[tuple[str, str]]:
    lines = (json.loads(line) for _, line in numbered_lines(frozen_suite("v1") / INDEX))
    return {(line["type"], line["prompt"]) for line in lines}


V1 = V1Suite(
    name="v1",
    package="plotchain.suites.v1",
    families=FAMILIES,
    difficulties={difficulty.name: difficulty.in_ten for difficulty in DIFFICULTIES},
    reader=reference.answer,
)

"""Suite v1 as a value."""

import json
import pkgutil
from dataclasses import replace
from functools import cache
from pathlib import Path

from plotchain._util.installation import frozen_suite, package_folder
from plotchain._util.reading import numbered_lines
from plotchain._util.text import figure
from plotchain.dataset.item import Item
from plotchain.dataset.loading import INDEX
from plotchain.suites.guessing import AnswerKey
from plotchain.suites.suite import Suite, SuiteItem
from plotchain.suites.v1 import reference
from plotchain.suites.v1.families import FAMILIES
from plotchain.suites.v1.style import DIFFICULTIES


def _make_item(seed: int, family: str, index: int) -> SuiteItem:
    from plotchain.suites.v1.item import V1Item

    return V1Item(seed, family, index)


def _made(item: Item) -> bool:
    """Its lines do not name their suite. But a family's prompts are the same on every seed, and can never change."""
    return bool(item.params) and (item.family, item.prompt) in _released_prompts()


@cache
def _released_prompts() -> set[tuple[str, str]]:
    lines = (json.loads(line) for _, line in numbered_lines(frozen_suite("v1") / INDEX))
    return {(line["type"], line["prompt"]) for line in lines}


def _misreadings(item: Item) -> list[str]:
    answers = json.loads(reference.answer(item.read_image(), item.prompt))
    return [
        f"{name} reads {figure(answers.get(name))}, but its truth is {figure(target.truth)}"
        for name, target in AnswerKey.of(item).targets.items()
        if not target.accepts(answers.get(name))
    ]


V1 = Suite(
    name="v1",
    families=FAMILIES,
    difficulties={difficulty.name: difficulty.in_ten for difficulty in DIFFICULTIES},
    make_item=_make_item,
    made=_made,
    blind_constants=Path(__file__).with_name("blind.json"),
    reader=reference.answer,
    readability_problems=_misreadings,
    proved_by="the reference reader",
)


def with_added_families() -> Suite:
    """v1 and the modules put in plotchain/families. A wider suite gets a name of its own, such as `v1+rc_discharge`."""
    modules = pkgutil.iter_modules([str(package_folder() / "families")])
    added = sorted({module.name for module in modules if not module.name.startswith("_")} - set(FAMILIES))
    return replace(V1, name="+".join([V1.name, *added]), families=sorted([*FAMILIES, *added]))

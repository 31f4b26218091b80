"""Writes the gallery from the families themselves: `python docs/make_gallery.py`."""

import importlib
import re
from collections.abc import Iterable
from pathlib import Path

from plotchain._util.installation import frozen_suite
from plotchain.dataset.item import Item
from plotchain.dataset.loading import load_dataset
from plotchain.suites.curves.definition import CURVES
from plotchain.suites.engine.item import CURVE_NOTES, MARKS_NOTES, NOTES
from plotchain.suites.engine.suite import EngineSuite
from plotchain.suites.v1.families import FAMILIES
from plotchain.suites.v1.item import V1Item, family_module
from plotchain.suites.v1.problem import Field
from plotchain.suites.v1.style import DIFFICULTIES
from plotchain.suites.v2.definition import V2

DOCS = Path(__file__).parent
INTRODUCTION = """\
# The families

<!-- Written by docs/make_gallery.py. -->

What each family of [v1](#v1), [v2](#v2) and [curves](#curves) looks like and asks, from seed 0.
[Suites](suite.md) has their rules.
"""
V1_INTRODUCTION = """\
## v1

Each family at each difficulty. An item passes when its final fields do. Fields that start with `cp_` are checkpoints.
The tolerances are those of `plotread`, either way from the truth; where two are given, the wider one counts.
`strict` is 0.6 of each.
"""
V2_INTRODUCTION = """\
## v2

Each family at each level, with the question and fields of the level 3 plot. Click a picture for its full size.
"""
CURVES_INTRODUCTION = """\
## curves

Each family at each level, with the question of the level 3 plot. Every curve has a tolerance of 1% of the axes.
"""


def page() -> str:
    return "\n".join([INTRODUCTION, v1_part(), v2_part(), curves_part()])


def v1_part() -> str:
    return "\n".join([V1_INTRODUCTION, contents(FAMILIES), *map(v1_section, FAMILIES)])


def v2_part() -> str:
    dataset = load_dataset(frozen_suite("v2"))
    sections = (v2_section(family, [item for item in dataset if item.family == family]) for family in V2.families)
    return "\n".join([V2_INTRODUCTION, contents(V2.families), *sections])


def curves_part() -> str:
    dataset = load_dataset(frozen_suite("curves"))
    lines = [CURVES_INTRODUCTION, contents(CURVES.families)]
    for family in CURVES.families:
        shown = one_of_each_level(CURVES, [item for item in dataset if item.family == family])
        question = shown[2].question.partition(CURVE_NOTES)[0].partition(MARKS_NOTES)[0]
        fields = re.findall(r"^- \w+: .*", shown[2].prompt, re.MULTILINE)
        lines += [*pictures(CURVES, shown), f"> {question.strip()}", *(f"> {field}" for field in fields), ""]
    return "\n".join(lines)


def contents(families: Iterable[str]) -> str:
    return " · ".join(f"[{family}](#{family})" for family in families) + "\n"


def one_of_each_level(suite: EngineSuite, items: list[Item]) -> list[Item]:
    """In as many looks as there are to choose from."""
    shown: list[Item] = []
    for level in suite.levels:
        looks = [item.generation["look"] for item in shown]
        own = [item for item in items if item.generation["level"] == level]
        shown.append(min(own, key=lambda item: looks.count(item.generation["look"])))
    return shown


def pictures(suite: EngineSuite, shown: list[Item]) -> list[str]:
    family = shown[0].family
    links = [f"../fixtures/{suite.name}/images/{family}/{item.image.name}" for item in shown]
    return [
        f"### {family}\n",
        f"{' '.join(importlib.import_module(f'{suite.package}.families.{family}').__doc__.split())}\n",
        row(*(f"Level {item.generation['level']}, {item.generation['look']}" for item in shown)),
        row(*["---"] * len(shown)),
        row(*(f"[![{item.id}]({link})]({link})" for item, link in zip(shown, links, strict=True))) + "\n",
    ]


def v2_section(family: str, items: list[Item]) -> str:
    shown = one_of_each_level(V2, items)
    lines = [
        *pictures(V2, shown),
        f"> {shown[2].question.removesuffix(NOTES).strip()}\n",
        row("Field", "Meaning", "Truth"),
        row(*["---"] * 3),
    ]
    for name, meaning in re.findall(r"^- (\w+): (.*)", shown[2].prompt, re.MULTILINE):
        truth, allowed = shown[2].truth[name], shown[2].tolerances["plotread"].get(name)
        answer = "not shown" if truth is None else f"{truth:.4g} ± {allowed.margin(truth):.2g}"
        lines.append(row(f"`{name}`", meaning.replace("|", "&#124;"), answer))
    return "\n".join(lines) + f"\n\nIt can be drawn up to level {V2.family(family).highest_level}.\n"


def v1_section(family: str) -> str:
    items = seed_zero(family)
    shown = examples(items)
    uses: dict[str, list[tuple[Field, V1Item]]] = {}
    for item in items:
        for field in item.problem.fields:
            uses.setdefault(field.name, []).append((field, item))
    lines = [
        f"### {family}\n",
        f"{family_module(family).__doc__}\n",
        f"> {items[0].problem.question}\n",
        row(*(item.style.difficulty.name for item in shown)),
        row(*["---"] * len(shown)),
        row(*(f"![{item.id}](../fixtures/v1/{item.image_path})" for item in shown)) + "\n",
        row("Field", "Meaning", "Unit", "Tolerance", "Derivation"),
        row(*["---"] * 5),
    ]
    for name, used in uses.items():
        field = used[0][0]
        meaning = field.definition + (
            "" if len(used) == len(items) else f"; asked of {len(used)} items in {len(items)}"
        )
        formula = f"`{field.derivation}`" if field.derivation else "read"
        lines.append(row(f"`{name}`", meaning, field.unit, tolerance(used), formula))
    return "\n".join(lines) + "\n"


def seed_zero(family: str) -> list[V1Item]:
    return [V1Item(0, family, index) for index in range(30)]


def examples(items: list[V1Item]) -> list[V1Item]:
    return [next(item for item in items if item.style.difficulty == difficulty) for difficulty in DIFFICULTIES]


def tolerance(used: list[tuple[Field, V1Item]]) -> str:
    relative = used[0][0].tolerance.relative
    parts = [f"{100 * relative:.3g}%"] if relative else []
    if used[0][0].tolerance.absolute:
        parts.append(absolute_tolerance(used))
    return " or ".join(parts)


def absolute_tolerance(used: list[tuple[Field, V1Item]]) -> str:
    """As a share of an axis, where it is the same share on every item."""
    first = used[0][0]
    for axis in (name for name in "xy" if any(getattr(point, name) == first.truth for point in first.points)):
        shares = {f"{100 * field.tolerance.absolute / getattr(item.problem, axis).span:.3g}" for field, item in used}
        if len(shares) == 1:
            return f"{shares.pop()}% of the {axis} axis"
    sizes = sorted(field.tolerance.absolute for field, _ in used)
    amount = f"{sizes[0]:.2g}" if sizes[0] == sizes[-1] else f"{sizes[0]:.2g} to {sizes[-1]:.2g} (by the window)"
    return f"±{amount}"


def row(*cells: str) -> str:
    return f"| {' | '.join(cells)} |"


if __name__ == "__main__":
    (DOCS / "families.md").write_text(page(), encoding="utf-8", newline="\n")

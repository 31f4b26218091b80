"""Writes docs/families.md from the families themselves: `python docs/make_gallery.py`."""

from pathlib import Path

from plotchain.suites.v1.definition import with_added_families
from plotchain.suites.v1.families import FAMILIES
from plotchain.suites.v1.item import V1Item, family_module
from plotchain.suites.v1.problem import Field
from plotchain.suites.v1.style import DIFFICULTIES

DOCS = Path(__file__).parent
INTRODUCTION = """\
# The families

<!-- Written by docs/make_gallery.py. -->

Each family at each difficulty, from seed 0. [The suite](suite.md) has the rules that they all keep.

An item passes when its final fields do. Fields that start with `cp_` are checkpoints. The tolerances are those of
`plotread`, either way from the truth; where two are given, the wider one counts. `strict` is 0.6 of each.
"""


def page() -> str:
    contents = " · ".join(f"[{family}](#{family})" for family in with_added_families().families)
    return "\n".join([INTRODUCTION, contents, "", *map(section, with_added_families().families)])


def section(family: str) -> str:
    items = seed_zero(family)
    shown = examples(items)
    uses: dict[str, list[tuple[Field, V1Item]]] = {}
    for item in items:
        for field in item.problem.fields:
            uses.setdefault(field.name, []).append((field, item))
    lines = [
        f"## {family}\n",
        f"{family_module(family).__doc__}\n",
        f"> {items[0].problem.question}\n",
        row(*(item.style.difficulty.name for item in shown)),
        row(*["---"] * len(shown)),
        row(*(f"![{item.id}]({picture_link(item)})" for item in shown)) + "\n",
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


def picture_link(item: V1Item) -> str:
    return f"../fixtures/v1/{item.image_path}" if item.dice.family in FAMILIES else f"gallery/{item.id}.png"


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
    for unreleased in set(with_added_families().families) - set(FAMILIES):
        (DOCS / "gallery").mkdir(exist_ok=True)
        for example in examples(seed_zero(unreleased)):
            (DOCS / picture_link(example)).write_bytes(example.picture())
    (DOCS / "families.md").write_text(page(), encoding="utf-8", newline="\n")

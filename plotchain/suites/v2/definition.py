"""Suite v2 as a value."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from plotchain._util.errors import PlotChainError
from plotchain._util.text import quoted
from plotchain.dataset.item import Item
from plotchain.suites.suite import Suite, SuiteItem
from plotchain.suites.v2.family import FAMILIES, LEVELS, OWN, USERS, load_family, short_name


def _make_item(levels: Sequence[int], seed: int, family: str, index: int) -> SuiteItem:
    """The levels take turns, so that a smaller suite is a prefix of a larger one."""
    from plotchain.suites.v2.item import V2Item

    number, place = divmod(index, len(levels))
    return V2Item(load_family(family), seed, levels[place], number)


def _import_name(families: Sequence[str], item: Item) -> str | None:
    """Of the given families, the one that drew the item. A dataset never names the module itself."""
    for name in families:
        if (item.generation.get("suite"), item.family) == (OWN if name in FAMILIES else USERS, short_name(name)):
            return name
    return None


def _made(families: Sequence[str], item: Item) -> bool:
    return _import_name(families, item) is not None


def _unproved(families: Sequence[str], item: Item) -> list[str]:
    from plotchain.suites.v2.item import unproved

    name = _import_name(families, item)
    return unproved(load_family(name), item) if name else ["its family is not known"]


V2 = Suite(
    name=OWN,
    families=FAMILIES,
    difficulties=None,
    make_item=partial(_make_item, LEVELS),
    made=partial(_made, FAMILIES),
    blind_constants=Path(__file__).with_name("blind.json"),
    reader=None,
    readability_problems=partial(_unproved, FAMILIES),
    proved_by="measuring the pixels",
    proof_draws_again=True,
    guessing_limits=(0.15, 0.03),
    blind_fit_items=30,
)


def with_families(families: Sequence[str], levels: Sequence[int] = LEVELS) -> Suite:
    """v2's engine with these families, which may be users' modules. Then it has a name such as `custom+creep`."""
    loaded = [load_family(name) for name in families]
    names = [family.name for family in loaded]
    for family in loaded:
        if names.count(family.name) > 1 or (family.suite == USERS and family.name in FAMILIES):
            raise PlotChainError(f"two families are called {quoted(family.name)}; rename the module of one")
        if max(levels) > family.highest_level:
            raise PlotChainError(
                f"{family.name} cannot be drawn fairly at level {max(levels)}: "
                f"its highest level is {family.highest_level}"
            )
    added = [family.name for family in loaded if family.suite == USERS]
    return replace(
        V2,
        name="+".join([OWN if len(added) < len(loaded) else USERS, *added]),
        families=families,
        make_item=partial(_make_item, levels),
        made=partial(_made, families),
        readability_problems=partial(_unproved, families),
    )

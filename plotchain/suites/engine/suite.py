"""A suite whose families are written for the engine."""

import pkgutil
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from plotchain._util.errors import PlotChainError
from plotchain._util.text import quoted
from plotchain.dataset.item import Item
from plotchain.suites.engine.family import LEVELS, USERS, Family, bundled_family, short_name, users_family
from plotchain.suites.suite import Suite, SuiteItem, folder_of


def families_in(package: str) -> tuple[str, ...]:
    """Lists the families of the suite in a package. A module whose name starts with an underscore is none."""
    modules = pkgutil.iter_modules([str(folder_of(package) / "families")])
    return tuple(sorted(module.name for module in modules if not module.name.startswith("_")))


@dataclass(frozen=True, kw_only=True)
class EngineSuite(Suite):
    """Its own families are the modules in `PACKAGE.families`. Once narrowed, it may have users' modules too."""

    proved_by = "measuring the pixels"

    levels: tuple[int, ...] = LEVELS
    users_modules: frozenset[str] = frozenset()  # those among `families`, by import name

    @property
    def manifest_name(self) -> str:
        """Such as `v2+creep` with a user's family, or `custom+creep` with no other."""
        added = [short_name(name) for name in self.families if name in self.users_modules]
        base = self.name if len(added) < len(self.families) else USERS
        return "+".join([base, *added])

    def family(self, name: str) -> Family:
        """Imports one of `families`."""
        if name in self.users_modules:
            return users_family(name, bundled=families_in(self.package))
        return bundled_family(f"{self.package}.families.{name}", self.name)

    def narrowed(self, families: Sequence[str], levels: Sequence[int]) -> Self:
        suite = replace(
            self,
            families=tuple(families) or self.families,
            levels=tuple(levels) or self.levels,
            users_modules=frozenset(families) - set(self.families),
        )
        names = [*self.families, *map(short_name, suite.users_modules)]
        level = max(suite.levels)
        for family in map(suite.family, suite.families):
            if names.count(family.name) > 1:
                raise PlotChainError(f"two families are called {quoted(family.name)}; rename the module of one")
            if level > family.highest_level:
                raise PlotChainError(
                    f"{family.name} cannot be drawn fairly at level {level}: "
                    f"its highest level is {family.highest_level}"
                )
        return suite

    def make_item(self, seed: int, family: str, index: int) -> SuiteItem:
        """Makes an item. The levels take turns, so that a smaller suite is a prefix of a larger one."""
        from plotchain.suites.engine.item import ProvedItem

        number, turn = divmod(index, len(self.levels))
        return ProvedItem(self.family(family), seed, self.levels[turn], number)

    def made(self, item: Item) -> bool:
        return self._family_that_drew(item) is not None

    def readability_problems(self, item: Item, *, drawn_elsewhere: bool) -> list[str] | None:
        from plotchain.suites.engine.item import unproved

        name = self._family_that_drew(item)
        if name is None:
            return None
        return unproved(self.family(name), item, drawn_elsewhere=drawn_elsewhere)

    def _family_that_drew(self, item: Item) -> str | None:
        """Finds the item's family among `families`. A dataset never names a module to import."""
        for name in self.families:
            owner = USERS if name in self.users_modules else self.name
            if item.generation.get("suite") == owner and item.family == short_name(name):
                return name
        return None

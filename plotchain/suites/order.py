"""What the generator is asked to draw. It travels to the drawing processes as JSON."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import product

from plotchain._util.errors import PlotChainError
from plotchain._util.text import quoted
from plotchain.suites.catalog import DEFAULT_SUITE, engine_suite_for, suite_named
from plotchain.suites.suite import Suite

Names = str | Iterable[str] | None
Levels = str | int | Iterable[int] | None

_LEVEL_RANGE = re.compile(r"\s*(\d{1,3})\s*(?:-\s*(\d{1,3})\s*)?")


@dataclass(frozen=True)
class Order:
    suite_name: str
    seed: int
    per_family: int
    families: Sequence[str] = ()  # all of the suite's, if there are none
    levels: Sequence[int] = ()

    @classmethod
    def of(cls, suite: str | None, seed: int, per_family: int | None, family: Names, levels: Levels) -> "Order":
        """Reads the user's words. Without a suite, the order is for one that has the families and levels."""
        families = listed(family)
        chosen_levels = _levels(levels)
        if suite is None:
            fits_default = not chosen_levels and set(families) <= set(DEFAULT_SUITE.families)
            suite = DEFAULT_SUITE.name if fits_default else engine_suite_for(families).name
        if per_family is None:
            per_family = suite_named(suite).per_family
        return cls(suite, seed, per_family, families, chosen_levels)

    def suite(self) -> Suite:
        return suite_named(self.suite_name).narrowed(self.families, self.levels)

    def item_keys(self) -> list[tuple[str, int]]:
        """Lists the family and index of each item, in dataset order."""
        return list(product(self.suite().families, range(self.per_family)))


def listed(names: Names) -> list[str]:
    """Lists the names in `"a,b"` or `["a", "b"]`, sorted."""
    texts = [names] if isinstance(names, str) else list(names or ())
    found = {name.strip() for text in texts for name in str(text).split(",")} - {""}
    if texts and not found:
        raise PlotChainError("--family needs the name of a family")
    return sorted(found)


def _levels(levels: Levels) -> list[int]:
    if levels is None:
        return []
    written = str(levels) if isinstance(levels, str | int) else ",".join(map(str, levels))
    chosen: set[int] = set()
    for part in written.split(","):
        found = _LEVEL_RANGE.fullmatch(part)
        in_part = range(int(found[1]), int(found[2] or found[1]) + 1) if found else range(0)
        if not in_part or 0 in in_part:
            raise PlotChainError(f"levels are whole numbers from 1 up, such as 6-8 or 1,3,5, not {quoted(levels)}")
        chosen.update(in_part)
    return sorted(chosen)

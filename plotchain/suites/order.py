"""What the generator is asked to draw. It travels to the drawing processes as JSON."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import product

from plotchain._util.errors import PlotChainError
from plotchain._util.text import quoted, suggestion
from plotchain.suites.catalog import suite_named
from plotchain.suites.suite import Suite
from plotchain.suites.v1.definition import V1, with_added_families
from plotchain.suites.v2.definition import V2, with_families
from plotchain.suites.v2.family import LEVELS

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
    def of(cls, suite: str | None, seed: int, per_family: int, family: Names, levels: Levels) -> "Order":
        """Without a suite it is v1, unless there are levels or a family that v1 does not have."""
        families, chosen = listed(family), _levels(levels)
        if suite is None:
            suite = V2.name if chosen or not set(families) <= set(with_added_families().families) else V1.name
        return cls(suite, seed, per_family, families, chosen)

    def suite(self) -> Suite:
        if suite_named(self.suite_name) is V2:
            return with_families(self.families or V2.families, self.levels or LEVELS)
        whole = with_added_families()
        if self.levels:
            raise PlotChainError("suite v1 has no levels; --levels is for --suite=v2")
        for name in self.families:
            if name not in whole.families:
                raise PlotChainError(f"suite v1 has no family {quoted(name)}; {suggestion(name, whole.families)}")
        families = self.families or whole.families
        return replace(whole, name="+".join([V1.name, *sorted({*families} - {*V1.families})]), families=families)

    def item_keys(self) -> list[tuple[str, int]]:
        """The family and index of each item, in dataset order."""
        return list(product(self.suite().families, range(self.per_family)))


def listed(names: Names) -> list[str]:
    """From `"a,b"` or `["a", "b"]`, sorted."""
    texts = [names] if isinstance(names, str) else list(names or ())
    found = {name.strip() for text in texts for name in str(text).split(",")} - {""}
    if texts and not found:
        raise PlotChainError("--family needs the name of a family")
    return sorted(found)


def _levels(levels: Levels) -> list[int]:
    if levels is None:
        return []
    chosen: set[int] = set()
    for part in (",".join(map(str, levels)) if not isinstance(levels, str | int) else str(levels)).split(","):
        found = _LEVEL_RANGE.fullmatch(part)
        if not found or not 1 <= int(found[1]) <= int(found[2] or found[1]):
            raise PlotChainError(f"levels are whole numbers from 1 up, such as 6-8 or 1,3,5, not {quoted(levels)}")
        chosen.update(range(int(found[1]), int(found[2] or found[1]) + 1))
    return sorted(chosen)

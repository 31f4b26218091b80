"""Which items a run is about."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from plotchain._util.errors import PlotChainError
from plotchain._util.options import absolute_path, option, whole_number
from plotchain._util.text import quoted, suggestion
from plotchain.dataset.item import Item
from plotchain.dataset.loading import Dataset, load_dataset
from plotchain.running import dealing
from plotchain.suites.catalog import DEFAULT_SUITE, SUITES

_LARGEST_SAMPLE = 10**9


class Shard(NamedTuple):
    part: int
    parts: int


def _shard(text: str) -> Shard:
    found = re.fullmatch(r"(\d{1,9})/(\d{1,9})", text)
    if not found or not 1 <= int(found[1]) <= int(found[2]):
        raise ValueError("I/N with I from 1 to N, such as 1/4")
    return Shard(int(found[1]), int(found[2]))


class Selected(NamedTuple):
    """Both are in dataset order. `unsampled` are the items that only `--sample` left out."""

    items: list[Item]
    unsampled: list[Item]


@dataclass(frozen=True)
class Selection:
    suite: str | None = option("NAME", f"{', '.join(SUITES)} (default: {DEFAULT_SUITE.name})")
    dataset: Path | None = option("PATH", "a folder, or a .csv, .tsv or .xlsx file, in place of a suite", absolute_path)
    family: tuple[str, ...] = option("NAMES", "only these families, separated by commas", repeatable=True)
    difficulty: tuple[str, ...] = option("NAMES", "only these difficulties, separated by commas", repeatable=True)
    sample: int | None = option(
        "N", "only N items, in the proportions of the families and difficulties", whole_number(_LARGEST_SAMPLE)
    )
    shard: Shard | None = option("I/N", "only part I of N, counted from 1", _shard, separator="/")

    def load_dataset(self) -> Dataset:
        return load_dataset(self.dataset, suite=self.suite)

    def choose(self, items: Sequence[Item]) -> Selected:
        """Families and difficulties come first, then the sample of those, and then the shard of the sample."""
        families = _named("--family", self.family, {item.family for item in items}, self._suite_that_has)
        difficulties = _named("--difficulty", self.difficulty, {item.difficulty for item in items})
        matching = [item for item in items if item.family in families and item.difficulty in difficulties]
        chosen = dealing.sample(matching, self.sample) if self.sample else matching
        sampled_ids = {item.id for item in chosen}
        if self.shard:
            chosen = dealing.shard(chosen, *self.shard)
        if not chosen:
            raise PlotChainError("the selection matches no item")
        return Selected(chosen, [item for item in matching if item.id not in sampled_ids])

    def _suite_that_has(self, family: str) -> str | None:
        if self.dataset is None:
            for name, suite in SUITES.items():
                if family in suite.families:
                    return f"it is in suite {name}, so give --suite={name}"
        return None


def _named(
    flag: str, written: Sequence[str], known: set[str], hint: Callable[[str], str | None] = lambda _: None
) -> set[str]:
    chosen = set()
    for value in written:
        # A user's own family may have a comma in its name.
        names = [value] if value in known else filter(None, map(str.strip, value.split(",")))
        for name in names:
            if name not in known:
                raise PlotChainError(f"unknown {flag} {quoted(name)}; {hint(name) or suggestion(name, known)}")
            chosen.add(name)
    return chosen or known

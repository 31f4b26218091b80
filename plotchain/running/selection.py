"""Which items a run is about."""

from collections.abc import Sequence

from plotchain._util.errors import PlotChainError
from plotchain._util.text import quoted, suggestion
from plotchain.dataset.item import Item
from plotchain.dataset.loading import Dataset
from plotchain.running.options import RunOptions


def select(dataset: Dataset, askable: Sequence[Item], options: RunOptions) -> list[Item]:
    """`askable` is the dataset without the items that the probe leaves out."""
    families = _chosen("--family", options.families, {item.family for item in dataset})
    difficulties = _chosen("--difficulty", options.difficulties, {item.difficulty for item in dataset})
    matching = [item for item in askable if item.family in families and item.difficulty in difficulties]
    part, parts = options.shard
    if selected := matching[part - 1 :: parts]:
        return selected
    raise PlotChainError("the selection matches no item" if askable else "no item has checkpoints")


def _chosen(option: str, written: Sequence[str], known: set[str]) -> set[str]:
    chosen = set()
    for value in written:
        # A user's own family may have a comma in its name.
        for name in [value] if value in known else filter(None, map(str.strip, value.split(","))):
            if name not in known:
                raise PlotChainError(f"unknown {option} {quoted(name)}; {suggestion(name, known)}")
            chosen.add(name)
    return chosen or known

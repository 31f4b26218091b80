"""Items as conversations to train on, in the layout that TRL takes for vision models."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from plotchain._util.errors import PlotChainError
from plotchain._util.text import printable, quoted
from plotchain._util.writing import staged_directory
from plotchain.dataset.item import Item
from plotchain.dataset.loading import Dataset
from plotchain.exporting.rows import fields_of, write_pictures
from plotchain.exporting.targets import target_of
from plotchain.scoring.policy import Policy
from plotchain.suites.catalog import DEFAULT_SUITE, suite_of
from plotchain.suites.frozen import frozen_among


def write_conversations(items: Sequence[Item], dataset: Dataset, policy: Policy, out: Path) -> None:
    """`out` must be new or empty."""
    if frozen := frozen_among(items, dataset):
        first = frozen[0]
        suite = suite_of(first) or DEFAULT_SUITE
        raise PlotChainError(
            printable(
                f"{dataset.source}:{first.line}: {quoted(first.id)} is a plot of a frozen suite, so training on it "
                f"would spoil the test. Draw others with `plotchain generate --suite={suite.name} --seed=1 --out=DIR`, "
                "and pass --dataset=DIR"
            )
        )
    with staged_directory(out, marker=".no-folder-is-replaced") as folder:
        pictures = write_pictures(items, folder)
        with (folder / "train.jsonl").open("w", encoding="utf-8", newline="") as lines:
            for item in items:
                lines.write(json.dumps(_row(item, policy, pictures[item.image_sha256])) + "\n")


def _row(item: Item, policy: Policy, picture: str) -> dict[str, Any]:
    return {
        "id": f"{item.id}-{item.digest}",  # Every seed has the same ids.
        "family": item.family,
        "difficulty": item.difficulty,
        "images": [picture],
        "messages": [
            {"role": "user", "content": [{"type": "image"}, {"type": "text", "text": item.prompt}]},
            {"role": "assistant", "content": [{"type": "text", "text": target_of(item, policy)}]},
        ],
        "fields": fields_of(item, policy),
    }

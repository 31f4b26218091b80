"""Items as an image folder that the `datasets` package loads."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from plotchain._util.writing import staged_directory
from plotchain.dataset.item import Item
from plotchain.dataset.loading import Dataset
from plotchain.exporting.rows import NUMBER_COLUMNS, fields_of, write_pictures
from plotchain.scoring.policy import Policy
from plotchain.suites.frozen import frozen_among

_COLUMNS = {"image": "image"} | dict.fromkeys(("id", "family", "difficulty", "prompt"), "string")
_FIELD_KEYS = {"name": "string", "unit": "string", "checkpoint": "bool"} | dict.fromkeys(NUMBER_COLUMNS, "float64")
_AXIS = [{"name": "from", "dtype": "float64"}, {"name": "to", "dtype": "float64"}, {"name": "log", "dtype": "bool"}]
_CURVE = [
    {"name": "points", "list": {"list": "float64"}},
    {"name": "traced", "dtype": "bool"},
    {"name": "shape", "dtype": "string"},
    {"name": "x_axis", "struct": _AXIS},
    {"name": "y_axis", "struct": _AXIS},
    {"name": "x_unit", "dtype": "string"},
]
_CARD = """\
---
configs:
- config_name: default
  data_files:
  - split: {split}
    path: ["metadata.jsonl", "images/*"]
  features: {features}
---
Engineering plots with questions, exported by PlotChain. Send a row's `image` and `prompt` to a model, which replies
with a JSON object. An answer passes from `allowed_low` to `allowed_high`; where there is a `period`, whole periods may
be added to it first. Where `truth` is null, the plot does not show the value, and only null passes. An item passes when
all its `fields` do, apart from checkpoints.

A field with a `curve` is answered by a list of points. Its truth is `curve.points`, and its `relative_tolerance` is a
share of the axes. `plotchain.reward(row, reply)` judges a reply to any row.
"""


def write_image_folder(items: Sequence[Item], dataset: Dataset, policy: Policy, out: Path) -> None:
    """`out` must be new or empty."""
    split = "test" if frozen_among(items, dataset) else "train"
    with staged_directory(out, marker=".no-folder-is-replaced") as folder:
        pictures = write_pictures(items, folder)
        with (folder / "metadata.jsonl").open("w", encoding="utf-8", newline="") as metadata:
            for item in items:
                metadata.write(json.dumps(_row(item, policy, pictures[item.image_sha256])) + "\n")
        (folder / "README.md").write_text(_card(split), encoding="utf-8")


def _row(item: Item, policy: Policy, file_name: str) -> dict[str, Any]:
    return {
        "file_name": file_name,
        "id": item.id,
        "family": item.family,
        "difficulty": item.difficulty,
        "prompt": item.prompt,
        "fields": fields_of(item, policy),
    }


def _card(split: str) -> str:
    """It declares the types, which cannot be inferred from a column of nulls. JSON is valid YAML."""
    of_a_field = [*_typed(_FIELD_KEYS), {"name": "curve", "struct": _CURVE}]
    features = [*_typed(_COLUMNS), {"name": "fields", "list": of_a_field}]
    return _CARD.format(split=split, features=json.dumps(features))


def _typed(types: Mapping[str, str]) -> list[dict[str, str]]:
    return [{"name": name, "dtype": dtype} for name, dtype in types.items()]

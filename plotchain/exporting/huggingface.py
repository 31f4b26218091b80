"""Items as an image folder that the `datasets` package loads."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from plotchain._util.errors import PlotChainError
from plotchain._util.writing import staged_directory
from plotchain.dataset.appearance import as_seen
from plotchain.dataset.fields.field import Field
from plotchain.dataset.images import media_type
from plotchain.dataset.item import Item
from plotchain.dataset.tolerance import Tolerance
from plotchain.scoring.policy import Policy

_COLUMNS = {"image": "image"} | dict.fromkeys(("id", "family", "difficulty", "prompt"), "string")
_NUMBERS = ("truth", "absolute_tolerance", "relative_tolerance", "allowed_low", "allowed_high", "period")
_FIELD_KEYS = {"name": "string", "unit": "string", "checkpoint": "bool"} | dict.fromkeys(_NUMBERS, "float64")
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
  data_files: ["metadata.jsonl", "images/*"]
  features: {features}
---
Engineering plots with questions, exported by PlotChain. Send a row's `image` and `prompt` to a model, which replies
with a JSON object. An answer passes from `allowed_low` to `allowed_high`; where there is a `period`, whole periods may
be added to it first. Where `truth` is null, the plot does not show the value, and only null passes. An item passes when
all its `fields` do, apart from checkpoints.

A field with a `curve` is answered by a list of points. Its truth is `curve.points`, and its `relative_tolerance` is a
share of the axes. `plotchain.reward(row, reply)` judges a reply to any row.
"""


def write_image_folder(items: Sequence[Item], policy: Policy, out: Path) -> None:
    """`out` must be new or empty. The pictures are those that a model is sent."""
    if not items:
        raise PlotChainError("there are no items to export")
    with staged_directory(out, marker=".no-folder-is-replaced") as folder:
        (folder / "images").mkdir()
        file_names: dict[str, str] = {}
        with (folder / "metadata.jsonl").open("w", encoding="utf-8", newline="") as metadata:
            for item in items:
                if item.image_sha256 not in file_names:
                    file_names[item.image_sha256] = _write_image(item, folder, len(file_names))
                metadata.write(json.dumps(_row(item, policy, file_names[item.image_sha256])) + "\n")
        (folder / "README.md").write_text(_card(), encoding="utf-8")


def _write_image(item: Item, folder: Path, number: int) -> str:
    """Numbered, because `datasets` takes a word such as "test" in a file's name for a split."""
    image = as_seen(item.read_image())
    name = f"images/{number:05}.{media_type(image).removeprefix('image/')}"
    (folder / name).write_bytes(image)
    return name


def _row(item: Item, policy: Policy, file_name: str) -> dict[str, Any]:
    return {
        "file_name": file_name,
        "id": item.id,
        "family": item.family,
        "difficulty": item.difficulty,
        "prompt": item.prompt,
        # A list, since keys named after the fields would give each family a schema of its own.
        "fields": [_field(field, policy.tolerance_of(item, field)) for field in item.asked],
    }


def _field(field: Field, tolerance: Tolerance) -> dict[str, Any]:
    named = {"name": field.name, "unit": field.unit, "checkpoint": field.checkpoint}
    return named | dict.fromkeys((*_NUMBERS, "curve")) | field.columns(tolerance)


def _card() -> str:
    """It declares the types, which cannot be inferred from a column of nulls. JSON is valid YAML."""
    of_a_field = [*_typed(_FIELD_KEYS), {"name": "curve", "struct": _CURVE}]
    return _CARD.format(features=json.dumps([*_typed(_COLUMNS), {"name": "fields", "list": of_a_field}]))


def _typed(types: Mapping[str, str]) -> list[dict[str, str]]:
    return [{"name": name, "dtype": dtype} for name, dtype in types.items()]

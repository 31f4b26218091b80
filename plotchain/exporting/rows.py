"""What the image folder and the training examples share: their pictures, and their account of each field."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from plotchain.dataset.appearance import as_seen
from plotchain.dataset.fields.field import Field
from plotchain.dataset.images import media_type
from plotchain.dataset.item import Item
from plotchain.dataset.tolerance import Tolerance
from plotchain.scoring.policy import Policy

NUMBER_COLUMNS = ("truth", "absolute_tolerance", "relative_tolerance", "allowed_low", "allowed_high", "period")
_DIGITS_OF_A_NAME = 16


def write_pictures(items: Sequence[Item], folder: Path) -> dict[str, str]:
    """Writes each picture once, as a model is sent it, and returns its path by its digest.

    The names are digests, so exports can be merged, and `datasets` finds no word such as "test" to take for a split.
    """
    (folder / "images").mkdir()
    paths = {}
    for digest, item in {item.image_sha256: item for item in items}.items():
        image = as_seen(item.read_image())
        paths[digest] = f"images/{digest[:_DIGITS_OF_A_NAME]}.{media_type(image).removeprefix('image/')}"
        (folder / paths[digest]).write_bytes(image)
    return paths


def fields_of(item: Item, policy: Policy) -> list[dict[str, Any]]:
    """A list, since keys named after the fields would give each family a schema of its own."""
    return [_columns(field, policy.tolerance_of(item, field)) for field in item.asked]


def _columns(field: Field, tolerance: Tolerance) -> dict[str, Any]:
    named = {"name": field.name, "unit": field.unit, "checkpoint": field.checkpoint}
    return named | dict.fromkeys((*NUMBER_COLUMNS, "curve")) | field.columns(tolerance)

"""Finds the public test plots in any dataset, so that nobody trains on them unawares."""

from collections.abc import Sequence

from plotchain._util.installation import frozen_suite, frozen_suite_names
from plotchain.dataset.item import Item
from plotchain.dataset.loading import Dataset, load_dataset
from plotchain.dataset.manifest import PUBLIC_SEED, read_manifest


def frozen_among(items: Sequence[Item], dataset: Dataset) -> list[Item]:
    """Those of a dataset's items that show a plot of a frozen suite, whether it was copied or drawn again."""
    pictures: set[str] = set()
    for name in frozen_suite_names():
        manifest = read_manifest(frozen_suite(name))
        pictures.update(manifest["files"].values() if manifest else ())
    places = _places_drawn_again(dataset)
    return [item for item in items if item.image_sha256 in pictures or _place_of(item) in places]


def _places_drawn_again(dataset: Dataset) -> set[tuple[str, str]]:
    """Other libraries draw the same plots with other pixels, so the seed must tell."""
    manifest = dataset.manifest or {}
    if manifest.get("seed") != PUBLIC_SEED:
        return set()
    return {_place_of(item) for name in frozen_suite_names() for item in load_dataset(suite=name, verify=False)}


def _place_of(item: Item) -> tuple[str, str]:
    return item.id, item.difficulty

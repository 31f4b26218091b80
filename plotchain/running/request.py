"""What is asked of a model for each item, under each probe."""

from collections import Counter
from typing import NamedTuple

from plotchain._util.text import sha256
from plotchain.dataset import formulas
from plotchain.dataset.item import Item
from plotchain.dataset.loading import Dataset
from plotchain.dataset.prompt import with_given_reads

PROBES = ("no-image", "given-checkpoints")


class Request(NamedTuple):
    """Each has a reply of its own. `duplicate` counts earlier items with the same prompt and image."""

    item: Item
    prompt: str
    prompt_sha256: str
    image_sha256: str | None
    duplicate: int
    repeat: int = 0

    def read_image(self) -> bytes:
        return self.item.read_image() if self.image_sha256 else b""


def build_requests(dataset: Dataset, probe: str | None = None) -> list[Request]:
    """Always over the whole dataset, so that a selection cannot change which cassette an item has."""
    requests = []
    seen: Counter[tuple[str, str | None]] = Counter()
    for item in dataset:
        prompt = item.prompt
        if probe == "given-checkpoints":
            if not (item.checkpoint_fields and (reads := _true_reads(item))):
                continue
            prompt = with_given_reads(prompt, reads)
        key = sha256(prompt), None if probe == "no-image" else item.image_sha256
        requests.append(Request(item, prompt, *key, duplicate=seen[key]))
        seen[key] += 1
    return requests


def _true_reads(item: Item) -> dict[str, float]:
    """The checkpoints, and the direct reads that a derivation needs besides them. Only numbers are given."""
    derived = [name for name in item.final_fields if name in item.derivations]
    needed = [read for name in derived for read in formulas.inputs(item.derivations[name]) if read not in derived]
    truths = {name: item.truth[name] for name in (*item.checkpoint_fields, *needed)}
    return {name: truth for name, truth in truths.items() if isinstance(truth, float)}

"""A worker of the audit: answers for each of its items with the reasons why its truths are not in its picture."""

import json
from collections.abc import Iterator, Sequence

from plotchain.dataset.item import Item
from plotchain.dataset.loading import Dataset, load_dataset
from plotchain.suites.catalog import engine_suite_for, suite_of
from plotchain.suites.suite import Suite
from plotchain.suites.workers import serve


def users_suite(families: Sequence[str]) -> Suite | None:
    """Imports the families that the user named, if there are any."""
    if not families:
        return None
    return engine_suite_for(families).narrowed(families, levels=[1])


def provable(dataset: Dataset, users: Suite | None) -> list[tuple[Item, Suite]]:
    """Pairs each item of a bundled suite's families, or of the user's, with the suite that can prove it."""
    pairs = []
    for item in dataset:
        suite = users if users and users.made(item) else suite_of(item)
        if suite:
            pairs.append((item, suite))
    return pairs


def _prove_share(share: slice, path: str, written_drawn_elsewhere: str, *families: str) -> Iterator[str]:
    dataset = load_dataset(path, verify=False)
    drawn_elsewhere = json.loads(written_drawn_elsewhere)
    for item, suite in provable(dataset, users_suite(families))[share]:
        yield json.dumps(suite.readability_problems(item, drawn_elsewhere=drawn_elsewhere))


if __name__ == "__main__":
    serve(_prove_share)

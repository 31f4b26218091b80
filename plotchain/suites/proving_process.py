"""A worker of the audit: answers for each of its items with the reasons why its truths are not in its picture."""

import json
from collections.abc import Iterator, Sequence

from plotchain.dataset.item import Item
from plotchain.dataset.loading import Dataset, load_dataset
from plotchain.suites.catalog import suite_of
from plotchain.suites.suite import Suite
from plotchain.suites.v2.definition import with_families
from plotchain.suites.workers import serve


def users_suite(families: Sequence[str]) -> Suite | None:
    return with_families(families, levels=[1]) if families else None


def provable(dataset: Dataset, users: Suite | None) -> list[tuple[Item, Suite]]:
    """The items of a bundled suite's families or of the user's, each with the suite that can prove it."""
    return [(item, suite) for item in dataset if (suite := users if users and users.made(item) else suite_of(item))]


def _prove_share(share: slice, path: str, *families: str) -> Iterator[str]:
    for item, suite in provable(load_dataset(path, verify=False), users_suite(families))[share]:
        yield json.dumps(suite.readability_problems(item))


if __name__ == "__main__":
    serve(_prove_share)

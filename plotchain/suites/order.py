"""What the generator is asked to draw. It travels to the drawing processes as JSON."""

from dataclasses import dataclass
from itertools import product

from plotchain.suites.catalog import suite_named
from plotchain.suites.suite import Suite
from plotchain.suites.v1.definition import V1, with_added_families


@dataclass(frozen=True)
class Order:
    suite_name: str
    seed: int
    per_family: int

    def suite(self) -> Suite:
        suite = suite_named(self.suite_name)
        return with_added_families() if suite is V1 else suite

    def item_keys(self) -> list[tuple[str, int]]:
        """The family and index of each item, in dataset order."""
        return list(product(self.suite().families, range(self.per_family)))

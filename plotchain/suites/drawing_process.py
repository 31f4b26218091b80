"""A worker of the generator: draws its items, and answers with their dataset lines."""

import json
from collections.abc import Iterator
from pathlib import Path

from plotchain.suites.order import Order
from plotchain.suites.suite import SuiteItem
from plotchain.suites.workers import serve


def _draw_share(share: slice, folder: str, written_order: str) -> Iterator[str]:
    order = Order(**json.loads(written_order))
    suite = order.suite()
    for family, index in order.item_keys()[share]:
        yield _store(suite.make_item(order.seed, family, index), Path(folder))


def _store(item: SuiteItem, root: Path) -> str:
    line = item.line()
    image = root / line["image_path"]
    image.parent.mkdir(parents=True, exist_ok=True)
    image.write_bytes(item.picture())
    return json.dumps(line, allow_nan=False)


if __name__ == "__main__":
    serve(_draw_share)

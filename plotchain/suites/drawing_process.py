"""One process of the generator: draws every n-th item, and prints each one's dataset line."""

import gc
import json
import sys
from pathlib import Path

from plotchain.suites.order import Order


def draw_share(root: Path, order: Order, job: int, jobs: int) -> None:
    # Whatever a family prints must not end up in the dataset.
    lines, sys.stdout = sys.stdout, sys.stderr
    suite = order.suite()
    for family, index in order.item_keys()[job::jobs]:
        item = suite.make_item(order.seed, family, index)
        line = item.line()
        image = root / line["image_path"]
        image.parent.mkdir(parents=True, exist_ok=True)
        image.write_bytes(item.picture())
        print(json.dumps(line, allow_nan=False), file=lines, flush=True)
        del item
        # A figure is a reference cycle that holds megabytes, so collect it now. Freezing what is left, mostly
        # libraries, keeps the next collection quick.
        gc.collect()
        gc.freeze()


if __name__ == "__main__":
    folder, written_order, *place = sys.argv[1:]
    draw_share(Path(folder), Order(**json.loads(written_order)), *map(int, place))

"""One process of the generator: draws every n-th item, and prints each one's dataset line."""

import gc
import json
import sys
from itertools import islice
from pathlib import Path

from plotchain.families import item_keys
from plotchain.families._item import SuiteItem


def draw_share(root: Path, seed: int, per_family: int, job: int, jobs: int) -> None:
    # Whatever a family prints must not end up in the dataset.
    lines, sys.stdout = sys.stdout, sys.stderr
    for family, index in islice(item_keys(per_family), job, None, jobs):
        item = SuiteItem(seed, family, index)
        image = root / item.image_path
        image.parent.mkdir(parents=True, exist_ok=True)
        image.write_bytes(item.png())
        print(json.dumps(item.line(), allow_nan=False), file=lines, flush=True)
        # A figure is a reference cycle that holds megabytes. What outlives it is libraries, not worth another visit.
        gc.collect()
        gc.freeze()


if __name__ == "__main__":
    draw_share(Path(sys.argv[1]), *map(int, sys.argv[2:]))

"""Writes a suite of plots as a dataset folder."""

import json
import os
from dataclasses import asdict
from pathlib import Path

from tqdm import tqdm

from plotchain._util.errors import PlotChainError
from plotchain._util.text import quoted
from plotchain._util.writing import staged_directory
from plotchain.dataset.loading import INDEX, Dataset, load_dataset
from plotchain.dataset.manifest import write_manifest
from plotchain.suites.drawing_setup import manifest_facts
from plotchain.suites.order import Levels, Names, Order
from plotchain.suites.workers import jobs_for, workers


def generate(
    out: str | os.PathLike[str],
    *,
    suite: str | None = None,
    family: Names = None,
    levels: Levels = None,
    seed: int = 0,
    per_family: int | None = None,
    jobs: int | None = None,
    overwrite: bool = False,
    progress: bool = False,
) -> Dataset:
    """Draw `per_family` items of every family into the new folder `out`, in `jobs` processes (default: all cores).

    `family` chooses families, which may be the user's own modules. `levels`, such as "6-8", take turns in a family.
    By default a family has as many items as in the frozen suite.
    """
    _require_whole("the seed", seed, least=0)
    order = Order.of(suite, seed, per_family, family, levels)
    _require_whole("the number of items per family", order.per_family, least=1)
    keys = order.item_keys()
    if jobs is None:
        jobs = jobs_for(len(keys))
    _require_whole("the number of jobs", jobs, least=1)
    jobs = min(jobs, len(keys))

    folder = Path(out).expanduser()
    with staged_directory(folder, overwrite=overwrite, marker=INDEX) as staged:
        with (
            workers("plotchain.suites.drawing_process", (staged, json.dumps(asdict(order))), jobs) as next_line,
            (staged / INDEX).open("w", encoding="utf-8", newline="\n") as index,
            tqdm(keys, unit="plot", disable=not progress) as bar,
        ):
            for drawn, number in bar:
                index.write(next_line(f"draw item {number} of {drawn}"))
        chosen = {key: value for key in ("families", "levels") if (value := getattr(order, key))}
        write_manifest(
            staged,
            suite=order.suite().manifest_name,
            seed=seed,
            per_family=order.per_family,
            **chosen,
            **manifest_facts(),
        )
    return load_dataset(folder, verify=False)


def _require_whole(what: str, number: object, *, least: int) -> None:
    if not isinstance(number, int) or isinstance(number, bool) or number < least:
        raise PlotChainError(f"{what} must be a whole number of {least} or more, not {quoted(number)}")

"""Writes a suite of plots as a dataset folder."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import asdict
from importlib.metadata import version
from itertools import cycle
from pathlib import Path

from tqdm import tqdm

from plotchain._util.errors import PlotChainError
from plotchain._util.installation import package_folder, usable_cores
from plotchain._util.text import printable, quoted
from plotchain._util.writing import staged_directory
from plotchain.dataset.loading import INDEX, Dataset, load_dataset
from plotchain.dataset.manifest import write_manifest
from plotchain.suites.catalog import DEFAULT_SUITE
from plotchain.suites.order import Order

_LIBRARIES = ("matplotlib", "numpy", "pillow", "scipy")
_PLOTS_WORTH_A_JOB = 15  # a process takes about as long to start as these take to draw


def generate(
    out: str | os.PathLike[str],
    *,
    seed: int = 0,
    per_family: int = 30,
    jobs: int | None = None,
    overwrite: bool = False,
    progress: bool = False,
) -> Dataset:
    """Draw `per_family` items of every family into the new folder `out`, in `jobs` processes (default: all cores)."""
    _require_whole("the seed", seed, least=0)
    _require_whole("the number of items per family", per_family, least=1)
    order = Order(DEFAULT_SUITE.name, seed, per_family)
    keys = order.item_keys()
    if jobs is None:
        jobs = max(1, min(usable_cores(), len(keys) // _PLOTS_WORTH_A_JOB))
    _require_whole("the number of jobs", jobs, least=1)
    jobs = min(jobs, len(keys))

    folder = Path(out).expanduser()
    with staged_directory(folder, overwrite=overwrite, marker=INDEX) as staged:
        with ExitStack() as stack:
            workers = [stack.enter_context(_drawing_process(staged, order, job, jobs)) for job in range(jobs)]
            index = stack.enter_context((staged / INDEX).open("w", encoding="utf-8", newline="\n"))
            bar = stack.enter_context(tqdm(keys, unit="plot", disable=not progress))
            for (family, number), next_line in zip(bar, cycle(workers)):
                index.write(next_line(f"item {number} of {family}"))
        libraries = {name: version(name) for name in _LIBRARIES}
        write_manifest(staged, suite=order.suite().name, seed=seed, per_family=per_family, libraries=libraries)
    return load_dataset(folder, verify=False)


@contextmanager
def _drawing_process(root: Path, order: Order, job: int, jobs: int) -> Iterator[Callable[[str], str]]:
    """A drawing process, as a function that waits for its next dataset line.

    It is a plain subprocess because multiprocessing would run the caller's script again wherever it spawns.
    """
    arguments = map(str, (root, json.dumps(asdict(order)), job, jobs))
    command = [sys.executable, "-P", "-m", "plotchain.suites.drawing_process", *arguments]
    environment = os.environ | {
        "PYTHONPATH": os.pathsep.join([*filter(None, sys.path), str(package_folder().parent)]),
        "MPLBACKEND": "agg",
        "OPENBLAS_NUM_THREADS": "1",
    }
    with (
        tempfile.TemporaryFile() as errors,
        subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=errors, env=environment, text=True
        ) as process,
    ):

        def next_line(item: str) -> str:
            line: str = process.stdout.readline() if process.stdout else ""
            if line.endswith("\n"):
                return line
            status = process.wait()
            errors.seek(0)
            said = errors.read().decode(errors="replace").strip().splitlines()
            cause = said[-1] if said and status > 0 else f"its process ended with status {status}"
            places = [text.strip() for text in said if text.startswith('  File "') and "families" in text]
            raise PlotChainError(printable(f"cannot draw {item}: {cause}" + (f" ({places[-1]})" if places else "")))

        try:
            yield next_line
        finally:
            process.kill()


def _require_whole(what: str, number: object, *, least: int) -> None:
    if not isinstance(number, int) or isinstance(number, bool) or number < least:
        raise PlotChainError(f"{what} must be a whole number of {least} or more, not {quoted(number)}")

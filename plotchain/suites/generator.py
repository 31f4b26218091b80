"""Writes a suite of plots as a dataset folder."""

import json
import os
import re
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
from plotchain._util.installation import child_environment, usable_cores
from plotchain._util.text import printable, quoted
from plotchain._util.writing import staged_directory
from plotchain.dataset.loading import INDEX, Dataset, load_dataset
from plotchain.dataset.manifest import write_manifest
from plotchain.suites.order import Levels, Names, Order

_LIBRARIES = ("matplotlib", "numpy", "pillow", "scipy")
_FAMILY_FRAME = re.compile(r'  File ".*(families.*|, in build)$')  # a line of a traceback
_PLOTS_WORTH_A_JOB = 15  # a process takes about as long to start as these take to draw


def generate(
    out: str | os.PathLike[str],
    *,
    suite: str | None = None,
    family: Names = None,
    levels: Levels = None,
    seed: int = 0,
    per_family: int = 30,
    jobs: int | None = None,
    overwrite: bool = False,
    progress: bool = False,
) -> Dataset:
    """Draw `per_family` items of every family into the new folder `out`, in `jobs` processes (default: all cores).

    `family` chooses families, which may be the user's own modules. `levels`, such as "6-8", take turns in a family.
    """
    _require_whole("the seed", seed, least=0)
    _require_whole("the number of items per family", per_family, least=1)
    order = Order.of(suite, seed, per_family, family, levels)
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
            for (drawn, number), next_line in zip(bar, cycle(workers)):
                index.write(next_line(f"item {number} of {drawn}"))
        libraries = {name: version(name) for name in _LIBRARIES}
        chosen = {key: value for key in ("families", "levels") if (value := getattr(order, key))}
        write_manifest(
            staged, suite=order.suite().name, seed=seed, per_family=per_family, **chosen, libraries=libraries
        )
    return load_dataset(folder, verify=False)


@contextmanager
def _drawing_process(root: Path, order: Order, job: int, jobs: int) -> Iterator[Callable[[str], str]]:
    """A drawing process, as a function that waits for its next dataset line.

    It is a plain subprocess because multiprocessing would run the caller's script again wherever it spawns.
    """
    arguments = map(str, (root, json.dumps(asdict(order)), job, jobs))
    command = [sys.executable, "-P", "-m", "plotchain.suites.drawing_process", *arguments]
    environment = child_environment() | {"MPLBACKEND": "agg", "OPENBLAS_NUM_THREADS": "1"}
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
            places = [text.strip() for text in said if _FAMILY_FRAME.match(text)]
            cause = cause.removeprefix(f"{PlotChainError.__module__}.{PlotChainError.__name__}: ")
            raise PlotChainError(printable(f"cannot draw {item}: {cause}" + (f" ({places[-1]})" if places else "")))

        try:
            yield next_line
        finally:
            process.kill()


def _require_whole(what: str, number: object, *, least: int) -> None:
    if not isinstance(number, int) or isinstance(number, bool) or number < least:
        raise PlotChainError(f"{what} must be a whole number of {least} or more, not {quoted(number)}")

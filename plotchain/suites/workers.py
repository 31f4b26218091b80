"""The processes that draw and prove items. Each takes every n-th item, and answers with a line for it."""

import gc
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import cycle

from plotchain._util.errors import PlotChainError
from plotchain._util.installation import child_environment, usable_cores
from plotchain._util.text import printable
from plotchain.suites.drawing_setup import routines_to_turn_off

# Waits for the next item's line. Its argument says what the work is, in case it fails.
NextLine = Callable[[str], str]

_FAMILY_FRAME = re.compile(r'  File ".*(families.*|, in build)$')  # a line of a traceback
_PLOTS_WORTH_A_JOB = 15  # a process takes about as long to start as these take to draw


def jobs_for(plots: int) -> int:
    return max(1, min(usable_cores(), plots // _PLOTS_WORTH_A_JOB))


@contextmanager
def workers(module: str, arguments: Sequence[object], jobs: int) -> Iterator[NextLine]:
    """Runs a module that calls `serve`. The lines come in the order of the items.

    They are plain subprocesses because multiprocessing would run the caller's script again wherever it spawns.
    """
    commands = [[sys.executable, "-P", "-m", module, *map(str, (job, jobs, *arguments))] for job in range(jobs)]
    with ExitStack() as stack:
        turns = cycle([stack.enter_context(_worker(command)) for command in commands])
        yield lambda work: next(turns)(work)


def serve(lines_for: Callable[..., Iterable[str]]) -> None:
    """A worker's side. `lines_for` gets the slice of the items that is this worker's, and the other arguments."""
    # Whatever a family prints must not be taken for a line.
    out = sys.stdout
    sys.stdout = sys.stderr
    job, jobs, *arguments = sys.argv[1:]
    for line in lines_for(slice(int(job), None, int(jobs)), *arguments):
        print(line, file=out, flush=True)
        # A figure is a reference cycle that holds megabytes, so collect it now. Freezing what is left, mostly
        # libraries, keeps the next collection quick.
        gc.collect()
        gc.freeze()


def _environment() -> dict[str, str]:
    environment = child_environment() | {"MPLBACKEND": "agg", "OPENBLAS_NUM_THREADS": "1"}
    if routines := routines_to_turn_off():
        already_off = environment.get("NPY_DISABLE_CPU_FEATURES", "").split()
        environment["NPY_DISABLE_CPU_FEATURES"] = " ".join([*already_off, *routines])
    return environment


@contextmanager
def _worker(command: Sequence[str]) -> Iterator[NextLine]:
    with (
        tempfile.TemporaryFile() as errors,
        subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=errors, env=_environment(), text=True
        ) as process,
    ):

        def next_line(work: str) -> str:
            line: str = process.stdout.readline() if process.stdout else ""
            if line.endswith("\n"):
                return line
            status = process.wait()
            errors.seek(0)
            said = errors.read().decode(errors="replace").strip().splitlines()
            cause = said[-1] if said and status > 0 else f"its process ended with status {status}"
            places = [text.strip() for text in said if _FAMILY_FRAME.match(text)]
            cause = cause.removeprefix(f"{PlotChainError.__module__}.{PlotChainError.__name__}: ")
            raise PlotChainError(printable(f"cannot {work}: {cause}" + (f" ({places[-1]})" if places else "")))

        try:
            yield next_line
        finally:
            process.kill()

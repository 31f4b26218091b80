"""Times whole commands."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from tests.support.workspace import CHECKOUT

# With every installed plugin, as a user runs it.
PYTEST = [sys.executable, "-m", "pytest", "-p", "no:cacheprovider"]


@dataclass(frozen=True)
class Command:
    words: Sequence[object]
    status: int
    cwd: Path = CHECKOUT


@dataclass(frozen=True)
class Usage:
    seconds: float
    megabytes: float


def measure(command: Command, environment: Mapping[str, str] | None = None) -> Usage:
    words, started = list(map(str, command.words)), time.perf_counter()
    process = subprocess.Popen(
        words, cwd=command.cwd, env={**os.environ, **(environment or {})}, stdout=subprocess.DEVNULL
    )
    _, status, resources = os.wait4(process.pid, 0)
    seconds, process.returncode = time.perf_counter() - started, os.waitstatus_to_exitcode(status)
    if process.returncode != command.status:
        raise RuntimeError(f"{' '.join(words)} ended with status {process.returncode}, not {command.status}")
    return Usage(seconds, resources.ru_maxrss * 1024 / 1e6)


def medians(commands: Sequence[Command], rounds: int) -> list[Usage]:
    """The commands take turns, after one round that warms the caches."""
    runs = [[measure(command) for command in commands] for _ in range(rounds + 1)][1:]
    return [
        Usage(statistics.median(usage.seconds for usage in own), max(usage.megabytes for usage in own))
        for own in zip(*runs, strict=True)
    ]

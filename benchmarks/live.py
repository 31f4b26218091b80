"""Live runs against a loopback server."""

import math
import statistics
import tempfile
import time
from pathlib import Path

from benchmarks.figures import Figure
from benchmarks.timing import PYTEST, Command, measure
from tests.support.datasets import write_dataset
from tests.support.rate_limit import limit_rate
from tests.support.standin import KEYS, StandIn
from tests.support.workspace import PLOTCHAIN

ITEMS = 450
RECORD = [*PLOTCHAIN, "record", "--concurrency=64"]


def live_pytest() -> list[Figure]:
    return [_pytest("-n8", latency_s=2, limit=1.10)]


def live_quick() -> list[Figure]:
    """Start-up is a large part of so short a run, and varies. So each figure is a median."""
    figures = []
    for option in ("-n8", "--concurrency=8"):
        runs = [_pytest(option, latency_s=0.2, limit=1.2) for _ in range(5)]
        median = statistics.median(run.value for run in runs)
        figures.append(next(run for run in runs if run.value == median))
    return figures


def live_record() -> list[Figure]:
    return [_against_latency("record --concurrency 64", Command(RECORD, 0), 64, latency_s=2, limit=1.25)]


def rate_limit() -> list[Figure]:
    """Two calls a second, with no Retry-After."""
    items = 240
    with tempfile.TemporaryDirectory() as scratch, StandIn(lambda seen: time.sleep(0.2) or "{}") as server:
        limit_rate(server, calls=2, seconds=1)
        places = [f"--dataset={write_dataset(Path(scratch, 'dataset'), items)}", f"--cassettes={scratch}/cassettes"]
        seconds = measure(Command([*RECORD, *server.options(), *places], 0), KEYS).seconds
    return [
        Figure("record under a rate limit / what it allows", seconds / (items / 2), 1.25, f"{seconds:.1f} s"),
        Figure("requests an item", len(server.seen) / items, 2, f"{len(server.seen)} for {items}"),
    ]


def _pytest(option: str, latency_s: float, limit: float) -> Figure:
    command = Command([*PYTEST, option, "--report={scratch}/report.json"], status=1)
    return _against_latency(f"pytest {option}", command, 8, latency_s, limit)


def _against_latency(name: str, command: Command, at_once: int, latency_s: float, limit: float) -> Figure:
    with tempfile.TemporaryDirectory() as scratch, StandIn(lambda seen: time.sleep(latency_s) or "{}") as server:
        words = [
            str(word).format(scratch=scratch) for word in (*command.words, *server.options(), "--cassettes={scratch}")
        ]
        seconds = measure(Command(words, command.status), KEYS).seconds
        if len(server.seen) != ITEMS:
            raise RuntimeError(f"{name} made {len(server.seen)} calls")
    # A call cannot be split, so the last round takes as long as a full one.
    rounds = math.ceil(ITEMS / at_once)
    detail = f"{seconds:.1f} s against {rounds} rounds of {latency_s} s"
    return Figure(f"{name} / latency alone", seconds / (rounds * latency_s), limit, detail)

"""Live runs against a loopback server that takes two seconds a call."""

import math
import tempfile
import time

from benchmarks.figures import Figure
from benchmarks.timing import Command, measure
from tests.support.standin import KEYS, StandIn
from tests.support.workspace import PLOTCHAIN, PYTEST

ITEMS = 450
LATENCY_S = 2


def live_pytest() -> list[Figure]:
    return [
        _against_latency("pytest -n 8", [*PYTEST, "-n8", "--report={scratch}/report.json"], 8, status=1, limit=1.10)
    ]


def live_record() -> list[Figure]:
    command = [*PLOTCHAIN, "record", "--concurrency=64"]
    return [_against_latency("record --concurrency 64", command, 64, status=0, limit=1.25)]


def _against_latency(name: str, words: list[str], at_once: int, status: int, limit: float) -> Figure:
    with tempfile.TemporaryDirectory() as scratch, StandIn(lambda seen: time.sleep(LATENCY_S) or "{}") as server:
        words = [word.format(scratch=scratch) for word in (*words, *server.options(), "--cassettes={scratch}")]
        seconds = measure(Command(words, status), KEYS).seconds
        if len(server.seen) != ITEMS:
            raise RuntimeError(f"{name} made {len(server.seen)} calls")
    # A call cannot be split, so the last round takes as long as a full one.
    rounds = math.ceil(ITEMS / at_once)
    detail = f"{seconds:.1f} s against {rounds} rounds of {LATENCY_S} s"
    return Figure(f"{name} / latency alone", seconds / (rounds * LATENCY_S), limit, detail)

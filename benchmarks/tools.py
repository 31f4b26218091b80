"""Conversations with zoom, against a loopback server."""

import math
import tempfile
import time

from benchmarks.figures import Figure
from benchmarks.timing import Command, measure
from tests.support.standin import KEYS, Http, Seen, StandIn, calling_tools
from tests.support.workspace import PLOTCHAIN

ITEMS = 120
AT_ONCE = 8
LATENCY_S = 0.5
BOXES = [{"left": 0, "top": 0.5, "right": 0.5, "bottom": 1}, {"left": 0.4, "top": 0.3, "right": 0.7, "bottom": 0.6}]
TURNS = len(BOXES) + 1


def tool_turns() -> list[Figure]:
    """A whole run on the plots of v2, with its start, its zooms and its report."""
    with tempfile.TemporaryDirectory() as scratch, StandIn(_zoom_and_then_answer) as server:
        options = ["--suite=v2", f"--sample={ITEMS}", "--tools=zoom", f"--concurrency={AT_ONCE}"]
        places = [f"--cassettes={scratch}", f"--report={scratch}/report.json"]
        seconds = measure(Command([*PLOTCHAIN, "run", *options, *places, *server.options()], status=1), KEYS).seconds
    if len(server.seen) != ITEMS * TURNS:
        raise RuntimeError(f"the run made {len(server.seen)} calls")
    rounds = math.ceil(ITEMS / AT_ONCE) * TURNS
    detail = f"{seconds:.1f} s against {rounds} rounds of {LATENCY_S} s"
    return [Figure("run with zoom / latency alone", seconds / (rounds * LATENCY_S), 1.15, detail)]


def _zoom_and_then_answer(seen: Seen) -> Http | str:
    time.sleep(LATENCY_S)
    zooms = sum(message.get("type") == "function_call_output" for message in seen.messages)
    if zooms == len(BOXES):
        return "{}"
    return Http(200, calling_tools(seen.protocol, ("zoom", BOXES[zooms])))

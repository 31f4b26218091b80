"""What it costs to judge a curve as its points grow."""

import json
import math
import random
import time
from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

from benchmarks.figures import Figure
from plotchain.dataset.curves.axes import Axis, Point, Points, Shape
from plotchain.dataset.fields.curve import CurveField, TrueCurve
from plotchain.dataset.tolerance import Tolerance
from plotchain.scoring.parsing import parse_reply

SIZES = (200, 2000, 20_000)
ROUNDS = 3

Trace = Callable[[float], Point]  # from a share of the way along it


class Case(NamedTuple):
    shape: Shape
    truth: Trace
    answer: Trace


def _ringing(along: float) -> Point:
    return along, 0.5 + 0.4 * math.exp(-3 * along) * math.sin(30 * along)


def _loop(along: float) -> Point:
    return 0.5 + 0.4 * math.cos(math.tau * along), 0.5 + 0.3 * math.sin(math.tau * along)


def _scattered(along: float) -> Point:
    dice = random.Random(along)
    return dice.random(), dice.random()


def _moved(trace: Trace, up: float = 0.0, noise: float = 0.0) -> Trace:
    def moved(along: float) -> Point:
        x, y = trace(along)
        return x, y + up + random.Random(-along - 1).uniform(-noise, noise)

    return moved


CASES = {
    "a right line": Case("line", _ringing, _moved(_ringing, noise=0.002)),
    "an offset line": Case("line", _ringing, _moved(_ringing, up=0.05)),
    "a noisy line": Case("line", _moved(_ringing, noise=0.05), _ringing),
    "two noisy lines": Case("line", _moved(_ringing, noise=0.05), _moved(_ringing, up=0.001, noise=-0.05)),
    "a scribble": Case("line", _ringing, _scattered),
    "a right loop": Case("path", _loop, _moved(_loop, noise=0.002)),
    "a scribble for a loop": Case("path", _loop, _scattered),
    "right marks": Case("points", _scattered, _moved(_scattered, noise=0.002)),
    "wrong marks": Case("points", _scattered, _moved(_scattered, noise=0.1)),
}


def curve_scale() -> list[Figure]:
    figures = []
    for name, case in CASES.items():
        seconds = [_seconds_to_judge(case, size) for size in SIZES]
        growth = max(larger / smaller for smaller, larger in pairwise(seconds))
        detail = ", ".join(f"{1000 * own:.1f} ms for {size:,}" for size, own in zip(SIZES, seconds, strict=True))
        figures.append(Figure(f"judging ten times the points on both sides, {name}", growth, 20, detail))
    return figures


def _seconds_to_judge(case: Case, size: int) -> float:
    """From the text of the reply to the verdict, with its explanation."""
    truth = TrueCurve(_sampled(case.truth, size), traced=True)  # This leaves more misses to be explained.
    text = json.dumps({"curve": _sampled(case.answer, size)})
    rounds = []
    for _ in range(ROUNDS):
        field = CurveField(name="curve", truth=truth, shape=case.shape, x_axis=Axis(0, 1), y_axis=Axis(0, 1))
        started = time.process_time()
        field.judge(parse_reply(text, ["curve"], curves={"curve": ""}), Tolerance(0, 0.01))
        rounds.append(time.process_time() - started)
    return min(rounds)


def _sampled(trace: Trace, size: int) -> Points:
    return tuple(trace(step / (size - 1)) for step in range(size))

"""What it costs to judge a curve as its points grow, and to replay the suite of curves."""

import json
import math
import random
import tempfile
import time
from collections.abc import Callable
from dataclasses import asdict
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from benchmarks.figures import Figure
from benchmarks.timing import Command, medians
from plotchain import load_dataset
from plotchain.dataset.curves.axes import Axis, Point, Points, Shape
from plotchain.dataset.fields.curve import CurveField, TrueCurve
from plotchain.dataset.tolerance import Tolerance
from plotchain.exporting.targets import target_of
from plotchain.models.names import Model
from plotchain.models.reply import Reply
from plotchain.models.settings import Settings
from plotchain.running.cassettes import Cassette, Header, Recording
from plotchain.running.request import build_requests
from plotchain.scoring.parsing import parse_reply
from plotchain.scoring.policy import Policy
from tests.support.workspace import PYTEST

SIZES = (200, 2000, 20_000)
ROUNDS = 3
REPLAYED_ITEMS = 120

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
    truth = TrueCurve(_sampled(case.truth, size))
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


def curve_replay() -> list[Figure]:
    with tempfile.TemporaryDirectory() as scratch:
        curves, numbers = medians([_replay(Path(scratch, suite), suite) for suite in ("curves", "v2")], rounds=5)
    detail = f"{curves.seconds:.2f} s against {numbers.seconds:.2f} s"
    return [Figure(f"replay of curves / {REPLAYED_ITEMS} items of v2", curves.seconds / numbers.seconds, 2, detail)]


def _replay(folder: Path, suite: str) -> Command:
    """Of invented replies, of which a third are 10% too high."""
    recording = Recording(folder, Model.parse("gpt-4.1"))
    header = Header("openai", "gpt-4.1", None, asdict(Settings()))
    policy = Policy.built_in("plotread")
    for number, request in enumerate(build_requests(load_dataset(suite=suite))):
        answers = json.loads(target_of(request.item, policy))
        if number % 3 == 0:
            answers = {name: _too_high(answer) for name, answer in answers.items()}
        reply = Reply(json.dumps(answers), input_tokens=1000 + number, output_tokens=100, latency_s=2.0)
        recording.store(header, request, Cassette.of(request, reply, header))
    selection = [f"--suite={suite}", f"--sample={REPLAYED_ITEMS}"]
    places = [f"--cassettes={folder}", f"--report={folder}/report.json"]
    return Command([*PYTEST, "--model=gpt-4.1", "--replay", *selection, *places], status=1)


def _too_high(answer: list[list[float]] | float | None) -> object:
    if isinstance(answer, list):
        return [[x, 1.1 * y] for x, y in answer]
    return answer and 1.1 * answer

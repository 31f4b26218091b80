"""Replay against what pytest itself costs, and at ten times the size."""

import json
import math
import os
import shutil
import sys
import tempfile
from dataclasses import asdict
from pathlib import Path

import numpy as np

from benchmarks.figures import Figure
from benchmarks.timing import PYTEST, Command, measure, medians
from plotchain._util.installation import frozen_suite
from plotchain.dataset.curves.distance import placed
from plotchain.dataset.fields.curve import POINTS_ASKED, CurveField
from plotchain.dataset.fields.field import Field
from plotchain.dataset.loading import INDEX, load_dataset
from plotchain.dataset.manifest import write_manifest
from plotchain.models.names import Model
from plotchain.models.reply import Reply
from plotchain.models.settings import Settings
from plotchain.paper.importer import import_release
from plotchain.running import dealing
from plotchain.running.cassettes import Cassette, Recording, RecordingHeader
from plotchain.running.request import build_requests
from tests.support.workspace import CHECKOUT

GPT41_MISSES = 142
REASONING_OF_9_KB = "I follow the curve to the axis, and read it. " * 200
BARE_TESTS = f"""
import pytest

@pytest.mark.parametrize("number", range(450))
def test_empty(number):
    assert number >= {GPT41_MISSES}
"""


def replay() -> list[Figure]:
    if not os.environ.get("PLOTCHAIN_RELEASE"):
        print("replay: skipped, as PLOTCHAIN_RELEASE is not set", file=sys.stderr)
        return []
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        import_release(Path(os.environ["PLOTCHAIN_RELEASE"]), folder / "paper")
        (folder / "bare/tests").mkdir(parents=True)
        (folder / "bare/tests/test_bare.py").write_text(BARE_TESTS)
        shutil.copy(CHECKOUT / "pytest.ini", folder / "bare")  # So that both load the same plugins.
        ours, bare = medians([_replay_of(folder / "paper"), Command(PYTEST, 1, folder / "bare")], rounds=7)
    detail = f"{ours.seconds:.2f} s against {bare.seconds:.2f} s"
    return [Figure("replay of the paper's GPT-4.1 / bare pytest", ours.seconds / bare.seconds, 1.3, detail)]


def replay_scale() -> list[Figure]:
    with tempfile.TemporaryDirectory() as scratch:
        folders = [_recorded_suite(Path(scratch, str(items)), items) for items in (450, 4500)]
        small, large = medians(list(map(_replay_of, folders)), rounds=3)
    times = f"{large.seconds:.2f} s against {small.seconds:.2f} s"
    return [
        Figure("replay time, 4,500 items / 450", large.seconds / small.seconds, 11, times),
        Figure("replay memory at 4,500 items, MB", large.megabytes, 170, f"{small.megabytes:.0f} MB at 450"),
    ]


def replay_curves() -> list[Figure]:
    """Each curve is answered with all the points that the prompt allows, and a third of the items are missed."""
    with tempfile.TemporaryDirectory() as scratch:
        curves, numbers = medians([_replay_of_120(Path(scratch, suite), suite) for suite in ("curves", "v2")], rounds=5)
    detail = f"{curves.seconds:.2f} s against {numbers.seconds:.2f} s"
    return [Figure("replay of curves / of 120 items of v2", curves.seconds / numbers.seconds, 2, detail)]


def large_report() -> list[Figure]:
    """The largest run that we know of, and then each command that opens its report."""
    repeats = 10
    with tempfile.TemporaryDirectory() as scratch:
        folder = _recorded_suite(Path(scratch), items=2500, repeats=repeats, reasoning=REASONING_OF_9_KB)
        report = folder / "report.json"
        plotchain = [sys.executable, "-m", "plotchain"]
        commands = {
            "run": Command([*_replay_of(folder).words, f"--repeats={repeats}"], status=1),
            "accept": Command([*plotchain, "accept", report], 0, folder),
            "export": Command([*plotchain, "export", "--format=csv", f"--report={report}", "--out=a.csv"], 0, folder),
            "compare": Command([*plotchain, "compare", report, "baseline.json", "--out=comparison"], 0, folder),
        }
        usages = {name: measure(command) for name, command in commands.items()}
    detail = ", ".join(f"{name} {usage.megabytes:.0f} MB in {usage.seconds:.0f} s" for name, usage in usages.items())
    return [Figure("memory for 2,500 items with 10 replies of 9 kB each, MB", usages["run"].megabytes, 500, detail)]


def _replay_of(folder: Path) -> Command:
    places = [f"--dataset={folder}/dataset", f"--cassettes={folder}/cassettes", f"--report={folder}/report.json"]
    return Command([*PYTEST, "--model=gpt-4.1", "--replay", *places], status=1)


def _replay_of_120(folder: Path, suite: str) -> Command:
    dataset = load_dataset(suite=suite)
    sampled = {item.id for item in dealing.sample(dataset.items, 120)}
    recording = Recording(folder / "cassettes", Model.parse("gpt-4.1"))
    header = RecordingHeader("openai", "gpt-4.1", None, asdict(Settings()))
    for number, request in enumerate(one for one in build_requests(dataset) if one.item.id in sampled):
        answers = {field.name: _invented_answer(field, is_right=bool(number % 3)) for field in request.item.asked}
        reply = Reply(json.dumps(answers), finish_reason="stop", input_tokens=1000, output_tokens=100, latency_s=2.0)
        recording.store(header, request, Cassette.of(request, reply, header))
    places = [f"--cassettes={folder}/cassettes", f"--report={folder}/report.json"]
    return Command([*PYTEST, "--model=gpt-4.1", "--replay", f"--suite={suite}", "--sample=120", *places], status=1)


def _invented_answer(field: Field, *, is_right: bool) -> object:
    if field.truth is None:
        return None
    if not isinstance(field, CurveField):
        return field.truth if is_right else 2 * field.truth
    points = field.truth.points
    places = placed(points, field.x_axis, field.y_axis)
    if field.shape != "points":
        between = np.linspace(0, len(points) - 1, POINTS_ASKED - len(points) + 2)
        places = np.interp(np.union1d(between, range(len(points))), range(len(points)), places)
    places += 0.002j if is_right else 0.03j
    values = ((field.x_axis.value(place.real), field.y_axis.value(place.imag)) for place in places.tolist())
    return [[float(f"{x:.4g}"), float(f"{y:.4g}")] for x, y in values]


def _recorded_suite(folder: Path, items: int, repeats: int = 1, reasoning: str = "") -> Path:
    """The frozen suite over and over, with invented replies of which a third are wrong."""
    lines = list(map(json.loads, (frozen_suite() / INDEX).read_text(encoding="utf-8").splitlines()))
    entries = []
    for copy in range(math.ceil(items / len(lines))):
        shutil.copytree(frozen_suite() / "images", folder / "dataset" / str(copy) / "images")
        entries += [
            line | {"id": f"{line['id']}_{copy}", "image_path": f"{copy}/{line['image_path']}"} for line in lines
        ]
    (folder / "dataset" / INDEX).write_text("".join(json.dumps(entry) + "\n" for entry in entries[:items]))
    write_manifest(folder / "dataset", suite="v1")
    recording = Recording(folder / "cassettes", Model.parse("gpt-4.1"))
    header = RecordingHeader("openai", "gpt-4.1", None, asdict(Settings()))
    for number, first in enumerate(build_requests(load_dataset(folder / "dataset"))):
        answers = {name: truth * (1 if number % 3 else 2) for name, truth in first.item.truth.items()}
        reply = Reply(reasoning + json.dumps(answers), input_tokens=1000 + number, output_tokens=100, latency_s=2.0)
        for repeat in range(repeats):
            request = first._replace(repeat=repeat)
            recording.store(header, request, Cassette.of(request, reply, header))
    return folder

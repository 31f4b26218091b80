"""Replay against what pytest itself costs, and at ten times the size."""

import json
import os
import shutil
import sys
import tempfile
from dataclasses import asdict
from pathlib import Path

from benchmarks.figures import Figure
from benchmarks.timing import Command, medians
from plotchain._util.installation import frozen_suite
from plotchain.dataset.loading import INDEX, load_dataset
from plotchain.dataset.manifest import write_manifest
from plotchain.models.names import Model
from plotchain.models.reply import Reply
from plotchain.models.settings import Settings
from plotchain.paper.importer import import_release
from plotchain.running.cassettes import Cassette, Header, Recording
from plotchain.running.request import build_requests
from tests.support.workspace import CHECKOUT, PYTEST

GPT41_MISSES = 142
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
    return [Figure("replay of the paper's GPT-4.1 / bare pytest", ours.seconds / bare.seconds, 1.5, detail)]


def replay_scale() -> list[Figure]:
    with tempfile.TemporaryDirectory() as scratch:
        folders = [_recorded_copies(Path(scratch, str(copies)), copies) for copies in (1, 10)]
        small, large = medians(list(map(_replay_of, folders)), rounds=3)
    times = f"{large.seconds:.2f} s against {small.seconds:.2f} s"
    return [
        Figure("replay time, 4,500 items / 450", large.seconds / small.seconds, 11, times),
        Figure("replay memory at 4,500 items, MB", large.megabytes, 200, f"{small.megabytes:.0f} MB at 450"),
    ]


def _replay_of(folder: Path) -> Command:
    places = [f"--dataset={folder}/dataset", f"--cassettes={folder}/cassettes", f"--report={folder}/report.json"]
    return Command([*PYTEST, "--model=gpt-4.1", "--replay", *places], status=1)


def _recorded_copies(folder: Path, copies: int) -> Path:
    """The frozen suite so many times over, with invented replies of which a third are wrong."""
    lines = list(map(json.loads, (frozen_suite() / INDEX).read_text(encoding="utf-8").splitlines()))
    entries = []
    for copy in range(copies):
        shutil.copytree(frozen_suite() / "images", folder / "dataset" / str(copy) / "images")
        entries += [
            line | {"id": f"{line['id']}_{copy}", "image_path": f"{copy}/{line['image_path']}"} for line in lines
        ]
    (folder / "dataset" / INDEX).write_text("".join(json.dumps(entry) + "\n" for entry in entries))
    write_manifest(folder / "dataset", suite="v1")
    recording, header = (
        Recording(folder / "cassettes", Model.parse("gpt-4.1")),
        Header("openai", "gpt-4.1", None, asdict(Settings())),
    )
    for number, request in enumerate(build_requests(load_dataset(folder / "dataset"))):
        answers = {name: truth * (1 if number % 3 else 2) for name, truth in request.item.truth.items()}
        reply = Reply(json.dumps(answers), input_tokens=1000 + number, output_tokens=100, latency_s=2.0)
        recording.store(header, request, Cassette.of(request, reply, header))
    return folder

"""A replay of a suite of numbers starts quickly, since it loads nothing that curves, PDFs or drawing need."""

import sys

import pytest

import plotchain
from plotchain.cli import main
from tests.support.standin import KEYS
from tests.support.workspace import Workspace

HEAVY = {"numpy", "scipy", "matplotlib", "PIL", "pypdfium2", "openpyxl", "tarfile"}
RUN_AND_LIST = "import sys; from plotchain.cli import main; main(sys.argv[1:]); print(*sys.modules)"


@pytest.mark.parametrize("suite", ["v1", "v2"])
def test_a_replay_loads_no_heavy_library(tmp_path, server, monkeypatch, suite):
    for name, key in KEYS.items():
        monkeypatch.setenv(name, key)
    work = Workspace(tmp_path)
    wrong = {name: -1 for item in plotchain.load_dataset(suite=suite) for name in item.fields}
    server.respond = lambda seen: str(wrong)
    options = [*server.options("compat"), f"--suite={suite}", "--sample=3", f"--cassettes={work.cassettes}"]
    assert main(["record", *options]) == 0
    command = [sys.executable, "-c", RUN_AND_LIST, "run", *options, "--replay", f"--report={work.report}"]
    run = work.finish(work.start(command, cwd=tmp_path))
    assert [item["status"] for item in run.report["items"]] == ["ok"] * 3
    loaded = set(run.lines[-1].split())
    assert "pytest" in loaded
    assert loaded & HEAVY == set()

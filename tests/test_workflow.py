"""The example workflow's own commands, run on a team's repository."""

import os
import shutil
import sys
from itertools import count
from pathlib import Path

import pytest
import yaml

from tests.support.datasets import right, write_dataset, wrong
from tests.support.standin import KEY
from tests.support.workspace import CHECKOUT, Workspace

WORKFLOW = yaml.safe_load((CHECKOUT / "docs/examples/plotchain.yml").read_text())
STEPS = {
    step["name"]: step["run"]
    for job in WORKFLOW["jobs"].values()
    for step in job["steps"]
    if {"name", "run"} <= step.keys()
}
HOSTED = "--model=gpt-4.1 --dataset=dataset --system=system.txt"
FUNCTION = "--model=python:adapter:read --dataset=dataset"
ADAPTER = """
import config
from tests.support import datasets

def read(image, prompt):
    return getattr(datasets, config.MODEL)(image)
"""


@pytest.fixture
def job(tmp_path, server):
    """Runs a script as a job of the workflow would, each time with a new run id."""
    work = Workspace(tmp_path / "repository", write_dataset(tmp_path / "repository/dataset", 12))
    files = {"system.txt": "Be careful.", "adapter.py": ADAPTER, "config.py": "MODEL = 'right'\n"}
    for name, text in files.items():
        (work.folder / name).write_text(text)
    server.respond = lambda seen: (
        right(seen.image) if seen.system == "Be careful." and seen.body["model"] == "gpt-4.1" else wrong(seen.image)
    )
    run_ids = count(1)

    def run(script, candidate=HOSTED, event="pull_request", key=KEY):
        run_id = str(next(run_ids))
        shutil.rmtree(work.folder / "new-cassettes", ignore_errors=True)
        environment = {name: value.replace("${{ github.run_id }}", run_id) for name, value in WORKFLOW["env"].items()}
        environment["NEW_TAKE"] = environment["NEW_TAKE"].replace("-n 8", "-n 2").replace("--max-cost=25", "")
        environment |= {
            "CANDIDATE": candidate,
            "GITHUB_EVENT_NAME": event,
            "GITHUB_RUN_ID": run_id,
            "GITHUB_STEP_SUMMARY": str(tmp_path / "summary.md"),
            "OPENAI_API_KEY": key,
            "OPENAI_BASE_URL": f"{server.url}/v1",
            "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
            "PYTHONDONTWRITEBYTECODE": "1",
        }
        return work.finish(work.start(["bash", "-eo", "pipefail", "-c", script], cwd=work.folder, keys=environment))

    run.folder = work.folder
    return run


def accept(job, candidate):
    finished = job("plotchain run $CANDIDATE --report=first.json && plotchain accept first.json", candidate)
    assert finished.status == 0, finished.output


def test_a_pull_request_pays_only_if_it_changes_the_model_or_the_prompt(job, server):
    gate = STEPS["Gate the candidate"]
    accept(job, HOSTED)
    unchanged = job(gate, key="")
    assert unchanged.status == 0, unchanged.output
    assert len(server.seen) == 12
    assert job(gate, HOSTED.replace("gpt-4.1", "gpt-4o")).status == 1
    assert job(gate, HOSTED.replace(" --system=system.txt", "")).status == 1
    assert job(gate, f"{HOSTED} --max-output-tokens=999").status == 0
    (job.folder / "system.txt").write_text("Be quick.")
    assert job(gate).status == 1
    assert job(gate, key="").status == 4


def test_a_pull_request_that_changes_the_adapter_gets_a_true_verdict(job):
    accept(job, FUNCTION)
    (job.folder / "config.py").write_text("MODEL = 'wrong'\n")
    assert job(STEPS["Gate the candidate"], FUNCTION).status == 1


def test_each_week_asks_the_model_again_and_adds_to_the_history(job, tmp_path):
    accept(job, FUNCTION)
    job("""
        git init --quiet && git init --quiet --bare ../origin.git && git remote add origin "$PWD/../origin.git"
        git add config.py && git -c user.name=team -c user.email= commit --quiet --message=Begin
    """)
    steps = ["Gate the candidate", "Add the report to the branch plotchain-history", "Show the trend"]
    new_checkout = "rm -rf history && git worktree prune"
    for _ in range(2):
        week = job("\n".join([new_checkout, *(f"(\n{STEPS[name]})" for name in steps)]), FUNCTION, "schedule")
        assert week.status == 0, week.output
        assert "no model was asked" not in week.output
    assert "over 2 runs" in (tmp_path / "summary.md").read_text()

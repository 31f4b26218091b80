"""A team's own project with a src layout. With PLOTCHAIN_INSTALLED, against that environment and not the checkout."""

import csv
import json
import os
import re
import shutil
import sys
from pathlib import Path

import pytest

from tests.support.standin import KEY
from tests.support.workspace import CHECKOUT, Workspace

DOCS = CHECKOUT / "docs"
READER = """
import plotchain

def read(image, prompt):
    return plotchain.Response({"value": 4.2}, model="gpt-5.4", input_tokens=900, output_tokens=40)

def unchanged(image):
    return image
"""
THEIR_TEST = """
import plotchain
from acme.reader import read

def test_reader():
    report = plotchain.evaluate(read, dataset="plots/plots.csv")
    assert report["totals"]["items"]["passed"] == 1 and report["cost"]["usd"] > 0
"""


@pytest.fixture
def shell(tmp_path):
    """Runs commands in the project, and gives their output."""
    (family,) = re.findall(r"<<'END'\n(.*?)^END", (DOCS / "authoring.md").read_text(), re.DOTALL | re.MULTILINE)
    files = {"src/acme/__init__.py": "", "src/acme/reader.py": READER, "src/acme/derating.py": family}
    files |= {"tests/test_reader.py": THEIR_TEST, "pytest.ini": "[pytest]\npythonpath = src\n"}
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    shutil.copytree(DOCS / "examples/own-plots", tmp_path / "plots")
    installed = os.environ.get("PLOTCHAIN_INSTALLED")
    programs = Path(installed, "bin") if installed else Path(sys.executable).parent
    environment = {"PATH": f"{programs}{os.pathsep}{os.environ['PATH']}", "AZURE_OPENAI_API_KEY": KEY}
    work = Workspace(tmp_path)

    def run(script):
        keys = environment | ({"PYTHONPATH": ""} if installed else {})
        finished = work.finish(work.start(["sh", "-ec", script], cwd=tmp_path, keys=keys))
        assert finished.status == 0, finished.output
        return finished.output

    return run


def test_their_table_function_prompt_and_baseline(shell, tmp_path):
    run = "plotchain run --model python:acme.reader:read --dataset=plots/plots.csv --tb=no"
    output = shell(f"""
        {run} --report=first.json --min-pass-rate=0
        plotchain accept first.json
        echo 'charging.png,What is the voltage at 9 ms?,4.2,0.1,V,,' >> plots/plots.csv
        echo 'Be careful.' > system.txt
        {run} --take=careful --system=system.txt --preprocess=acme.reader:unchanged --baseline=baseline.json
        plotchain export --format=csv --report=first.json --out=fields.csv
        plotchain export --format=huggingface --dataset=plots/plots.csv --out=plots-hf
    """)
    assert "1 added" in output and "--system" in output and "cost $0.0" in output
    assert len(list(csv.DictReader((tmp_path / "fields.csv").read_text().splitlines()))) == 4
    assert len((tmp_path / "plots-hf/metadata.jsonl").read_text().splitlines()) == 4


def test_their_tests_and_their_cloud(shell, server):
    server.respond = lambda seen: '{"value": 4.2}'
    endpoint = f"--endpoint=http://127.0.0.1:{server.server_port}"
    output = shell(f"""
        python -m pytest -q
        plotchain record --model azure:ours {endpoint} --dataset=plots/plots.csv --price=1,10
    """)
    assert "1 passed" in output and "3 recorded" in output and "cost $0.0060" in output


def test_their_family(shell, tmp_path):
    output = shell("""
        plotchain generate --family=acme.derating --per-family=1 --out=derating-plots
        plotchain audit derating-plots --family=acme.derating
    """)
    assert "every field of 1 of 1" in output
    assert json.loads((tmp_path / "derating-plots/plotchain.jsonl").read_text())["type"] == "derating"

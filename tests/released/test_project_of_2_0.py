"""A user's project as version 2.0 left it: a curve, an angle and a PDF, with conversations that used zoom."""

import json
import shutil
from pathlib import Path

import pytest

import plotchain
from plotchain.cli import main
from tests.released.test_released_files import RELEASED, holds
from tests.support.standin import KEYS
from tests.support.vendors import Vendor

PROJECT = RELEASED / "stand-in-project-2.0"
RUN = {"model": "gpt-5.4", "dataset": "plots.csv"}


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    shutil.copytree(PROJECT, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


def stored(name, replayed=False):
    """Another kind of processor may change the last digit of a computed number."""
    text = (PROJECT / name).read_text()
    if replayed:
        text = text.replace('"source": "live"', '"source": "replayed"')
    return json.loads(text, parse_float=lambda digits: pytest.approx(float(digits), rel=1e-9))


def as_json(value):
    return json.loads(json.dumps(value))


def test_the_table_keeps_its_digests():
    dataset = plotchain.load_dataset("plots.csv")
    assert dataset.digest == stored("first.json")["dataset"]["sha256"]
    assert plotchain.load_policy("plotread", dataset).digest(dataset) == stored("first.json")["policy_sha256"]


@pytest.mark.parametrize("name", ["first.json", "second.json"])
def test_a_report_opens_whole(name):
    assert holds(as_json(plotchain.load_report(name)), stored(name))


def test_conversations_replay_to_the_same_items_and_verdict():
    report = plotchain.evaluate(**RUN, take="second", replay=True, baseline="baseline.json")
    assert holds(as_json(report["items"]), stored("second.json", replayed=True)["items"])
    assert report["gate"]["lost"] == ["curve"]


def test_an_unfinished_conversation_goes_on_from_its_paid_turn(server, monkeypatch):
    for name, key in KEYS.items():
        monkeypatch.setenv(name, key)
    vendor = Vendor(lambda dialogue: "{}")
    server.respond = vendor
    endpoint = f"{server.url}/v1"
    header = Path("cassettes/gpt-5.4/unfinished/recording.json")
    header.write_text(json.dumps(json.loads(header.read_text()) | {"endpoint": endpoint}))  # The port is another now.
    report = plotchain.evaluate(**RUN, take="unfinished", sample=1, tools="zoom", endpoint=endpoint)
    assert [len(dialogue.exchanges) for dialogue in vendor.dialogues] == [1]
    assert [step["tool"] for step in report["items"][0]["reply"]["trace"]] == ["zoom"]


@pytest.mark.parametrize(("command", "file"), [("compare", "compare.json"), ("trend", "trend.json")])
def test_its_reports_give_the_same_comparison_and_trend(command, file, blank_charts):
    assert main([command, "first.json", "second.json", "--out=."]) == 0
    assert holds(json.loads(Path(file).read_text()), stored(file))

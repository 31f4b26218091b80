"""A user's project as version 1.1 left it: tables, recordings with repeats, reports and baselines."""

import json
import shutil
import sys

import pytest

import plotchain
from tests.released.test_released_files import RELEASED, holds

PROJECT = RELEASED / "stand-in-project-1.1"
FUNCTION = "python:released_reader:read"


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    shutil.copytree(PROJECT, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    yield tmp_path
    sys.modules.pop("released_reader", None)


def stored(name):
    return json.loads((PROJECT / name).read_text())


@pytest.mark.parametrize("table", ["plots.csv", "plots-windows.csv", "plots.xlsx"])
def test_a_table_keeps_its_digests(table):
    dataset = plotchain.load_dataset(table)
    assert dataset.digest == stored("repeats.json")["dataset"]["sha256"]
    assert plotchain.load_policy("plotread", dataset).digest(dataset) == stored("repeats.json")["policy_sha256"]


@pytest.mark.parametrize("name", ["repeats.json", "gated.json"])
def test_a_report_opens_whole(name):
    assert holds(plotchain.load_report(name), stored(name))


def test_a_baseline_with_repeats_opens_with_its_reports_results():
    baseline = plotchain.load_report("baseline.json")
    for key in ("totals", "stability", "dataset", "settings"):
        assert holds(baseline[key], stored("repeats.json")[key]), key


def test_a_recording_with_repeats_replays_to_the_same_items():
    report = plotchain.evaluate("gpt-4.1", dataset="plots.csv", repeats=2, replay=True, baseline="baseline.json")
    as_replayed = json.loads((PROJECT / "repeats.json").read_text().replace('"source": "live"', '"source": "replayed"'))
    assert holds(report["items"], as_replayed["items"])
    assert report["gate"]["verdict"] == "pass"


def test_a_functions_recording_continues_while_its_code_is_unchanged():
    report = plotchain.evaluate(FUNCTION, dataset="plots.csv", repeats=2)
    assert report["sources"] == {"live": 6, "replayed": 6, "computed": 0}


def test_the_recording_of_a_passed_function_continues_too():
    from released_reader import read

    report = plotchain.evaluate(read, dataset="plots.csv", take="passed", repeats=2)
    assert report["sources"] == {"live": 6, "replayed": 6, "computed": 0}


def test_its_baseline_is_not_gated_against_the_recording_that_made_it():
    baseline = "function-baseline.json"
    with pytest.raises(plotchain.PlotChainError, match="made from this very recording"):
        plotchain.evaluate(FUNCTION, dataset="plots.csv", baseline=baseline)
    assert plotchain.evaluate(FUNCTION, dataset="plots.csv", baseline=baseline, take="new")["gate"]["verdict"] == "pass"

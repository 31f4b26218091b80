"""What a release wrote or offered must go on working, whole, for ever."""

import inspect
import json
import re
import shutil

import pytest

import plotchain
from plotchain import compare_reports, load_dataset, load_report
from tests.support.standin import MODELS
from tests.support.workspace import CHECKOUT, PYTEST

RELEASED = CHECKOUT / "tests/released"
REPORT = RELEASED / "report-format-1.json"
STAND_IN_REPORTS = RELEASED / "stand-in-reports-format-1"
DATASET = RELEASED / "dataset-format-1"


def holds(now, then):
    """Later releases may add keys, at any depth."""
    if isinstance(then, dict):
        return all(key in now and holds(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == then


def without_field_intervals(totals):
    """The first release took an item's fields for independent, so these were too narrow."""
    for name in ("fields", "final_fields", "checkpoint_fields"):
        del totals[name]["ci95"]
    return totals


@pytest.fixture
def work(work):
    """The released dataset, and a copy of its recordings, which answer 3 of its 15 items."""
    work.dataset = DATASET
    shutil.copytree(RELEASED / "stand-in-cassettes-format-1", work.cassettes)
    return work


@pytest.mark.parametrize("path", [REPORT, *sorted(STAND_IN_REPORTS.iterdir())], ids=lambda path: path.name)
def test_a_format_1_report_opens_whole(path):
    assert holds(load_report(path), json.loads(path.read_text()))


def test_the_real_recording_replays_on_the_frozen_suite_and_passes_its_stored_baseline(work):
    stored = json.loads(REPORT.read_text())
    options = [f"--model={stored['model']}", "--replay", "-k_000", f"--baseline={REPORT}", "--max-drop=0"]
    run = work.finish(work.start([*PYTEST, *options, f"--report={work.report}"], keys={}))
    assert (run.status, run.report["sources"]["replayed"]) == (0, 15)
    stored["totals"] = without_field_intervals(stored["totals"])
    for key in ("totals", "replies", "tokens", "dataset", "settings"):
        assert holds(run.report[key], stored[key]), key
    assert run.report.keys() >= stored.keys()


def test_a_format_1_dataset_opens_with_the_same_digest():
    dataset = load_dataset(DATASET)
    assert (len(dataset), dataset.digest) == (15, load_report(STAND_IN_REPORTS / "openai.json")["dataset"]["sha256"])


@pytest.mark.parametrize("provider", MODELS)
def test_a_format_1_recording_replays_to_the_same_report(work, provider):
    baseline = STAND_IN_REPORTS / f"{provider}.json"
    stored = json.loads(baseline.read_text())
    recorded = " or ".join(item["id"] for item in stored["items"])
    run = work.pytest(f"--model={MODELS[provider]}", "--replay", "-k", recorded, f"--baseline={baseline}", keys={})
    assert run.status == 0
    for key in ("items", "settings", "endpoint", "policy_sha256", "tokens", "latency"):
        assert holds(run.report[key], stored[key]), key


@pytest.mark.parametrize("provider", [*MODELS, "python"])
def test_a_format_1_recording_continues(work, server, provider):
    for header in work.cassettes.rglob("recording.json"):  # The stand-in has another port each time.
        header.write_text(re.sub(r"(?<=127.0.0.1:)\d+", str(server.server_port), header.read_text()))
    before = {path: path.read_bytes() for path in work.cassettes.rglob("*.json")}
    server.respond = lambda seen: "{}"
    model = ["--model=python:tests.support.datasets:wrong"] if provider == "python" else server.options(provider)
    run = work.pytest(*model, "--no-page")
    assert (run.report["sources"]["replayed"], run.report["sources"]["live"]) == (3, 12)
    assert {path: path.read_bytes() for path in before} == before


def test_a_comparison_still_holds_what_format_1_held():
    stored = json.loads((RELEASED / "stand-in-comparison-format-1.json").read_text())
    reports = [load_report(STAND_IN_REPORTS / f"{provider}.json") for provider in ("openai", "gemini")]
    for standing in stored["leaderboard"]:
        standing["totals"] = without_field_intervals(standing["totals"])
    stored["dataset"]["seed"] = None  # It gave a private suite away.
    for pair in stored["pairs"]:
        del pair["ci95_points"]  # It was a bootstrap's, which could disagree with the test beside it.
    best_first = sorted(reports, key=lambda report: report["model"] != stored["pairs"][0]["first"])
    assert holds(compare_reports(best_first), stored)


def test_the_first_releases_names_parameters_and_options_are_there(work):
    stored = json.loads((RELEASED / "interface-1.0.json").read_text())
    assert all(getattr(plotchain, name) for name in stored["names"])
    for name, parameters in stored["parameters"].items():
        assert [p for p in inspect.signature(getattr(plotchain, name)).parameters if p in parameters] == parameters
    assert set(re.findall(r"--[a-z-]+", work.plotchain("run", "--help").output)) >= set(stored["options"])

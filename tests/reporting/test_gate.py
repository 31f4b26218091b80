import json
import re

import pytest

from plotchain import PlotChainError, judge, load_report
from plotchain.reporting.storage import write_report
from tests.released.test_project_of_1_1 import PROJECT
from tests.support.datasets import line, number_of, right, write_dataset, write_lines, wrong
from tests.support.reports import report_of

MODEL = "--model=python:tests.support.datasets:every_fourth_wrong"


@pytest.fixture(scope="module")
def dataset(tmp_path_factory):
    return write_dataset(tmp_path_factory.mktemp("dataset"), 100)


def missing_on(dataset, numbers, reply=wrong, **options):
    return report_of(dataset, lambda image: reply(image) if number_of(image) in numbers else right(image), **options)


def test_noise_passes(dataset):
    gate = judge(missing_on(dataset, range(10, 22)), missing_on(dataset, range(10)))
    assert (gate["verdict"], gate["overall"]["lost"], gate["overall"]["gained"]) == ("pass", 12, 10)
    assert gate["overall"]["change_points"] == -2


def test_a_collapsed_family_fails_although_the_average_rose(dataset):
    gate = judge(missing_on(dataset, range(0, 24, 2)), missing_on(dataset, range(1, 41, 2)))
    assert (gate["verdict"], gate["worst_families"], gate["overall"]["change_points"]) == ("regressed", ["alpha"], 8)


@pytest.mark.parametrize(
    ("limits", "verdict"),
    [
        ({"max_drop": 0}, "regressed"),
        ({"max_drop": 1}, "pass"),
        ({"min_pass_rate": 99}, "pass"),
        ({"min_pass_rate": 99.1}, "regressed"),
    ],
)
def test_hard_limits(dataset, limits, verdict):
    assert judge(missing_on(dataset, [0]), missing_on(dataset, []), **limits)["verdict"] == verdict


def test_a_drop_from_empty_replies_is_told_as_such(dataset):
    gate = judge(missing_on(dataset, range(20), lambda image: ""), missing_on(dataset, []))
    assert (gate["verdict"], gate["lost_to_non_answers"]) == ("regressed", {"empty": 20})


def test_failed_calls_and_absent_items_never_pass(dataset):
    whole, subset = missing_on(dataset, []), missing_on(dataset, [], only=10)
    outage = missing_on(dataset, [3], lambda image: None)
    assert judge(outage, whole)["verdict"] == judge(outage, min_pass_rate=0)["verdict"] == "incomplete"
    assert judge(subset, whole)["verdict"] == "incomplete"
    assert judge(subset, subset)["verdict"] == "pass"
    assert judge(whole, subset)["verdict"] == "incomplete"


def test_a_baseline_as_people_save_it_is_the_same_baseline(work):
    report, path = missing_on(work.dataset, [1]), work.folder / "baseline.json"
    write_report(report, path)
    assert load_report(path) == report
    quoted_numbers = re.sub(r'(?<!\\)": (\d[\d.]*),', r'": "\1",', path.read_text())
    path.write_bytes(quoted_numbers.replace("\n", "\r\n\r\n").encode("utf-8-sig"))
    assert load_report(path) == report


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda report: "\n\n{oops", "baseline.json:3: is not valid JSON"),
        (lambda report: json.dumps(report | {"format": 2}), "newer than this PlotChain"),
        (lambda report: json.dumps(report | {"items": [{}]}), "items.0.status: Field required"),
        (lambda report: json.dumps(report | {"items": report["items"] * 2}), "'item_000' 2 times"),
    ],
)
def test_a_broken_baseline_is_named(work, spoil, message):
    (work.folder / "baseline.json").write_text(spoil(missing_on(work.dataset, [])))
    with pytest.raises(PlotChainError, match=message):
        load_report(work.folder / "baseline.json")


def test_the_verdict_sets_the_exit_status_and_known_misses_are_xfail(work):
    baseline = work.folder / "baseline.json"
    write_report(missing_on(work.dataset, [3]), baseline)
    lenient = work.pytest(MODEL, f"--baseline={baseline}", "-n2", "--max-drop=20")
    assert lenient.status == 0 and "7 passed, 2 xfailed" in lenient.output
    assert work.pytest(MODEL, f"--baseline={baseline}", "--max-drop=0").status == 1
    assert work.pytest(MODEL, "--min-pass-rate=75").status == 0
    work.replies()[0].unlink()
    assert work.pytest(MODEL, f"--baseline={baseline}", "--replay").status == 2


def test_an_outage_on_a_known_miss_is_not_an_xfail(work):
    write_report(missing_on(work.dataset, range(8)), work.folder / "baseline.json")
    run = work.pytest("--model=gpt-4.1", "--replay", f"--baseline={work.folder / 'baseline.json'}")
    assert run.status == 2 and "8 errors" in run.output and "xfailed" not in run.output


@pytest.mark.parametrize("trouble", ["another dataset", "other tolerances", "another probe", "is an input"])
def test_a_baseline_that_does_not_fit_is_refused_before_any_call(work, server, trouble):
    baseline, policy = work.folder / "baseline.json", work.folder / "wide.toml"
    write_report(missing_on(work.dataset, []), baseline)
    policy.write_text("scale = 2")
    option = {
        "another dataset": f"--dataset={write_lines(work.folder / 'other', [line()])}",
        "other tolerances": f"--policy={policy}",
        "another probe": "--probe=no-image",
        "is an input": f"--report={work.dataset}/../baseline.json",
    }[trouble]
    run = work.pytest(*server.options(), f"--baseline={baseline}", option)
    assert (run.status, len(run.lines), server.seen) == (4, 1, []) and trouble in run.output


@pytest.mark.parametrize("name", ["gated.json", "baseline.json"])
def test_a_large_file_is_read_item_by_item_to_the_same_report(monkeypatch, tmp_path, name):
    whole = load_report(PROJECT / name)
    monkeypatch.setattr("plotchain.reporting.storage._LARGEST_READ_AT_ONCE", 0)
    monkeypatch.setattr("plotchain._util.limits.TEXT_FILE_BYTES", 0)
    assert load_report(PROJECT / name) == whole
    (tmp_path / name).write_text((PROJECT / name).read_text()[:-200])
    with pytest.raises(PlotChainError, match="is not valid JSON"):
        load_report(tmp_path / name)

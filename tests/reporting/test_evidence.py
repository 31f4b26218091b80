"""A gate that lacks the evidence says so, and a dataset may grow without losing its baseline."""

import json

import pytest

from plotchain import PlotChainError, compare_reports, judge, load_report
from plotchain.cli import main
from plotchain.reporting.render import findings
from plotchain.reporting.storage import write_report
from tests.support.datasets import every_fourth_wrong, line, number_of, right, write_dataset, write_lines, wrong
from tests.support.reports import report_of


def banner(report, *baseline, **limits):
    return findings.gate(report | {"gate": judge(report, *baseline, **limits)})[0]


@pytest.mark.parametrize(("unanswered", "verdict"), [(2, "pass"), (3, "incomplete")])
def test_a_baseline_may_lack_a_tenth_of_its_verdicts(work, unanswered, verdict):
    write_dataset(work.dataset, 20)
    baseline = report_of(work.dataset, lambda image: None if number_of(image) < unanswered else right(image))
    assert judge(report_of(work.dataset, right), baseline)["verdict"] == verdict


def test_too_few_items_never_get_a_plain_pass(work):
    said = banner(report_of(work.dataset, wrong, only=4), report_of(work.dataset, right, only=4))
    assert said.startswith("gate: PASS, but too few paired items (4) to detect a drop, even this one of 100 points")


def test_collapsed_checkpoints_are_mentioned(work):
    careless = report_of(work.dataset, lambda image: json.dumps({"width": 100 + number_of(image)}))
    assert "PASS, but items with all checkpoints right fell by 100.0" in banner(
        careless, report_of(work.dataset, right)
    )


def test_a_floor_alone_does_not_speak_of_a_regression(work):
    assert banner(report_of(work.dataset, wrong), min_pass_rate=50).startswith("gate: FAILED: the pass rate")


def test_a_change_of_spelling_is_not_told_as_misreading(work):
    report = report_of(work.dataset, lambda image: '{"width": "100 to 110"}')
    assert judge(report, report_of(work.dataset, right))["lost_to_non_answers"] == {"format": 8}
    assert "8 format" in findings.causes(report)


def test_items_are_paired_by_content_and_changes_are_counted(work, evaluate):
    evaluate(right, report=work.folder / "before.json")
    lines = [line(0, id="renamed"), line(1, question="Another?"), *map(line, (3, 4, 5, 6, 7, 8, 9))]
    lines[3]["tolerances"]["width"] = [9, 0]
    write_lines(work.dataset, lines, images=10)
    report = evaluate(every_fourth_wrong, baseline=work.folder / "before.json")
    gate = report["gate"]
    assert gate["dataset_changes"] == {"added": 2, "changed": 2, "removed": 1}
    assert (gate["verdict"], gate["overall"]["items"], gate["lost"]) == ("pass", 5, ["item_003", "item_007"])
    assert judge(report, load_report(work.folder / "before.json")) == gate
    assert compare_reports([report, load_report(work.folder / "before.json")])["pairs"][0]["items"] == 5
    selection = evaluate(right, baseline=work.folder / "before.json", family="alpha")["gate"]
    assert (selection["verdict"], selection["dataset_changes"]["removed"]) == ("incomplete", 1)

    write_lines(work.dataset, [line(number) for number in (0, 1, 2, 8, 9)], images=10)
    with pytest.raises(PlotChainError, match="share only 3 of 8 items"):
        evaluate(right, baseline=work.folder / "before.json")


def test_a_first_release_baseline_survives_added_items(work, evaluate):
    baseline = report_of(work.dataset, right)
    for item in baseline["items"]:
        del item["sha256"], item["limits_sha256"]
    write_report(baseline, work.report)
    write_dataset(work.dataset, 9)
    gate = evaluate(right, baseline=work.report)["gate"]
    assert (gate["verdict"], gate["dataset_changes"]["added"]) == ("pass", 1)
    write_lines(work.dataset, [line(0, question="Another?"), *map(line, range(1, 9))])
    with pytest.raises(PlotChainError, match="another dataset"):
        evaluate(right, baseline=work.report)


@pytest.mark.parametrize("repeats", [1, 2])
def test_an_accepted_baseline_is_small_steady_and_gates_like_its_report(work, evaluate, repeats):
    def noisy(image, prompt):
        return json.dumps(json.loads(every_fourth_wrong(image)) | {"width": 100.123456 + 1.7 * number_of(image)})

    accepted, texts = work.folder / "baseline.json", []
    for _ in range(2):
        report = evaluate(noisy, take="same", repeats=repeats, report=work.report)
        assert main(["accept", str(work.report)]) == 0
        texts.append(accepted.read_text())
    assert texts[0] == texts[1] and len(texts[0]) < work.report.stat().st_size / 3
    assert sum(row.startswith('{"id":') for row in texts[0].splitlines()) == 8
    assert load_report(accepted)["totals"] == report["totals"]
    later = report_of(work.dataset, every_fourth_wrong)
    assert judge(later, load_report(accepted)) == judge(later, report)


def test_accept_refuses_an_unfinished_run_and_spares_other_files(work, capsys):
    out = work.folder / "notes.json"
    write_report(report_of(work.dataset, lambda image: None if number_of(image) == 1 else right(image)), work.report)
    assert main(["accept", str(work.report), f"--out={out}"]) == 4 and not out.exists()
    write_report(report_of(work.dataset, right), work.report)
    out.write_text("{}")
    assert (main(["accept", str(work.report), f"--out={out}"]), out.read_text()) == (4, "{}")


def test_a_model_that_has_outgrown_v1_is_pointed_to_v2(work):
    write_dataset(work.dataset, 40)
    for misses, advised in ((1, True), (2, False)):
        report = report_of(work.dataset, lambda image, n=misses: wrong(image) if number_of(image) < n else right(image))
        assert findings.advice(report) == []
        report["dataset"]["suite"] = "v1"
        assert any("--suite=v2" in said for said in findings.advice(report)) == advised

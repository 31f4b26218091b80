"""A gate that lacks the evidence says so, and a dataset may grow without losing its baseline."""

import json

import pytest

from plotchain import PlotChainError, compare_reports, judge, load_report
from plotchain.cli import main
from plotchain.reporting.render import findings
from plotchain.reporting.render.run_opening import run_opening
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


def missing_below(limit):
    return lambda image, prompt="": wrong(image) if number_of(image) < limit else right(image)


def test_a_large_drop_on_too_few_items_is_incomplete_and_says_what_would_settle_it(work):
    baseline = report_of(work.dataset, right, only=3)
    said = banner(report_of(work.dataset, wrong, only=3), baseline)
    assert said.startswith("gate: INCOMPLETE: the pass rate fell by 100.0 points")
    assert "about 6 items" in said
    assert judge(report_of(work.dataset, right, only=3), baseline)["verdict"] == "pass"
    assert (
        judge(report_of(work.dataset, wrong, only=6), report_of(work.dataset, right, only=6))["verdict"] == "regressed"
    )


@pytest.mark.parametrize(
    ("lost", "limits", "verdict"),
    [(2, {}, "pass"), (3, {}, "incomplete"), (3, {"max_drop": 15}, "pass"), (3, {"max_drop": 14}, "regressed")],
)
def test_max_drop_replaces_the_limit_of_ten_points(work, lost, limits, verdict):
    write_dataset(work.dataset, 20)
    gate = judge(report_of(work.dataset, missing_below(lost)), report_of(work.dataset, right), **limits)
    assert gate["verdict"] == verdict


def test_a_failed_call_does_not_hide_a_collapse_and_does_not_make_one(work):
    write_dataset(work.dataset, 30)
    baseline = report_of(work.dataset, right)
    collapsed = report_of(work.dataset, lambda image: wrong(image) if number_of(image) else None)
    assert judge(collapsed, baseline)["verdict"] == "regressed"
    assert judge(collapsed, min_pass_rate=50)["verdict"] == "regressed"
    mostly_down = report_of(work.dataset, lambda image: wrong(image) if number_of(image) < 3 else None)
    assert judge(mostly_down, baseline, max_drop=20, min_pass_rate=50)["verdict"] == "incomplete"


def test_invented_values_are_a_group_of_their_own(work):
    """Sixteen values are newly invented, and as many other items are gained."""
    absent = {"ground_truth": {"width": None}, "derivations": None}
    write_lines(work.dataset, [line(number, **absent) if number < 16 else line(number) for number in range(60)])

    def careful(image):
        if number_of(image) < 16:
            return '{"width": null}'
        return wrong(image) if number_of(image) < 32 else right(image)

    gate = judge(report_of(work.dataset, right), report_of(work.dataset, careful))
    assert gate["overall"]["change_points"] == 0
    assert gate["reasons"] == ["significantly more values are invented that the plots do not show"]


@pytest.mark.parametrize("limit", ["max_drop", "min_pass_rate", "max_error_ratio"])
@pytest.mark.parametrize("value", [float("nan"), float("inf"), -1, "high"])
def test_a_limit_that_is_no_limit_is_refused(work, limit, value):
    report = report_of(work.dataset, wrong)
    with pytest.raises(PlotChainError, match="must be a number"):
        judge(report, report, **{limit: value})


def test_a_run_does_not_pass_for_want_of_a_standard(work):
    assert judge(report_of(work.dataset, wrong))["verdict"] == "incomplete"


def test_a_baseline_of_one_family_does_not_vouch_for_the_others(work):
    write_dataset(work.dataset, 20)
    baseline = report_of(work.dataset, right, family="alpha")
    write_dataset(work.dataset, 30)
    assert judge(report_of(work.dataset, right, family="alpha"), baseline)["verdict"] == "pass"
    gate = judge(report_of(work.dataset, right), baseline)
    assert gate["reasons"][0].startswith("the baseline has no verdict for 10 of this run's 30 items")
    assert gate["dataset_changes"] == {"added": 10, "changed": 0, "removed": 0}


@pytest.mark.parametrize(("reworded", "verdict"), [(2, "pass"), (3, "incomplete")])
def test_a_tenth_of_the_baseline_may_be_reworded(work, reworded, verdict):
    baseline = report_of(write_dataset(work.dataset, 20), right)
    write_lines(work.dataset, [line(n, question="Another?") if n < reworded else line(n) for n in range(20)])
    assert judge(report_of(work.dataset, missing_below(reworded)), baseline, max_drop=0)["verdict"] == verdict


def test_a_sample_stands_for_what_it_was_drawn_from_and_no_more(work):
    baseline = report_of(write_dataset(work.dataset, 40), right)
    assert banner(report_of(work.dataset, right, sample=12), baseline) == "gate: PASS on a sample of 12 items"
    assert judge(report_of(work.dataset, wrong, sample=12), baseline)["verdict"] == "regressed"
    assert judge(report_of(work.dataset, right, sample=12, family="alpha"), baseline)["verdict"] == "incomplete"
    assert judge(report_of(work.dataset, right, sample=12, shard="1/2"), baseline)["verdict"] == "incomplete"


def test_a_shard_passes_against_its_own_baseline_after_rows_were_added(work):
    baseline = report_of(write_dataset(work.dataset, 40), right, shard="2/3")
    write_dataset(work.dataset, 50)
    assert judge(report_of(work.dataset, right, shard="2/3"), baseline)["verdict"] == "pass"


def test_collapsed_checkpoints_are_mentioned_and_fail_nothing(work):
    careless = report_of(work.dataset, lambda image: json.dumps({"width": 100 + number_of(image)}))
    careless["gate"] = judge(careless, report_of(work.dataset, right))
    opening = run_opening(careless)
    assert opening.verdict == "gate: PASS"
    assert opening.evidence[-1].text == "Items with all checkpoints right fell by 100.0 points."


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
    assert (gate["verdict"], gate["overall"]["items"], gate["lost"]) == ("incomplete", 5, ["item_003", "item_007"])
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
    del baseline["coverage"]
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


def test_accept_needs_overwrite_for_a_part_or_another_dataset(work, monkeypatch, capsys):
    def accept(report, *options):
        write_report(report, work.report)
        return main(["accept", str(work.report), *options])

    monkeypatch.chdir(work.folder)
    whole = report_of(work.dataset, right)
    other = report_of(write_lines(work.folder / "other", [line(0, question="Another?")]), right)
    for lesser in (report_of(work.dataset, right, family="alpha"), report_of(work.dataset, right, sample=7), other):
        assert accept(whole, "--overwrite") == 0
        assert accept(lesser) == 4
        assert "--overwrite" in capsys.readouterr().err
        assert len(load_report("baseline.json")["items"]) == 8
        assert accept(lesser, "--overwrite") == 0
    assert accept(whole, "--overwrite") == 0
    assert accept(report_of(write_dataset(work.dataset, 7), right)) == 0, "a row was removed"


@pytest.mark.parametrize(
    "spoil",
    [
        lambda text: "",
        lambda text: f"<<<<<<< HEAD\n{text}=======\n{text}>>>>>>> theirs\n",
        lambda text: text.replace(' "take"', '<<<<<<< HEAD\n=======\n>>>>>>> theirs\n "take"'),
    ],
)
def test_accept_replaces_an_empty_or_conflicted_baseline(work, spoil):
    out = work.folder / "baseline.json"
    write_report(report_of(work.dataset, right), work.report)
    main(["accept", str(work.report), f"--out={out}"])
    out.write_text(spoil(out.read_text()))
    assert main(["accept", str(work.report), f"--out={out}"]) == 0
    assert len(load_report(out)["items"]) == 8


def test_a_model_that_has_outgrown_v1_is_pointed_to_v2(work):
    write_dataset(work.dataset, 40)
    for misses, advised in ((1, True), (2, False)):
        report = report_of(work.dataset, lambda image, n=misses: wrong(image) if number_of(image) < n else right(image))
        assert findings.advice(report) == []
        report["dataset"]["suite"] = "v1"
        assert any("--suite=v2" in said for said in findings.advice(report)) == advised

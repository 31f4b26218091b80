"""`--early-stop` buys only the items that the verdict needs."""

import pytest

from benchmarks.deciding import early_verdicts
from plotchain import PlotChainError, judge, load_report
from plotchain.cli import main
from plotchain.reporting.render.run_opening import run_opening
from plotchain.reporting.storage import write_report
from tests.support.datasets import number_of, right, write_dataset, wrong
from tests.support.reports import report_of

ITEMS = 200


@pytest.fixture
def baseline(work):
    write_report(report_of(write_dataset(work.dataset, ITEMS), right), work.folder / "before.json")
    return work.folder / "before.json"


def missing_every(nth):
    return lambda image, prompt="": wrong(image) if number_of(image) % nth == 0 else right(image)


def test_an_unchanged_model_passes_early_and_says_what_that_rules_out(evaluate, work, baseline):
    report = evaluate(right, baseline=baseline, early_stop=5, report=work.report)
    assert report["gate"]["early_stop"].items() >= {"asked": 90, "of": ITEMS}.items()
    assert len(work.replies()) == 90
    opening = run_opening(report)
    ruled_out, saved = (sentence.text for sentence in opening.evidence[-2:])
    assert opening.verdict == "gate: PASS after 90 of 200 items"
    assert ruled_out.startswith("Ruled out: a drop of 5 points overall, errors of 1.25 times the baseline's; not ruled")
    assert saved == "Stopping early saved 110 items."
    assert judge(load_report(work.report), load_report(baseline)) == report["gate"]
    assert main(["accept", str(work.report)]) == 4


def test_the_verdict_is_the_same_at_any_concurrency_and_in_a_replay(evaluate, baseline):
    read = missing_every(5)
    gates = [
        evaluate(read, baseline=baseline, early_stop=5, **options)["gate"]
        for options in ({"take": "one"}, {"concurrency": 7}, {"take": "one", "replay": True})
    ]
    assert gates[0]["verdict"] == "regressed"
    assert gates[0]["early_stop"]["asked"] <= 90
    assert gates[0] == gates[1] == gates[2]


@pytest.mark.parametrize(
    ("limit", "asked"), [({"max_drop": 2}, ITEMS), ({"min_pass_rate": 97}, 150), ({}, 60)], ids=str
)
def test_an_early_pass_rules_out_every_limit_in_force(work, baseline, limit, asked):
    gate = report_of(work.dataset, right, baseline=baseline, early_stop=10, **limit)["gate"]
    assert gate["verdict"] == "pass"
    assert gate["early_stop"]["asked"] == asked


def test_larger_errors_get_no_early_pass(work, baseline):
    report = report_of(
        work.dataset, lambda image: f'{{"width": {102 + number_of(image)}}}', baseline=baseline, early_stop=20
    )
    assert report["gate"]["verdict"] == "regressed"
    assert report["gate"]["early_stop"]["asked"] == 30


def test_a_drop_that_all_the_items_cannot_rule_out_is_incomplete(work, baseline):
    options = {"baseline": baseline, "max_error_ratio": None}
    assert report_of(work.dataset, missing_every(50), **options)["gate"]["verdict"] == "pass"
    gate = report_of(work.dataset, missing_every(50), early_stop=3, **options)["gate"]
    assert gate["verdict"] == "incomplete"
    assert "without --early-stop" in gate["reasons"][0]


def test_a_small_set_with_nothing_lost_passes(work):
    write_report(report_of(work.dataset, right), work.report)
    assert report_of(work.dataset, right, baseline=work.report, early_stop=5)["gate"]["verdict"] == "pass"


def test_a_failed_call_is_a_gap_and_no_reason_to_buy_the_rest(work, baseline):
    calls = iter(range(ITEMS))
    gate = report_of(
        work.dataset, lambda image: right(image) if next(calls) else None, baseline=baseline, early_stop=5
    )["gate"]
    assert gate["verdict"] == "incomplete"
    assert gate["early_stop"]["asked"] == 90


def test_an_early_pass_obeys_the_rule_for_every_pass(evaluate, work, baseline):
    assert evaluate(right, baseline=baseline, early_stop=10, family="alpha")["gate"]["verdict"] == "incomplete"
    evaluate(right, take="own", report=work.report)
    with pytest.raises(PlotChainError, match="this very recording"):
        evaluate(right, take="own", baseline=work.report, early_stop=5)
    with pytest.raises(PlotChainError, match="--early-stop needs a --baseline"):
        evaluate(right, early_stop=5)


def test_under_pytest_the_items_not_needed_are_skipped_and_one_budget_holds(work, server, baseline):
    run = work.pytest(*server.options(), f"--baseline={baseline}", "--early-stop=5", "-n4")
    assert run.status == 0
    assert "91 passed, 110 skipped" in run.lines[-1]
    assert "Stopping early saved 110 items, and about $0.31" in run.output
    server.seen.clear()
    run = work.pytest(*server.options(), f"--baseline={baseline}", "--early-stop=5", "--take=poor", "--max-cost=0.113")
    assert run.status == 2
    assert len(server.seen) == 40


@pytest.mark.parametrize("is_unequal", [False, True])
def test_a_true_drop_seldom_passes_and_an_unchanged_model_seldom_fails(is_unequal):
    assert early_verdicts(40, flips=0.05, drop=5, is_unequal=is_unequal)[0]["pass"] <= 2
    verdicts, asked = early_verdicts(40, flips=0.05, is_unequal=is_unequal)
    assert verdicts["regressed"] <= 2
    assert asked <= 240

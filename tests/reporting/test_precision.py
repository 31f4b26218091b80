"""The size of errors, and the paired test on it."""

import json

import numpy as np
import pytest
from scipy import stats

from benchmarks.gate import NOISES, error_alarm_rate
from plotchain import judge, load_report
from plotchain.reporting import rates
from plotchain.reporting.error_ratio import error_ratio
from plotchain.reporting.pairing import Match
from plotchain.reporting.render import findings
from tests.support.datasets import number_of, write_dataset
from tests.support.reports import report_of
from tests.support.workspace import CHECKOUT


@pytest.fixture(scope="module")
def dataset(tmp_path_factory):
    return write_dataset(tmp_path_factory.mktemp("dataset"), 60)


def off_by(dataset, errors):
    """The tolerance of `width` is 5."""

    def read(image):
        error = errors[number_of(image)]
        return json.dumps({"width": None if error is None else 100 + number_of(image) + 5 * error})

    return report_of(dataset, read, only=len(errors))


def test_a_worked_example(dataset):
    sizes = off_by(dataset, [0, 0.1, -0.4, 1, 1000, None])["precision"]
    assert [sizes[key] for key in ("fields", "median_error", "p90_error", "bias")] == pytest.approx(
        [5, 0.4, 600.4, 0.94]
    )
    assert [(step["scale"], round(6 * step["items"])) for step in sizes["pass_rates"]] == [
        *[(1 / 16, 1), (1 / 8, 2), (1 / 4, 2), (1 / 2, 3), (1, 4), (2, 4), (4, 4)]
    ]
    assert sizes["families"]["beta"]["median_error"] == pytest.approx(0.55)


def test_the_interval_of_two_items_stays_within_the_ratios_that_can_occur(dataset):
    now, before = (off_by(dataset, errors)["items"] for errors in ([100, 0.1], [0.1, 50]))
    assert error_ratio(list(map(Match, now, before)))["ci95"] == pytest.approx([1e-4, 1e4])


def test_a_first_release_report_gets_its_error_sizes():
    report = load_report(CHECKOUT / "tests/released/stand-in-reports-format-1/openai.json")
    field = report["items"][0]["fields"]["bandwidth_hz"]
    assert field["error"] == pytest.approx((field["answer"] - field["truth"]) / (field["allowed"][1] - field["truth"]))
    assert report["precision"]["pass_rates"][4]["items"] == report["totals"]["items"]["rate"]


def test_larger_errors_fail_the_gate_unless_the_limit_allows_them(dataset):
    before, now = np.random.default_rng(0).uniform(0.02, [[0.4], [0.9]], (2, 60))
    baseline, report = off_by(dataset, before), off_by(dataset, now)
    report["gate"] = gate = judge(report, baseline)
    expected = stats.ttest_rel(np.log(now), np.log(before), alternative="greater")
    assert gate["precision"]["p"] == pytest.approx(expected.pvalue, rel=0.01)
    assert gate["precision"]["ratio"] == pytest.approx(stats.gmean(now / before), rel=1e-3)
    assert findings.gate(report)[0].startswith("gate: REGRESSED: errors are")
    assert judge(report, baseline, max_error_ratio=5)["verdict"] == "pass"
    assert judge(report, baseline, max_error_ratio=None)["verdict"] == "pass"
    assert judge(baseline, report, max_error_ratio=1)["verdict"] == "pass"


def test_exact_answers_and_a_few_items_prove_nothing(dataset):
    exact = off_by(dataset, [0] * 60)
    assert judge(exact, exact)["precision"].items() >= {"ratio": 1, "p": 1, "significant": False}.items()
    few = judge(off_by(dataset, [0.5] * 3), off_by(dataset, [0.1] * 3), max_error_ratio=1)
    assert few["verdict"] == "pass"
    assert few["precision"]["ci95"][0] < 1, "the interval agrees with the test"


def test_errors_under_the_floor_make_the_ratio_a_bound_and_bring_the_medians(dataset):
    before = np.linspace(0.001, 0.009, 60)
    report = off_by(dataset, 5 * before)
    report["gate"] = judge(report, off_by(dataset, before))
    said = "\n".join(findings.gate(report))
    assert "REGRESSED: errors are at least 2." in said
    assert "the median error went from 0.005 to 0.025 tolerances" in said


def test_abstaining_does_not_look_precise(dataset):
    assert judge(off_by(dataset, [None] * 9), off_by(dataset, [0.5] * 9))["precision"]["ratio"] == pytest.approx(200)


@pytest.mark.parametrize("noise", NOISES)
def test_doubled_errors_are_caught_with_60_items_and_reruns_pass(noise):
    assert error_alarm_rate(noise, factor=2, runs=150) >= 0.95
    assert error_alarm_rate(noise, factor=1, runs=300) <= 0.05


def test_fields_that_fail_together_count_as_one():
    together = rates.clustered_rate([(4, 4)] * 70 + [(0, 4)] * 30)
    assert together["ci95"] == pytest.approx(rates.rate([True] * 70 + [False] * 30)["ci95"])
    assert (together["passed"], together["total"]) == (280, 400)
    apart = rates.clustered_rate([(3, 4)] * 100)
    assert apart["ci95"] == rates.rate([True] * 300 + [False] * 100)["ci95"]


def test_the_interval_on_a_field_rate_covers_it():
    random, covered = np.random.default_rng(0), 0
    for _ in range(500):
        passed = random.binomial(5, random.beta(0.7, 0.3, 60))
        low, high = rates.clustered_rate((int(count), 5) for count in passed)["ci95"]
        covered += low <= 0.7 <= high
    assert covered / 500 >= 0.93

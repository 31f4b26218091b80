from itertools import product

import numpy as np
import pytest
from scipy import stats

from benchmarks.gate import family_power, verdicts
from benchmarks.simulated import report_with
from plotchain import judge
from plotchain.reporting import paired, rates
from plotchain.reporting.paired import Outcomes


def flips(lost, gained, unchanged=0):
    return [Outcomes(0, 1, 1, 1)] * lost + [Outcomes(1, 1, 0, 1)] * gained + [Outcomes(1, 1, 1, 1)] * unchanged


@pytest.mark.parametrize(("passed", "total"), [(0, 30), (1, 1), (7, 9), (324, 450)])
def test_wilson_agrees_with_scipy(passed, total):
    expected = stats.binomtest(passed, total).proportion_ci(method="wilson")
    assert rates.rate(index < passed for index in range(total))["ci95"] == pytest.approx(list(expected))


@pytest.mark.parametrize(("lost", "gained"), [(1, 0), (0, 4), (5, 5), (68, 36), (171, 9)])
def test_with_one_repeat_the_test_is_mcnemars(lost, gained):
    one_sided = stats.binomtest(lost, lost + gained, alternative="greater").pvalue
    two_sided = stats.binomtest(lost, lost + gained).pvalue
    assert paired.p_worse(flips(lost, gained)) == pytest.approx(one_sided, rel=1e-9, abs=0)
    assert paired.p_different(flips(lost, gained)) == pytest.approx(two_sided, rel=1e-9, abs=0)


def test_with_repeats_the_test_counts_every_way_to_flip_the_signs():
    items = [Outcomes(now, 3, before, 3) for now, before in [(0, 3), (1, 3), (2, 3), (2, 1), (1, 2), (3, 3), (3, 1)]]
    steps = np.array([item.passed_now - item.passed_before for item in items])
    sums = [steps @ signs for signs in product((1, -1), repeat=len(steps))]
    assert paired.p_worse(items) == pytest.approx(np.mean(np.array(sums) <= steps.sum()))


def test_a_lucky_single_reply_against_many_proves_nothing():
    """At nine passes in ten, all of 30 single replies pass one time in 24."""
    assert paired.p_worse([Outcomes(4, 5, 1, 1)] * 15 + [Outcomes(5, 5, 1, 1)] * 15) == pytest.approx((5 / 6) ** 15)


def test_holm_by_a_worked_example():
    assert paired.holm([0.04, 0.01, 0.03, 0.5]) == pytest.approx([0.09, 0.04, 0.09, 0.5])


def test_an_interval_holds_zero_exactly_when_the_test_is_not_significant():
    for lost, gained, unchanged, alpha in product(range(14), range(5), (0, 9, 400), (0.025, 0.001)):
        if items := flips(lost, gained, unchanged):
            change = paired.drop_test(items, alpha)
            low, high = change["ci95_points"]
            assert (high < 0) == change["significant"], (lost, gained, unchanged)
            assert (low > 0) == (paired.p_better(items) <= alpha), (lost, gained, unchanged)


def test_the_interval_of_a_large_sample_is_the_usual_one():
    changes = [-1] * 68 + [1] * 36 + [0] * 346
    expected = stats.norm.interval(0.95, 100 * np.mean(changes), 100 * stats.sem(changes))
    assert paired.drop_test(flips(68, 36, 346), 0.025)["ci95_points"] == pytest.approx(expected, abs=0.1)


@pytest.mark.parametrize(("items", "repeats"), [(450, 1), (60, 1), (60, 3), (60, 10)])
def test_false_alarms_stay_within_five_percent(items, repeats):
    assert verdicts(200, items, repeats=repeats)["regressed"] <= 0.05


def test_unequal_repeats_raise_no_more_false_alarms():
    random = np.random.default_rng(0)
    alarms = 0
    for _ in range(60):
        now, before = (np.where(random.random((450, repeats, 1)) < 0.9, 0.1, 2) for repeats in (5, 1))
        alarms += judge(report_with(now), report_with(before))["verdict"] != "pass"
    assert alarms <= 3


def test_a_drop_of_ten_points_is_found():
    assert verdicts(100, drop=10)["regressed"] >= 0.99


def test_the_power_for_a_family_rises_with_repeats():
    assert family_power(1, runs=30) < 0.5 < family_power(3, runs=20)
    assert family_power(10, runs=10) == 1


@pytest.mark.parametrize(("lost", "verdict"), [(9, "pass"), (10, "regressed")])
def test_one_family_of_fifteen_needs_more_losses_than_a_lone_one_would(lost, verdict):
    """Gains elsewhere keep the whole level, so only the family's own test can fail."""
    before = np.zeros((450, 1, 1))
    now = np.zeros((450, 1, 1))
    now[:lost] = 2
    before[30::40] = 2
    assert judge(report_with(now), report_with(before))["verdict"] == verdict


def test_the_detectable_drop_is_found_about_four_times_in_five():
    drop = paired.detectable_drop(450, 0.10, 0.025) / 100
    lost, gained, _ = np.random.default_rng(0).multinomial(450, [0.05 + drop, 0.05, 0.9 - drop], size=400).T
    found = [paired.p_worse(flips(*counts)) <= 0.025 for counts in zip(lost, gained, strict=True)]
    assert 0.75 <= np.mean(found) <= 0.9


def test_a_handful_of_items_can_detect_nothing():
    assert paired.detectable_drop(5, 0, 0.025) is None

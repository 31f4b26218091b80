import pytest
from scipy import stats

from benchmarks.gate import alarm_rate
from plotchain.reporting import paired, rates


@pytest.mark.parametrize(("passed", "total"), [(0, 30), (1, 1), (7, 9), (324, 450)])
def test_wilson_agrees_with_scipy(passed, total):
    expected = stats.binomtest(passed, total).proportion_ci(method="wilson")
    assert rates.rate(index < passed for index in range(total))["ci95"] == pytest.approx(list(expected))


@pytest.mark.parametrize(("lost", "gained"), [(1, 0), (0, 4), (5, 5), (68, 36), (171, 9)])
def test_mcnemar_agrees_with_scipy(lost, gained):
    one_sided = stats.binomtest(lost, lost + gained, alternative="greater").pvalue
    assert paired.p_worse(lost, gained) == pytest.approx(one_sided, rel=1e-9, abs=0)
    assert paired.p_different(lost, gained) == pytest.approx(
        stats.binomtest(lost, lost + gained).pvalue, rel=1e-9, abs=0
    )


def test_holm_by_a_worked_example():
    assert paired.holm([0.04, 0.01, 0.03, 0.5]) == pytest.approx([0.09, 0.04, 0.09, 0.5])


def test_both_intervals_agree_on_a_large_sample():
    assert paired.bootstrap_interval([-1] * 68 + [1] * 36 + [0] * 346) == pytest.approx(
        paired.change_interval(68, 36, 450), rel=1e-9, abs=0.3
    )


@pytest.mark.parametrize("flips", [0.05, 0.10])
def test_false_alarms_stay_within_five_percent(flips):
    assert alarm_rate(flips, drop_points=0, runs=600) <= 0.05


def test_the_detectable_drop_is_found_about_four_times_in_five():
    drop = paired.detectable_drop(450, 0.10, 0.025)
    assert 0.75 <= alarm_rate(0.10, drop, runs=400) <= 0.9


def test_a_handful_of_items_can_detect_nothing():
    assert paired.detectable_drop(5, 0, 0.025) is None

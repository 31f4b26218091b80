"""`plotchain trend`, and the choice and the disputed truths of a comparison."""

import json

import pytest

from benchmarks.deciding import drift_rate
from plotchain import compare_reports
from plotchain.cli import main
from plotchain.reporting.storage import write_report
from tests.support.browser import shown
from tests.support.datasets import number_of, right, write_dataset, wrong
from tests.support.reports import report_of

pytestmark = pytest.mark.xdist_group("browser")


def missing_below(limit):
    return lambda image: wrong(image) if number_of(image) < limit else right(image)


def trend_of(work, misses):
    """The files are given newest first."""
    write_dataset(work.dataset, 100)
    paths = []
    for week, limit in enumerate(misses, start=1):
        report = report_of(work.dataset, missing_below(limit), take=f"week-{week}")
        for item in report["items"]:
            item["reply"]["recorded_at"] = f"2026-03-{week:02}T04:00:00+00:00"
        paths.insert(0, work.folder / f"{week}.json")
        write_report(report, paths[0])
    assert main(["trend", *map(str, paths), f"--out={work.folder / 'out'}"]) == 0
    return json.loads((work.folder / "out/trend.json").read_text())


def test_a_slide_that_passes_every_weekly_gate_is_found(visit, work, capsys):
    trend = trend_of(work, [10, 13, 16, 19, 22, 25])
    assert [run["take"] for run in trend["runs"]] == [f"week-{week}" for week in range(1, 7)]
    assert trend["drift"]["significant"]
    assert trend["drift"]["change_points"] == pytest.approx(-15)
    page = visit(work.folder / "out/index.html", "#outcome=lost")
    for text in (capsys.readouterr().out, (work.folder / "out/trend.md").read_text(), page.inner_text("main")):
        assert "gpt-test is getting worse: its pass rate went from 90.0% to 75.0% over 6 runs" in text
    assert len(shown(page)) == 15


@pytest.mark.parametrize("misses", [[10], [10, 12, 9, 11]])
def test_a_flat_or_short_history_shows_no_drift(work, misses):
    assert not trend_of(work, misses)["drift"]["significant"]


def test_the_test_for_drift_has_few_false_alarms_and_finds_a_slide():
    assert drift_rate(0.8, 0.8, histories=400) <= 0.05
    assert drift_rate(0.9, 0.7, histories=50) == 1


def priced(report, cost):
    report["cost"]["usd"] = cost
    return report


def test_a_comparison_chooses_the_cheapest_run_within_the_margin(work):
    write_dataset(work.dataset, 100)
    runs = [
        priced(report_of(work.dataset, missing_below(misses), model), cost)
        for model, misses, cost in [("gpt-best", 0, 1), ("gpt-near", 4, 0.2), ("gpt-poor", 30, 0.01)]
    ]
    chosen = {within: compare_reports(runs, within=within)["choice"] for within in (2, 5, 15, 50)}
    assert [choice["model"] for choice in chosen.values()] == ["gpt-best", "gpt-near", "gpt-near", "gpt-poor"]
    assert chosen[5]["shown"] is False
    assert chosen[15]["shown"] is True
    assert chosen[5]["cost_per_1000_usd"] == pytest.approx(2)


def test_without_prices_the_fastest_is_chosen(work):
    slow, fast = (report_of(work.dataset, right, model) for model in ("gpt-slow", "gpt-fast"))
    slow["latency"]["mean_s"] = 9
    assert "at 1 s a plot it is the fastest" in compare_reports([slow, fast])["choice"]["reason"]


@pytest.mark.usefixtures("blank_charts")
def test_a_truth_is_suspect_where_all_runs_miss_it_alike(visit, work):
    def reader(answers):
        return lambda image: json.dumps({"width": answers.get(number_of(image), 100 + number_of(image))})

    runs = [report_of(work.dataset, reader(answers)) for answers in ({1: 50, 2: 50, 3: 50}, {1: 52, 2: 70})]
    assert compare_reports(runs)["suspect_truths"] == [
        {"id": "item_001", "field": "width", "truth": 101, "answers": [50, 52]}
    ]
    assert compare_reports(runs[:1])["suspect_truths"] == []
    for number, report in enumerate(runs):
        write_report(report, work.folder / f"{number}.json")
    paths = [str(work.folder / f"{number}.json") for number in (0, 1)]
    main(["compare", *paths, f"--dataset={work.dataset}", f"--out={work.folder / 'out'}"])
    page = visit(work.folder / "out/index.html")
    page.click("#suspects a")
    assert page.locator(".item[open][data-id=item_001] img").count() == 1

"""No run destroys another's report."""

import json

import pytest

from plotchain import PlotChainError
from plotchain.cli import main
from tests.support.datasets import right


def items_in(path):
    return json.loads(path.read_text())["totals"]["items"]["total"]


def down(image, prompt):
    raise RuntimeError


def test_a_run_without_replies_sets_a_chosen_report_aside_and_no_file_says_pass(evaluate, work):
    evaluate(right, report=work.report, min_pass_rate=50)
    evaluate(down, report=work.report, min_pass_rate=50)
    assert items_in(work.folder / "report.earlier-1.json") == 8
    assert json.loads(work.report.read_text())["gate"]["verdict"] == "incomplete"
    assert "PASS" not in (work.folder / "report.md").read_text()


def test_a_run_that_cannot_start_withdraws_the_summary_and_keeps_the_report(evaluate, work):
    evaluate(right, report=work.report, min_pass_rate=50)
    with pytest.raises(PlotChainError, match="no key"):
        evaluate("gpt-4.1", report=work.report, min_pass_rate=50)
    assert "PASS" not in (work.folder / "report.md").read_text()
    assert "no key" in (work.folder / "report.md").read_text()
    assert items_in(work.report) == 8


def test_a_partial_run_sets_a_complete_chosen_report_aside(evaluate, work):
    evaluate(right, report=work.report)
    evaluate(right, report=work.report, shard="1/4")
    assert (items_in(work.report), items_in(work.folder / "report.earlier-1.json")) == (2, 8)
    assert (work.folder / "report.earlier-1.html").exists()


def test_the_default_report_of_another_policy_is_set_aside(work):
    (work.folder / "wide.toml").write_text("scale = 2")
    runs = [work.plotchain("run", "--model=blind", *work.places, *more) for more in ([], [], ["--policy=wide.toml"])]
    policies = {path.name: json.loads(path.read_text())["policy"] for path in work.folder.glob("reports/*.json")}
    assert policies == {"blind.json": "wide.toml", "blind.earlier-1.json": "plotread"}
    assert "is now blind.earlier-1.json" in runs[-1].output


def test_no_page_leaves_no_old_page_but_spares_a_users_file(evaluate, work):
    page = work.folder / "report.html"
    evaluate(right, report=work.report)
    evaluate(right, report=work.report, no_page=True)
    assert not page.exists()
    page.write_text("mine")
    evaluate(right, report=work.report, no_page=True)
    assert page.read_text() == "mine"


def test_compare_spares_a_users_own_index(evaluate, work):
    evaluate(right, report=work.report)
    (work.folder / "index.html").write_text("mine")
    assert main(["compare", str(work.report), f"--out={work.folder}"]) == 4
    assert (work.folder / "index.html").read_text() == "mine"

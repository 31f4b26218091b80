"""Curves where they meet the rest: prompts, reports, repeats, the gate, comparisons, sheets and exports."""

import csv
import json

import pytest

import plotchain
from plotchain.cli import main
from plotchain.dataset.fields.curve import CurveField
from plotchain.plugin.reading import Answers, within
from plotchain.reporting.comparison import compare_reports
from plotchain.reporting.render.terminal import failure_table
from plotchain.running.answer_sheet import sheet_name
from plotchain.scoring.parsing import parse_reply
from plotchain.scoring.policy import Policy
from tests.support.curves import capacitance, curve_line, reader, write_curve_dataset
from tests.support.datasets import write_lines
from tests.support.standin import MODELS
from tests.support.workspace import Workspace


@pytest.fixture
def work(tmp_path):
    return Workspace(tmp_path, write_curve_dataset(tmp_path / "dataset", 8))


@pytest.fixture
def item(work):
    return plotchain.load_dataset(work.dataset)[0]


def test_the_prompt_does_not_tell_an_absent_curve_from_a_shown_one(item):
    shown, absent = (line.partition(":")[2] for line in item.prompt.splitlines() if line.startswith("- c"))
    assert shown == absent
    assert "x in V and y in pF" in shown
    assert "Each other value is a plain decimal number" in item.prompt
    assert item.truth["ciss"].points == tuple(map(tuple, capacitance(0)))


def test_a_report_holds_the_points_the_distance_and_the_whole_reply(evaluate, work):
    report = evaluate(reader(off_by=30, count=700), report=work.report)
    entry = report["items"][0]
    field = entry["fields"]["ciss"]
    assert len(field["answer"]) == 700
    assert field["error"] == pytest.approx(3, abs=0.01)
    assert field["mistake"] == "offset"
    assert json.loads(entry["reply"]["text"])["peak"] == 605
    assert plotchain.load_report(work.report) == report
    assert report["precision"]["bias"] == pytest.approx(0.25)  # that of the number alone


def test_the_test_of_a_plot_agrees_with_its_report_and_explains_it(evaluate, item):
    right, wrong = (evaluate(reader(off_by))["items"][0] for off_by in (0, 30))
    assert Answers(right) == within(item, Policy.built_in("plotread"))
    assert Answers(wrong) != within(item, Policy.built_in("plotread"))
    assert "40 points  60 points  1% of the axes" in failure_table(item, wrong)
    assert "+3.0% of the y axis" in failure_table(item, wrong)


def test_a_baseline_has_no_points_and_still_catches_larger_errors(evaluate, work):
    baseline = work.folder / "baseline.json"
    evaluate(reader(off_by=1), report=work.report, repeats=2)
    assert main(["accept", str(work.report), f"--out={baseline}"]) == 0
    assert "[[" not in baseline.read_text()
    assert evaluate(reader(off_by=1), baseline=baseline, repeats=2)["gate"]["verdict"] == "pass"
    worse = evaluate(reader(off_by=9), baseline=baseline, repeats=2)
    assert worse["totals"]["items"]["rate"] == 1
    assert worse["gate"]["verdict"] == "regressed"


@pytest.mark.parametrize("provider", MODELS)
def test_structured_output_asks_for_a_list_of_points(record, server, provider):
    server.respond = lambda seen: reader()(seen.image)
    assert record("--sample=1", "--structured-output", provider=provider)[0] == 0
    (seen,) = server.seen
    assert f'"ciss": {json.dumps(CurveField.schema)}' in json.dumps(seen.body)
    assert '"peak": {"type": ["number", "null"]}' in json.dumps(seen.body)


def test_a_curve_that_breaks_off_is_truncated_though_its_start_is_right(evaluate):
    entry = evaluate(lambda image, prompt: "],".join(reader()(image).split("],")[:30]) + "]")["items"][0]
    assert entry["status"] == "truncated"
    assert entry["fields"]["ciss"]["answer"] is None
    assert entry["fields"]["ciss"]["error"] is None


def test_a_comparison_tells_runs_apart_by_their_distances(evaluate):
    close, far = (evaluate(reader(off_by), take=f"off-{off_by}") for off_by in (1, 9))
    (pair,) = compare_reports([close, far])["pairs"]
    assert pair["lost_items"] == []
    assert pair["precision"]["ratio"] > 2


def test_a_true_curve_is_suspect_only_where_the_runs_agree_with_each_other(evaluate):
    high, as_high, low = (evaluate(reader(off_by), take=f"off{off_by}") for off_by in (30, 33, -30))
    suspects = compare_reports([high, as_high])["suspect_truths"]
    assert [suspect["field"] for suspect in suspects] == ["ciss"] * 8
    assert compare_reports([high, low])["suspect_truths"] == []


def test_an_exported_row_is_judged_as_its_item_is(work, item):
    out = work.folder / "out"
    assert main(["export", "--format=huggingface", f"--dataset={work.dataset}", f"--out={out}"]) == 0
    row = json.loads((out / "metadata.jsonl").read_text().splitlines()[0])
    field, tolerance = CurveField.from_columns(row["fields"][0])
    text = reader(off_by=7)(item.read_image())
    again = field.judge(parse_reply(text, ["ciss"], curves={"ciss": "V"}), tolerance)
    assert again == plotchain.score_reply(item, text).fields["ciss"]


def test_a_csv_has_a_curve_s_distance_and_not_its_points(evaluate, work):
    evaluate(reader(off_by=30), report=work.report)
    assert main(["export", "--format=csv", f"--report={work.report}", "--out=fields.csv"]) == 0
    row = next(csv.DictReader((work.folder / "fields.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert row["answer"] == "40 points"
    assert float(row["distance"]) == pytest.approx(0.03, abs=0.001)


def test_an_answer_sheet_takes_curves(evaluate, work, item):
    sheet = work.folder / "answers.json"
    sheet.write_text(json.dumps({sheet_name(item): json.loads(reader()(item.read_image()))}))
    assert evaluate(f"answers:{sheet}")["items"][0]["passed"]


@pytest.mark.parametrize(
    ("changes", "problem"),
    [
        ({"ground_truth": {"ciss": [[1, 5]]}}, "has only one point"),
        ({"ground_truth": {"ciss": [[-1, 5], [2, 5]]}}, "has x = -1, which its logarithmic x axis does not have"),
        ({"ground_truth": {"ciss": [[1, 5], [2, 5e6]]}}, "far outside its y axis"),
        ({"ground_truth": {"ciss": [[1, 5], [2, "a"]]}}, "where a point of two numbers"),
        ({"curves": {}}, 'a curve needs its axes under "curves"'),
        ({"curves": {"ciss": {"x_axis": {"from": 0, "to": 9, "log": True}}}}, "cannot run from 0 to 9"),
        ({"derivations": {"peak": "2 * ciss"}}, "be part of no derivation"),
    ],
)
def test_a_bad_curve_is_refused_with_its_line(tmp_path, changes, problem):
    with pytest.raises(plotchain.PlotChainError, match=r"plotchain\.jsonl:1: ") as refusal:
        plotchain.load_dataset(write_lines(tmp_path, [curve_line(**changes)]))
    assert problem in str(refusal.value)

import csv

from plotchain import Response
from plotchain.cli import main
from plotchain.exporting.table import write_fields_csv
from plotchain.reporting.finding import FoundDataset
from tests.support.datasets import line, number_of, write_lines
from tests.support.reports import report_of


def exported(report, folder):
    write_fields_csv(report, FoundDataset(None, {}), folder / "fields.csv")
    with (folder / "fields.csv").open(newline="", encoding="utf-8") as stream:
        return list(csv.DictReader(stream))


def test_each_field_and_each_unanswered_item_has_a_row(tmp_path):
    truths = {"ground_truth": {"gain": -3, "@peak": None}, "tolerances": {"gain": [0.5, 0]}, "derivations": None}
    write_lines(tmp_path, [line(0, id="=1+1", type='a,"b"\n', **truths), line(1)])
    report = report_of(tmp_path, lambda image: None if number_of(image) else '{"gain": -3.25, "@peak": 7}')
    gain, peak, unanswered = exported(report, tmp_path)
    shown = [
        "id",
        "family",
        "field",
        "truth",
        "answer",
        "allowed_low",
        "allowed_high",
        "passed",
        "item_passed",
        "status",
    ]
    assert [[row[column] for column in shown] for row in (gain, peak, unanswered)] == [
        ["'=1+1", 'a,"b"', "gain", "-3.0", "-3.25", "-3.5", "-2.5", "True", "False", "ok"],
        ["'=1+1", 'a,"b"', "'@peak", "", "7.0", "", "", "False", "False", "ok"],
        ["item_001", "beta", "", "", "", "", "", "", "", "error"],
    ]
    assert (peak["cause"], unanswered["problem"], unanswered["model"]) == ("invented", "HTTP 500", report["model"])


def test_a_run_with_repeats_has_a_row_for_each_and_what_its_dataset_says(evaluate, work):
    (work.dataset / "plots.csv").write_text(
        "image,question,value,tolerance,unit,Supplier,model\nimages/0.png,How high?,5,1,V,Acme,X1\n"
    )
    answers = iter([5, 9, 5])

    def read(image, prompt):
        return Response({"value": next(answers)}, model="gpt-4.1", input_tokens=1000, output_tokens=100)

    evaluate(read, dataset=work.dataset / "plots.csv", repeats=3, report=work.report)
    assert main(["export", "--format=csv", f"--report={work.report}", "--out=fields.csv"]) == 0
    rows = list(csv.DictReader((work.folder / "fields.csv").read_text().splitlines()))
    assert [row["repeat"] for row in rows] == ["1", "2", "3"]
    assert [row["item_passed"] for row in rows] == ["True", "False", "True"]
    expected = {"unit": "V", "question": "How high?", "image": "images/0.png", "Supplier": "Acme", "own_model": "X1"}
    assert rows[0].items() >= (expected | {"cost_usd": "0.0028", "input_tokens": "1000"}).items()
    assert float(rows[0]["latency_s"]) >= 0
    assert rows[0]["recorded_at"].startswith("20")

import csv

from plotchain.exporting.table import write_fields_csv
from tests.support.datasets import line, number_of, write_lines
from tests.support.reports import report_of


def exported(report, folder):
    write_fields_csv(report, folder / "fields.csv")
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


def test_newer_keys_are_exported_where_a_report_has_them(tmp_path):
    report = report_of(write_lines(tmp_path, [line()]), lambda image: '{"width": 99}')
    (item,) = report["items"]
    item.update(level=3, look="scan")
    item["fields"]["width"].update(error=-0.2, mistake="sign")
    item["fields"]["cp_low"].pop("error", None)
    width, low, _ = exported(report, tmp_path)
    assert [width[key] for key in ("level", "look", "error", "mistake")] == ["3", "scan", "-0.2", "sign"]
    assert (low["level"], low["error"], low["checkpoint"]) == ("3", "", "True")

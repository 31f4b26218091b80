"""Files as a release wrote them. They must open, whole, for ever: add to them, and never write them again."""

import json

from plotchain import load_report
from tests.support.workspace import CHECKOUT, PYTEST

REPORT = CHECKOUT / "tests/released/report-format-1.json"


def test_a_format_1_report_opens_whole():
    assert json.loads(json.dumps(load_report(REPORT))) == json.loads(REPORT.read_text())


def test_the_real_recording_replays_on_the_frozen_suite_and_passes_its_stored_baseline(work):
    stored = json.loads(REPORT.read_text())
    options = [f"--model={stored['model']}", "--replay", "--shard=1/30", f"--baseline={REPORT}", "--max-drop=0"]
    run = work.finish(work.start([*PYTEST, *options, f"--report={work.report}"], keys={}))
    assert (run.status, run.report["sources"]["replayed"]) == (0, 15)
    for key in ("totals", "replies", "tokens", "dataset", "settings"):
        assert run.report[key].items() >= stored[key].items()
    assert run.report.keys() >= stored.keys()

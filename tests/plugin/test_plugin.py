"""pytest itself, in a subprocess, on a tiny dataset."""

import json
from xml.etree import ElementTree

import pytest
from PIL import Image

from tests.support.datasets import every_fourth_wrong, line, number_of, write_lines
from tests.support.standin import MODELS, error
from tests.support.workspace import PYTEST, overriding

FUNCTION = "--model=python:tests.support.datasets:every_fourth_wrong"


def scores(report):
    return report["totals"], report["families"], [(item["id"], item["fields"]) for item in report["items"]]


@pytest.mark.parametrize("provider", MODELS)
def test_record_in_parallel_then_replay_with_no_server_and_no_key(work, server, provider):
    server.respond = lambda seen: every_fourth_wrong(seen.image)
    live = work.pytest(*server.options(provider), "-n2")
    assert (live.status, len(server.seen), live.report["sources"]["live"]) == (1, 8, 8)
    assert (live.report["totals"]["items"]["passed"], live.report["tokens"]["output"]) == (6, 800)
    server.__exit__()
    replay = work.pytest(f"--model={MODELS[provider]}", "--replay", keys={})
    assert (replay.status, scores(replay.report)) == (1, scores(live.report))
    assert "0 live, 8 replayed (recorded 20" in replay.output
    assert (replay.report["cost"]["usd"] is None) == (provider == "compat")
    assert (replay.report["cost"]["usd"], replay.report["cost"]["this_run_usd"]) == (live.report["cost"]["usd"], 0)


def test_replay_imports_no_sdk_and_no_matplotlib(work, server, record):
    record()
    (work.folder / "spy.py").write_text("import sys\ndef pytest_unconfigure(): print('\\nloaded', *sys.modules)")
    options = ["--model=gpt-4.1", "--replay", *work.places, "-p", "spy"]
    loaded = set(work.plotchain("run", *options, keys={}).lines[-1].split())
    assert "plotchain.reporting.render.run_page" in loaded
    assert not loaded & {"openai", "anthropic", "google.genai", "matplotlib", "numpy", "scipy"}


def test_a_failure_is_a_small_table_and_junit_tells_it_from_an_outage(work, server):
    server.respond = lambda seen: error(400, "no") if number_of(seen.image) == 0 else every_fourth_wrong(seen.image)
    run = work.pytest(*server.options(), f"--junitxml={work.folder / 'junit.xml'}")
    table = run.output[run.output.index("missed width") :].splitlines()[:6]
    assert [row.split() for row in table[1:4]] == [
        ["field", "answer", "truth", "allowed"],
        ["width", "1", "103", "98", "to", "108", "MISS", "(perception)"],
        ["cp_low", "50", "50", "48", "to", "52", "ok"],
    ]
    assert table[5] == f"image: {work.dataset / 'images/3.png'}"
    assert "Traceback" not in run.output and "raise " not in run.output
    suite = ElementTree.parse(work.folder / "junit.xml").find("testsuite")
    assert [suite.get(key) for key in ("tests", "failures", "errors")] == ["8", "2", "1"]
    assert (run.status, run.report["complete"], run.report["replies"]["error"]) == (2, False, 1)
    assert (run.report["totals"]["items"]["total"], run.verdicts["item_000"]) == (7, None)


def test_a_replay_miss_says_what_differs_and_never_goes_live(work, server, record):
    record()
    lines = [line(0, question="Another?"), line(1), line(2), line(8)]
    write_lines(work.dataset, lines, images=9)
    Image.new("L", (3, 3)).save(work.dataset / "images/1.png")
    run = work.pytest(*server.options(), "--replay")
    assert (run.status, len(server.seen), run.report["replies"]["missing"]) == (2, 8, 3)
    for item, words in zip(
        run.report["items"], ("prompt differs", "image differs", "", "nothing recorded"), strict=True
    ):
        assert words in (item["problem"] or "") and words in run.output


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["-n2"], "set OPENAI_API_KEY"),
        (["--model=lama"], "unknown model 'lama'"),
        (["--dataset=nowhere"], "is not a dataset"),
        (["--family=alpa"], "did you mean 'alpha'?"),
        (["--shard=9/9"], "matches no item"),
        (["--baseline="], "--baseline is empty"),
        (["--max-drop=1"], "needs a --baseline"),
        (["--model=gpt-4.1", "--model=gpt-4o"], "--model is given more than once"),
        (["--report=a.json", "--report=b.json"], "--report is given more than once"),
        (["--rpm=fast"], "--rpm must be a number"),
    ],
)
def test_what_cannot_run_gets_one_line_before_any_call(work, server, options, words):
    run = work.pytest(*overriding(server.options(), options), keys={})
    assert (run.status, len(run.lines), server.seen, run.report) == (4, 1, [], None)
    assert words in run.output


def test_selection(work):
    run = work.pytest(FUNCTION, "--family=alpha", "--difficulty=clean,edge", "-k", "not 006", "-n2")
    assert (run.status, list(run.verdicts), run.report["complete"]) == (0, ["item_000", "item_002"], False)
    assert work.pytest(FUNCTION, "-k", "nothing").status == 4


def test_a_run_cut_short_by_pytest_is_incomplete(work):
    run = work.pytest(FUNCTION, "-x")
    assert (run.status, run.report["replies"]["missing"]) == (2, 4)


def test_a_partial_report_does_not_replace_a_full_one(work):
    (work.folder / "mine.py").write_text("from tests.support.datasets import right")
    for selection in ([], ["-k", "001"]):
        assert work.plotchain("run", "--model=python:mine:right", *work.places, *selection).status == 0
    partial, full = sorted(work.folder.glob("reports/*.json"), key=lambda path: "partial" not in path.name)
    assert [len(json.loads(path.read_text())["items"]) for path in (partial, full)] == [1, 8]


def test_a_file_of_the_users_beside_the_report_is_not_replaced(work):
    (work.folder / "report.md").write_text("# My notes")
    run = work.pytest(FUNCTION)
    assert (run.status, (work.folder / "report.md").read_text(), work.replies()) == (4, "# My notes", [])


def test_a_function_that_cannot_be_used_stops_the_run(work):
    run = work.pytest("--model=python:tests.support.datasets:absent")
    assert (run.status, len(run.lines)) == (4, 1) and "absent" in run.output


def test_a_dry_run_follows_the_selection_and_writes_nothing(work, server):
    run = work.pytest(*server.options(), "--dry-run", "-n2", "-k", "alpha", keys={})
    assert (run.status, server.seen, run.report, work.cassettes.exists()) == (0, [], None, False)
    assert "4 calls to make" in run.output and "estimated cost: $0.0" in run.output


def test_each_probe_is_a_recording_of_its_own(work, server):
    server.respond = lambda seen: '{"width": 100}'
    for probe in ("no-image", "given-checkpoints"):
        assert work.pytest(*server.options(), f"--probe={probe}").report["probe"] == probe
    assert {path.parent.name for path in work.replies()} == {"default+no-image", "default+given-checkpoints"}
    given = server.seen[-1]
    assert given.image and "cp_high = 157" in given.prompt and "107" not in given.prompt


def test_built_in_models_leave_no_cassettes_and_a_summary_is_short(work):
    run = work.plotchain("run", "--model=blind", f"--report={work.report}")
    assert run.report["totals"] == run.report["blind_floor"] and run.report["totals"]["items"]["total"] == 450
    assert run.status == 1 and not work.cassettes.exists()
    summary = run.output[run.output.index("blind on suite v1") :]
    assert "What to do next" in summary
    assert len(summary.splitlines()) <= 18


def test_bare_pytest_and_the_suite_never_mix(work):
    own = work.finish(work.start([*PYTEST, "--collect-only", "-q", "tests/scoring/test_policy.py"]))
    suite = work.pytest(FUNCTION, "--collect-only", "-q", ".")
    assert "test_plot[" not in own.output and own.status == 0
    assert (suite.output.count("test_plot["), "tests/" in suite.output, suite.report) == (8, False, None)

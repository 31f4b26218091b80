"""The paper's results, from the authors' own plots and replies."""

import csv
import json
import re
import shutil

import pytest

from plotchain import PlotChainError, compare_reports, evaluate, judge, load_dataset
from plotchain.cli import main
from plotchain.paper.importer import import_release
from plotchain.reporting.storage import write_report
from tests.support.workspace import Workspace

GEMINI, GPT41, CLAUDE, GPT4O = "gemini-2.5-pro", "gpt-4.1", "claude-sonnet-4-5-20250929", "gpt-4o"
TOTALS = (450, 1721, 1020, 701, 390, 450)
TABLE = {
    GEMINI: ((324, 1384, 848, 536, 270, 280), (299, 1332), 20.66),
    GPT41: ((308, 1374, 835, 539, 276, 269), (286, 1331), 1.97),
    CLAUDE: ((276, 1346, 793, 553, 294, 248), (250, 1301), 6.13),
    GPT4O: ((146, 1060, 581, 479, 231, 109), (137, 1029), 2.22),
}
pytestmark = pytest.mark.xdist_group("paper")


def replay(folder, imported, model, *options):
    work = Workspace(folder, imported / "dataset")
    work.cassettes = imported / "cassettes"
    return work.pytest(f"--model={model}", "--replay", "--no-page", *options, keys={})


@pytest.fixture(scope="module")
def reports(paper, tmp_path_factory):
    workers = {GPT41: ["-n2"]}
    return {
        model: replay(tmp_path_factory.mktemp("run"), paper, model, *workers.get(model, ())).report for model in TABLE
    }


@pytest.mark.parametrize("model", TABLE)
def test_every_figure_of_the_table(reports, paper, tmp_path, model):
    counts, strict_counts, latency = TABLE[model]
    found = [(rate["passed"], rate["total"]) for rate in reports[model]["totals"].values()]
    assert found == list(zip(counts, TOTALS, strict=True))
    assert round(reports[model]["latency"]["mean_per_field_s"], 2) == latency
    assert reports[model]["replies"]["empty"] == (5 if model == GEMINI else 0)
    assert reports[model]["strict_json"]["passed"] == (450 if model == GPT41 else 0)
    strict = replay(tmp_path, paper, model, "--policy=strict").report["totals"]
    assert (strict["items"]["passed"], strict["fields"]["passed"]) == strict_counts


def test_every_verdict_agrees_with_the_authors(reports, release):
    theirs = {
        (row["model"], row["id"], row["field"]): row["pass"] == "True"
        for path in release.glob("results/*/per_item.csv")
        for row in csv.DictReader(path.read_text().splitlines())
    }
    ours = {
        (model, item["id"], name): field["passed"]
        for model, report in reports.items()
        for item in report["items"]
        for name, field in item["fields"].items()
    }
    assert len(ours) == 6884 and ours == theirs


def test_the_gate(reports):
    assert judge(reports[GPT41], reports[GPT4O])["verdict"] == "pass"
    assert judge(reports[GPT4O], reports[GPT41])["verdict"] == "regressed"
    gate = judge(reports[CLAUDE], reports[GPT41])
    assert (gate["verdict"], gate["worst_families"][:2]) == ("regressed", ["bode_magnitude", "step_response"])


def test_the_size_of_errors(reports):
    larger = judge(reports[GPT4O], reports[GPT41])["precision"]
    assert (round(larger["ratio"], 1), larger["significant"]) == (3.6, True)
    for one, other in ((GPT41, GEMINI), (GEMINI, GPT41)):
        assert not judge(reports[one], reports[other])["precision"]["significant"]


def test_the_paired_tests(reports):
    pairs = compare_reports(list(reports.values()))["pairs"]
    found = {(pair["first"], pair["second"]): (pair["lost"], pair["gained"], f"{pair['p']:.2g}") for pair in pairs}
    expected = {
        (GPT41, GPT4O): (171, 9, "6.1e-40"),
        (GPT41, CLAUDE): (68, 36, "0.0022"),
        (GEMINI, GPT41): (45, 29, "0.081"),
        (GEMINI, CLAUDE): (73, 25, "1.3e-06"),
    }
    assert found.items() >= expected.items()


def test_wrong_bandwidths_were_misread(reports):
    fields = [item["fields"].get("bandwidth_hz") for report in reports.values() for item in report["items"]]
    causes = [field["cause"] for field in fields if field and not field["passed"] and field["answer"] is not None]
    assert len(causes) == 114 and causes.count("perception") >= 110


def test_items_carry_the_prompt_of_the_raw_files(paper, release):
    raw = next(release.glob("results/*/raw_*.jsonl")).read_text().splitlines()
    prompts = {line["id"]: line["prompt"] for line in map(json.loads, raw)}
    assert {item.id: item.prompt for item in load_dataset(paper / "dataset")} == prompts


def test_a_second_run_with_failed_calls_becomes_another_take(release, tmp_path):
    copy = tmp_path / "release"
    shutil.copytree(release / "data", copy / "data", copy_function=shutil.copyfile)
    raw = next(release.glob("results/*/raw_openai_gpt-4.1.jsonl"))
    lines = list(map(json.loads, raw.read_text().splitlines()))
    spoilt = [
        lines[0] | {"error": "429", "raw_text": ""},
        lines[1] | {"error": "429", "raw_text": None},
        lines[2] | {"raw_text": ""},
        lines[3] | {"raw_text": lines[3]["raw_text"][:-3]},
        *lines[4:],
        lines[1],
    ]
    for name, content in (("a rerun", spoilt), ("first", lines)):
        (copy / "results" / name).mkdir(parents=True)
        (copy / "results" / name / raw.name).write_text("\n".join(map(json.dumps, content)))
    takes = import_release(copy, tmp_path / "out")
    assert [(take.take, take.replies, take.missing) for take in takes] == [("default", 450, 0), ("a rerun", 449, 1)]
    run = replay(tmp_path, tmp_path / "out", GPT41, "--take=a rerun")
    assert run.status == 2
    assert run.report["replies"].items() >= {"ok": 447, "empty": 1, "truncated": 1, "missing": 1}.items()

    places = [f"--dataset={tmp_path}/out/dataset", f"--cassettes={tmp_path}/out/cassettes"]
    statuses = [main(["record", f"--model={GPT41}", "--dry-run", *places, f"--take={take.take}"]) for take in takes]
    assert statuses == [0, 4], "a whole import replays, and one with gaps is not filled with unknown settings"

    with pytest.raises(PlotChainError, match="is not empty"):
        import_release(copy, tmp_path / "out")
    (copy / "results/first" / raw.name).write_text('\n{"provider": "open')
    with pytest.raises(PlotChainError, match=r"gpt-4.1.jsonl:2: is not valid JSON"):
        import_release(copy, tmp_path / "other")
    assert not (tmp_path / "other").exists()


def test_three_models_dispute_25_truths_alike(reports):
    assert len(compare_reports([reports[model] for model in (GEMINI, GPT41, CLAUDE)])["suspect_truths"]) == 25


@pytest.mark.parametrize(
    ("model", "before", "verdict", "most"), [(GPT4O, GPT41, "regressed", 60), (GPT41, GPT4O, "pass", 90)]
)
def test_an_early_verdict(reports, paper, tmp_path, model, before, verdict, most):
    write_report(reports[before], tmp_path / "before.json")
    places = {"dataset": paper / "dataset", "cassettes": paper / "cassettes", "baseline": tmp_path / "before.json"}
    gate = evaluate(model, replay=True, early_stop=5, **places)["gate"]
    assert gate["verdict"] == verdict
    assert gate["early_stop"]["asked"] <= most


@pytest.mark.usefixtures("blank_charts")
def test_one_command_gives_the_papers_tables(release, tmp_path):
    assert main(["compare", str(release), f"--out={tmp_path}"]) == 0
    summary = (tmp_path / "compare.md").read_text()
    table = summary.partition("### The paper's results")[2].partition("###")[0]
    for model, (counts, strict_counts, latency) in TABLE.items():
        (row,) = (row for row in table.splitlines() if row.startswith(f"| {model} |"))
        assert re.findall(r"\((\d+)/", row) == list(map(str, counts + strict_counts))
        assert row.endswith(f"| {latency} s |")
    families = csv.DictReader((tmp_path / "families.csv").read_text().splitlines())
    best = max(float(row["final_field_rate"]) for row in families if row["family"] == "bandpass_response")
    assert round(100 * best) == 23
    assert "★ 23.3%" in summary

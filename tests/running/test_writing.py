"""One writer decides for every command: it replaces only a file of the same kind that PlotChain wrote."""

import json
import shutil

import pytest
from PIL import Image

from plotchain import PlotChainError, generate, load_dataset
from plotchain.cli import main
from plotchain.running.answer_sheet import sheet_name
from tests.released.test_project_of_1_1 import PROJECT
from tests.support.datasets import right

USERS_FILES = ["plots.csv", "dataset/plotchain.jsonl", "dataset/images/0.png", "answers.json", "notes.md"]


@pytest.fixture
def project(evaluate, work):
    (work.folder / "plots.csv").write_text("id,family,image,question,value,tolerance\n")
    (work.folder / "answers.json").write_text('{"plot-0123456789": {"format": 1}}')
    (work.folder / "notes.md").write_text("# Notes\n\n## PlotChain: what we found\n")
    evaluate(right, report=work.report)
    evaluate(right, report=work.folder / "other.json")
    main(["accept", "report.json"])
    return work.folder


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_no_command_replaces_a_file_of_the_users_or_of_another_kind(project, evaluate):
    before = contents(project)
    for name in [*USERS_FILES, "baseline.json", "report.html"]:
        with pytest.raises(PlotChainError, match="is not a report that PlotChain wrote"):
            evaluate(right, report=name)
    for name in [*USERS_FILES, "other.json", "report.json", "report.md"]:
        assert main(["accept", "report.json", f"--out={name}", "--overwrite"]) == 4, name
        assert main(["export", "--format=csv", "--report=report.json", f"--out={name}"]) == 4, name
    assert contents(project) == before


def test_nor_does_the_junit_file(project, work):
    assert work.plotchain("run", *work.places, "--junitxml=plots.csv").status == 4
    assert (project / "plots.csv").read_text().startswith("id,family")


@pytest.mark.parametrize("name", ["families.csv", "leaderboard.png", "compare.json", "compare.md", "index.html"])
@pytest.mark.usefixtures("blank_charts")
def test_compare_writes_nothing_if_one_file_is_the_users(project, name):
    (project / "out").mkdir()
    (project / "out" / name).write_text("run,family,my notes")
    assert main(["compare", "report.json", "other.json", "--out=out"]) == 4
    assert contents(project / "out") == {project / "out" / name: b"run,family,my notes"}


def test_compare_replaces_its_own_files_and_deletes_no_picture_of_the_users(project):
    assert main(["compare", "report.json", "--out=out"]) == 0
    Image.new("L", (9, 9)).save(project / "out/accuracy_against_cost.png")
    assert main(["compare", "report.json", "other.json", "--out=out"]) == 0
    assert Image.open(project / "out/accuracy_against_cost.png").size == (9, 9)


def test_a_table_that_the_user_has_added_a_column_to_is_theirs(project):
    export = ["export", "--format=csv", "--report=report.json", "--out=fields.csv"]
    assert main(export) == main(export) == 0
    (project / "fields.csv").write_text((project / "fields.csv").read_text().replace("\n", ",verdict\n", 1))
    assert main(export) == 4


def test_what_version_1_1_wrote_is_ours(evaluate, work):
    shutil.copytree(PROJECT, work.folder, dirs_exist_ok=True)
    evaluate("blind", dataset="plots.csv", report="gated.json")
    assert main(["accept", "gated.json"]) == 0
    assert main(["export", "--format=csv", "--report=gated.json", "--out=fields.csv"]) == 0
    assert main(["compare", "repeats.json", "gated.json", "--out=."]) == 0


def test_two_sheets_with_one_name_keep_two_reports(work):
    for reader in ("alice", "bob"):
        (work.folder / reader).mkdir()
        answers = {sheet_name(item): right(item.read_image()) for item in load_dataset(work.dataset)}
        (work.folder / reader / "answers.json").write_text(json.dumps(answers))
        assert work.plotchain("run", f"--model=answers:{reader}/answers.json", *work.places).status == 0
    assert len(list(work.folder.glob("reports/*.json"))) == 2


def test_overwrite_replaces_no_dataset_that_the_user_wrote(work):
    before = contents(work.dataset)
    with pytest.raises(PlotChainError, match="PlotChain did not write it"):
        generate(work.dataset, family=["iv_resistor"], per_family=1, overwrite=True)
    assert contents(work.dataset) == before

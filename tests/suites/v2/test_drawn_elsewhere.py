"""The proof draws a plot again, and other libraries or another kind of processor may draw another one."""

import json
import shutil

import pytest

from plotchain._util.installation import frozen_suite
from plotchain.cli import main
from plotchain.dataset.loading import INDEX
from plotchain.dataset.manifest import write_manifest
from plotchain.suites import drawing_setup
from plotchain.suites.audit import audit

MOVED_TRUTH = "trend_log_L1_001"
OTHER_PLOT = "trend_log_L1_002"
IDS = ("trend_log_L1_000", MOVED_TRUTH, OTHER_PLOT)


@pytest.fixture
def folder(tmp_path):
    """Three frozen items. One has a wrong truth, and one comes out as another plot when it is drawn again."""
    every = map(json.loads, (frozen_suite("v2") / INDEX).read_text().splitlines())
    lines = {line["id"]: line for line in every if line["id"] in IDS}
    (tmp_path / "images" / "trend_log").mkdir(parents=True)
    for line in lines.values():
        shutil.copyfile(frozen_suite("v2") / line["image_path"], tmp_path / line["image_path"])
    moved = lines[MOVED_TRUTH]
    moved["ground_truth"]["first_m3"] += 2 * moved["tolerances"]["plotread"]["first_m3"][0]
    lines[OTHER_PLOT]["generation"]["seed"] = 1
    (tmp_path / INDEX).write_text("".join(json.dumps(line) + "\n" for line in lines.values()))
    return tmp_path


def readability(folder):
    return next(check for check in audit(folder) if check.name == "readability")


def named(findings):
    return [finding.partition(":")[0] for finding in findings]


def test_on_the_setup_that_drew_it_every_plot_that_fails_is_a_finding(folder):
    write_manifest(folder, **drawing_setup.manifest_facts())
    check = readability(folder)
    assert named(check.findings) == [MOVED_TRUTH, OTHER_PLOT]
    assert check.not_checked == []


def test_on_another_processor_only_a_plot_that_comes_out_the_same_can_be_a_finding(folder, monkeypatch, capsys):
    monkeypatch.chdir(folder.parent)
    write_manifest(folder, processor="Plan9 mips")
    assert main(["audit", str(folder)]) == 1
    *_, summary, finding, not_checked, _, total = map(str.strip, capsys.readouterr().out.splitlines())
    assert summary.endswith("every field of 1 of 2 (50.0%) items")
    assert finding.startswith(f"{MOVED_TRUTH}: first_m3 measures")
    assert not_checked == (
        "not checked: 1 item that cannot be drawn again "
        f"without the kind of processor that drew the dataset: {OTHER_PLOT}"
    )
    assert total == "1 finding"


def test_other_libraries_are_named():
    manifest = drawing_setup.manifest_facts()
    assert drawing_setup.missing_here(manifest) == []
    manifest["libraries"]["matplotlib"] = "3.0"
    assert drawing_setup.missing_here(manifest) == ["matplotlib 3.0"]


def test_a_dataset_from_another_processor_says_so_and_the_frozen_ones_are_foreign_there(monkeypatch):
    monkeypatch.setattr(drawing_setup.platform, "machine", lambda: "aarch64")
    assert "aarch64" in drawing_setup.manifest_facts()["processor"]
    assert drawing_setup.missing_here({}) == ["the kind of processor that drew the dataset"]

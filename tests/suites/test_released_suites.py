"""A dataset with a family in v1's style can no longer be drawn, but a stored one is as good as any other."""

import json
from pathlib import Path

import plotchain
from plotchain.cli import main

STORED = Path(__file__).parent / "released" / "v1-with-added-family"


def test_it_opens_with_the_digest_that_it_had():
    dataset = plotchain.load_dataset(STORED)
    assert dataset.manifest["suite"] == "v1+a_level"
    assert dataset.digest == "f8d7713fd9b160ae2427dd47aaaf57ea6481d9fd0d45587a0dcd6462adcd5461"


def test_the_reference_reader_passes_the_item_of_v1_and_not_the_added_one(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    report = plotchain.evaluate("reference", dataset=STORED)
    assert {item["id"]: item["passed"] for item in report["items"]} == {"a_level_000": False, "iv_resistor_000": True}


def test_it_is_exported_whole(tmp_path):
    assert main(["export", f"--dataset={STORED}", "--format=sheet", f"--out={tmp_path / 'sheet'}"]) == 0
    dataset = plotchain.load_dataset(STORED)
    prompts = json.loads((tmp_path / "sheet" / "prompts.json").read_bytes())
    assert set(prompts.values()) == {item.prompt for item in dataset}
    assert {path.read_bytes() for path in tmp_path.glob("sheet/*.png")} == {item.read_image() for item in dataset}


def test_the_audit_proves_the_item_of_v1_and_leaves_the_added_one(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["audit", str(STORED)]) == 0
    output = capsys.readouterr().out
    assert "every field of 1 of 1" in output
    assert "not checked: 1 item" in output

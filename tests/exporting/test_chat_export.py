import json
import shutil

import pytest
import yaml

from plotchain import PlotChainError, load_dataset, reward, score_reply
from plotchain.cli import main
from plotchain.dataset.fields.curve import POINTS_ASKED
from plotchain.exporting.targets import target_of
from plotchain.scoring.policy import Policy
from plotchain.suites.catalog import SUITES
from tests.support.curves import capacitance, curve_line
from tests.support.datasets import line, write_lines

PLOTREAD = Policy.built_in("plotread")


def export(kind, out, *options):
    return main(["export", f"--format={kind}", f"--out={out}", *options])


def rows_in(folder):
    return list(map(json.loads, (folder / "train.jsonl").read_text().splitlines()))


def split_of(folder):
    (config,) = yaml.safe_load((folder / "README.md").read_text().split("---")[1])["configs"]
    return config["data_files"][0]["split"]


def generate(out, seed):
    assert main(["generate", f"--out={out}", f"--seed={seed}", "--family=iv_diode", "--per-family=2", "--jobs=1"]) == 0
    return out


def test_a_conversation_holds_the_picture_the_prompt_and_a_rounded_reading(tmp_path):
    truths = {"width": 1234.5678, "absent": None, "count": 3.0, "cp_low": 0.0123456}
    tolerances = {"width": [0, 0.05], "count": [0, 0], "cp_low": [0.001, 0]}
    folder = write_lines(tmp_path / "plots", [line(0, ground_truth=truths, tolerances=tolerances, derivations=None)])
    (item,) = load_dataset(folder)
    assert export("chat", tmp_path / "out", f"--dataset={folder}") == 0
    (row,) = rows_in(tmp_path / "out")
    target = '{"cp_low": 0.0123, "width": 1230, "absent": null, "count": 3}'
    assert row["messages"] == [
        {"role": "user", "content": [{"type": "image"}, {"type": "text", "text": item.prompt}]},
        {"role": "assistant", "content": [{"type": "text", "text": target}]},
    ]
    assert [(tmp_path / "out" / path).read_bytes() for path in row["images"]] == [item.read_image()]
    assert reward(row, target) > 0.9


@pytest.mark.parametrize("suite", SUITES)
def test_every_target_passes_its_own_test(suite):
    for item in load_dataset(suite=suite, verify=False):
        target = target_of(item, PLOTREAD)
        assert all(field.passed for field in score_reply(item, target).fields.values()), item.id
        assert all(len(value) <= POINTS_ASKED for value in json.loads(target).values() if isinstance(value, list))


def test_a_curve_keeps_only_the_points_that_it_needs(tmp_path):
    truths = {"ciss": capacitance(0, count=900), "crss": None, "peak": 600}
    (item,) = load_dataset(write_lines(tmp_path, [curve_line(ground_truth=truths)]))
    target = target_of(item, PLOTREAD)
    assert len(json.loads(target)["ciss"]) < 30
    assert 0 < score_reply(item, target).fields["ciss"].error < 0.75


def test_two_seeds_share_no_id_and_are_for_training(tmp_path, capsys):
    for seed in (1, 2):
        assert export("chat", tmp_path / f"chat-{seed}", f"--dataset={generate(tmp_path / str(seed), seed)}") == 0
    assert len({row["id"] for seed in (1, 2) for row in rows_in(tmp_path / f"chat-{seed}")}) == 4
    assert "public" not in capsys.readouterr().out
    assert export("huggingface", tmp_path / "folder", f"--dataset={tmp_path / '1'}") == 0
    assert split_of(tmp_path / "folder") == "train"


def assert_only_for_testing(tmp_path, capsys, *options):
    assert export("chat", tmp_path / "chat", *options) == 4
    assert "is a plot of a frozen suite" in capsys.readouterr().err
    assert not (tmp_path / "chat").exists()
    assert export("huggingface", tmp_path / "folder", *options) == 0
    assert split_of(tmp_path / "folder") == "test"


@pytest.mark.parametrize("suite", SUITES)
def test_a_frozen_suite_is_only_for_testing(tmp_path, capsys, suite):
    assert_only_for_testing(tmp_path, capsys, f"--suite={suite}", "--sample=2")
    export("chat", tmp_path / "chat", f"--suite={suite}", "--sample=2")
    assert f"generate --suite={suite} --seed=1" in capsys.readouterr().err


def test_so_is_the_public_seed_drawn_with_other_pixels(tmp_path, capsys, monkeypatch):
    folder = generate(tmp_path / "plots", seed=0)
    assert "2 of them are the public test plots" in capsys.readouterr().out
    monkeypatch.setattr("plotchain.suites.frozen.read_manifest", lambda folder: {"files": {}})
    assert_only_for_testing(tmp_path, capsys, f"--dataset={folder}")


def test_so_is_a_frozen_picture_under_another_name(tmp_path, capsys):
    folder = write_lines(tmp_path / "plots", [line(0), line(1)])
    shutil.copy(load_dataset(suite="v1", verify=False)[7].image, folder / "images/1.png")
    assert_only_for_testing(tmp_path, capsys, f"--dataset={folder}")


def test_a_suite_is_loaded_by_its_name_alone():
    assert load_dataset(suite="v2").manifest["suite"] == "v2"
    with pytest.raises(PlotChainError, match="unknown suite"):
        load_dataset(suite="../fixtures/v1")
    with pytest.raises(PlotChainError, match="give one of them"):
        load_dataset("plots.csv", suite="v2")

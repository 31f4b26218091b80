import json
import math
import shutil
from dataclasses import replace

import pytest
from PIL import Image

from plotchain._util.errors import PlotChainError
from plotchain._util.installation import frozen_suite
from plotchain.cli import main
from plotchain.dataset.loading import INDEX, load_dataset
from plotchain.dataset.manifest import write_manifest
from plotchain.suites.audit import audit
from tests.support import curves, datasets


def write(folder, lines):
    (folder / INDEX).write_text("".join(json.dumps(line) + "\n" for line in lines))


def findings(folder):
    return {check.name: check.findings for check in audit(folder) if check.findings}


@pytest.fixture
def lines(tmp_path):
    """The first ten items of a frozen family, as a dataset without a manifest."""
    every = map(json.loads, (frozen_suite() / INDEX).read_text().splitlines())
    chosen = [line for line in every if line["type"] == "torque_speed"][:10]
    (tmp_path / "images" / "torque_speed").mkdir(parents=True)
    for line in chosen:
        shutil.copyfile(frozen_suite() / line["image_path"], tmp_path / line["image_path"])
    write(tmp_path, chosen)
    return chosen


def own_dataset(folder, truths, family="gauge"):
    lines = []
    for number, truth in enumerate(truths):
        Image.new("L", (4, 4), number).save(folder / f"{number}.png")
        lines.append(
            {
                "id": f"g{number}",
                "type": family,
                "image_path": f"{number}.png",
                "question": "What does it show?",
                "ground_truth": {"level": truth},
                "tolerances": {"plotread": {"level": [1, 0]}},
            }
        )
    write(folder, lines)


def test_a_sound_dataset_exits_with_zero(tmp_path, lines, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["audit", str(tmp_path)]) == 0
    output = capsys.readouterr().out
    assert "there is no manifest.json" in output
    assert "every field of 10 of 10" in output
    assert output.endswith("No findings\n")


def test_a_changed_or_lost_file_is_a_finding(tmp_path, lines):
    write_manifest(tmp_path)
    image = tmp_path / lines[3]["image_path"]
    image.write_bytes(image.read_bytes()[:500])
    found = findings(tmp_path)
    assert found["checksums"] == [f"{image}: does not match its checksum in manifest.json"]
    assert "damaged" in found["duplicates"][0]
    image.unlink()
    assert findings(tmp_path) == {"checksums": [f"{image}: is listed in manifest.json but is not in the folder"]}


def test_a_folder_that_is_no_dataset_is_an_error(tmp_path):
    with pytest.raises(PlotChainError, match="is not a dataset"):
        audit(tmp_path)


def test_a_truth_shifted_by_twice_its_tolerance_is_a_finding(tmp_path, lines):
    for number, line in enumerate(lines[:8]):
        name, truth = list(line["ground_truth"].items())[number // 2]
        absolute, relative = line["tolerances"]["plotread"][name]
        line["ground_truth"][name] += 2 * (-1) ** number * max(absolute, relative * truth)
    write(tmp_path, lines)
    assert [finding.partition(":")[0] for finding in findings(tmp_path)["readability"]] == [
        line["id"] for line in lines[:8]
    ]


def test_a_picture_saved_again_and_repeated_truths_are_duplicates(tmp_path):
    own_dataset(tmp_path, [10, 20, 30, 30])
    Image.new("RGB", (4, 4)).save(tmp_path / "1.png")
    assert findings(tmp_path) == {"duplicates": ["the same picture: g0, g1", "the same truths: g2, g3"]}


def test_a_wrong_split_is_a_finding(tmp_path, lines):
    next(line for line in lines if line["generation"]["difficulty"] == "edge")["generation"]["difficulty"] = "clean"
    write(tmp_path, lines)
    assert findings(tmp_path) == {
        "difficulty": [
            "torque_speed has 5 clean, 2 edge, 3 moderate; every 10 items should have 4 clean, 3 edge, 3 moderate"
        ]
    }


@pytest.mark.parametrize(
    ("alike", "others", "expected"),
    [
        (1, 0, []),
        (3, 1, []),
        (10, 2, ["fields", "gauge.level"]),
        (1, 29, []),
        (2, 28, []),
        (5, 25, ["items"]),
        (7, 23, ["items"]),
        (12, 18, ["fields", "items"]),
        (13, 17, ["fields", "items", "gauge.level"]),
    ],
)
def test_guessing_is_judged_as_far_as_the_size_allows(tmp_path, alike, others, expected):
    own_dataset(tmp_path, [number / 100 for number in range(alike)] + [10 * (number + 1) for number in range(others)])
    found = findings(tmp_path).get("guessability", [])
    assert len(found) == len(expected)
    assert all(word in finding for word, finding in zip(expected, found, strict=True))


def test_a_meaningless_tolerance_is_a_finding(tmp_path):
    entry = datasets.line(ground_truth={"offset": 0}, tolerances={"offset": [0, 0.05]}, derivations=None)
    (finding,) = findings(datasets.write_lines(tmp_path, [entry]))["tolerances"]
    assert f"{INDEX}:1: the tolerance of 'offset' is 5% of 0" in finding


def test_a_notice_is_shown_and_is_no_finding(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    dataset = replace(load_dataset(datasets.write_dataset(tmp_path, 1)), notices=("it was read as Windows-1252",))
    monkeypatch.setattr("plotchain.suites.audit.load_dataset", lambda *_, **__: dataset)
    assert main(["audit", str(tmp_path)]) == 0
    assert "not checked: it was read as Windows-1252" in capsys.readouterr().out


def test_names_from_the_dataset_stay_text(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    own_dataset(tmp_path, [number / 100 for number in range(10)], family="gauge\u202e")
    assert main(["audit", str(tmp_path)]) == 1
    assert "gauge\\u202e.level" in capsys.readouterr().out


def test_it_finds_the_flaws_of_the_papers_data(paper):
    checks = {check.name: check for check in audit(paper / "dataset")}
    assert "391 distinct pictures" in checks["duplicates"].summary
    assert [name for name, check in checks.items() if check.findings] == ["duplicates", "guessability"]
    assert sum("(100.0%)" in finding for finding in checks["guessability"].findings) >= 9
    assert checks["readability"].summary.startswith("not checked")


@pytest.mark.parametrize(("waves", "is_found"), [(5, False), (150, True)])
def test_a_curve_that_the_points_of_an_answer_cannot_follow_is_found(tmp_path, waves, is_found):
    line = curves.curve_line()
    wavy = curves.sampled(lambda decade: 500 + 300 * math.sin(2 * math.pi * waves * decade / 3), 3000, -1, 2)
    line["ground_truth"]["ciss"] = [[10**decade, y] for decade, y in wavy]
    found = findings(datasets.write_lines(tmp_path, [line])).get("detail", [])
    assert [finding.split()[0] for finding in found] == (["item_000.ciss"] if is_found else [])

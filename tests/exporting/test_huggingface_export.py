import json

import pytest
from PIL import Image

from plotchain import PlotChainError, load_dataset, score_reply
from plotchain.exporting.huggingface import write_image_folder
from plotchain.scoring.policy import Policy
from tests.support.datasets import line, write_lines

POLICY = Policy("double", "plotread", scale=2)


@pytest.fixture
def dataset(tmp_path):
    truths = {"ground_truth": {"v": 0.7, "absent": None}, "tolerances": {"v": [0.05, 0]}, "derivations": None}
    lines = [line(0), line(1, **truths), line(2, id="../test", image_path="images/0.png")]
    folder = write_lines(tmp_path / "dataset", lines)
    Image.new("RGBA", (9, 8)).save(folder / "images/1.png")
    return load_dataset(folder)


def exported(dataset, out):
    write_image_folder(dataset.items, dataset, POLICY, out)
    return [json.loads(text) for text in (out / "metadata.jsonl").read_text().splitlines()]


def test_rows_hold_prompts_and_the_pictures_that_a_model_is_sent(dataset, tmp_path):
    rows = exported(dataset, tmp_path / "out")
    assert [(row["id"], row["prompt"]) for row in rows] == [(item.id, item.prompt) for item in dataset]
    first, clear, again = (tmp_path / "out" / row["file_name"] for row in rows)
    assert first == again and first.read_bytes() == dataset[0].read_image()
    assert Image.open(clear).getcolors() == [(72, (255, 255, 255))]


def test_every_field_has_the_declared_schema(dataset, tmp_path):
    rows = exported(dataset, tmp_path / "out")
    features = json.loads((tmp_path / "out/README.md").read_text().split("features: ")[1].splitlines()[0])
    types = {"string": (str,), "bool": (bool,), "float64": (float, type(None))}
    types["struct"] = (dict, type(None))
    declared = {key["name"]: types[key.get("dtype", "struct")] for key in features[-1]["list"]}
    for row in rows:
        assert list(row)[1:] == [feature["name"] for feature in features[1:]]
        for field in row["fields"]:
            assert field.keys() == declared.keys() and all(type(field[key]) in declared[key] for key in field)
    assert [field["checkpoint"] for field in rows[0]["fields"]] == [False, True, True]
    assert [rows[1]["fields"][1][key] for key in ("name", "truth", "allowed_low")] == ["absent", None, None]


@pytest.mark.parametrize(("answer", "passes"), [(0.5999, False), (0.6, True), (0.8, True), (0.8001, False)])
def test_the_allowed_range_gives_the_policys_verdict(dataset, tmp_path, answer, passes):
    field = exported(dataset, tmp_path / "out")[1]["fields"][0]
    assert (field["truth"], field["absolute_tolerance"], field["relative_tolerance"]) == (0.7, 0.1, 0)
    assert (field["allowed_low"] <= answer <= field["allowed_high"]) == passes
    assert score_reply(dataset[1], json.dumps({"v": answer}), POLICY).fields["v"].passed == passes


def test_a_field_that_wraps_has_its_period(tmp_path):
    dataset = load_dataset(write_lines(tmp_path / "dataset", [line(0, period={"width": 360})]))
    (row,) = exported(dataset, tmp_path / "out")
    assert [field["period"] for field in row["fields"]] == [360, None, None]


def test_it_is_written_whole_and_over_nothing(dataset, tmp_path):
    with pytest.raises(PlotChainError, match="is not empty"):
        exported(dataset, dataset.root)
    assert load_dataset(dataset.root).digest == dataset.digest
    dataset[1].image.unlink()
    with pytest.raises(PlotChainError, match="cannot read"):
        exported(dataset, tmp_path / "out")
    assert list(tmp_path.iterdir()) == [dataset.root]

"""Tables as other programs saved them, which are in tables/."""

import shutil
from pathlib import Path

import pytest
from PIL import Image

from plotchain import PlotChainError, Policy, load_dataset, score_reply


@pytest.fixture
def load(tmp_path):
    Image.new("L", (8, 8)).save(tmp_path / "plot.png")
    return lambda name: load_dataset(shutil.copy(Path(__file__).parent / "tables" / name, tmp_path))


@pytest.mark.parametrize(
    ("name", "truths"), [("si-prefixes.csv", [4700, 4700]), ("strict.xlsx", [4.2]), ("superscript.xlsx", [100_000])]
)
def test_the_truth_is_what_the_cell_shows(load, name, truths):
    dataset = load(name)
    assert [item.truth["value"] for item in dataset] == truths
    assert dataset.notices == ()


@pytest.mark.parametrize(("name", "words"), [("mac-roman.csv", "tempŽrature, ˆ, Žquilibre, ¡C."), ("gbk.csv", "¦¸.")])  # noqa: RUF001
def test_a_table_that_is_not_unicode_shows_how_its_words_were_read(load, name, words):
    (notice,) = load(name).notices
    assert f"{name}: is not Unicode" in notice
    assert words in notice
    assert notice.endswith("save the file as CSV UTF-8")


def test_an_angle_without_a_period_misses_by_a_full_turn(load):
    field = score_reply(load("bearing.csv")[0], '{"value": 1}').fields["value"]
    assert not field.passed
    assert field.mistake == "full_turn"


def test_a_share_of_zero_is_named_with_its_cell(load):
    (message,) = Policy.built_in("plotread").meaningless_tolerances(load("percent-of-zero.csv"))
    assert "percent-of-zero.csv:D2: the tolerance of 'value' is 5% of 0, which allows only exactly 0" in message


def test_a_picture_inside_a_cell_is_named(load):
    with pytest.raises(PlotChainError, match=r"xlsx:A2: the image is a picture inside the cell; save it as a file"):
        load("picture-in-cell.xlsx")

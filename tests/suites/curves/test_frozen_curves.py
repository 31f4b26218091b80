"""fixtures/curves is frozen: the generator must go on making its items, and they must keep their promises."""

from collections import Counter

import numpy as np
import pytest
from PIL import Image

from plotchain import evaluate, generate, load_dataset, reward
from plotchain.cli import main
from plotchain.exporting.targets import target_of
from plotchain.scoring.policy import Policy
from plotchain.suites.audit import audit
from plotchain.suites.curves.definition import CURVES
from plotchain.suites.engine.looks import LOOKS
from tests.support.drawing import HAS_AVX2, lines_of, skip_unless_same_libraries

pytestmark = pytest.mark.xdist_group("frozen curves")


@pytest.fixture(scope="module")
def frozen():
    return load_dataset(suite="curves")


def test_it_has_not_changed(frozen):
    assert frozen.digest == "88e246c4ac88b6689b1c511c7c50f3e63050e2a33f6696a0bdd492eb35d53913"


def test_it_has_two_items_of_each_family_and_level_in_ten_megabytes(frozen):
    counts = Counter((item.family, item.difficulty) for item in frozen)
    assert counts == {(family, f"level{level}"): 2 for family in CURVES.families for level in range(1, 6)}
    assert len({item.image_sha256 for item in frozen}) == 120
    assert {item.generation["look"] for item in frozen} == set(LOOKS)
    assert {field.shape for item in frozen for field in item.asked} == {"line", "path", "points"}
    assert sum(path.stat().st_size for path in frozen.root.rglob("*")) <= 10_000_000


def test_one_item_in_ten_asks_for_an_absent_curve(frozen):
    assert sum(None in item.truth.values() for item in frozen) == 12


def test_every_curve_has_the_same_tolerances(frozen):
    shares = {
        (policy, tolerance.relative)
        for item in frozen
        for policy, tolerances in item.tolerances.items()
        for tolerance in tolerances.values()
    }
    assert shares == {("plotread", 0.01), ("strict", 0.005)}


def test_blind_passes_no_item_and_the_reference_reader_refuses(capsys):
    report = evaluate("blind", suite="curves")
    assert [item["passed"] for item in report["items"]] == [False] * 120
    assert main(["run", "--model=reference", "--suite=curves"]) == 4
    assert "does not read the plots of curves" in capsys.readouterr().err


def test_the_right_reply_gets_a_high_reward_and_another_item_s_a_low_one(frozen):
    policy = Policy.built_in("plotread")
    for item, other in zip(frozen.items[::10], frozen.items[1::10], strict=True):
        assert reward(item, target_of(item, policy)) > 0.8
        assert reward(item, target_of(other, policy)) < 0.5


def share_on_ink(item, grey, down_px):
    """How many of the true points lie on a shade that stands out from the paper around them."""
    inked = []
    for field in item.asked:
        for point in field.truth.points if field.truth else ():
            x, y = (np.array(field.share_of_picture(*point)) * grey.shape[::-1] + (0, down_px)).astype(int)
            paper = np.median(grey[y - 15 : y + 16, x - 15 : x + 16])
            inked.append(np.abs(grey[y - 1 : y + 2, x - 1 : x + 2] - paper).max() > 40)
    return np.mean(inked)


@pytest.mark.parametrize("look", LOOKS)
def test_the_frame_puts_the_truths_on_their_ink(frozen, look):
    """Labels interrupt some curves. Marks are left out, since many are hollow."""
    items = [item for item in frozen if item.generation["look"] == look and item.family != "fatigue_points"]
    greys = [(item, np.asarray(Image.open(item.image).convert("L"))) for item in items[::3]]
    assert min(share_on_ink(item, grey, 0) for item, grey in greys) > 0.85
    assert np.mean([share_on_ink(item, grey, 6) for item, grey in greys]) < 0.7


@pytest.mark.skipif(not HAS_AVX2, reason="other arithmetic draws other pixels")
def test_seed_zero_still_gives_its_pictures_and_lines_byte_for_byte_and_they_are_proved(frozen, tmp_path):
    """Each family at one level. `plotchain audit --suite=curves` proves all 120."""
    skip_unless_same_libraries(frozen)
    made = generate(tmp_path / "suite", suite="curves", levels=4, per_family=1)
    assert [item.image_sha256 for item in made] == [frozen[item.id].image_sha256 for item in made]
    assert lines_of(made) <= lines_of(frozen)
    assert "every field of 12 of 12" in audit(made.root)[-1].summary

"""fixtures/v2 is frozen: the generator must go on making its items, and they must keep their promises."""

from collections import Counter

import pytest
from PIL import Image

from plotchain import evaluate, generate, load_dataset
from plotchain._util.installation import frozen_suite
from plotchain.cli import main
from plotchain.suites.audit import audit
from plotchain.suites.engine.looks import LOOKS
from plotchain.suites.guessing import AnswerKey, guess
from plotchain.suites.v2.definition import V2
from tests.support.drawing import HAS_AVX2, lines_of, skip_unless_same_libraries

pytestmark = pytest.mark.xdist_group("frozen v2")


@pytest.fixture(scope="module")
def frozen():
    return load_dataset(frozen_suite("v2"))


def test_it_has_not_changed(frozen):
    assert frozen.digest == "8df853b3a98c13d5090b2031f6344ca460b727707458b75d3f564ab81e726033"


def test_it_has_six_items_of_each_family_and_level_in_forty_megabytes(frozen):
    counts = Counter((item.family, item.difficulty) for item in frozen)
    assert counts == {(family, f"level{level}"): 6 for family in V2.families for level in range(1, 6)}
    assert (len(V2.families), len({item.image_sha256 for item in frozen})) == (15, 450)
    assert {item.generation["look"] for item in frozen} == set(LOOKS)
    assert sum(path.stat().st_size for path in frozen.root.rglob("*")) <= 40_000_000


def test_every_item_has_checkpoints_and_one_in_ten_asks_for_an_absent_value(frozen):
    assert all(item.checkpoint_fields and len(item.fields) <= 16 for item in frozen)
    assert sum(any(item.truth[name] is None for name in item.final_fields) for item in frozen) == 45


def test_no_provider_has_to_shrink_a_picture(frozen):
    for item in frozen:
        with Image.open(item.image) as picture:
            assert max(picture.size) <= 1568


def test_constants_do_not_pass(frozen):
    best = guess([AnswerKey.of(item) for item in frozen])
    assert best.fields.rate <= 0.15 and best.items.rate <= 0.03


def test_blind_gives_the_floor_by_level_and_look_and_the_reference_reader_refuses(capsys):
    report = evaluate("blind", suite="v2")
    assert report["totals"] == report["blind_floor"] and 0 < report["totals"]["fields"]["rate"] < 0.15
    assert (len(report["difficulties"]), len(report["looks"])) == (5, 6)
    assert main(["run", "--model=reference", "--suite=v2"]) == 4
    assert "does not read the plots of v2" in capsys.readouterr().err


@pytest.mark.skipif(not HAS_AVX2, reason="other arithmetic draws other pixels of v2")
@pytest.mark.parametrize("level", range(1, 6))
def test_seed_zero_still_gives_its_pictures_and_lines_byte_for_byte_and_they_are_proved(frozen, level, tmp_path):
    """Each family at one level. `plotchain audit --suite=v2` proves all 450."""
    skip_unless_same_libraries(frozen)
    made = generate(tmp_path / "suite", family=V2.families[level - 1 :: 5], levels=level, per_family=1)
    assert [item.image_sha256 for item in made] == [frozen[item.id].image_sha256 for item in made]
    assert lines_of(made) <= lines_of(frozen)
    assert "every field of 3 of 3" in audit(made.root)[-1].summary

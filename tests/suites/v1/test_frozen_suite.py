"""fixtures/v1 is released: the generator must go on making its items."""

import json
from collections import Counter

import pytest
from PIL import Image

from plotchain._util.installation import frozen_suite
from plotchain.dataset.loading import INDEX, load_dataset
from plotchain.suites.audit import audit
from plotchain.suites.generator import generate
from plotchain.suites.v1.families import FAMILIES
from plotchain.suites.v1.item import V1Item
from tests.support.drawing import HAS_AVX2, lines_of, skip_unless_same_libraries


def nearly(value):
    """The last digits of a float depend on the machine's maths library."""
    if isinstance(value, dict):
        return {key: nearly(part) for key, part in value.items()}
    if isinstance(value, list):
        return [nearly(part) for part in value]
    return pytest.approx(value, rel=1e-9, abs=0) if isinstance(value, float) else value


def test_seed_zero_still_gives_its_parameters_truths_and_prompts():
    frozen = [json.loads(line) for line in (frozen_suite() / INDEX).read_text().splitlines()]
    made = [V1Item(0, family, index).line() for family in FAMILIES for index in range(30)]
    for line, expected in zip(made, frozen, strict=True):
        assert line == nearly(expected)


def test_seed_zero_still_gives_its_pictures_and_lines_byte_for_byte(tmp_path):
    frozen = load_dataset()
    skip_unless_same_libraries(frozen)
    made = generate(tmp_path / "suite")
    assert {item.id: item.image_sha256 for item in made} == {item.id: item.image_sha256 for item in frozen}
    if HAS_AVX2:
        assert lines_of(made) == lines_of(frozen)


def test_it_has_not_changed_since_its_release():
    assert load_dataset().digest == "fc63715ddf0ec6e055eb18cb046b3e8ab0771cc09c04a8f06a725e03321024b8"


def test_it_has_fifteen_families_of_thirty_in_twelve_megabytes():
    counts = Counter((item.family, item.difficulty) for item in load_dataset())
    split = {"clean": 12, "moderate": 9, "edge": 9}
    assert counts == {(family, name): count for family in FAMILIES for name, count in split.items()}
    assert len(FAMILIES) == 15
    assert sum(path.stat().st_size for path in frozen_suite().rglob("*")) <= 12_000_000


def test_its_pictures_carry_no_metadata():
    for item in load_dataset().items[::10]:
        with Image.open(item.image) as picture:
            assert (picture.info, picture.text) == ({}, {})


def test_the_audit_finds_nothing_and_the_reference_reader_gets_every_field():
    checks = {check.name: check for check in audit()}
    assert [finding for check in checks.values() for finding in check.findings] == []
    assert "450 distinct pictures" in checks["duplicates"].summary
    assert "450 of 450" in checks["readability"].summary

from functools import cache
from itertools import product

import pytest

from plotchain import load_dataset
from plotchain._util.installation import frozen_suite
from plotchain.dataset.tolerance import Tolerance
from plotchain.suites.catalog import SUITES
from plotchain.suites.guessability import judge
from plotchain.suites.guessing import AnswerKey, GuessingLimits, NumberTarget

OF_NUMBERS = ["v1", "v2"]


@cache
def frozen_keys(suite):
    """By family, in the order in which they are generated, so that a prefix is a smaller suite."""
    by_family = {}
    for item in load_dataset(frozen_suite(suite), verify=False):
        by_family.setdefault(item.family, []).append(AnswerKey.of(item))
    return by_family


def family_of(name, *, alike, size):
    """Items of one field, of which one constant passes the first `alike`."""
    truths = [0] * alike + [10 * number for number in range(1, size - alike + 1)]
    return [AnswerKey(name, {"level": NumberTarget(truth, Tolerance(1, 0))}, ["level"]) for truth in truths]


def families(count, *, alike, size):
    return [key for number in range(count) for key in family_of(f"family{number}", alike=alike, size=size)]


@pytest.mark.parametrize(("suite", "per_family"), [*product(OF_NUMBERS, [1, 2, 3, 5, 10, 15, 29, 30]), ("curves", 3)])
def test_a_smaller_suite_and_each_family_alone_have_no_finding(suite, per_family):
    parts = {family: keys[:per_family] for family, keys in frozen_keys(suite).items()}
    parts["all"] = [key for keys in parts.values() for key in keys]
    for name, keys in parts.items():
        assert judge(keys, SUITES[suite].guessing_limits).findings == [], name


@pytest.mark.parametrize("suite", OF_NUMBERS)
@pytest.mark.parametrize("per_family", [10, 30])
def test_each_family_alone_is_found_guessable_with_forty_times_its_tolerances(suite, per_family):
    def widened(key):
        targets = {name: NumberTarget(truth, tolerance.scaled(40)) for name, (truth, tolerance) in key.targets.items()}
        return key._replace(targets=targets)

    for name, keys in frozen_keys(suite).items():
        assert judge([widened(key) for key in keys[:per_family]], SUITES[suite].guessing_limits).findings, name


def test_a_whole_suite_is_held_to_the_limits_as_they_stand():
    limits = GuessingLimits(fields=0.2, items=1)
    keys = families(14, alike=6, size=30)
    assert judge(keys + family_of("last", alike=6, size=30), limits).findings == []
    assert judge(keys + family_of("last", alike=7, size=30), limits).findings == [
        "constants pass 91 of 450 (20.2%) fields; the limit for so many is 20.0%"
    ]


def test_many_tiny_families_that_constants_pass_are_found_together():
    (finding,) = judge(families(15, alike=3, size=3), GuessingLimits()).findings
    assert finding.startswith("constants pass 45 of 45 (100.0%) fields in 15 families of under 30 items")


def test_small_families_do_not_hide_a_guessable_full_one():
    keys = family_of("full", alike=12, size=30) + families(20, alike=1, size=20)
    assert "12 of 30 (40.0%) fields" in judge(keys, GuessingLimits()).findings[0]


@pytest.mark.parametrize(
    ("size", "not_checked"),
    [
        (1, ["the shares of fields and items in 15 families of under 30 items"]),
        (10, ["the share of items in 15 families of under 30 items"]),
        (30, []),
    ],
)
def test_what_too_few_items_cannot_show_is_not_checked(size, not_checked):
    assert judge(families(15, alike=1, size=size), GuessingLimits()).not_checked == not_checked

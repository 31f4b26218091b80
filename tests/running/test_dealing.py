"""Samples and shards hold the families and difficulties in their proportions."""

from collections import Counter, namedtuple

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plotchain import load_dataset
from plotchain._util.installation import frozen_suite
from plotchain.running import dealing

Row = namedtuple("Row", "id family difficulty")
datasets = st.lists(st.tuples(st.sampled_from("aaaabbcd"), st.sampled_from("xxyz")), min_size=1, max_size=60).map(
    lambda kinds: [Row(str(number), *kind) for number, kind in enumerate(kinds)]
)
seeded = settings(derandomize=True, max_examples=60, deadline=None)


@pytest.fixture(scope="module")
def v2():
    return load_dataset(frozen_suite("v2"), verify=False).items


def counts(items, key):
    return Counter(getattr(item, key) for item in items)


@pytest.mark.parametrize("parts", [5, 10, 15, 30])
def test_every_shard_of_v2_has_every_family_and_level_alike(v2, parts):
    for part in range(1, parts + 1):
        shard = dealing.shard(v2, part, parts)
        assert list(counts(shard, "family").values()) == [30 // parts] * 15
        assert list(counts(shard, "difficulty").values()) == [90 // parts] * 5


@pytest.mark.parametrize("size", [15, 30, 75, 150])
def test_so_has_a_sample(v2, size):
    sample = dealing.sample(v2, size)
    assert list(counts(sample, "family").values()) == [size // 15] * 15
    assert list(counts(sample, "difficulty").values()) == [size // 5] * 5


@seeded
@given(datasets, st.integers(1, 9))
def test_shards_divide_the_items_evenly_and_added_rows_move_none(items, parts):
    shards = [dealing.shard(items, part, parts) for part in range(1, parts + 1)]
    assert sorted(item for shard in shards for item in shard) == sorted(items)
    assert max(map(len, shards)) - min(map(len, shards)) <= 1
    grown = [*items, Row("new", "a", "x")]
    assert [item for item in dealing.shard(grown, 1, parts) if item.id != "new"] == shards[0]


@seeded
@given(datasets)
def test_every_start_of_the_order_is_in_proportion_whatever_the_order_of_the_file(items):
    order = list(dealing.dealt_order(items))
    assert sorted(order) == sorted(items)
    assert list(dealing.dealt_order(items[::-1])) == order
    for size in range(len(items)):
        taken = counts(order[:size], "family")
        for family, total in counts(items, "family").items():
            assert abs(taken[family] - size * total / len(items)) < 1.5


def test_one_large_family_among_small_ones_keeps_its_share():
    items = [Row(str(n), "large" if n < 100 else f"small{n}", "x") for n in range(200)]
    assert counts(dealing.sample(items, 20), "family")["large"] == 10


def test_a_sample_changes_little_as_the_dataset_grows(v2):
    added = [Row(f"new{n}", v2[40 * n].family, "level1") for n in range(5)]
    before = {item.id for item in dealing.sample(v2, 90)}
    assert len(before & {item.id for item in dealing.sample([*v2, *added], 90)}) >= 72


def test_a_larger_sample_reuses_the_replies_of_a_smaller(evaluate):
    model = "python:tests.support.datasets:right"
    assert evaluate(model, sample=3)["sources"]["live"] == 3
    assert evaluate(model, sample=5)["sources"] == {"live": 2, "replayed": 3, "computed": 0}
    assert evaluate(model, sample=99)["coverage"]["kind"] == "whole"

"""What holds over a whole suite, on any seed. Nothing is drawn."""

from collections import Counter

import numpy as np
import pytest
from scipy import stats

from plotchain.dataset.tolerance import Tolerance
from plotchain.suites.dice import Dice
from plotchain.suites.guessing import NumberTarget, best_constant, guess
from plotchain.suites.v1.definition import V1
from plotchain.suites.v1.item import V1Item
from scripts.fit_blind_constants import answer_keys
from tests.support.any_item import for_any_item


@for_any_item(20)
def test_ten_and_thirty_draws_cover_their_range_evenly(seed, index):
    start = index - index % 30
    shares = [Dice(seed, "family", start + offset).share("name") for offset in range(30)]
    assert sorted(int(30 * share) for share in shares) == list(range(30))
    assert sorted(int(10 * share) for share in shares[10:20]) == list(range(10))


@pytest.mark.parametrize("seed", [0, 1, 2, 42, 1234, 2**40])
def test_constants_do_not_pass_and_no_truths_repeat(seed):
    keys = answer_keys(V1, seed, 30)
    guesses = guess(keys)
    assert guesses.fields.rate <= 0.2
    assert guesses.items.rate <= 0.05
    assert [field for field, share in guesses.by_field.items() if share.rate > 0.4] == []
    assert len({tuple(target.truth for target in key.targets.values()) for key in keys}) == len(keys)


def test_seeds_share_no_item():
    truths = [tuple(key.targets.values()) for seed in (0, 1, 10) for key in answer_keys(V1, seed, 12)]
    assert len(set(truths)) == len(truths)


@pytest.fixture(scope="module", params=V1.families)
def items(request):
    return [V1Item(5, request.param, index) for index in range(150)]


def test_every_ten_items_have_four_clean_three_moderate_and_three_edge(items):
    for start in range(0, len(items), 10):
        counts = Counter(item.style.difficulty.name for item in items[start : start + 10])
        assert counts == {"clean": 4, "moderate": 3, "edge": 3}


def test_the_difficulty_says_nothing_of_an_answer(items):
    for place, field in enumerate(min((item.problem.fields for item in items), key=len)):
        truths = {}
        for item in items:
            truths.setdefault(item.style.difficulty, []).append(item.problem.fields[place].truth)
        assert stats.kruskal(*truths.values()).pvalue > 1e-4, field.name


def test_no_answer_has_a_fixed_place_on_its_axis(items):
    places = {}
    for item in items:
        for field in item.problem.fields:
            if len(field.points) == 1:
                axis = item.problem.x if field.truth == field.points[0].x else item.problem.y
                margin = field.tolerance.margin(field.truth)
                ends = axis.fraction([field.truth - margin, field.truth + margin])
                places.setdefault(field.name, []).append(NumberTarget(ends.mean(), Tolerance(np.ptp(ends) / 2, 0)))
    assert places
    for name, targets in places.items():
        place = best_constant(targets)
        assert np.mean([target.accepts(place) for target in targets]) <= 0.4, name


def test_the_dominant_tone_is_the_higher_one_half_of_the_time():
    tones = [V1Item(3, "fft_spectrum", index).problem.params for index in range(30)]
    assert sum(tone["dominant_hz"] > tone["secondary_hz"] for tone in tones) == 15

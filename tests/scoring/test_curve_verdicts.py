"""The rule for curves, as properties over seeded random curves, and the names that misses get."""

import math
import random
from itertools import pairwise, permutations

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from plotchain.dataset.curves.axes import Axis
from plotchain.dataset.curves.polyline import Polyline
from tests.support.curves import judged, sampled

SEEDS = range(12)
LOG_AXIS = Axis(0.1, 1000, log=True)


def smooth(seed):
    """A wavy curve that falls from left to right, so that it is not its own mirror image in the diagonal."""
    dice = random.Random(seed)
    waves = [(dice.uniform(0.02, 0.06), dice.uniform(2, 12), dice.uniform(0, 6)) for _ in range(3)]
    return lambda x: 0.6 - 0.3 * x + sum(height * math.sin(pace * x + phase) for height, pace, phase in waves)


def loop(count, start=0.0):
    turns = (start + math.tau * step / count for step in range(count + 1))
    return [(0.5 + 0.4 * math.cos(turn), 0.5 + 0.2 * math.sin(turn) + 0.1 * math.cos(turn)) for turn in turns]


def scattered(seed, count):
    dice = random.Random(seed)
    return [(dice.random(), dice.random()) for _ in range(count)]


def by_brute_force(one, other):
    """The farthest that a line gets from another, tried at very many places."""
    places = np.concatenate([np.linspace(complex(*start), complex(*end), 400) for start, end in pairwise(one)])
    nearest = np.full(len(places), np.inf)
    for start, end in pairwise(complex(*point) for point in other):
        along = np.clip(((places - start) / (end - start)).real, 0, 1)
        nearest = np.minimum(nearest, abs(places - start - along * (end - start)))
    return nearest.max()


@pytest.mark.parametrize("seed", SEEDS)
def test_a_right_curve_passes_in_any_direction_order_and_sampling(seed):
    curve = smooth(seed)
    dice = random.Random(seed)
    truth = sampled(curve, dice.randint(60, 900))
    uneven = [(x, curve(x)) for x in sorted([0, 1, *(dice.random() for _ in range(200))])]
    for answer in (sampled(curve, 40), sampled(curve, 3000), uneven):
        forwards = judged(truth, answer)
        assert forwards.passed
        assert judged(truth, answer[::-1]).error == pytest.approx(forwards.error)
        assert judged(truth[::-1], answer).error == pytest.approx(forwards.error)
        assert judged(truth, dice.sample(answer, len(answer))).passed


@pytest.mark.parametrize("seed", SEEDS)
def test_a_missed_narrow_peak_fails_at_the_peak(seed):
    curve = smooth(seed)
    middle = random.Random(seed).uniform(0.1, 0.9)
    truth = sampled(lambda x: curve(x) + 0.1 * math.exp(-(((x - middle) / 0.002) ** 2)), 2000)
    score = judged(truth, sampled(curve, 200))
    assert not score.passed
    assert score.curve.miss[0][0] == pytest.approx(middle, abs=0.002)
    assert score.curve.typical_distance < 0.001
    assert score.mistake is None


@pytest.mark.parametrize("traced", [False, True])
@pytest.mark.parametrize("seed", SEEDS)
def test_half_a_curve_a_scribble_and_swapped_axes_fail(seed, traced):
    truth = sampled(smooth(seed), 200)
    assert judged(truth, truth[:100], traced=traced).mistake == "short"
    assert judged(truth, [(y, x) for x, y in truth], traced=traced).mistake == "swapped_axes"
    zigzag = [(step / 400, step % 2) for step in range(401)]
    assert not judged(truth, zigzag, traced=traced).passed
    assert not judged(truth, scattered(seed, 400), traced=traced).passed


@pytest.mark.parametrize("seed", SEEDS)
def test_the_distance_is_that_of_a_search_by_brute_force(seed):
    truth = scattered(seed, 5 + 7 * seed)
    answer = scattered(seed + 100, 90 - 7 * seed)
    expected = max(by_brute_force(truth, answer), by_brute_force(answer, truth))
    assert judged(truth, answer, shape="path").curve.distance == pytest.approx(expected, abs=0.002)


@pytest.mark.parametrize("seed", range(4))
def test_the_search_of_a_long_noisy_line_finds_what_trying_every_segment_does(seed):
    dice = np.random.default_rng(seed)
    turns = np.linspace(0, 2 + seed, 700 + 1300 * seed)
    line = Polyline(0.4 * np.exp(1j * turns) + 0.02j * dice.normal(size=len(turns)))
    places = dice.choice(line.corners, 300) + 0.02 * dice.normal(size=300)
    expected = [abs(place - line.nearest_to(place)) for place in places]
    assert line.distances(places) == pytest.approx(expected)
    assert line.farthest(places).distance == pytest.approx(max(expected))


def test_the_distance_is_measured_across_the_line_and_the_limit_passes():
    level = [(0, 0.5), (1, 0.5)]
    assert judged(level, [(0, 0.51), (1, 0.51)]).passed
    assert judged(level, [(0, 0.52), (1, 0.52)]).error == pytest.approx(2)
    steep = [(0, 0), (0.5, 0), (0.501, 1), (1, 1)]
    assert judged(steep, [(0, 0), (0.505, 0), (0.504, 1), (1, 1)]).error == pytest.approx(0.5, abs=0.01)


def test_an_upright_edge_is_kept_whichever_way_it_is_listed():
    step = [(0, 0.2), (0.5, 0.2), (0.5, 0.8), (1, 0.8)]
    assert judged(step[::-1], step).error == pytest.approx(0)
    assert judged(step, step[::-1]).error == pytest.approx(0)


def test_points_are_joined_on_the_axes_as_drawn():
    power_law = [(10**decade, 10 ** (2 - decade)) for decade in np.linspace(-1, 3, 50)]
    ends = [power_law[0], power_law[-1]]
    assert judged(power_law, ends, x_axis=LOG_AXIS, y_axis=LOG_AXIS).error == pytest.approx(0, abs=1e-9)
    assert not judged(power_law, ends, x_axis=Axis(0, 1000), y_axis=Axis(0, 1000)).passed


def test_only_a_traced_truth_lets_the_answer_go_on():
    whole = sampled(smooth(1), 100)
    assert judged(whole[20:70], whole, traced=True).passed
    assert not judged(whole[20:70], whole).passed
    assert not judged(whole[20:70], whole[75:], traced=True).passed


def test_points_far_beyond_a_traced_truth_do_not_hide_a_scribble():
    zigzag = [(-9000, 0), *((step / 200, step % 2) for step in range(201)), (9000, 0)]
    assert not judged([(0.1, 0.5), (0.9, 0.5)], zigzag, traced=True).passed


@pytest.mark.parametrize("wild", [(0, 5), (-3, 5), (5, 0), (5, -1e308), (1e308, 1e308), (5e-324, 5)])
def test_a_wild_point_fails_with_a_finite_error(wild):
    truth = [(1, 5), (100, 5)]
    score = judged(truth, [*truth, wild], x_axis=LOG_AXIS, y_axis=LOG_AXIS)
    assert 1 < score.error < math.inf
    assert all(math.isfinite(value) for point in score.curve.miss for value in point)


def test_zero_on_a_log_axis_is_named_unless_it_lies_beyond_a_trace():
    truth = [(1, 0.5), (100, 0.5)]
    answer = [(0, 0.5), *truth]
    assert "logarithmic axis does not have" in judged(truth, answer, x_axis=LOG_AXIS).curve.summary
    assert judged(truth, answer, x_axis=LOG_AXIS, traced=True).passed


def test_a_loop_passes_from_any_start_and_fails_without_a_side():
    assert judged(loop(300), loop(50, start=2)[::-1], shape="path").passed
    square = [(0.2, 0.2), (0.8, 0.2), (0.8, 0.8), (0.2, 0.8), (0.2, 0.2)]
    assert judged(square, square[:-1], shape="path").mistake == "short"


@pytest.mark.parametrize("seed", SEEDS)
def test_marks_are_matched_one_to_one(seed):
    truth = scattered(seed, 6)
    answer = scattered(seed + 100, 6)
    best = min(max(map(math.dist, truth, order)) for order in permutations(answer))
    assert judged(truth, answer, shape="points").curve.distance == pytest.approx(best)
    assert judged(truth, truth[::-1], shape="points").passed
    assert judged(truth, truth[1:], shape="points").mistake == "mark_count"
    assert judged(truth, [*truth, truth[0]], shape="points").mistake == "mark_count"
    assert not judged(truth, [truth[1], *truth[1:]], shape="points").passed


@pytest.mark.parametrize("count", [30, 60, 250])
@pytest.mark.parametrize("seed", range(3))
def test_a_crowd_of_marks_is_paired_as_closely_as_it_can_be(seed, count):
    truth = scattered(seed, count)
    answer = scattered(seed + 100, count)
    found = judged(truth, answer, shape="points").curve.distance
    distances = cdist(truth, answer)
    for reach, is_enough in ((found + 1e-9, True), (found - 1e-9, False)):
        too_far = distances > reach
        assert too_far[linear_sum_assignment(too_far)].any() != is_enough


@pytest.mark.parametrize(
    ("change", "mistake", "words"),
    [
        (lambda x, y: (x, y + 0.03), "offset", "+3.0% of the y axis"),
        (lambda x, y: (x - 0.05, y), "offset", "-5.0% of the x axis"),
        (lambda x, y: (x, y * 1000), "unit_prefix", "y is 1,000 times too large"),
        (lambda x, y: (x / 1e6, y), "unit_prefix", "x is 1,000,000 times too small"),
        (lambda x, y: (x, -y), "sign", "wrong sign in y"),
        (lambda x, y: (x, y / 2), "other_curve", "another curve, Coss"),
        (lambda x, y: (x, y * (1 - x / 3)), None, "The largest distance is"),
    ],
)
def test_a_miss_is_named(change, mistake, words):
    truth = sampled(smooth(3), 120)
    score = judged(truth, [change(*point) for point in truth], others={"Coss": [(x, y / 2) for x, y in truth]})
    assert score.mistake == mistake
    assert words in score.curve.summary

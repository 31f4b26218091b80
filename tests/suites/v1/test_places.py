"""The places that are worked out from v1's lines, against the generator's own points."""

import math
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from plotchain import load_dataset
from plotchain.suites.v1.drawing import Point
from plotchain.suites.v1.families import FAMILIES
from plotchain.suites.v1.item import V1Item
from plotchain.suites.v1.places import reads_of
from plotchain.suites.v1.style import HEIGHT


@cache
def frozen():
    return load_dataset(verify=False)


def as_loaded(made):
    line = made.line()
    like = frozen()[f"{made.dice.family}_000"]
    asked = tuple(replace(like.asked[0], name=name, truth=truth) for name, truth in line["ground_truth"].items())
    return replace(like, asked=asked, params=line["plot_params"], prompt=line["prompt"])


@pytest.mark.parametrize("family", FAMILIES)
def test_every_read_lies_at_the_generators_point_and_any_answer_where_it_would_be_measured(family):
    with V1Item(0, family, 0).drawn() as canvas:
        drawn = canvas.frame
    for made in (V1Item(seed, family, index) for seed in (0, 7, 12345) for index in range(12)):
        frame, reads = replace(drawn, x=made.problem.x, y=made.problem.y), reads_of(as_loaded(made))
        assert reads.keys() == {field.name for field in made.problem.fields if field.points}
        for field in (field for field in made.problem.fields if field.points):
            points, (values, xs, ys) = list(field.points), np.transpose(reads[field.name]["scale"])
            moving = min(1, len(points) - 1)
            if field.name == "cp_period_s":  # The generator measures over several cycles, and the mark shows one.
                points[1] = Point(points[0].x + field.truth, points[0].y)
                field = replace(field, measure=lambda first, second: second.x - first.x)
            expected = frame.across(points[moving].x), HEIGHT - frame.up(points[moving].y)
            assert math.dist(reads[field.name]["place"], expected) < 0.01
            assert math.dist([np.interp(field.truth, values, pixels) for pixels in (xs, ys)], expected) < 0.5
            for value, x, y in reads[field.name]["scale"][:: len(values) - 1]:
                across = (x - frame.across(frame.x.low)) / (frame.across(frame.x.high) - frame.across(frame.x.low))
                up = (HEIGHT - y - frame.up(frame.y.low)) / (frame.up(frame.y.high) - frame.up(frame.y.low))
                points[moving] = Point(float(frame.x.at(across)), float(frame.y.at(up)))
                assert field.measure(*points) == pytest.approx(value, abs=1e-6 * np.ptp(values))


@pytest.mark.parametrize("limits", [[1], "ab", [5, 5], [-1, 10], [1, math.inf], [1, math.nan], None])
def test_a_line_with_edited_limits_has_no_places(limits):
    item = frozen()["bode_phase_000"]
    assert reads_of(item) and reads_of(replace(item, params={**item.params, "x_limits": limits})) == {}


def test_another_plot_with_the_same_names_has_no_places():
    assert reads_of(replace(frozen()["bode_phase_000"], prompt="What is the cutoff?")) == {}

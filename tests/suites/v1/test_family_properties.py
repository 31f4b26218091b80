"""What makes an item valid, in v1's own drawing. What holds in every suite is in ../test_item_properties.py."""

import re
from functools import cache
from itertools import combinations, product

import numpy as np
import pytest
from matplotlib.text import Text

from plotchain.dataset.formulas import evaluate, inputs
from plotchain.suites.v1.definition import V1
from plotchain.suites.v1.drawing import Point
from plotchain.suites.v1.drawing.frame import BOTTOM, LEFT, TOP, Frame
from plotchain.suites.v1.item import V1Item
from plotchain.suites.v1.style import HEIGHT, WIDTH
from tests.support.any_item import for_any_item

pytestmark = pytest.mark.parametrize("family", V1.families)

SLIP = 3  # pixels


@cache
def frame_right(family):
    with V1Item(0, family, 0).drawn() as canvas:
        return canvas.frame.right


def slipped(point, frame, across, up):
    x, y = frame.x.fraction(point.x) + across / (frame.right - LEFT), frame.y.fraction(point.y) + up / (TOP - BOTTOM)
    return Point(float(frame.x.at(x)), float(frame.y.at(y)))


def one_at_a_time(truths, alternatives):
    for place, options in enumerate(alternatives):
        for option in options:
            yield [*truths[:place], option, *truths[place + 1 :]]


def all_at_once(truths, alternatives):
    return product(*alternatives)


def extreme_answers(field, fields, frame, mistakes):
    """The lowest and the highest answer that slips in the reads behind a field lead to."""
    if field.derivation:
        names = sorted(inputs(field.derivation))
        ranges = [extreme_answers(fields[name], fields, frame, mistakes) for name in names]
        cases = mistakes([fields[name].truth for name in names], ranges)
        answers = [evaluate(field.derivation, dict(zip(names, case, strict=True))) for case in cases]
    else:
        corners = list(product((-SLIP, SLIP), repeat=2))
        slips = [[slipped(point, frame, *corner) for corner in corners] for point in field.points]
        answers = [field.measure(*points) for points in mistakes(field.points, slips)]
    return min(answers), max(answers)


@for_any_item(20)
def test_every_tolerance_spans_three_pixels_either_way(family, seed, index):
    problem = V1Item(seed, family, index).problem
    frame = Frame(problem.x, problem.y, frame_right(family))
    fields = {field.name: field for field in problem.fields}
    for field, (policy, mistakes) in product(problem.fields, [("plotread", all_at_once), ("strict", one_at_a_time)]):
        lowest, highest = extreme_answers(field, fields, frame, mistakes)
        assert lowest < field.truth < highest, field.name
        assert all(field.tolerances[policy].accepts(answer, field.truth) for answer in (lowest, highest)), field.name


@for_any_item(20)
def test_every_field_follows_from_points_inside_the_axes(family, seed, index):
    problem = V1Item(seed, family, index).problem
    reads = {field.name for field in problem.fields if not field.derivation}
    for field in problem.fields:
        if field.derivation:
            assert set(inputs(field.derivation)) <= reads
        else:
            assert field.measure(*field.points) == pytest.approx(field.truth, rel=1e-9)
        for point in field.points:
            assert 0 <= problem.x.fraction(point.x) <= 1, field.name
            assert 0 <= problem.y.fraction(point.y) <= 1, field.name


def test_the_prompt_tells_nothing_of_the_item(family):
    prompts = {}
    for index in range(30):
        line = V1Item(1, family, index).line()
        assert prompts.setdefault(tuple(line["ground_truth"]), line["prompt"]) == line["prompt"]


def distance_to(lines, x, y):
    nearest = np.inf
    for line in lines:
        corners = line.get_xydata()
        joined = line.get_linestyle() != "None"
        starts, steps = (corners[:-1], np.diff(corners, axis=0)) if joined else (corners, 0 * corners)
        along = np.clip((((x, y) - starts) * steps).sum(axis=1) / ((steps**2).sum(axis=1) + 1e-12), 0, 1)
        nearest = min(nearest, np.hypot(*(starts + along[:, None] * steps - (x, y)).T).min())
    return nearest


@for_any_item(5)
def test_the_picture_shows_every_read_and_its_text_is_legible(family, seed, index):
    item = V1Item(seed, family, index)
    with item.drawn() as canvas:
        canvas.sheet.pixels()
        figure, frame = canvas.sheet.figure, canvas.frame
        texts = [artist for artist in figure.artists if isinstance(artist, Text)]
        boxes = [(artist.get_window_extent(), artist) for artist in (*texts, *figure.legends)]

    for box, artist in boxes:
        assert 2 <= box.x0 < box.x1 <= WIDTH - 2 and 2 <= box.y0 < box.y1 <= HEIGHT - 2, f"{artist} is cut off"
        assert box.x1 < LEFT or box.x0 > frame.right or box.y1 < BOTTOM or box.y0 > TOP, f"{artist} covers data"
    for (box, artist), (other_box, other) in combinations(boxes, 2):
        assert not box.padded(1).overlaps(other_box), f"{artist} touches {other}"
    for axis in (frame.x, frame.y):
        assert len(axis.ticks(sparse=True).labelled) >= 3

    captions = [item.problem.title, *(text.get_text() for legend in figure.legends for text in legend.get_texts())]
    assert not re.search(r"\d", " ".join([*captions, frame.x.quantity, frame.y.quantity]))

    symbols = [point for line in canvas.data if line.get_linestyle() == "None" for point in line.get_xydata()]
    assert all(np.hypot(*(one - other)) > 22 for one, other in combinations(symbols, 2))
    for field in item.problem.fields:
        for point in field.points if field.on_curve and canvas.data else ():
            away = distance_to(canvas.data, float(frame.across(point.x)), float(frame.up(point.y)))
            assert away < 2 + 2.5 * canvas.noise, field.name

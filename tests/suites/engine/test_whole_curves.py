"""The read of a whole curve: what is fair to ask, and what the proof on the picture accepts."""

import io
from dataclasses import replace
from functools import cache

import matplotlib
import numpy as np
import pytest
from PIL import Image, ImageDraw

from plotchain import authoring as kit
from plotchain.dataset.fields.curve import TrueCurve
from plotchain.suites.engine.dice import Dice
from plotchain.suites.engine.draft import Draft
from plotchain.suites.engine.family import Family
from plotchain.suites.engine.looks.style import style_of

X = np.linspace(0, 10, 1001)
LEVEL = 0 * X + 5


@pytest.fixture
def sheet():
    style = style_of("textbook", [], Dice.of(0, "any", 1, 0))
    with matplotlib.rc_context(style.settings()):
        yield kit.Sheet(style)


@pytest.fixture
def ax(sheet):
    ax = sheet.axes((706, 694))  # 60 px to a unit, so the tolerance is 6 px
    ax.set(xlim=(0, 10), ylim=(0, 10))
    return ax


@pytest.mark.parametrize(
    ("asked", "others", "flaw"),
    [
        (LEVEL, [2 + X], ""),
        (LEVEL, [5 + 3 * np.exp(-X)], ""),
        (2 * X, [], ""),
        (LEVEL, [4.5 + 0.1 * X], "cannot be followed"),
        (LEVEL, [5 + 0.02 * (X - 5) ** 4], "cannot be followed"),
        (LEVEL, [LEVEL + 0.15], "within twice the tolerance"),
        (np.where(X < 7, 5, np.nan), [5 + 3 * np.exp(-X)], "which goes on"),
        (8 + 3 * np.sin(X), [], "leaves the frame and comes back"),
        (np.maximum(5 - X, 0.01), [], "runs along the frame"),
        (5 + np.sin(np.pi * X / 10) * np.sin(80 * X), [], "more detail than 200 points"),
    ],
)
def test_a_curve_is_fair_if_all_of_it_is_plain_to_see(sheet, ax, asked, others, flaw):
    curve = sheet.curve(ax, X, asked, "A")
    for other in others:
        sheet.curve(ax, X, other, "B")
    read = kit.whole(curve)
    assert flaw in read.flaw
    assert read.fair == (not flaw)


def test_the_truth_ends_where_the_curve_leaves_the_frame(sheet, ax):
    truth = kit.whole(sheet.curve(ax, X, 2 * X, "A")).truth
    assert np.array(truth.points) == pytest.approx(np.array([(0, 0), (5, 10)]), abs=0.02)


def test_a_tolerance_under_three_pixels_is_unfair(sheet, ax):
    assert "finer than the picture resolves" in kit.whole(sheet.curve(ax, X, LEVEL, "A"), 0.004).flaw


def test_a_loop_must_be_asked_for_as_a_path(sheet, ax):
    loop = sheet.curve(ax, 5 + 3 * np.cos(X * np.pi / 5), 5 + 3 * np.sin(X * np.pi / 5), "A")
    assert kit.whole(loop, path=True).fair
    with pytest.raises(ValueError, match="path=True"):
        kit.whole(loop)


def test_marks_that_touch_are_unfair(sheet, ax):
    assert kit.whole(sheet.marks(ax, [2, 4], [2, 2], "A")).fair
    assert "touch" in kit.whole(sheet.marks(ax, [2, 2.1], [7, 7], "B", shape="s")).flaw


def test_a_curve_is_not_absent_while_one_has_no_name(sheet, ax):
    read = kit.whole(sheet.curve(ax, X, LEVEL, "A"))
    assert kit.absent_like(read, "B").fair
    sheet.curve(ax, X, LEVEL + 2)
    assert "without a name" in kit.absent_like(read, "B").flaw


def test_a_curve_needs_two_units(sheet, ax):
    with pytest.raises(ValueError, match="a whole curve has two"):
        kit.Field("a", "the curve", "V", kit.whole(sheet.curve(ax, X, LEVEL, "A")))


def every_kind(dice, level, sheet):
    ax = sheet.axes((620, 560))
    ax.set(xlim=(0, 10), ylim=(0, 10))
    line = kit.whole(sheet.curve(ax, X, 8 + 0.5 * np.sin(X), "Line"))
    loop = sheet.curve(ax, 5 + 3 * np.cos(X * np.pi / 5), 4.5 + np.sin(X * np.pi / 5), "Loop")
    marks = sheet.marks(ax, [1.5, 3.5, 6.5], [1.5, 2.5, 1.3], "Marks", filled=True)
    reads = {"line": line, "loop": kit.whole(loop, path=True), "marks": kit.whole(marks)}
    reads["lacking"] = kit.absent_like(line, "Other")
    fields = [kit.Field(name, "a curve", ("s", "V"), read) for name, read in reads.items()]
    return kit.Problem(
        "A test plot", "Read it.", [*fields, kit.Field("level", "a value", "V", kit.y_at(*line.series, 1))]
    )


def draft_in(look):
    return Draft(Family("every_kind", "custom", every_kind, [look], 5, False), 0, 1, 0, 0)


@cache
def drawn(look):
    draft = draft_in(look)
    return draft, draft.picture()


def failing(draft, picture, **targets):
    return {problem.split()[0].rstrip(":") for problem in draft.unproved(picture, draft.targets() | targets)}


def with_truth(target, points):
    return target._replace(field=replace(target.field, truth=points and TrueCurve(tuple(points))))


@pytest.mark.parametrize("look", ["datasheet", "scan", "photo"])
def test_true_curves_are_proved_and_each_with_one_point_moved_is_not(look):
    draft, picture = drawn(look)
    assert failing(draft, picture) == set()
    moved = {}
    for name in ("line", "loop", "marks"):
        target = draft.targets()[name]
        points = list(target.truth.points)
        highest = max(points, key=lambda point: point[1])
        points[points.index(highest)] = (highest[0], highest[1] + 0.08)
        moved[name] = with_truth(target, points)
    assert failing(draft, picture, **moved) == set(moved)


def test_a_truth_that_is_short_absent_or_invented_is_not_proved():
    draft, picture = drawn("datasheet")
    line, loop, lacking = (draft.targets()[name] for name in ("line", "loop", "lacking"))
    wrong = {
        "line": with_truth(line, line.truth.points[:-2]),
        "loop": with_truth(loop, None),
        "lacking": with_truth(lacking, line.truth.points),
    }
    assert failing(draft, picture, **wrong) == set(wrong)


def test_a_stretch_that_is_painted_over_is_missed():
    draft, picture = drawn("datasheet")
    x, y = draft.finish.to_picture(draft.wholes["line"].series[0].points[160])
    image = Image.open(io.BytesIO(picture)).convert("RGB")
    ImageDraw.Draw(image).rectangle((x - 12, y - 12, x + 12, y + 12), "white")
    stream = io.BytesIO()
    image.save(stream, "PNG", compress_level=1)
    assert failing(draft, stream.getvalue()) == {"line"}

"""The proof on the finished picture: it passes what is sound, in every look, and fails what is not."""

import io
from functools import cache

import numpy as np
import pytest
from PIL import Image, ImageDraw

from plotchain.authoring import y_at
from plotchain.suites.engine.draft import Draft
from plotchain.suites.engine.family import Family
from plotchain.suites.engine.item import ProvedItem
from plotchain.suites.engine.looks import LOOKS
from plotchain.suites.guessing import NumberTarget
from tests.support import tiny_families as tiny

# Every kind of read in one look, and the commonest kinds in every look.
CASES = [*zip(tiny.BUILDS[1:], LOOKS, strict=True), *((tiny.twin_axes, look) for look in LOOKS)]
every_case = pytest.mark.parametrize(("build", "look"), CASES)


def family_of(build, look):
    return Family(build.__name__, "custom", build, [look], 5, False)


@cache
def drawn(build, look, seed=0):
    draft = Draft(family_of(build, look), seed, 1, 0, 0)
    return draft, draft.picture()


def failing(draft, picture, targets=None):
    return {problem.split()[0].rstrip(":") for problem in draft.unproved(picture, targets or draft.targets())}


def shown(draft):
    return {name for name, read in draft.reads.items() if read.truth is not None}


def painted(picture, paint):
    image, stream = Image.open(io.BytesIO(picture)).convert("RGB"), io.BytesIO()
    paint(ImageDraw.Draw(image))
    image.save(stream, "PNG", compress_level=1)
    return stream.getvalue()


@every_case
def test_true_values_are_proved_and_each_moved_one_is_not(build, look):
    draft, picture = drawn(build, look)
    assert draft.unproved(picture, draft.targets()) == []
    moved = {
        name: NumberTarget(1.0 if read.truth is None else read.truth + 1.1 * read.margin, read.tolerance)
        for name, read in draft.reads.items()
    }
    assert failing(draft, picture, moved) == set(moved)


@every_case
def test_series_that_are_not_drawn_are_missed(build, look):
    draft = Draft(family_of(build, look), 0, 1, 0, 0)
    draft.sheet.overlay.clear()  # their names are added later, and stay
    assert failing(draft, draft.picture()) >= {name for name in shown(draft) if draft.reads[name].series}


@every_case
def test_a_wrong_coordinate_map_fails(build, look, monkeypatch):
    draft, picture = drawn(build, look)
    right = draft.finish.to_picture
    monkeypatch.setattr(draft.finish, "to_picture", lambda points: right(points) + np.array([7, -5]))
    assert failing(draft, picture)


@pytest.mark.parametrize("look", LOOKS)
def test_a_curve_that_is_painted_over_at_its_read_is_missed(look):
    draft, picture = drawn(tiny.twin_axes, look)
    x, y = draft.finish.to_picture(draft.reads["power"].place)
    hidden = painted(picture, lambda pen: pen.rectangle((x - 18, y - 12, x + 18, y + 12), draft.style.paper))
    assert "power" in failing(draft, hidden)


def test_a_value_is_not_absent_if_its_curve_goes_on():
    draft, picture = drawn(tiny.twin_axes, "textbook")
    curve = draft.reads["beyond"].series[0]
    x, y = draft.finish.to_picture(curve.points[-1])
    longer = painted(picture, lambda pen: pen.line((x, y, x + 55, y - 30), curve.colour, 2))
    assert failing(draft, longer) == {"beyond", "never"}


def test_a_mark_that_is_painted_over_changes_the_count():
    draft, picture = drawn(tiny.lots, "scan")
    x, y = draft.finish.to_picture(draft.reads["squares"].series[0].points[3])
    assert failing(draft, painted(picture, lambda pen: pen.ellipse((x - 8, y - 8, x + 8, y + 8), "white"))) == {
        "squares"
    }


@pytest.mark.parametrize("build", [tiny.record, tiny.lots, tiny.colours])
def test_the_picture_of_another_draw_fails_though_it_has_the_same_look_and_size(build):
    draft, _ = drawn(build, "textbook")
    swapped = Draft(family_of(build, "textbook"), 0, 1, 0, 4).picture()
    assert failing(draft, swapped) >= shown(draft) - {"area", "line", "ring"}


@pytest.mark.parametrize("look", LOOKS)
def test_a_line_says_where_each_answer_lies(look):
    draft, picture = drawn(tiny.twin_axes, look)
    line = ProvedItem(family_of(tiny.twin_axes, look), 0, 1, 0).line_of(draft)
    read, truth = line["reads"]["power"], line["ground_truth"]["power"]
    values, *places = np.transpose(read["scale"])
    assert [np.interp(truth, values, part) for part in places] == pytest.approx(read["place"], abs=0.5)
    assert (values[0], values[-1]) == pytest.approx((0, 200), abs=1.5)
    assert read["other_axis"] == pytest.approx([truth / 4])
    head = draft.reads["head"].series[0]
    assert read["other_curve"] == pytest.approx([4 * y_at(head, 33).truth], abs=0.1)
    image = Image.open(io.BytesIO(picture)).convert("L")
    x, y = map(int, read["place"])
    assert abs(image.getpixel((x, y)) - image.getpixel((x, y + 7))) > 30
    assert max(image.size) <= 1568 and not {"exif", "Software"} & image.info.keys()

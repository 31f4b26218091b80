"""What the engine refuses to ask, and how it deals out items."""

from collections import Counter

import matplotlib
import numpy as np
import pytest

from plotchain import authoring as kit
from plotchain.suites.engine.dice import Dice
from plotchain.suites.engine.drawing.printing import Print
from plotchain.suites.engine.looks.style import style_of

X = np.linspace(0, 10, 201)


@pytest.fixture
def sheet():
    style = style_of("textbook", [], Dice.of(0, "any", 1, 0))
    with matplotlib.rc_context(style.settings()):
        yield kit.Sheet(style)


@pytest.fixture
def ax(sheet):
    ax = sheet.axes((706, 594))  # 60 px to a unit across, and 50 up
    ax.set(xlim=(0, 10), ylim=(0, 10))
    return ax


@pytest.mark.parametrize(
    ("others", "within", "flaw"),
    [
        ([0 * X + 8], 0.2, ""),
        ([0 * X + 8], 0.05, "finer than the picture resolves"),
        ([0 * X + 5.35], 0.2, "within twice the tolerance"),
        ([2 + X], 0.2, ""),
        ([4.55 + 0.15 * X], 0.2, "cannot be followed"),
        ([2 + X, 8 - X], 0.2, "cannot be followed"),
    ],
)
def test_a_read_on_a_curve(sheet, ax, others, within, flaw):
    curve = sheet.curve(ax, X, 0 * X + 5, "A", label="start")
    for other in others:
        sheet.curve(ax, X, other)
    read = kit.y_at(curve, 9, within)
    assert read.truth == pytest.approx(5)
    assert flaw in read.flaw and read.fair == (not flaw)


def test_curves_that_look_different_need_not_cross_clearly(sheet, ax):
    curve = sheet.curve(ax, X, 0 * X + 5, "A", label="start")
    sheet.curve(ax, X, 4.55 + 0.15 * X, pen=1)
    assert kit.y_at(curve, 9, 0.2).fair
    assert kit.crosses_clearly(ax, X, np.array([4.55 + 0.15 * X, 2 + X, X]), 0 * X + 5, [8 - X]).tolist() == [0, 0, 1]


def test_what_is_ambiguous_is_unfair(sheet, ax):
    wave = sheet.curve(ax, X[:161], 5 + np.sin(2 * X[:161]))
    assert "more than once" in kit.x_at(wave, 5.2).flaw
    assert "plainly absent" in kit.y_at(wave, 8.1).flaw
    assert "another is as high" in kit.peak(wave, "x", 0.3).flaw
    assert "finer" in kit.tally(wave, lambda x, y: y.max() > 5.97).flaw
    assert kit.first_fair(kit.y_at(wave, x) for x in (9, 8.1, 2)).truth == pytest.approx(5 + np.sin(4))


@pytest.mark.parametrize(("x", "flaw"), [([2, 3], ""), ([2, 2.1], "touch another"), ([2, 4.9], "of the limit")])
def test_a_count(sheet, ax, x, flaw):
    read = kit.count(sheet.marks(ax, x, [5, 5]), lambda x, y: x < 5)
    assert read.truth == 2
    assert flaw in read.flaw and read.fair == (not flaw)


@pytest.mark.parametrize(("places", "flaw"), [([5, 5.1], "overlap"), ([-3], "cut off")])
def test_text_must_be_legible(sheet, ax, places, flaw):
    for x in places:
        ax.text(x, 5, "words")
    with pytest.raises(kit.Unfair, match=flaw):
        Print(sheet, np.empty((0, 2)), {}, set())


def test_limits_may_not_move_under_a_series(sheet, ax):
    sheet.curve(ax, X, X)
    ax.set_ylim(0, 20)
    with pytest.raises(ValueError, match="changed after a series"):
        Print(sheet, np.empty((0, 2)), {}, set())


@pytest.mark.parametrize("seed", range(4))
def test_thirty_items_cover_each_range_and_three_of_them_ask_for_an_absent_value(seed):
    keys = [(level, number) for level in range(1, 6) for number in range(6)]
    for attempt in (0, 2):
        assert sorted(int(30 * Dice.of(seed, "f", *key, attempt).share("a")) for key in keys) == list(range(30))
    absent = [key for key in keys if Dice.of(seed, "f", *key).absent]
    assert list(Counter(level for level, _ in absent).values()) == [1, 1, 1]
    assert absent == [key for key in keys if Dice.of(seed, "f", *key, 17).absent]
    assert Dice.of(seed, "f", 1, 0).share("a") != Dice.of(seed, "f", 6, 0).share("a")

"""A marker that is found by following its curve, and the curves that count as a read's neighbours."""

import numpy as np
import pytest

from plotchain import authoring as kit
from plotchain.suites.engine.dice import Dice
from plotchain.suites.engine.drawing.sheet import Sheet
from plotchain.suites.engine.looks.style import style_of


def new_sheet():
    return Sheet(style_of("textbook", ["textbook"], Dice(0, "test", 0)))


@pytest.mark.parametrize(
    ("other", "marks", "flaw"),
    [
        ((9, 1), [(8, 5)], ""),
        ((5.3, 4.3), [(9, 5)], "cannot be followed"),
        ((9, 1), [(8, 6)], "the mark is not on A"),
        ((9, 1), [(8, 5), (2, 5)], "another mark touches A"),
    ],
)
def test_a_marker_is_fair_only_if_its_curve_leads_to_it_and_to_no_other(other, marks, flaw):
    sheet = new_sheet()
    ax = sheet.axes()
    ax.set(xlim=(0, 10), ylim=(0, 10))
    curve = sheet.curve(ax, [1, 9.5], [5, 5], "A", label="start")
    sheet.curve(ax, [1, 9.5], other, "B", label="start")
    read = kit.position(sheet.marks(ax, *np.transpose(marks)), "y", on=curve)
    assert flaw in read.flaw and read.fair == (not flaw)


def test_a_curve_beyond_the_centre_of_a_polar_chart_is_no_neighbour():
    sheet = new_sheet()
    ax = sheet.axes(polar=True)
    ax.set(ylim=(0, 10))
    angles = np.linspace(0.5, 1.5, 50)
    read = kit.y_at(sheet.curve(ax, angles, 6, "A"), 1)
    sheet.curve(ax, angles + np.pi, 6, "B", pen=1)
    sheet.curve(ax, angles, 8, "C", pen=2)
    assert read.other_curves() == pytest.approx([8], abs=0.01)

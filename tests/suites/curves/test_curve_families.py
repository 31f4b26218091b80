"""What makes an item of `curves` valid, on any seed. Determinism is in test_item_properties.py."""

import re

import numpy as np
import pytest

from plotchain.suites.curves.definition import CURVES
from plotchain.suites.engine.drawing.sheet import Sheet
from tests.support.any_item import for_any_item


@pytest.fixture
def handed_over(monkeypatch):
    """The values that a family gave to the sheet, by name. The engine's truths come from pixels instead."""
    values = {}

    def noting(draw):
        def noted(sheet, ax, x, y, name, **more):
            values[name] = np.column_stack([x, y]).tolist()
            return draw(sheet, ax, x, y, name, **more)

        return noted

    for method in ("curve", "marks"):
        monkeypatch.setattr(Sheet, method, noting(getattr(Sheet, method)))
    return values


def visible_part(points, field):
    shares = np.array([(field.x_axis.share(x), field.y_axis.share(y)) for x, y in points])
    if field.shape != "points":
        lengths = np.append(0, np.hypot(*np.diff(shares, axis=0).T).cumsum())
        steps = np.union1d(lengths, np.arange(0, lengths[-1], 0.0005))
        shares = np.column_stack([np.interp(steps, lengths, axis) for axis in shares.T])
    inside = (np.abs(shares - 0.5) <= 0.5 + 1e-9).all(axis=1)
    return [(field.x_axis.value(x), field.y_axis.value(y)) for x, y in shares[inside].tolist()]


@pytest.mark.parametrize("family", CURVES.families)
def test_each_truth_is_the_visible_part_of_the_curve_that_its_prompt_names(family, handed_over):
    @for_any_item(2)
    def check(seed, index):
        item = CURVES.make_item(seed, family, index)
        draft = next(item.drafts())
        names = dict(re.findall(r'^- (\w+): .*?"(.*?)"', item.line_of(draft)["prompt"], re.MULTILINE))
        assert names.keys() == draft.wholes.keys()
        assert 1 <= len(names) <= 3
        for key, name in names.items():
            curve = draft.wholes[key].field()
            if curve.truth is None:
                assert name not in [series.name for series in draft.sheet.frames[0].series]
            else:
                assert curve.measure(visible_part(handed_over[name], curve)).largest < 0.003

    check()

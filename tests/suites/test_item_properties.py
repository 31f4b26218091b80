"""What makes an item valid, written once for every family of every suite."""

import importlib
import re

import matplotlib
import pytest

from plotchain.dataset.formulas import evaluate
from plotchain.dataset.prompt import asked_fields
from plotchain.suites.curves.definition import CURVES
from plotchain.suites.engine.item import NOTES
from plotchain.suites.order import Order
from plotchain.suites.v1.definition import V1
from plotchain.suites.v2.definition import V2
from tests.support.any_item import for_any_item

SUITES = {family: suite for suite in (V1, V2, CURVES) for family in suite.families}


def quick_line(family, seed, index):
    """On the engine, the line of the first fair draft, which takes no drawing."""
    item = SUITES[family].make_item(seed, family, index)
    return item.line() if SUITES[family] is V1 else item.line_of(next(item.drafts()))


def second_route(family):
    """A function from `plot_params` to the truths. A v2 family has its own in v2/second_routes/FAMILY.py."""
    if SUITES[family] is V2:
        return importlib.import_module(f"tests.suites.v2.second_routes.{family}").truths
    return getattr(importlib.import_module("tests.suites.v1.second_routes"), family)


def check_prompt(line):
    final, checkpoints = line["generation"]["final_fields"], line["generation"]["checkpoint_fields"]
    assert final and checkpoints and len(final + checkpoints) <= 16
    meanings = re.findall(r"^- \w+: (.*)", line["prompt"], re.MULTILINE)
    assert len(set(meanings)) == len(meanings)
    assert asked_fields(line["prompt"]) == final + checkpoints == list(line["ground_truth"])
    for name, unit in line["units"].items():
        ending = re.escape(f"in {unit}" if unit else "as a plain number")
        assert re.search(rf"^- {name}: .{{10,}}, {ending}$", line["prompt"], re.MULTILINE)


def check_derivations(line):
    for name, formula in line["derivations"].items():
        truth = line["ground_truth"][name]
        assert evaluate(formula, line["ground_truth"]) == (None if truth is None else pytest.approx(truth, rel=1e-9))


def check_second_route(line, route, share):
    """Derived fields may be left out, as their formulas are checked."""
    computed, truths = route(**line["plot_params"]), line["ground_truth"]
    assert truths.keys() - line["derivations"].keys() <= computed.keys() <= truths.keys()
    for name, value in computed.items():
        if truths[name] is None:
            assert value is None, name
            continue
        absolute, relative = line["tolerances"]["plotread"][name]
        assert value == pytest.approx(truths[name], abs=absolute * share, rel=relative * share), name


@pytest.mark.parametrize("family", [*V1.families, *V2.families])
def test_the_prompt_defines_every_field_and_each_truth_holds_by_another_route(family):
    # v2's truths are those of the drawn polylines, and its items take far longer to make.
    examples, share = (6, 1 / 5) if SUITES[family] is V2 else (30, 1 / 30)

    @for_any_item(examples)
    def check(seed, index):
        line = quick_line(family, seed, index)
        check_prompt(line)
        check_derivations(line)
        check_second_route(line, second_route(family), share)
        assert (NOTES in line["prompt"]) == (SUITES[family] is V2)

    check()


@pytest.mark.parametrize("family", SUITES)
def test_an_item_is_the_same_whatever_came_before_and_in_a_suite_of_any_size(family):
    small, large = (Order(SUITES[family].name, 5, size, [family]) for size in (2, 30))
    assert small.item_keys() == large.item_keys()[:2]
    first = small.suite().make_item(5, family, 1)
    line, picture = first.line(), first.picture()
    assert quick_line(family, 6, 1)["ground_truth"] != line["ground_truth"]
    with matplotlib.rc_context({"lines.antialiased": False, "text.color": "red", "font.size": 30}):
        again = large.suite().make_item(5, family, 1)
        assert (again.line(), again.picture()) == (line, picture)

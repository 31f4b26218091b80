"""A further suite is a definition and an entry in the catalog."""

import subprocess
import sys

import pytest

from plotchain import PlotChainError, evaluate, load_dataset
from plotchain.cli import main
from plotchain.suites import catalog
from plotchain.suites.engine.suite import EngineSuite, families_in
from plotchain.suites.order import Order
from tests.support.datasets import write_lines


@pytest.fixture
def third(tmp_path, monkeypatch):
    families = tmp_path / "third_suite" / "families"
    families.mkdir(parents=True)
    (families.parent / "__init__.py").touch()
    (families / "_shared.py").touch()
    (families / "chart.py").write_text("from tests.support.tiny_families import smith as build\nASKS_ABSENT = False\n")
    monkeypatch.syspath_prepend(tmp_path)
    suite = EngineSuite(name="third", package="third_suite", families=families_in("third_suite"), levels=(1, 2))
    monkeypatch.setitem(catalog.SUITES, suite.name, suite)
    yield suite
    for name in [name for name in sys.modules if name.startswith("third_suite")]:
        del sys.modules[name]


def order(suite=None, family=None, levels=None):
    return Order.of(suite, seed=0, per_family=2, family=family, levels=levels)


def test_it_draws_its_own_families_and_no_others(third):
    assert order("third").item_keys() == [("chart", 0), ("chart", 1)]
    assert order("third").suite().manifest_name == "third"


@pytest.mark.parametrize("family", ["sn_curve", "trend_log"])
def test_it_refuses_the_family_of_another_suite(third, family):
    with pytest.raises(PlotChainError, match=f"unknown family '{family}'"):
        order("third", family).suite()


@pytest.mark.parametrize(
    ("family", "levels", "suite"),
    [
        (None, None, "v1"),
        ("sn_curve", None, "v1"),
        (None, "6-8", "v2"),
        ("trend_log", None, "v2"),
        ("pump_head", None, "curves"),
        ("my.module", None, "v2"),
        ("chart", None, "third"),
        ("chart,my.module", None, "third"),
    ],
)
def test_an_order_without_a_suite_is_for_the_one_that_has_its_families(third, family, levels, suite):
    assert order(family=family, levels=levels).suite_name == suite


def test_its_items_are_known_as_its_own(third, tmp_path):
    item = third.make_item(0, "chart", 1)
    line = item.line_of(next(item.drafts())) | {"image_path": "images/0.png"}
    (stored,) = load_dataset(write_lines(tmp_path / "dataset", [line]))
    assert stored.id == "chart_L2_000"
    assert catalog.suite_of(stored) is third


@pytest.mark.parametrize("command", ["generate", "audit"])
def test_the_help_names_it(third, command, capsys):
    with pytest.raises(SystemExit):
        main([command, "--help"])
    assert "v1, v2, curves, third" in " ".join(capsys.readouterr().out.split())


@pytest.mark.parametrize(("family", "suite"), [("datasheet_page", "v2"), ("pump_head", "curves")])
def test_a_run_that_names_the_family_of_another_suite_is_told_which(family, suite):
    with pytest.raises(PlotChainError, match=f"give --suite={suite}$"):
        evaluate("blind", family=family)


def test_no_two_suites_have_a_family_of_the_same_name():
    names = [family for suite in catalog.SUITES.values() for family in suite.families]
    assert len(set(names)) == len(names)


def test_the_catalog_loads_no_heavy_library():
    script = (
        "import sys, plotchain.suites.catalog; print(*{'numpy', 'PIL', 'scipy', 'matplotlib'} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == []

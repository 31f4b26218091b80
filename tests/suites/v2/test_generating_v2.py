"""v2 and users' families through `generate` and `audit`."""

import json
import sys

import pytest

import plotchain
from plotchain.cli import main
from plotchain.suites import built_in
from plotchain.suites.audit import audit
from plotchain.suites.engine.family import Family
from plotchain.suites.engine.geometry import Unfair
from plotchain.suites.engine.item import ProvedItem
from tests.support.tiny_families import twin_axes

OWN_FAMILY = "from tests.support.tiny_families import smith as build\n"


def test_levels_take_turns_and_the_audit_measures_the_stored_truths(tmp_path):
    made = plotchain.generate(tmp_path / "out", family="trend_log", levels="1-2", per_family=3, seed=4, jobs=2)
    assert [item.id for item in made] == ["trend_log_L1_000", "trend_log_L2_000", "trend_log_L1_001"]
    assert (made.manifest["suite"], made[1].difficulty, made[1].generation["level"]) == ("v2", "level2", 2)
    assert json.loads(built_in.answer("blind", made[0], b"", ""))["first_m3"] > 0

    lines = [json.loads(line) for line in (made.root / "plotchain.jsonl").read_text().splitlines()]
    lines[0]["ground_truth"]["first_m3"] += lines[0]["tolerances"]["plotread"]["first_m3"][0]
    lines[2]["generation"]["attempt"] = "first"
    (made.root / "plotchain.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))
    moved, unknown = audit(made.root)[-1].findings
    assert moved.startswith("trend_log_L1_000: first_m3 measures")
    assert unknown.startswith('trend_log_L1_001: "generation" does not say')


def test_a_users_family_is_imported_by_the_audit_only_when_it_is_named(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "own_chart.py").write_text(OWN_FAMILY)
    assert main(["generate", "--family=own_chart", "--per-family=1", "--out=out"]) == 0
    assert plotchain.load_dataset("out").manifest["suite"] == "custom+own_chart"
    del sys.modules["own_chart"]
    assert main(["audit", "out"]) == 0
    assert "to check own_chart, give each module with --family" in capsys.readouterr().out
    assert "own_chart" not in sys.modules
    assert main(["audit", "out", "--family=own_chart"]) == 0
    assert "every field of 1 of 1" in capsys.readouterr().out


def test_the_audit_refuses_an_unknown_family_before_it_reads_the_dataset(tmp_path):
    with pytest.raises(plotchain.PlotChainError, match="unknown family"):
        audit(tmp_path / "no dataset", family="no_such_family")


def test_an_item_that_cannot_be_drawn_in_its_look_gets_another_in_the_end():
    def build(dice, level, sheet):
        if sheet.style.name == "datasheet":
            raise Unfair("not in this look")
        return twin_axes(dice, level, sheet)

    family = Family("choosy", "custom", build, ("datasheet", "textbook"), highest_level=5, asks_absent=False)
    drafts = [next(ProvedItem(family, 0, 1, number).drafts()) for number in range(4)]
    assert {draft.look for draft in drafts} == {"textbook"}
    assert {draft.attempt >= 30 for draft in drafts} == {False, True}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--family=trend_log --levels=6-20", "trend_log cannot be drawn fairly at level 20: its highest level is 8"),
        ("--levels=3-1", "levels are whole numbers"),
        ("--suite=v1 --levels=2", "suite v1 has no levels"),
        ("--suite=v1 --family=trend_log", "suite v1 has no family"),
        ("--family=trend_lg", "unknown family"),
        ("--family=json", "is no family"),
        ("--family=a/b.py", "is no import name"),
    ],
)
def test_what_cannot_be_drawn_is_refused_in_one_line(tmp_path, capsys, options, message):
    assert main(["generate", f"--out={tmp_path / 'out'}", *options.split()]) == 4
    (said,) = capsys.readouterr().err.splitlines()
    assert message in said
    assert list(tmp_path.iterdir()) == []


def test_a_family_of_v1_can_be_chosen(tmp_path):
    made = plotchain.generate(tmp_path / "out", family=["sn_curve"], per_family=1)
    assert ([item.id for item in made], made.manifest["suite"]) == (["sn_curve_000"], "v1")

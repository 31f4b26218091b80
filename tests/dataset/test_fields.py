"""Fields: what they make of an item, a period, and tolerances that mean nothing."""

import json

import pytest

from plotchain import PlotChainError, Policy, Tolerance, load_dataset, load_policy, score_reply
from plotchain._util.installation import frozen_suite
from plotchain.dataset.prompt import answer_schema
from tests.support.datasets import line, write_lines


def dataset_with(folder, truth, tolerance, **changes):
    entry = line(ground_truth={"v": truth}, tolerances={"v": tolerance}, derivations=None, **changes)
    return load_dataset(write_lines(folder, [entry]))


def scored(dataset, answer):
    return score_reply(dataset[0], json.dumps({"v": answer})).fields["v"]


def test_an_item_shows_its_fields_by_name(tmp_path):
    generation = {"final_fields": ["width"], "checkpoint_fields": ["cp_high", "cp_low"]}
    truths = {"cp_low": 50, "width": 100, "cp_high": None, "spare": 7}
    (item,) = load_dataset(
        write_lines(tmp_path, [line(generation=generation, ground_truth=truths, units={"width": "Hz"})])
    )
    assert item.fields == ("width", "cp_high", "cp_low")
    assert item.final_fields == ("width",)
    assert item.checkpoint_fields == ("cp_high", "cp_low")
    assert item.truth == truths
    assert item.tolerances == {"plotread": {"width": Tolerance(5, 0), "cp_low": Tolerance(2, 0)}, "strict": {}}
    assert item.derivations == {"width": "cp_high - cp_low"}
    assert item.units == {"width": "Hz"}
    assert item.generation == generation


def test_fields_and_their_names_give_the_same_schema():
    item = load_dataset(verify=False)[0]
    assert answer_schema(item.asked) == answer_schema(item.fields)
    assert answer_schema(item.asked)["properties"]["bandwidth_hz"] == {"type": ["number", "null"]}


@pytest.mark.parametrize(
    ("suite", "digests"),
    [
        ("v1", ["fc63715ddf", "699afad993", "73ce5c661d8ac9ff"]),
        ("v2", ["8df853b3a9", "d485ace192", "5813c1645e8c20bf"]),
    ],
)
def test_digests_never_change(suite, digests):
    dataset = load_dataset(frozen_suite(suite), verify=False)
    assert [dataset.digest[:10], Policy.built_in("strict").digest(dataset)[:10], dataset[0].digest] == digests


@pytest.mark.parametrize(
    ("answer", "passed", "error"),
    [
        (359, True, 0),
        (1, True, 2 / 3),
        (2, True, 1),
        (-4, True, -1),
        (721, True, 2 / 3),
        (5, False, 2),
        (-7, False, -2),
    ],
)
def test_a_value_with_a_period_wraps(tmp_path, answer, passed, error):
    field = scored(dataset_with(tmp_path, 359, [3, 0], period={"v": 360}), answer)
    assert field.passed == passed
    assert field.error == pytest.approx(error)
    assert field.answer == answer


def test_a_period_changes_the_policys_digest_but_not_what_is_asked(tmp_path):
    plain = dataset_with(tmp_path / "plain", 359, [3, 0])
    wrapping = dataset_with(tmp_path / "wrapping", 359, [3, 0], period={"v": 360})
    assert wrapping.digest == plain.digest
    assert Policy.built_in("plotread").digest(wrapping) != Policy.built_in("plotread").digest(plain)


@pytest.mark.parametrize(
    ("period", "message"), [({"v": 0}, "above 0"), ({"v": "a turn"}, "above 0"), ({"w": 360}, "names 'w', no field")]
)
def test_a_bad_period_is_named_with_its_line(tmp_path, period, message):
    with pytest.raises(PlotChainError, match=f"plotchain.jsonl:1: .*{message}"):
        dataset_with(tmp_path, 359, [3, 0], period=period)


@pytest.mark.parametrize(
    ("truth", "tolerance", "changes", "message"),
    [
        (0, [0, 0.05], {}, "is 5% of 0, which allows only exactly 0; give an absolute tolerance"),
        (4.2, [0, 5], {}, "is 500% of the value"),
        (4.2, {"rel": 1}, {}, "is 100% of the value"),
        (90, [180, 0], {"period": {"v": 360}}, "covers the whole period of 360"),
    ],
)
def test_a_meaningless_tolerance_loads_and_is_named(tmp_path, truth, tolerance, changes, message):
    dataset = dataset_with(tmp_path, truth, tolerance, **changes)
    (found,) = Policy.built_in("plotread").meaningless_tolerances(dataset)
    assert found.startswith(f"{tmp_path / 'plotchain.jsonl'}:1: the tolerance of 'v' {message}")


@pytest.mark.parametrize(("truth", "tolerance"), [(0, [0, 0]), (0, [0.1, 0.05]), (None, [0, 5]), (0.1, [1, 0.99])])
def test_other_tolerances_are_sound_at_any_scale(tmp_path, truth, tolerance):
    dataset = dataset_with(tmp_path, truth, tolerance)
    assert Policy.built_in("plotread").meaningless_tolerances(dataset) == []
    assert Policy("wide", "plotread", scale=100).meaningless_tolerances(dataset) == []


@pytest.mark.parametrize(("rule", "problems"), [("v = [0.1, 0]", 0), ("scale = 2", 1), ("v = { rel = 0.1 }", 1)])
def test_only_a_policy_with_a_sound_tolerance_cures_a_meaningless_one(tmp_path, rule, problems):
    dataset = dataset_with(tmp_path, 0, [0, 0.05])
    (tmp_path / "policy.toml").write_text(f"[families.alpha]\n{rule}")
    assert len(load_policy(tmp_path / "policy.toml", dataset).meaningless_tolerances(dataset)) == problems


@pytest.mark.parametrize("suite", ["v1", "v2"])
@pytest.mark.parametrize("policy", ["plotread", "strict"])
def test_the_bundled_suites_have_no_meaningless_tolerance(suite, policy):
    assert Policy.built_in(policy).meaningless_tolerances(load_dataset(frozen_suite(suite), verify=False)) == []


@pytest.mark.parametrize(
    ("unit", "truth", "answer", "mistake"),
    [
        ("°", 1, 361, "full_turn"),
        ("degrees", 180, -180, "full_turn"),
        ("rad", 4, -2.28, "full_turn"),
        ("°", 90, -90, "sign"),
        ("°C", 400, 40, None),
        ("", 400, 40, None),
    ],
)
def test_only_an_angle_misses_by_a_full_turn(tmp_path, unit, truth, answer, mistake):
    assert scored(dataset_with(tmp_path, truth, [2, 0], units={"v": unit}), answer).mistake == mistake


def test_a_period_that_names_no_field_may_be_the_users_own_key(tmp_path):
    dataset = dataset_with(tmp_path, 359, [3, 0], period=360)
    assert not scored(dataset, 1).passed
    assert "plotchain.jsonl:1: no value wraps" in dataset.notices[0]

import json

import pytest

from plotchain import load_dataset, score_reply
from plotchain.dataset import formulas


@pytest.mark.parametrize(
    ("width", "low", "high", "cause", "wrong_reads"),
    [
        (100, 50, 150, None, False),
        (130, 50, 180, "perception", False),
        (200, 50, 150, "reasoning", False),
        (300, 50, 180, "both", False),
        (300, None, None, "both", False),
        (None, 50, 150, "no_answer", False),
        (100, 70, 170, None, True),
    ],
)
def test_causes(work, width, low, high, cause, wrong_reads):
    reply = json.dumps({"width": width, "cp_low": low, "cp_high": high})
    fields = score_reply(load_dataset(work.dataset)[0], reply).fields
    assert (fields["width"].cause, fields["width"].wrong_reads) == (cause, wrong_reads)
    assert fields["cp_high"].cause is None


def test_a_cut_off_reply_answers_nothing_even_with_a_whole_draft_in_it(work):
    score = score_reply(load_dataset(work.dataset)[0], '{"width": 100} but wait', ending="truncated")
    assert (score.status, score.passed, score.fields["width"].cause) == ("truncated", False, "no_answer")


def test_planted_misreadings_and_slips_are_told_apart_throughout_the_frozen_suite():
    families = set()
    for item in load_dataset():
        for name in item.final_fields:
            truth, tolerance = item.truth[name], item.tolerances["plotread"][name]
            off = {**item.truth, name: truth + 1.5 * tolerance.margin(truth)}
            cause = score_reply(item, json.dumps(off)).fields[name].cause
            assert cause == ("reasoning" if name in item.derivations else "perception"), (item.id, name)
            if name in item.derivations:
                families.add(item.family)
                assert set(_causes_of_misreadings(item, name)) == {"perception"}, (item.id, name)
    assert families >= {"bandpass_response", "iv_resistor", "step_response", "time_waveform", "transfer_characteristic"}


def _causes_of_misreadings(item, name):
    for read in formulas.inputs(item.derivations[name]):
        for margins in (-8, -3, 3, 8):
            answers = dict(item.truth)
            answers[read] += margins * item.tolerances["plotread"][read].margin(answers[read])
            answers[name] = formulas.evaluate(item.derivations[name], answers)
            field = score_reply(item, json.dumps(answers)).fields[name]
            if answers[name] is not None and not field.passed:
                yield field.cause


@pytest.mark.parametrize("formula", ["1 / a", "sqrt(a - 1)", "9 ** 9 ** 9 ** 9", "(a - 1) ** 0.5", "a + absent"])
def test_arithmetic_without_a_result_gives_none(formula):
    assert formulas.evaluate(formula, {"a": 0}) is None


@pytest.mark.parametrize("formula", ["open('x')", "a.real", "[a]", "a +", "'text'", "sqrt(a, a)", "-" * 600 + "a"])
def test_only_arithmetic_is_a_formula(formula):
    with pytest.raises(ValueError, match=r"cannot use|not a formula|limit"):
        formulas.inputs(formula)

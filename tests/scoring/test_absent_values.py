"""Values that the plot does not show, the size of an error, and what a wrong number agrees with."""

import pytest

from plotchain import load_dataset, score_reply
from plotchain.running.request import build_requests
from tests.support.datasets import line, number_of, write_lines
from tests.support.reports import report_of

ABSENT = {"ground_truth": {"width": None, "cp_low": 50, "cp_high": None}, "tolerances": {"cp_low": [2, 0]}}


def item_with(tmp_path, **changes):
    return load_dataset(write_lines(tmp_path, [line(0, **changes)]))[0]


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ('{"width": null}', None),
        ('{"width": 0}', "invented"),
        ('{"cp_low": 50}', "no_answer"),
        ('{"width": "17 to 20"}', "format"),
        ("", "no_answer"),
        ('{"width": null', "no_answer"),
    ],
)
@pytest.mark.parametrize("policy", ["plotread", "strict"])
def test_a_null_truth_passes_only_on_an_explicit_null(tmp_path, reply, cause, policy):
    tolerances = {"plotread": {"cp_low": [2, 0]}, "strict": {"cp_low": [1, 0]}}
    score = score_reply(item_with(tmp_path, **ABSENT | {"tolerances": tolerances}), reply, policy)
    assert (score.passed, score.fields["width"].cause, score.fields["width"].error) == (cause is None, cause, None)


def test_no_prompt_tells_which_fields_are_absent(tmp_path):
    dataset = load_dataset(write_lines(tmp_path, [line(0), line(1, **ABSENT)]))
    assert dataset[0].prompt == dataset[1].prompt
    assert build_requests(dataset, "given-checkpoints")[1].prompt.endswith("Use them:\n- cp_low = 50")


def test_the_report_counts_inventions_and_abstentions(tmp_path):
    dataset = write_lines(tmp_path, [line(0, **ABSENT), line(1, **ABSENT), line(2), line(3), line(4)])
    replies = ['{"width": 7}', '{"width": null}', '{"width": null}', '{"cp_low": 50}', '{"width": 104}']
    report = report_of(dataset, lambda image: replies[number_of(image)])
    assert report["absent_values"] == {
        "invented": {"count": 1, "total": 2, "rate": 1 / 2},
        "abstained": {"count": 1, "total": 3, "rate": 1 / 3},
    }


@pytest.mark.parametrize(
    ("tolerance", "answer", "error"),
    [(5, 100, 0), (5, 97.5, -0.5), (5, 105, 1), (5, 1e300, 1e6), (0, 100, 0), (0, 99, -1e6)],
)
def test_an_error_is_in_tolerances_and_always_finite(tmp_path, tolerance, answer, error):
    item = item_with(tmp_path, tolerances={"width": [tolerance, 0], "cp_low": [2, 0], "cp_high": [2, 0]})
    assert score_reply(item, f'{{"width": {answer}}}').fields["width"].error == error


@pytest.mark.parametrize(
    ("answer", "mistake"),
    [
        (131, "other_curve"),
        (42, "other_axis"),
        (0.101, "unit_prefix"),
        (1e8, "unit_prefix"),
        (-98, "sign"),
        (70, None),
        (101, None),
    ],
)
def test_a_wrong_number_is_matched_with_its_likely_source(tmp_path, answer, mistake):
    item = item_with(tmp_path, reads={"width": {"other_curve": [10, 130, "junk"], "other_axis": [40]}})
    assert score_reply(item, f'{{"width": {answer}}}').fields["width"].mistake == mistake

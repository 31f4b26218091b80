"""What a newcomer reads first: the task, the conclusion and the next step, the same in every kind of output."""

import json

import pytest

from plotchain import judge
from plotchain.reporting import relative_errors
from plotchain.reporting.render import markdown, wording
from plotchain.reporting.render.html_text import explained
from plotchain.reporting.render.run_contents import run_contents
from plotchain.reporting.render.run_opening import run_opening
from tests.support.datasets import every_fourth_wrong, line, number_of, right, write_dataset, write_lines, wrong
from tests.support.reports import report_of


def gated(report, *baseline, **limits):
    return run_opening(report | {"gate": judge(report, *baseline, **limits)}, "run.json")


def steps(opening):
    return " ".join(opening.steps_off_the_page)


def test_a_run_says_what_was_asked_of_whom_and_how_to_go_on(work):
    report = report_of(work.dataset, every_fourth_wrong, label="Autumn release")
    opening = run_opening(report, "run.json")
    assert opening.asked.startswith("Autumn release (gpt-test) had to read values from plots: 8 items")
    assert opening.headline == "Autumn release passed 6 of 8 items (75.0%)."
    assert "Look at the 2 failing items" in steps(opening)
    summary = markdown.run_summary(run_contents(report, None, "run.json"))
    assert summary.index("had to read") < summary.index("passed 6 of 8") < summary.index("`plotchain accept run.json`")
    assert "**Tolerance.**" in summary
    assert "click" not in summary.lower()


def test_each_verdict_has_its_own_conclusion_and_next_step(work):
    good = report_of(work.dataset, right, "gpt-good")
    poor = report_of(work.dataset, wrong, "gpt-poor")
    regressed = gated(poor, good)
    assert regressed.headline == "gate: REGRESSED. gpt-poor reads these plots worse than the baseline, gpt-good."
    assert regressed.evidence[0].text == "It passed 0 of 8 items (0.0%), where the baseline passed 100.0%."
    assert steps(regressed).startswith("Do not switch")
    passed = gated(good, poor)
    assert passed.conclusion == "Nothing shows that gpt-good reads these plots worse than the baseline, gpt-poor."
    assert steps(passed).startswith("Go ahead")


@pytest.mark.parametrize(("items", "is_too_few"), [(8, True), (100, False)])
def test_a_pass_on_few_items_asks_for_more_plots(tmp_path, items, is_too_few):
    dataset = write_dataset(tmp_path, items)
    passed = gated(report_of(dataset, right, "gpt-new"), report_of(dataset, right, "gpt-old"))
    assert passed.verdict == "gate: PASS"
    assert ("test more plots" in steps(passed)) == is_too_few


def test_a_run_under_the_floor_is_not_called_worse_than_an_equal_baseline(work):
    poor = report_of(work.dataset, every_fourth_wrong)
    opening = gated(poor, poor, min_pass_rate=90)
    assert opening.conclusion == "gpt-test falls short of the pass rate of 90% that you require."
    assert "accept" not in steps(opening), "a new baseline would not lift it over the floor"


def test_an_outage_gives_no_result_and_names_what_settles_it(work):
    broken = report_of(work.dataset, lambda image: None)
    assert run_opening(broken).conclusion == "gpt-test gave no reply, so there is no result."
    for opening in (run_opening(broken), gated(broken, report_of(work.dataset, right))):
        assert steps(opening) == "No reply for 8 items: run the same command again."
        assert opening.mood == "unsure"


def test_errors_are_given_in_percent_of_the_true_value(work):
    report = report_of(work.dataset, lambda image: json.dumps({"width": 1.02 * (100 + number_of(image))}))
    assert "off by 2% of the true value" in run_opening(report).evidence[0].text


def test_an_angle_is_off_by_the_short_way_round_and_a_truth_of_zero_has_no_percent(work):
    angle = {"ground_truth": {"width": 350}, "tolerances": {"width": [5, 0]}, "derivations": None}
    write_lines(
        work.dataset, [line(0, **angle, period={"width": 360}), line(1, **angle | {"ground_truth": {"width": 0}})]
    )
    errors = relative_errors.of_numbers(report_of(work.dataset, lambda image: '{"width": 4}')["items"])
    assert errors["answers"] == 1
    assert errors["median"] == pytest.approx(14 / 350)


def test_a_large_ratio_has_no_false_precision():
    errors = {"ratio": 1170.97, "ci95": [812.3, 1688.1], "significant": True, "medians_under_floor": None}
    assert wording.error_ratio(errors) == "1,200 times (810 to 1,700)"


@pytest.mark.parametrize("path", ["reports/gpt-5.4@take-2+no-image.json", "'my runs (old)/a,b.json'"])
def test_a_command_is_set_as_code_whatever_the_report_is_called(path):
    sentence = f"Run `plotchain accept {path}`."
    assert explained(sentence).startswith("Run <code>plotchain accept")
    assert markdown.bullets([sentence]) == f"- {sentence}"


def test_terms_and_links_leave_the_text_as_it_was():
    text = "<b>baseline</b>, gate. 3 items & my_items, --take=NAME"
    html = explained(text, {"3 items": {"family": '"><x'}})
    assert html.striptags() == text
    assert html.count("<button") == 2
    assert "<x" not in html


def test_a_family_that_both_runs_fail_whole_is_named(work):
    write_lines(work.dataset, [line(number) for number in range(10)])
    report = report_of(work.dataset, lambda image: wrong(image) if number_of(image) % 2 else right(image))
    assert "No run passes any item of beta." in [sentence.text for sentence in gated(report, report).evidence]

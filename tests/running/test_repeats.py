from collections import Counter

import pytest

from plotchain import judge, load_report
from tests.support.datasets import number_of, right, wrong
from tests.support.reports import report_of


def flaky_on(numbers):
    """Wrong the second time that it is asked about these items."""
    asked = Counter()

    def read(image, prompt=""):
        asked[image] += 1
        return wrong(image) if number_of(image) in numbers and asked[image] == 2 else right(image)

    return read


def test_repeats_are_recorded_resumed_costed_and_replayed(work, server, record):
    read = flaky_on([5, 2])
    server.respond = lambda seen: read(seen.image)
    record()
    assert "16 calls to make" in record("--repeats=3", "--dry-run")[1]
    live = work.pytest(*server.options(), "--repeats=3", "-n4", "-v")
    assert (live.status, len(server.seen), live.report["sources"]) == (
        1,
        24,
        {"live": 16, "replayed": 8, "computed": 0},
    )
    assert live.report["cost"]["usd"] == pytest.approx(24 * 0.0028)
    assert "2 flaky: item_002, item_005" in live.output and "1 of 3 repeats failed" in live.output

    replay = work.pytest("--model=gpt-4.1", "--replay", "--repeats=3", "-n2")
    stability = load_report(work.report)["stability"]
    assert (len(replay.report["items"]), stability["repeats"], stability["flaky"]) == (8, 3, ["item_002", "item_005"])
    assert (stability["mean_pass_rate"], stability["pass_every_time"]["rate"]) == (pytest.approx(22 / 24), 6 / 8)
    assert work.pytest("--model=gpt-4.1", "--replay", "--repeats=4").status == 2


def test_repeating_the_same_answers_adds_no_certainty(work):
    def read(image):
        return wrong(image) if number_of(image) < 3 else right(image)

    once, often = (report_of(work.dataset, read, repeats=repeats) for repeats in (1, 10))
    assert once["totals"] == often["totals"]
    baseline = report_of(work.dataset, right, repeats=5)
    repeated, single = judge(often, baseline), judge(once, report_of(work.dataset, right))
    assert repeated["overall"] == single["overall"]
    assert repeated["precision"]["p"] == pytest.approx(single["precision"]["p"])


def test_a_flaky_item_is_partly_lost_whichever_side_has_the_repeats(work):
    steady, flaky = report_of(work.dataset, right), report_of(work.dataset, flaky_on([1]), repeats=4)
    assert (judge(flaky, steady)["overall"]["lost"], judge(flaky, steady)["lost"]) == (0.25, ["item_001"])
    assert judge(steady, flaky)["overall"]["gained"] == 0.25

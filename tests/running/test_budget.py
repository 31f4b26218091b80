"""At most one call may pass --max-cost."""

from contextlib import ExitStack
from dataclasses import replace

import pytest

from plotchain.models.cost import PriceList
from plotchain.models.failures import Transient
from plotchain.models.names import Model
from plotchain.models.settings import Settings
from plotchain.running.calling.budget import Budget
from plotchain.running.calling.control import Control, RunStopped
from tests.support.calling_bench import CALL, PRICES, REPLY, Bench, in_turn

TIMED_OUT = Transient("timed out", may_be_billed=True)


class MustWait(Exception):
    pass


class ClockThatNeverWaits:
    def monotonic(self):
        return 0

    def sleep(self, seconds):
        raise MustWait


def calls_at_once(limit, call=CALL, after=REPLY):
    budget = Budget(Control(print, ClockThatNeverWaits()), PRICES, limit)
    if after:
        budget.charge(after)
    with ExitStack() as in_flight:
        for started in range(8):
            try:
                in_flight.enter_context(budget.reserved(call))
            except MustWait:
                return started
    return 8


# A reply costs $0.02, and one that runs to the cap $1.65.
@pytest.mark.parametrize(("limit", "expected"), [(0.25, 1), (1.68, 1), (1.70, 2), (5, 4), (12, 8), (None, 8)])
def test_after_a_cheap_reply_the_others_in_flight_still_count_at_their_worst(limit, expected):
    assert calls_at_once(limit) == expected


def test_the_worst_case_follows_the_cap_that_is_sent():
    assert calls_at_once(1, replace(CALL, settings=Settings(max_output_tokens=1000))) == 8
    assert calls_at_once(12, replace(CALL, settings=Settings(extra={"max_tokens": 100_000}))) == 2


def test_the_first_call_goes_alone():
    assert calls_at_once(1000, after=None) == 1


def test_attempts_of_unknown_cost_are_counted_without_a_limit_too():
    half_counted = Transient("broke off", billed=replace(REPLY, output_tokens=None))
    bench = Bench(in_turn(TIMED_OUT, Transient("busy"), half_counted, Transient("failed", billed=REPLY)))
    assert bench.call() == REPLY
    assert bench.budget.unpriced_attempts == 2
    assert bench.budget.failed_attempts_usd == pytest.approx(0.02)


def test_timeouts_use_up_the_limit_at_their_worst():
    bench = Bench(lambda call: TIMED_OUT, limit=3)
    with pytest.raises(RunStopped, match=r"2 failed attempts may have been billed up to \$3\.28"):
        bench.call()
    assert len(bench.attempts) == 2


def test_timeouts_at_an_unknown_price_do_not_go_on():
    bench = Bench(lambda call: TIMED_OUT, limit=3, prices=PriceList(Model.parse("azure:prod"), None))
    with pytest.raises(RunStopped, match="pass --price"):
        bench.call()
    assert len(bench.attempts) == 2

"""When a call is tried again, on a simulated clock."""

from dataclasses import replace
from itertools import pairwise

import pytest

from plotchain.models.failures import CallFailed, RateLimited, Transient
from plotchain.running.calling import retry
from tests.support.calling_bench import CALL, REPLY, Bench, in_turn


def gaps(bench):
    return [later - earlier for earlier, later in pairwise(bench.times)]


def test_the_wait_doubles_up_to_a_bound():
    bench = Bench(in_turn(*[Transient("busy")] * 7))
    assert bench.call() == REPLY
    for gap, longest in zip(gaps(bench), [1, 2, 4, 8, 16, 16, 16], strict=True):
        assert longest / 2 <= gap <= longest + 0.01


def test_a_call_gives_up_after_the_longest_wait():
    bench = Bench(lambda call: Transient("busy"), max_wait_s=90)
    assert isinstance(bench.call(), CallFailed)
    assert bench.clock.now == pytest.approx(90, abs=0.1)


@pytest.mark.parametrize("kind", [Transient, RateLimited])
def test_the_servers_delay_is_obeyed(kind):
    bench = Bench(in_turn(kind("later", 40)))
    assert bench.call() == REPLY
    assert 40 <= gaps(bench)[0] < 41


def test_later_calls_only_look_whether_a_server_is_back():
    bench = Bench(lambda call: Transient("down"), max_wait_s=90)
    for _ in range(retry.FAILURES_UNTIL_DOWN):
        bench.call()
    assert bench.clock.now == pytest.approx(90 + 4 * retry.WAIT_WHILE_DOWN_S, abs=0.1)
    assert "the server stays down" in bench.control.stopped.reason


def test_a_call_keeps_its_patience_while_others_get_through():
    other = replace(CALL, prompt="Another.")

    def respond(call):
        if call == other or bench.clock.now > 600:
            return REPLY
        bench.call(other)
        return Transient("busy")

    bench = Bench(respond, max_wait_s=90)
    assert bench.call() == REPLY


def test_attempts_that_are_billed_are_few():
    bench = Bench(lambda call: Transient("finish reason OTHER", billed=REPLY))
    assert isinstance(bench.call(), CallFailed)
    assert len(bench.attempts) == 3


def test_rpm_spaces_the_requests():
    bench = Bench(in_turn(), rpm=6)
    for _ in range(3):
        bench.call()
    assert gaps(bench) == pytest.approx([10, 10], abs=0.01)


def test_the_run_finds_a_servers_pace_and_says_so():
    admitted = [-2]

    def one_in_two_seconds(call):
        if bench.clock.now - admitted[-1] < 2:
            return RateLimited("Too many requests")
        admitted.append(bench.clock.now)
        return REPLY

    bench = Bench(one_in_two_seconds)
    assert [bench.call() for _ in range(100)] == [REPLY] * 100
    assert len(bench.attempts) < 200
    assert bench.clock.now < 1.25 * 200
    assert any("limits the rate" in notice for notice in bench.said)

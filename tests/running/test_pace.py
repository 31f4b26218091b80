"""The pace against several kinds of rate limit, on a simulated clock."""

import heapq
import random
from types import SimpleNamespace

import pytest

from plotchain.running.calling.control import Control
from plotchain.running.calling.pace import Pace


def sliding(calls, seconds, counts_refusals=False):
    seen = []

    def admits(now):
        fits = len(seen) < calls or now - seen[-calls] >= seconds
        seen.extend([now] * (fits or counts_refusals))
        return fits

    return admits


def fixed(calls, seconds):
    seen = []

    def admits(now):
        seen.append(now // seconds)
        return seen.count(seen[-1]) <= calls

    return admits


def bucket(rate, size):
    state = SimpleNamespace(tokens=size, at=0)

    def admits(now):
        state.tokens, state.at = min(size, state.tokens + (now - state.at) * rate), now
        fits = state.tokens >= 1
        state.tokens -= fits
        return fits

    return admits


class Traffic:
    """A clock that gives the pace each response when its time has come."""

    def __init__(self):
        self.now = 0.0
        self.said = []
        self.in_flight = []
        self.pace = Pace(Control(self.said.append, self), None)

    def monotonic(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds + 1e-4
        while self.in_flight and self.in_flight[0][0] <= self.now:
            _, turn, admitted = heapq.heappop(self.in_flight)
            if admitted:
                self.pace.note_reply()
            else:
                self.pace.note_refusal(turn, 0)


def simulate(admits, items, latency_s, concurrency=64):
    """Returns the seconds until the last item was admitted, the requests made, and what the run said."""
    traffic = Traffic()
    jitter = random.Random(0)
    while items:
        while len(traffic.in_flight) >= concurrency:
            traffic.sleep(0.01)
        traffic.sleep(0)
        turn = traffic.pace.wait_for_turn()
        admitted = admits(traffic.now)
        takes_s = (latency_s if admitted else 0.02) * jitter.uniform(0.5, 1.5)
        heapq.heappush(traffic.in_flight, (traffic.now + takes_s, turn, admitted))
        if admitted:
            items -= 1
    return traffic.now, turn, traffic.said


LIMITS = {
    "sliding second": (lambda: sliding(2, 1), 2),
    "fixed second": (lambda: fixed(2, 1), 2),
    "even spacing": (lambda: bucket(2, 1), 2),
    "bucket": (lambda: bucket(2, 10), 2),
    "fast bucket": (lambda: bucket(10, 10), 10),
    "slow bucket": (lambda: bucket(0.25, 2), 0.25),
    "sliding minute": (lambda: sliding(50, 60), 50 / 60),
    "fixed minute": (lambda: fixed(50, 60), 50 / 60),
}


@pytest.mark.parametrize("latency_s", [0.02, 2, 20])
@pytest.mark.parametrize("kind", LIMITS)
def test_it_uses_most_of_a_limit_with_few_refusals(kind, latency_s):
    limit, rate = LIMITS[kind]
    seconds, requests, said = simulate(limit(), 240, latency_s)
    assert seconds <= 1.25 * 240 / min(rate, 64 / latency_s)
    assert requests <= 2 * 240
    assert "limits the rate" in said[0]


def test_it_gets_through_where_refusals_count_against_the_limit():
    assert simulate(sliding(2, 1, counts_refusals=True), 240, 0.2)[0] <= 2 * 120


def test_it_is_back_at_full_speed_once_the_limit_is_gone():
    limited = bucket(0.5, 1)
    seconds, _, said = simulate(lambda now: now > 100 or limited(now), 1000, 0.1)
    assert seconds < 170
    assert "full speed" in said[-1]

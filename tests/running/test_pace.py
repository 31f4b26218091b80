"""The pace against several kinds of rate limit, on a simulated clock."""

import heapq
import random
from types import SimpleNamespace

import pytest

from plotchain.running.calling import pace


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


def simulate(monkeypatch, admits, items, latency_s, concurrency=64):
    """The seconds until the last item was admitted, the requests made, and what the run said."""
    clock, events, said, jitter = SimpleNamespace(now=0.0, busy=0), [], [], random.Random(0)

    def pause(seconds=0):
        clock.now += seconds + 1e-4
        while events and events[0][0] <= clock.now:
            _, turn, admitted = heapq.heappop(events)
            paced.note_reply() if admitted else paced.note_refusal(turn, 0)
            clock.busy -= 1

    monkeypatch.setattr(pace, "time", SimpleNamespace(monotonic=lambda: clock.now))
    paced = pace.Pace(SimpleNamespace(pause=pause, notify=said.append), None)
    while items:
        while clock.busy >= concurrency:
            pause(0.01)
        turn = paced.wait_for_turn()
        admitted = admits(clock.now)
        heapq.heappush(
            events, (clock.now + (latency_s if admitted else 0.02) * jitter.uniform(0.5, 1.5), turn, admitted)
        )
        items, clock.busy = items - admitted, clock.busy + 1
    return clock.now, turn, said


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
def test_it_uses_most_of_a_limit_with_few_refusals(monkeypatch, kind, latency_s):
    limit, rate = LIMITS[kind]
    seconds, requests, said = simulate(monkeypatch, limit(), 240, latency_s)
    assert seconds <= 1.25 * 240 / min(rate, 64 / latency_s) and requests <= 2 * 240
    assert "limits the rate" in said[0]


def test_it_gets_through_where_refusals_count_against_the_limit(monkeypatch):
    assert simulate(monkeypatch, sliding(2, 1, counts_refusals=True), 240, 0.2)[0] <= 2 * 120


def test_it_is_back_at_full_speed_once_the_limit_is_gone(monkeypatch):
    limited = bucket(0.5, 1)
    seconds, _, said = simulate(monkeypatch, lambda now: now > 100 or limited(now), 1000, 0.1)
    assert seconds < 170 and "full speed" in said[-1]

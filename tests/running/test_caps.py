"""A server that rejects the default output cap."""

from dataclasses import replace

import pytest

from plotchain.models.failures import CallFailed, NeedsAdjustment
from plotchain.models.reply import Reply
from plotchain.models.settings import Settings
from tests.support.calling_bench import CALL, PRICES, Bench

ENDLESS = 10**6


def server(limit, *, names_it=False, cut_off_as="truncated"):
    """The prompt is the number of tokens that its answer needs. `limit` takes that number."""

    def respond(call):
        cap = call.settings.max_output_tokens
        needed = int(call.prompt)
        if cap > limit(needed):
            return NeedsAdjustment("too large", "lower_cap", limit(needed) if names_it else None)
        if cap < needed:
            return Reply("Hm", cut_off_as, input_tokens=10, output_tokens=cap)
        return Reply("whole", input_tokens=10, output_tokens=needed)

    return respond


def needing(tokens):
    return replace(CALL, prompt=str(tokens))


@pytest.mark.parametrize("cut_off_as", ["truncated", "complete"])
@pytest.mark.parametrize(("limit", "needed"), [(2000, 1500), (2000, 2000), (4095, 3000), (16383, 16000)])
def test_a_reply_that_fits_the_server_is_kept_whole(limit, needed, cut_off_as):
    bench = Bench(server(lambda needed: limit, cut_off_as=cut_off_as))
    for tokens in (100, 100, 100, needed, needed):
        bench.call(needing(tokens))
    assert [reply.text for reply in bench.kept] == ["whole"] * 5


def test_a_reply_that_the_servers_own_limit_cuts_off_is_kept_and_soon_bought_only_once():
    bench = Bench(server(lambda needed: 2000))
    for _ in range(4):
        wasted_before = bench.budget.failed_attempts_usd
        reply = bench.call(needing(ENDLESS))
        assert reply.ending == "truncated"
        assert reply.output_tokens == 2000
    assert bench.budget.failed_attempts_usd == wasted_before


def test_a_limit_that_other_items_met_is_only_a_guess_for_this_one():
    bench = Bench(server(lambda needed: 1000 if needed == 100 else 7000, names_it=True))
    for _ in range(3):
        bench.call(needing(100))
    assert bench.call(needing(5000)).text == "whole"


def test_a_reply_that_was_thrown_away_is_on_the_bill():
    bench = Bench(server(lambda needed: 2000))
    bench.call(needing(1500))
    assert bench.budget.failed_attempts_usd == PRICES.price(10, 1024)


@pytest.mark.parametrize(
    ("settings", "explicit"),
    [(Settings(), True), (Settings(max_output_tokens=9000), False), (Settings(extra={"max_tokens": 9000}), False)],
)
def test_a_chosen_cap_is_never_lowered(settings, explicit):
    bench = Bench(server(lambda needed: 2000), cap_is_explicit=explicit)
    assert isinstance(bench.call(replace(needing(100), settings=settings)), CallFailed)
    assert len(bench.attempts) == 1

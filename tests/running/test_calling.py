"""What one item's trouble may and may not do to the others."""

import json

import pytest

from tests.support.datasets import number_of, write_dataset
from tests.support.standin import Http, error, success

CALL_COST = 0.0028


def failing_on(server, numbers, response):
    answer = server.respond
    server.respond = lambda seen: response if number_of(seen.image) in numbers else answer(seen)


@pytest.mark.parametrize("concurrency", [1, 8])
def test_an_account_wide_rejection_is_not_sent_for_every_item(record, server, work, concurrency):
    write_dataset(work.dataset, 60)
    server.respond = lambda seen: error(400, f"User location is not supported. Request {len(server.seen)}")
    status, output = record(f"--concurrency={concurrency}")
    assert (status, work.cassettes.exists()) == (4, False) and len(server.seen) <= concurrency + 4
    assert "rejects every call alike" in output and "location" in output


@pytest.mark.parametrize("concurrency", [1, 8])
def test_a_stretch_of_rejected_items_at_the_start_stops_no_other(record, server, work, concurrency):
    write_dataset(work.dataset, 40)
    failing_on(server, range(10), error(400, "This image could not be processed"))
    assert (record(f"--concurrency={concurrency}")[0], len(work.replies())) == (2, 30)
    assert record()[0] == 2


def test_one_oversized_item_lowers_only_its_own_cap(record, server, work):
    answer, refusal = server.respond, error(400, "max_tokens is too large: this model supports at most 4096")
    too_large = lambda seen: number_of(seen.image) == 0 and seen.body["max_tokens"] > 4096  # noqa: E731
    server.respond = lambda seen: refusal if too_large(seen) else answer(seen)
    assert record(provider="compat")[0] == 0
    assert sorted(json.loads(path.read_text())["sent"]["max_tokens"] for path in work.replies()) == [4096, *[16384] * 7]


def test_a_cap_that_no_item_can_have_is_soon_not_asked_for(record, server):
    answer, refusal = server.respond, error(400, "max_tokens is too large: this model supports at most 8192")
    server.respond = lambda seen: refusal if seen.body["max_tokens"] > 8192 else answer(seen)
    assert (record(provider="compat")[0], len(server.seen)) == (0, 8 + 3)


def test_one_items_complaint_about_temperature_changes_no_other(record, server, work):
    failing_on(server, [0], error(400, "Unsupported value: 'temperature'", param="temperature"))
    assert (record()[0], len(work.replies())) == (2, 7)
    assert all(json.loads(path.read_text())["sent"]["temperature"] == 0 for path in work.replies())


def test_a_reply_that_needs_nearly_all_of_an_unnamed_limit_is_recorded_whole(record, server, work):
    answer = server.respond

    def respond(seen):
        if seen.body["max_tokens"] > 2000:
            return error(400, "max_tokens is too large")
        return answer(seen) if seen.body["max_tokens"] >= 1900 else Http(200, success("compat", "Hm", "length"))

    server.respond = respond
    assert record("--concurrency=8", provider="compat")[0] == 0
    assert [json.loads(path.read_text())["ending"] for path in work.replies()] == ["complete"] * 8


def test_billed_failures_count_against_the_budget(record, server, work):
    server.respond = lambda seen: Http(
        200, success("openai", "") | {"status": "failed", "error": {"code": "server_error"}}
    )
    status, output = record(f"--max-cost={2.5 * CALL_COST}")
    assert (status, len(server.seen), work.replies()) == (2, 3, [])
    assert f"cost ${3 * CALL_COST:.4f}" in output


def test_a_price_of_the_users_own_makes_any_model_budgetable(record, server):
    status, output = record("--price=1000,10000", "--max-cost=5", provider="compat")
    assert (status, len(server.seen)) == (2, 2) and "cost $4.00" in output


def test_an_outage_that_was_recorded_is_missing_and_kept_aside_when_asked_again(record, server, work):
    record(provider="compat")
    path = work.replies()[0]
    outage = json.dumps(json.loads(path.read_text()) | {"finish_reason": "insufficient_system_resource", "text": "The"})
    path.write_text(outage)
    replay = work.pytest("--model=compat:local/vlm", "--replay")
    assert (replay.status, replay.report["replies"]["missing"]) == (2, 1) and "server's trouble" in replay.output
    assert (record(provider="compat")[0], len(server.seen)) == (0, 9)
    assert [aside.read_text() for aside in work.cassettes.rglob("*.outage-1")] == [outage]


def test_buying_changed_items_again_is_announced(record, work):
    record()
    index = work.dataset / "plotchain.jsonl"
    index.write_text(
        "".join(json.dumps(json.loads(line), sort_keys=True) + "\n" for line in index.read_text().splitlines())
    )
    assert "8 items will be paid for again: the prompt differs" in record("--dry-run")[1]
    assert record()[1].count("8 items will be paid for again") == 1

"""No paid turn is lost, and none is bought twice."""

import pytest

from plotchain import PlotChainError
from plotchain.reporting.render import findings
from tests.support.standin import HANG, KEY, error
from tests.support.workspace import PLOTCHAIN
from tests.tools.conftest import CORNER, TURN_USD, ZOOMS_TWICE, reply_in, taking_turns
from tests.tools.test_turns import every_api

CHANCE = """
import io, os
from PIL import Image

def noise(image: bytes) -> bytes:
    file = io.BytesIO()
    size = Image.open(io.BytesIO(image)).size
    Image.frombytes("L", size, os.urandom(size[0] * size[1])).save(file, "PNG")
    return file.getvalue()

def dice(image: bytes) -> str:
    return os.urandom(8).hex()
"""
USES_CHANCE = taking_turns([("noise", {}), ("zoom", CORNER)], [("dice", {})], [("zoom", CORNER)])
WITH_CHANCE = {"tools": "zoom,chance:noise,chance:dice", "preprocess": "chance:noise"}


def failing_after(turns, model, failure=None):
    return lambda dialogue: failure or error(503) if len(dialogue.exchanges) == turns else model(dialogue)


def files_in(work):
    return [path for path in work.cassettes.rglob("*") if path.is_file()]


@every_api
def test_after_an_outage_at_each_turn_the_same_request_is_sent_again(ask, vendor, server, work, model):
    (work.folder / "chance.py").write_text(CHANCE)
    for turns in (1, 2, 3):
        vendor.model = failing_after(turns, USES_CHANCE)
        assert ask(model, max_wait=0, **WITH_CHANCE)["items"][0]["status"] == "error"
    vendor.model = USES_CHANCE
    report = ask(model, **WITH_CHANCE)
    assert vendor.rejections == []
    assert [len(dialogue.exchanges) for dialogue in vendor.dialogues] == [0, 1, 1, 2, 2, 3, 3]
    assert [seen.body for seen in server.seen[1::2]] == [seen.body for seen in server.seen[2::2]]
    assert [step["tool"] for step in reply_in(report)["trace"]] == ["noise", "zoom", "dice", "zoom"]
    assert report["cost"]["usd"] == pytest.approx(4 * TURN_USD)
    assert report["cost"]["this_run_usd"] == pytest.approx(TURN_USD)
    assert len(files_in(work)) == 2
    assert work.replies()[0].stat().st_size < 4000


@pytest.mark.parametrize("turns", [1, 2])
def test_a_killed_run_goes_on_from_its_turn(ask, vendor, server, work, monkeypatch, turns):
    monkeypatch.setattr("plotchain.running.tools.zoom._PIXELS", 800_000)
    vendor.model = failing_after(turns, ZOOMS_TWICE, HANG)
    options = ["--model=gpt-5.4", f"--endpoint={server.url}/v1", "--tools=zoom", "--sample=1"]
    process = work.start([*PLOTCHAIN, "record", *options, *work.places])
    try:
        server.wait_for(turns + 1)
    finally:
        process.kill()
        process.communicate()
    assert sum(path.stat().st_size for path in files_in(work)) < 4000
    vendor.model = ZOOMS_TWICE
    assert ask()["items"][0]["passed"]
    assert server.seen[turns + 1].body == server.seen[turns].body
    assert len(server.seen) == 3 + 1  # Only the request that hung was sent twice.


def test_the_budget_covers_all_turns_and_the_bill_shows_an_unfinished_conversation(ask, server, record):
    report = ask(sample=2, max_cost=5.5 * TURN_USD)
    assert len(server.seen) == 5
    assert findings.cost(report["cost"]).startswith("$0.10, of which $0.0400 for conversations that the next run")
    _, estimate = record("--model=gpt-5.4", "--tools=zoom", "--dry-run")
    assert "already paid of that: $0.0400 for 2 turns" in estimate
    assert ask(sample=2, replay=True)["replies"]["missing"] == 1
    report = ask(sample=2)
    assert len(server.seen) == 6
    assert findings.cost(report["cost"]) == "$0.12 ($0.0200 in this run)"


def test_a_history_that_cannot_be_rebuilt_is_begun_again_only_if_the_server_minds(ask, vendor, monkeypatch):
    ask(max_cost=2.5 * TURN_USD)
    monkeypatch.setattr("plotchain.running.tools.zoom._PIXELS", 20_000)
    report = ask()
    assert vendor.rejections == ["invalid signature"]
    assert len(reply_in(report)["trace"]) == 2
    assert report["cost"]["this_run_usd"] == pytest.approx(3 * TURN_USD)


def test_a_rejected_turn_is_a_failed_call_that_keeps_the_earlier_ones(ask, vendor):
    vendor.model = failing_after(2, ZOOMS_TWICE, error(400, "the prompt is too long"))
    for _ in range(2):
        assert "goes on after 2 turns, unless you delete cassettes/" in ask()["items"][0]["problem"]
    assert len(vendor.dialogues) == 4


def test_an_unfinished_conversation_binds_the_take(ask):
    ask(max_cost=1.5 * TURN_USD)
    with pytest.raises(PlotChainError, match="was recorded with tools"):
        ask(tools=None)


def test_a_damaged_turn_is_named_and_not_bought_again(ask, server, work):
    ask(max_cost=1.5 * TURN_USD)
    next(work.cassettes.rglob("turn-1.json")).write_text('{"format": 2}')
    assert "turn-1.json: is damaged" in ask()["items"][0]["problem"]
    assert len(server.seen) == 1


def test_no_key_is_stored_or_passed_on(ask, vendor, work):
    def echo(image: bytes, text: str) -> str:
        return text

    vendor.model = taking_turns([("echo", {"text": f"it is {KEY}"})], [("zoom", CORNER)])
    ask(tools=["zoom", echo], max_cost=2.5 * TURN_USD)
    assert vendor.dialogues[1].results == ["it is [redacted]"]
    assert not any(KEY in path.read_text() for path in files_in(work))
    report = ask(tools=["zoom", echo])
    assert reply_in(report)["trace"][0]["arguments"] == {"text": "it is [redacted]"}
    assert not any(KEY in path.read_text() for path in files_in(work))

"""Cassettes, keys and money."""

import errno
import json
import re
import shutil
import tempfile
from pathlib import Path

import pytest
from PIL import Image

from plotchain import PlotChainError
from tests.support.datasets import line, right, write_lines
from tests.support.standin import HANG, KEY, MODELS, Http, error, success

CALL_COST = 0.0028


@pytest.mark.parametrize("change", ["--endpoint=http://127.0.0.1:{port}/other/v1", "--max-output-tokens=99"])
def test_other_settings_need_another_take(record, server, work, change):
    change = change.format(port=server.server_port)
    record()
    status, output = record(change)
    assert (status, len(server.seen)) == (4, 8) and "--take" in output
    assert (record(change, "--take=second")[0], len(work.replies())) == (0, 16)


def test_both_spellings_of_a_model_share_a_recording(record, server):
    record()
    assert (record("--model=openai:gpt-4.1")[0], len(server.seen)) == (0, 8)


def test_the_sdks_own_variable_sets_the_endpoint(work, server):
    keys = {"ANTHROPIC_BASE_URL": f"http://127.0.0.1:{server.server_port}", "ANTHROPIC_AUTH_TOKEN": KEY}
    assert work.plotchain("record", "--model=claude-x", *work.places, keys=keys).status == 0
    assert server.seen[0].headers["authorization"] == f"Bearer {KEY}"


def test_identical_items_each_keep_their_own_reply(record, server, work):
    write_lines(work.dataset, [line(0), line(0, id="twin")])
    server.script = ["first", "second"]
    record()
    stored = [json.loads(path.read_text()) for path in work.replies()]
    assert {reply["item"]: reply["text"] for reply in stored} == {"item_000": "first", "twin": "second"}


def test_shards_copied_together_are_one_recording(record, server, work):
    for part in (1, 2, 3):
        record(f"--shard={part}/3", f"--cassettes={work.folder / str(part)}")
        shutil.copytree(work.folder / str(part), work.cassettes, dirs_exist_ok=True)
    assert len({path.read_bytes() for path in work.folder.rglob("recording.json")}) == 1
    assert (record()[0], len(server.seen), len(work.replies())) == (0, 8, 8)


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: "",
        lambda text: text[:90],
        lambda text: text.replace('"text"', '"txet"'),
        lambda text: text.replace('"format": 1', '"format": 99'),
        lambda text: text.replace('"image_sha256": "', '"image_sha256": "0'),
    ],
)
def test_a_damaged_cassette_is_named_and_not_bought_again(record, server, work, damage):
    record()
    path = work.replies()[0]
    path.write_text(damaged := damage(path.read_text()))
    status, output = record()
    assert (status, len(server.seen), path.read_text()) == (2, 8, damaged)
    assert f"damaged cassette {path}" in output


def test_an_unwritable_folder_is_found_before_the_first_call(record, server, work):
    work.cassettes.write_text("a file is in the way")
    status, output = record()
    assert (status, server.seen) == (4, []) and "cannot write cassettes" in output


def test_a_reply_that_cannot_be_stored_is_rescued(record, server, work, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(work.folder))
    server.respond = lambda seen: shutil.rmtree(work.cassettes) or (work.cassettes.write_text("gone") and "paid for")
    status, output = record()
    rescue = Path(re.search(r"in flight are in (\S+)", output)[1])
    (saved,) = rescue.glob("*-*.json")
    assert (status, len(server.seen), json.loads(saved.read_text())["text"]) == (4, 1, "paid for")


@pytest.mark.parametrize("provider", MODELS)
def test_an_echoed_key_is_neither_stored_nor_shown(record, server, work, provider):
    server.script = [f"your key is {KEY}", error(500, "x" * 185 + KEY + "x" * 500), error(401, f"Bad key {KEY}")]
    status, output = record(f"--extra=note={KEY}", provider=provider)
    stored = "".join(path.read_text() for path in work.cassettes.rglob("*.json"))
    assert status == 4 and "[redacted]" in output and "[redacted]" in stored
    assert KEY[:6] not in output + stored


def test_secrets_in_the_endpoint_are_not_stored(record, server, work):
    record(f"--endpoint=http://user:hunter2hunter2@127.0.0.1:{server.server_port}/v1", provider="compat")
    header = json.loads(next(work.cassettes.rglob("recording.json")).read_text())
    assert header["endpoint"] == f"http://127.0.0.1:{server.server_port}/v1"


def test_a_compat_server_gets_nothing_of_openais_unasked(record, server, monkeypatch):
    monkeypatch.delenv("PLOTCHAIN_COMPAT_API_KEY")
    for name in ("OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, "private-value")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Secret: private-value\nAuthorization: Bearer private-value")
    assert record(provider="compat")[0] == 0
    assert "private-value" not in str([seen.headers for seen in server.seen])
    record("--take=asked", "--api-key-env=OPENAI_API_KEY", provider="compat")
    assert server.seen[-1].headers["authorization"] == "Bearer private-value"


def test_a_dry_run_counts_and_prices_what_is_left(record, server, monkeypatch):
    record("--shard=1/4")
    monkeypatch.delenv("OPENAI_API_KEY")
    status, output = record("--dry-run")
    assert (status, len(server.seen)) == (0, 2)
    assert "6 calls to make" in output and f"estimated cost: ${6 * CALL_COST:.4f}" in output
    assert "estimated cost: unknown" in record("--dry-run", provider="compat")[1]


def test_max_cost_holds_with_many_calls_at_once(record, server, work):
    status, output = record(f"--max-cost={3.5 * CALL_COST}", "--concurrency=8")
    assert (status, len(server.seen), len(work.replies())) == (2, 3, 3)
    assert "--max-cost" in output


def test_max_cost_refuses_to_run_blind(record, server, work):
    assert (record("--max-cost=1", provider="compat")[0], server.seen) == (4, [])
    server.script = [Http(200, success("openai", "{}") | {"usage": None})]
    assert (record("--max-cost=1")[0], len(work.replies())) == (4, 1)


@pytest.mark.parametrize("first_release", [False, True])
def test_shards_with_other_settings_do_not_merge_in_silence(record, work, evaluate, first_release):
    for part, options in ((1, []), (2, ["--temperature=1"])):
        record(f"--shard={part}/2", f"--cassettes={work.folder / str(part)}", *options)
        shutil.copytree(work.folder / str(part), work.cassettes, dirs_exist_ok=True)
    for path in work.replies() if first_release else ():
        path.write_text(path.read_text().replace("settings_sha256", "unknown"))
    gate = evaluate("gpt-4.1", replay=True, min_pass_rate=0)["gate"]
    assert gate["verdict"] == "incomplete" and "mixes settings: 4 replies" in gate["reasons"][0]


def test_when_no_disk_takes_a_reply_evaluate_raises_with_it_and_names_no_folder(evaluate, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("plotchain.running.cassettes.write_once", full)
    with pytest.raises(PlotChainError, match="here it is: paid for") as raised:
        evaluate(lambda image, prompt: "paid for")
    assert "rescued" not in str(raised.value)


def test_a_replay_and_a_resumed_run_keep_the_recordings_price(record, evaluate):
    record("--price=10,100", "--sample=4", provider="compat")
    assert "cost $0.16 ($0.0800 in this run)" in record("--max-cost=1", provider="compat")[1]
    assert evaluate(MODELS["compat"], replay=True)["cost"]["usd"] == pytest.approx(0.16)
    assert evaluate(MODELS["compat"], replay=True, price=(1, 0))["cost"]["usd"] == pytest.approx(0.008)


def test_a_cost_that_is_not_fully_known_says_at_least(record, server, evaluate):
    server.script = [HANG]
    assert "cost at least $0.0224 (1 failed call may" in record("--call-timeout=0.5")[1]
    server.script = [Http(200, success("openai", "{}") | {"usage": None})]
    assert "cost at least $0.0196" in record("--take=uncounted")[1]


def test_the_report_gives_the_cap_that_was_sent(record, server, evaluate):
    answer = server.respond
    refusal = error(400, "max_tokens is too large: 16384. This model supports at most 2000 completion tokens")
    server.respond = lambda seen: refusal if seen.body["max_tokens"] > 2000 else answer(seen)
    assert record("--max-output-tokens=16384", "--take=chosen", provider="compat")[0] == 4
    assert record(provider="compat")[0] == 0
    assert evaluate(MODELS["compat"], replay=True)["settings"]["max_output_tokens"] == 2000


def test_a_picture_that_the_provider_shrinks_is_named_before_and_after(record, work, evaluate):
    Image.new("L", (2480, 3508), "white").save(work.dataset / "images/0.png")
    assert "that of item_000 to about 0.31 of its width" in record("--dry-run")[1]
    assert "shrinks" not in record("--dry-run", "--model=gpt-5.5")[1]
    record()
    evaluate("gpt-4.1", replay=True, report=work.report)
    assert "0.31 of its width" in (work.folder / "report.html").read_text()


def test_a_large_run_keeps_less_of_each_reply_in_its_report_and_all_in_its_cassettes(evaluate, work, monkeypatch):
    monkeypatch.setattr("plotchain.reporting.entries._CHARACTERS_OF_ALL_REPLIES", 8000)
    report = evaluate(lambda image, prompt: "Let me see. " * 700 + right(image))
    assert report["totals"]["items"]["passed"] == 8
    assert len(report["items"][0]["reply"]["text"]) < 1100
    assert len(json.loads(work.replies()[0].read_text())["text"]) > 8400

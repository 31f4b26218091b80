"""Conversations through each real SDK."""

import json

import pytest

from plotchain import PlotChainError, load_report
from plotchain.cli import main
from tests.support.datasets import right
from tests.support.standin import KEY, Http, calling_tools, error
from tests.support.vendors import Vendor
from tests.tools.conftest import CORNER, LEFT_HALF, TURN_USD, ZOOMS_TWICE, reply_in, taking_turns

APIS = ["gpt-5.4", "compat:local/vlm", "claude-opus-5-5", "gemini-3.8-flash"]
CLOUDS = ["azure:mine", "bedrock:anthropic.claude-opus-5-5", "vertex:claude-opus-5-5", "vertex:gemini-3.8-flash"]
every_api = pytest.mark.parametrize("model", APIS)


@pytest.fixture(autouse=True)
def cloud_keys(monkeypatch):
    for name in ("AZURE_OPENAI_API_KEY", "AWS_BEARER_TOKEN_BEDROCK", "CLOUDSDK_AUTH_ACCESS_TOKEN"):
        monkeypatch.setenv(name, KEY)
    monkeypatch.setenv("GOOGLE_CLOUD_PROJECT", "project")


@pytest.mark.parametrize("model", [*APIS, "gemini-2.5-pro", *CLOUDS])
def test_a_conversation_keeps_the_vendors_rules_and_is_replayed(ask, vendor, server, model):
    vendor.model = taking_turns([("zoom", LEFT_HALF), ("pan", {}), ("zoom", CORNER)], *[[("zoom", CORNER)]] * 9)
    report = ask(model, max_turns=6)
    assert vendor.rejections == []
    assert report["items"][0]["passed"]
    assert [dialogue.may_call for dialogue in vendor.dialogues] == [True] * 5 + [False]
    last = vendor.dialogues[-1]
    assert [tool["name"] for tool in last.tools] == ["zoom"]
    assert [type(result) for result in last.exchanges[0].results] == [bytes, str, bytes]
    caption = "edges left 0, top 0, right 0.5, bottom 1. The original picture is 9 pixels wide and 8 high"
    assert caption in json.dumps(server.seen[1].body)
    assert "The original picture is 9 pixels wide and 8 high" in json.dumps(server.seen[0].body)
    assert "There is no tool" in last.exchanges[0].errors[0]
    assert "Give your answer now" in last.exchanges[-1].note
    reply = reply_in(report)
    assert [step["box"] for step in reply["trace"][:3]] == [[0, 0, 0.5, 1], None, [0.5, 0.5, 1, 1]]
    assert reply["tokens"]["input"] == 6000
    assert reply["cost_usd"] == pytest.approx(6 * TURN_USD)
    assert reply_in(ask(model, tools=None, replay=True)) == reply | {"source": "replayed"}
    assert len(server.seen) == 6


def test_the_server_of_these_tests_minds_a_changed_history(ask, vendor, server):
    ask()
    server.seen[-1].messages[0]["content"][1]["text"] += " "
    assert vendor(server.seen[-1]).status == 400


@pytest.mark.parametrize(("version", "route"), [("2024-10-21", "/openai/v1/"), ("2025-04-01-preview", "/openai/")])
def test_azure_takes_a_route_that_has_responses(ask, server, version, route):
    ask("azure:mine", endpoint=f"{server.url}?api-version={version}")
    assert server.seen[0].path.startswith(f"{route}responses")


@every_api
def test_a_model_that_never_answers_ends_at_the_limit(ask, vendor, server, model):
    vendor.model = lambda dialogue: [("zoom", CORNER | {"width": 100})]
    item = ask(model, max_turns=3)["items"][0]
    assert len(server.seen) == 3
    assert item["status"] == "unparsable"
    assert item["reply"]["trace"][-1]["error"] == "not run: no turn was left"
    assert ask(model, max_turns=3)["sources"]["replayed"] == 1


def test_arguments_that_are_no_json_go_back_as_an_error(ask, vendor, server):
    def cut_off(seen):
        response = vendor(seen)
        if len(server.seen) == 1:
            response.body["output"][1]["arguments"] = '{"left": 0.'
        return response

    server.respond = cut_off
    report = ask()
    assert "is not valid JSON" in vendor.dialogues[1].exchanges[0].errors[0]
    assert reply_in(report)["trace"][0]["arguments"] == '{"left": 0.'
    assert report["items"][0]["passed"]


def test_gemini_may_mend_a_malformed_call(ask, vendor):
    vendor.model = lambda dialogue: ZOOMS_TWICE(dialogue) if "was malformed" in dialogue.prompt else []
    report = ask("gemini-3.8-flash")
    assert report["items"][0]["passed"]
    assert len(reply_in(report)["trace"]) == 3


def test_an_answer_that_a_gateway_has_made_a_tool_call_is_the_answer(ask, vendor):
    vendor.model = lambda dialogue: [("plot_reading", json.loads(right(dialogue.plot)))]
    assert ask("compat:m", structured_output=True)["items"][0]["passed"]
    assert len(vendor.dialogues) == 1


@every_api
def test_structured_output_holds_in_every_turn(ask, server, model):
    assert ask(model, structured_output=True)["items"][0]["passed"]
    assert all('"additionalProperties": false' in json.dumps(seen.body) for seen in server.seen)


@pytest.mark.parametrize(("max_turns", "cached"), [(3, [True, True, False]), (2, [False, False])])
def test_anthropic_caches_only_where_a_later_turn_can_read(ask, server, max_turns, cached):
    ask("claude-opus-5-5", max_turns=max_turns)
    assert ["cache_control" in seen.body for seen in server.seen] == cached


def test_a_cloud_gets_cache_marks_on_blocks(ask, server):
    ask("bedrock:anthropic.claude-opus-5-5")
    assert "cache_control" not in server.seen[1].body
    assert "cache_control" in server.seen[1].parts[-1]


def test_each_turn_is_priced_by_itself(ask, server):
    """Together, these turns would pass the length from which this model charges double."""
    turn = calling_tools("gemini", ("zoom", CORNER)) | {"modelVersion": "gemini-2.5-pro"}
    turn["usageMetadata"]["promptTokenCount"] = 150_000
    server.respond = lambda seen: Http(200, turn)
    one = reply_in(ask("vertex:gemini-2.5-pro", price=None, max_turns=1, take="one"))["cost_usd"]
    assert reply_in(ask("vertex:gemini-2.5-pro", price=None, max_turns=2))["cost_usd"] == pytest.approx(2 * one)


def test_a_passing_failure_repeats_only_its_own_turn(ask, vendor, server):
    failures = [error(503, "busy")]
    vendor.model = lambda dialogue: failures.pop() if dialogue.exchanges and failures else ZOOMS_TWICE(dialogue)
    assert ask()["retries"] == 1
    assert [len(dialogue.exchanges) for dialogue in vendor.dialogues] == [0, 1, 1, 2]


def test_a_server_that_rejects_every_second_turn_stops_the_run_early(ask, vendor, server):
    rejection = error(400, "At most 1 image(s) may be provided in one prompt.")
    vendor.model = lambda dialogue: rejection if dialogue.exchanges else ZOOMS_TWICE(dialogue)
    with pytest.raises(PlotChainError, match="At most 1 image"):
        ask("compat:m", sample=None)
    assert len(server.seen) == 2 * 5


def test_repeats_are_conversations_of_their_own_and_a_gate_names_the_change(ask, vendor, server, work):
    vendor.model = lambda dialogue: right(dialogue.plot)
    before = work.folder / "before.json"
    ask(tools=None, take="plain", sample=None, report=before)
    vendor.model = ZOOMS_TWICE
    ask(sample=None, repeats=2, concurrency=4, baseline=before, report=work.report)
    report = load_report(work.report)
    assert len(server.seen) == 8 + 8 * 2 * 3
    assert [len(repeat["reply"]["trace"]) for repeat in report["items"][0]["repeats"]] == [2, 2]
    assert report["gate"]["verdict"] == "pass"
    assert report["gate"]["setting_changes"] == ["max_turns", "tools"]


def test_a_take_in_which_no_tool_was_called_says_so(ask, vendor):
    vendor.model = taking_turns()
    assert "called no tool" in ask()["caveats"][0]["message"]


def test_choose_sets_a_model_with_zoom_beside_the_same_without(ask, work, server):
    server.respond = Vendor(lambda dialogue: ZOOMS_TWICE(dialogue) if dialogue.tools else "{}")
    file = work.folder / "candidates.toml"
    file.write_text(
        '[[candidate]]\nmodel = "gpt-5.4"\n[[candidate]]\nmodel = "gpt-5.4"\ntools = ["zoom"]\nmax-turns = 3'
    )
    out = work.folder / "choice"
    main(["choose", f"--candidates={file}", f"--endpoint={server.url}/v1", *work.places, "--within=5", f"--out={out}"])
    take = json.loads((out / "compare.json").read_text())["choice"]["take"]
    header = json.loads((work.cassettes / "gpt-5.4" / take / "recording.json").read_text())
    assert header["settings"]["tools"] == ["zoom"]
    assert header["settings"]["max_turns"] == 3

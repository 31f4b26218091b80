"""`plotchain choose`, on four simulated models behind one stand-in."""

import json
import random
from collections import Counter

import pytest

from plotchain import compare_reports, load_report
from plotchain.cli import main
from tests.support.datasets import number_of, right, write_dataset, wrong
from tests.support.standin import KEY, Http, error, success

# Each model's share of right answers beside its price. The dearest is the best, and the two cheapest are poor.
SKILL = {"gpt-4o": 0.86, "gpt-4.1": 0.85, "gpt-4.1-mini": 0.60, "gpt-4.1-nano": 0.45}
MODELS = [f"--model={model}" for model in SKILL]


def simulated(seen):
    """Hard items are hard for every model, but each also has luck of its own."""
    model, number = seen.body["model"], number_of(seen.image)
    hardness = random.Random(number).random() + random.Random(f"{model}{number}").gauss(0, 0.1)
    text = right(seen.image) if hardness < SKILL[model] else wrong(seen.image)
    return Http(200, success("openai", text) | {"model": model})


@pytest.fixture
def choose(work, server, monkeypatch, capsys, blank_charts):
    monkeypatch.chdir(work.folder)
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("OPENAI_BASE_URL", f"{server.url}/v1")
    write_dataset(work.dataset, 100)
    server.respond = simulated

    def run(*options):
        status = main(["choose", *work.places, "--out=chosen", *options])
        captured = capsys.readouterr()
        return status, captured.out or captured.err

    return run


def choice(work):
    return json.loads((work.folder / "chosen/compare.json").read_text())["choice"]


def test_it_names_the_cheaper_good_model_in_few_calls_and_a_later_run_reuses_them(choose, work, server, evaluate):
    write_dataset(work.dataset, 450)
    status, output = choose(*MODELS, "--within=5")
    calls = Counter(seen.body["model"] for seen in server.seen)
    assert status == 0
    assert calls.total() <= 1140
    assert output.splitlines()[2] == choice(work)["reason"]
    assert choice(work).items() >= {"model": "gpt-4.1", "take": "default", "shown": True}.items()
    assert "$2.80 for 1,000 plots" in choice(work)["reason"]
    assert choice(work)["reason"] in (work.folder / "chosen/index.html").read_text()
    reports = [load_report(path) for path in sorted(work.folder.glob("chosen/reports/*.json"))]
    assert compare_reports(reports)["choice"] == choice(work)
    assert choose(*MODELS, "--within=5")[0] == 0
    assert len(server.seen) == calls.total()
    assert evaluate("gpt-4.1", replay=True)["sources"]["replayed"] == calls["gpt-4.1"]


def test_one_budget_holds_for_all_and_the_same_command_goes_on(choose, work, server):
    status, output = choose(*MODELS[:2], "--max-cost=0.25")
    prices = {"gpt-4o": 0.0035, "gpt-4.1": 0.0028}
    assert status == 2
    assert 0.2 < sum(prices[seen.body["model"]] for seen in server.seen) <= 0.25 + 0.0035
    assert "--max-cost of $0.25 is reached" in output
    assert choose(*MODELS[:2], "--max-cost=1")[0] == 0
    assert len(server.seen) <= 200


def test_a_call_that_timed_out_holds_its_worst_cost_in_later_rounds(choose, work, server):
    timeouts = []

    def times_out_once_a_round(seen):
        if len(server.seen) % 31 != 5:
            return simulated(seen)
        timeouts.append(seen)
        return error(504, "Gateway timeout", headers={"Retry-After": "0"})

    server.respond = times_out_once_a_round
    status, output = choose(*MODELS[:2], "--within=0", "--max-cost=0.6", "--concurrency=1")
    assert status == 2
    assert "--max-cost of $0.60 is reached" in output
    assert len(timeouts) == 3  # At up to $0.16 each, beside $0.20 for the replies.


def test_few_items_leave_the_choice_unproven(choose, work):
    choose(*MODELS[:2], "--sample=20")
    assert choice(work)["shown"] is False
    assert "With only 20 items, it could still be further behind" in choice(work)["reason"]


@pytest.mark.parametrize("broken", ["--model=claude-sonnet-4-5", "--model=gpt-5.4"])
def test_a_candidate_without_a_working_key_does_not_stop_the_others(choose, work, server, broken):
    server.respond = lambda seen: simulated(seen) if seen.body["model"] in SKILL else error(401, "Incorrect API key")
    status, output = choose(broken, "--model=gpt-4.1", "--model=gpt-4.1-nano")
    assert status == 2
    assert f"{broken.partition('=')[2]} is left out" in output
    assert choice(work)["model"] == "gpt-4.1"


def test_prompts_of_one_model_get_a_take_each(choose, work, server):
    (work.folder / "plans").mkdir()
    (work.folder / "plans/careful.txt").write_text("Be careful.")
    (work.folder / "plans/two.toml").write_text(
        '[[candidate]]\nmodel = "gpt-4.1"\n\n'
        '[[candidate]]\nmodel = "gpt-4.1"\nsystem = "careful.txt"\nmax-output-tokens = 99\n'
    )
    server.respond = lambda seen: right(seen.image) if seen.system else wrong(seen.image)
    assert choose("--candidates=plans/two.toml")[0] == 0
    assert choice(work)["take"].startswith("choice-")
    assert len(server.seen) == 60


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (
            '[[candidate]]\nmodel = "gpt-4.1"\n[[candidate]]\nmodel = "gpt-4o"\ntemprature = 1',
            "two.toml:3: there is no keyword",
        ),
        ('[[candidate]]\nmodel = "gpt-4.1"\nsuite = "v2"', "two.toml:1: all candidates share 'suite'"),
        ('[[candidate]]\nlabel = "x"', "two.toml:1: this candidate has no model"),
        ('[[candidate]]\nmodel = "gpt-4.1"\n[[candidate]]\nmodel = "openai:gpt-4.1"', "the same take"),
        ('[[candidate]]\nmodel = "gpt-4.1"', "two candidates or more"),
        ('[candidate]\nmodel = "gpt-4.1"', "must hold only [[candidate]] tables"),
        ("[[candidate]]\nmodel = gpt", "is not valid TOML"),
    ],
)
def test_a_bad_file_gets_one_message_before_any_call(choose, work, server, text, said):
    (work.folder / "two.toml").write_text(text)
    status, output = choose("--candidates=two.toml")
    assert status == 4
    assert said in output
    assert server.seen == []


def test_a_dry_run_prices_each_candidate(choose, server):
    assert choose(*MODELS, "--dry-run")[1].count("100 calls to make") == 4
    assert server.seen == []

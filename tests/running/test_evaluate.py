"""Runs from Python, and what a user's function can do."""

import asyncio
import itertools
import json

import pytest

import plotchain
from plotchain import PlotChainError, Response, TryAgain
from plotchain.cli import main
from tests.support.datasets import number_of, right, wrong
from tests.support.standin import KEY

SECRET = "sk-live-Zx81Qw77Lm20Pp55"


def test_it_is_quiet_records_and_writes_no_report_unasked(evaluate, work, server, capfd, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    endpoint = server.options()[1].partition("=")[2]
    report = evaluate("gpt-4.1", endpoint=endpoint, family=["alpha"], concurrency=2, extra={"top_p": 0.5})
    assert (report["totals"]["items"]["passed"], len(work.replies()), server.seen[0].body["top_p"]) == (4, 4, 0.5)
    assert capfd.readouterr() == ("", "") and not (work.folder / "reports").exists()
    replayed = evaluate("gpt-4.1", replay=True, family="alpha", report=work.report, min_pass_rate=100)
    assert replayed == plotchain.load_report(work.report) and replayed["gate"]["verdict"] == "pass"


def test_a_function_gets_a_new_take_each_time_unless_one_is_named(evaluate, work):
    first, second = (evaluate(lambda image, prompt, read=read: read(image)) for read in (right, wrong))
    assert (first["totals"]["items"]["passed"], second["totals"]["items"]["passed"], len(work.replies())) == (8, 0, 16)
    assert [evaluate(right, take="mine")["sources"]["live"] for _ in range(2)] == [8, 0]


def test_a_mistake_raises_with_its_cause(evaluate):
    with pytest.raises(PlotChainError, match="did you mean 'max_cost'"):
        evaluate(right, maxcost=1)
    with pytest.raises(PlotChainError, match="--repeats must be a whole number"):
        evaluate(right, repeats=1.5)


def test_async_calls_share_one_loop_even_inside_a_running_one(evaluate):
    loops = set()

    async def read(image, prompt):
        loops.add(asyncio.get_running_loop())
        if number_of(image) == 0:
            raise asyncio.CancelledError
        return right(image)

    async def notebook():
        return evaluate(read), evaluate(read, concurrency=3)

    for report in asyncio.run(notebook()):
        assert (report["replies"]["ok"], report["replies"]["error"], len(loops)) == (7, 1, 1)


def test_a_function_can_have_a_cost_and_ask_for_a_retry(evaluate):
    attempts = itertools.count()

    def read(image, prompt):
        if not next(attempts):
            raise TryAgain("busy", after_s=0.01)
        return Response(right(image), model="gpt-4.1", input_tokens=1000, output_tokens=100)

    report = evaluate(read, max_cost=1)
    assert (report["retries"], report["totals"]["items"]["passed"]) == (1, 8)
    assert report["cost"]["usd"] == pytest.approx(8 * 0.0028)


def test_a_plain_dict_is_still_the_fields(evaluate):
    report = evaluate(lambda image, prompt: json.loads(right(image)) | {"text": "x", "input_tokens": 5})
    assert (report["totals"]["items"]["passed"], report["tokens"]["input"]) == (8, None)


@pytest.mark.parametrize(
    "loading",
    [
        f"import os\nos.environ['MY_TOKEN'] = held = '{SECRET}'",
        f"API_KEY = held = '{SECRET}'",
        "held = open('.env').read()",
    ],
)
def test_a_key_that_the_module_loads_is_not_shown(evaluate, work, loading, monkeypatch):
    monkeypatch.setenv("MY_TOKEN", "")
    (work.folder / ".env").write_text(f"SERVICE_KEY='{SECRET}'" if ".env" in loading else "")
    (work.folder / "leaky.py").write_text(f"{loading}\ndef read(image, prompt): raise ValueError(held)")
    text = json.dumps(evaluate("python:leaky:read"))
    assert "[redacted]" in text and SECRET not in text


def test_a_keyword_means_what_it_says_or_is_refused(evaluate, server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    evaluate("gpt-4.1", endpoint=server.url, temperature=None, sample=1)
    assert "temperature" not in server.seen[0].body
    for keywords in ({"family": []}, {"difficulty": ()}, {"sample": 0}, {"replay": "no"}, {"take": ""}):
        with pytest.raises(PlotChainError):
            evaluate("gpt-4.1", endpoint=server.url, **keywords)
    assert len(server.seen) == 1


def test_a_label_names_the_run_in_its_summary_its_baseline_and_a_comparison(evaluate, work):
    old = evaluate(right, label="Last release", report=work.report)
    assert (work.folder / "report.md").read_text().startswith("## PlotChain: Last release on the dataset")
    main(["accept", str(work.report)])
    new = evaluate(right, label="New prompt", baseline="baseline.json")
    assert new["gate"]["baseline"] == "Last release"
    assert plotchain.compare_reports([old, new])["pairs"][0]["second"] == "New prompt"

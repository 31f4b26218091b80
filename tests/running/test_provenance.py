"""A run scores only replies that the model it names would give."""

import importlib
import json
import shutil
import sys
from functools import partial

import pytest

from plotchain import PlotChainError, Response, judge, load_report
from plotchain.cli import main
from plotchain.reporting.render import findings
from plotchain.reporting.render.run_opening import run_opening
from tests.support.datasets import number_of, right, write_dataset, wrong
from tests.support.standin import KEY, Http, success

ADAPTER = "python:adapter:read"
READS = "from tests.support import datasets\n{imports}\ndef read(image, prompt):\n    {body}\n"
WAYS_TO_IMPORT = {
    "import config": "return getattr(datasets, config.MODEL)(image)",
    "from config import MODEL": "return getattr(datasets, MODEL)(image)",
    "import between": "return getattr(datasets, between.config.MODEL)(image)",
    "# inside": "import config; return getattr(datasets, config.MODEL)(image)",
    "import importlib": "return getattr(datasets, importlib.import_module('config').MODEL)(image)",
}


@pytest.fixture
def anew(evaluate, work):
    """`evaluate` as a new process would run it."""

    def run(*arguments, **options):
        for name in ("adapter", "config", "between", "acme", "acme.models", "acme.models.reader", "acme.settings"):
            sys.modules.pop(name, None)
        importlib.invalidate_caches()
        shutil.rmtree(work.folder / "__pycache__", ignore_errors=True)
        return evaluate(*arguments, **options)

    return run


@pytest.fixture
def project(work):
    (work.folder / "adapter.py").write_text(READS.format(imports="import config", body=WAYS_TO_IMPORT["import config"]))
    (work.folder / "config.py").write_text("MODEL = 'right'\n")
    (work.folder / "between.py").write_text("import config\n")
    return work.folder


@pytest.fixture
def hosted(evaluate, server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    return partial(evaluate, "gpt-4.1", endpoint=f"{server.url}/v1")


def accepted(work):
    assert main(["accept", str(work.report)]) == 0
    return work.folder / "baseline.json"


def test_a_run_that_may_call_is_not_gated_against_its_own_recording(hosted, work, server):
    first = hosted(report=work.report)
    baseline = accepted(work)
    server.respond = lambda seen: wrong(seen.image)
    shutil.copytree(work.cassettes / "gpt-4.1/default", work.cassettes / "gpt-4.1/copy")
    for options in ({}, {"take": "copy"}, {"repeats": 2}, {"sample": 2}):
        with pytest.raises(PlotChainError, match=r"--take=take-2.*--replay"):
            hosted(baseline=baseline, **options)
    assert len(server.seen) == 8
    assert judge(hosted(), first)["verdict"] == "incomplete"
    assert hosted(baseline=baseline, take="take-2")["gate"]["verdict"] == "regressed"


def test_an_empty_folder_with_the_same_take_is_a_new_recording(hosted, work):
    hosted(report=work.report)
    baseline = accepted(work)
    shutil.rmtree(work.cassettes)
    assert findings.gate(hosted(baseline=baseline))[0] == "gate: PASS"
    assert findings.gate(hosted(baseline=baseline))[0].startswith("gate: PASS (no model was asked; the replies were")


def test_a_replay_passes_and_says_that_no_model_was_asked(hosted, work):
    day = hosted(report=work.report)["items"][0]["reply"]["recorded_at"][:10]
    note = f"(no model was asked; the replies were recorded {day})"
    assert findings.gate(hosted(baseline=accepted(work), replay=True))[0] == f"gate: PASS {note}"
    assert note.strip("()") in run_opening(hosted(replay=True)).headline


def test_a_resumed_take_does_not_outvote_a_model_that_now_misses_everything(hosted, work, server):
    write_dataset(work.dataset, 20)
    hosted(report=work.report)
    hosted(take="candidate", sample=19)
    server.respond = lambda seen: wrong(seen.image)
    assert hosted(take="candidate", baseline=accepted(work))["gate"]["verdict"] == "incomplete"


@pytest.mark.parametrize("imports", WAYS_TO_IMPORT)
def test_a_change_in_an_imported_module_makes_the_replies_stale(anew, project, imports):
    (project / "adapter.py").write_text(READS.format(imports=imports, body=WAYS_TO_IMPORT[imports]))
    anew(ADAPTER, sample=4)
    (project / "config.py").write_bytes(b"MODEL = 'right'\r\n")
    assert anew(ADAPTER, sample=4)["caveats"] == []
    (project / "config.py").write_text("MODEL = 'wrong'\n")
    for options in ({}, {"replay": True}, {"min_pass_rate": 50}, {"family": "beta"}):
        with pytest.raises(PlotChainError, match=r"the source of config has changed.*--take.*--allow-changed-function"):
            anew(ADAPTER, **options)
    assert anew(ADAPTER, take="new")["totals"]["items"]["passed"] == 0
    waived = anew(ADAPTER, sample=4, min_pass_rate=100, allow_changed_function=True)
    assert waived["gate"]["verdict"] == "pass"
    assert "config" in waived["caveats"][0]["message"]


def test_relative_imports_in_a_src_layout_count_and_other_modules_do_not(anew, work):
    package = work.folder / "src/acme"
    (package / "models").mkdir(parents=True)
    (package / "__init__.py").write_text("")
    (package / "models/reader.py").write_text("from ..settings import ANSWER\ndef read(image, prompt): return ANSWER")
    (package / "settings.py").write_text("ANSWER = '{}'")
    anew("python:acme.models.reader:read")
    (package / "unrelated.py").write_text("X = 1")
    assert anew("python:acme.models.reader:read")["sources"]["replayed"] == 8
    (package / "settings.py").unlink()
    with pytest.raises(PlotChainError, match=r"acme\.settings has changed"):
        anew("python:acme.models.reader:read")


def test_a_replay_works_without_the_code(anew, project):
    anew(ADAPTER)
    (project / "adapter.py").unlink()
    (project / "config.py").unlink()
    assert anew(ADAPTER, replay=True, min_pass_rate=100)["gate"]["verdict"] == "pass"


@pytest.mark.parametrize("was_run", [True, False])
@pytest.mark.parametrize(
    ("file", "edit"), [("config.py", "MODEL = 'wrong'\n"), ("adapter.py", "def read(image, prompt): return ''\n")]
)
def test_a_module_edited_after_its_import_is_refused(evaluate, project, monkeypatch, file, edit, was_run):
    monkeypatch.syspath_prepend(project)
    importlib.import_module("adapter")
    if was_run:
        evaluate(ADAPTER)
    (project / file).write_text(edit)
    with pytest.raises(PlotChainError, match="has changed since this process imported it"):
        evaluate(ADAPTER, take="new")
    shutil.rmtree(project / "__pycache__", ignore_errors=True)
    importlib.reload(sys.modules[file.removesuffix(".py")])
    assert evaluate(ADAPTER, take="new")["totals"]["items"]["passed"] == 0


def with_reader(reader, image, prompt):
    return reader(image)


def with_settings(image, prompt, settings):
    return right(image) if settings["model"] == "large" else wrong(image)


def closure(offset):
    return lambda image, prompt: {"width": 100 + number_of(image) + offset}


class Reader:
    def __init__(self, size):
        self.size = size
        self.calls = 0
        self.prompts = []

    def __call__(self, image, prompt):
        self.calls += 1
        self.prompts.append(prompt)
        return right(image) if self.size == "large" else wrong(image)


class EditedReader(Reader):
    __qualname__ = "Reader"

    def __call__(self, image, prompt):
        return wrong(image)


@pytest.mark.parametrize(
    ("good", "bad"),
    [
        (partial(right), partial(wrong)),
        (partial(with_reader, right), partial(with_reader, wrong)),
        (partial(with_settings, settings={"model": "large"}), partial(with_settings, settings={"model": "small"})),
        (closure(0), closure(50)),
        (Reader("large"), Reader("small")),
        (Reader("large").__call__, Reader("small").__call__),
        (Reader("large"), EditedReader("large")),
        (lambda image, prompt: right(image), lambda image, prompt: wrong(image)),
    ],
)
def test_a_passed_function_is_known_by_what_it_is_made_of(evaluate, good, bad):
    evaluate(good, take="ci")
    assert evaluate(good, take="ci")["sources"]["replayed"] == 8
    with pytest.raises(PlotChainError, match="has changed since 8 replies came"):
        evaluate(bad, take="ci", min_pass_rate=50)


def test_a_fingerprint_belongs_to_the_recording(hosted, work):
    (work.folder / "weights").mkdir()
    (work.folder / "weights/part.bin").write_bytes(b"one")
    hosted(fingerprint=["weights", "build 7"])
    assert hosted(fingerprint=["build 7", "./weights/"])["sources"]["replayed"] == 8
    assert hosted(replay=True)["sources"]["replayed"] == 8
    for options in ({}, {"fingerprint": ["weights", "build 8"]}, {"fingerprint": "weights", "replay": True}):
        with pytest.raises(PlotChainError, match="--fingerprint"):
            hosted(**options)
    (work.folder / "weights/part.bin").write_bytes(b"two")
    for options in ({"fingerprint": ["weights", "build 7"]}, {"replay": True}):
        with pytest.raises(PlotChainError, match="--take"):
            hosted(**options)


def test_a_replay_needs_the_header_of_this_model(hosted, work):
    hosted()
    header = work.cassettes / "gpt-4.1/default/recording.json"
    header.write_text(header.read_text().replace("gpt-4.1", "gpt-4o"))
    with pytest.raises(PlotChainError, match="holds the replies of 'gpt-4o'"):
        hosted(replay=True)
    header.unlink()
    with pytest.raises(PlotChainError, match=r"recording\.json: is missing"):
        hosted(replay=True)


@pytest.mark.parametrize(
    "given",
    [
        {"reasoning_effort": "low"},
        {"temperature": None},
        {"max_output_tokens": 16384},
        {"structured_output": True},
        {"extra": {"top_p": 1}},
        {"endpoint": "http://127.0.0.1:1/v1"},
    ],
    ids=str,
)
def test_a_setting_given_to_a_replay_must_hold(hosted, given):
    hosted(reasoning_effort="high", max_output_tokens=999, sample=1)
    assert hosted(replay=True, reasoning_effort="high", sample=1)["sources"]["replayed"] == 1
    with pytest.raises(PlotChainError, match="was recorded with"):
        hosted(replay=True, **given)


def test_a_function_takes_and_states_no_setting_that_it_never_gets(evaluate):
    assert evaluate(right)["settings"] is None
    with pytest.raises(PlotChainError, match="--temperature does not apply"):
        evaluate(right, temperature=1)


def as_version(version):
    return lambda seen: Http(200, success("openai", right(seen.image)) | {"model": version})


def test_a_take_stops_at_another_model_version_and_keeps_that_reply(hosted, work, server):
    hosted(sample=3)
    server.respond = as_version("stand-in-2")
    report = hosted(report=work.report, min_pass_rate=0)
    assert len(server.seen) == 4
    assert len(work.replies()) == 4
    assert "mixes 2 model versions" in report["gate"]["reasons"][0]
    with pytest.raises(PlotChainError, match="mixes 2 model versions"):
        hosted()
    assert hosted(replay=True, sample=3, min_pass_rate=0, report=work.report)["gate"]["verdict"] == "incomplete"
    assert main(["accept", str(work.report)]) == 4


def test_a_function_may_route_between_models_but_not_between_versions(evaluate):
    def routed(*models):
        return lambda image, prompt: Response(right(image), model=models[number_of(image) % 2])

    assert evaluate(routed("gpt-4.1", "gpt-4.1-mini"), min_pass_rate=100)["gate"]["verdict"] == "pass"
    assert evaluate(routed("ours-1", "ours-2"), min_pass_rate=0)["gate"]["verdict"] == "incomplete"


def test_shards_from_two_endpoints_are_a_mixture(hosted, evaluate, work, server):
    for part in (1, 2):
        hosted(shard=(part, 2), cassettes=work.folder / str(part), endpoint=f"{server.url}/{part}/v1")
        shutil.copytree(work.folder / str(part), work.cassettes, dirs_exist_ok=True)
    assert evaluate("gpt-4.1", replay=True, min_pass_rate=0)["gate"]["verdict"] == "incomplete"


def test_an_earlier_releases_report_of_a_mixture_is_no_baseline(hosted, work):
    hosted(report=work.report)
    stored = json.loads(work.report.read_text())
    del stored["coverage"]
    stored["items"][0]["reply"]["model_version"] = "stand-in-2"
    work.report.write_text(json.dumps(stored))
    assert judge(load_report(work.report), min_pass_rate=0)["verdict"] == "incomplete"
    assert main(["accept", str(work.report)]) == 4


def test_the_headline_names_another_model_that_answered(hosted, server):
    server.respond = as_version("gpt-4.1-2025-04-14")
    assert findings.title(hosted(sample=1)).startswith("gpt-4.1 on ")
    server.respond = as_version("gpt-5-mini")
    assert findings.title(hosted(sample=1, take="moved")).startswith("gpt-4.1 (moved), answered by gpt-5-mini, on ")

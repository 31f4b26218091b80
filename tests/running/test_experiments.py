"""A system prompt, a template and preprocessing belong to the recording."""

import io
import json

import pytest
from PIL import Image

from plotchain import PlotChainError, compare_reports, load_dataset
from tests.support.datasets import right
from tests.support.standin import MODELS

TEMPLATE = 'Think first, as in {"a": 1}.\n{prompt}\n'


@pytest.fixture
def texts(work):
    (work.folder / "system.txt").write_text("You are careful.\r\n", encoding="utf-16")
    (work.folder / "template.txt").write_text(TEMPLATE)
    return {"system": work.folder / "system.txt", "prompt_template": work.folder / "template.txt"}


@pytest.mark.parametrize("provider", MODELS)
def test_all_three_reach_the_wire(record, server, work, texts, provider):
    options = [f"--system={texts['system']}", f"--prompt-template={texts['prompt_template']}"]
    assert record("--shard=1/8", *options, "--preprocess=tests.support.datasets:blacken", provider=provider)[0] == 0
    (seen,) = server.seen
    assert "You are careful." in json.dumps(seen.body)
    assert seen.prompt == f'Think first, as in {{"a": 1}}.\n{load_dataset(work.dataset)[0].prompt}'
    assert Image.open(io.BytesIO(seen.image)).format == "JPEG"
    status, output = record(provider=provider)
    assert status == 4 and "--take" in output


def test_two_takes_gate_and_compare_and_say_how_they_differ(evaluate, work, texts):
    model = "python:tests.support.datasets:right"
    plain = evaluate(model, report=work.report)
    tried = evaluate(model, take="careful", baseline=work.report, **texts)
    assert (tried["gate"]["verdict"], tried["gate"]["setting_changes"]) == ("pass", ["prompt_template", "system"])
    assert compare_reports([plain, tried])["pairs"][0]["setting_changes"] == ["prompt_template", "system"]
    assert evaluate(model, take="careful", replay=True)["settings"]["system"] == "You are careful."
    with pytest.raises(PlotChainError, match="was recorded with no --system"):
        evaluate(model, replay=True, system=texts["system"])


def test_a_function_gets_the_system_prompt_as_a_keyword_or_before_the_prompt(evaluate, texts):
    seen = []
    evaluate(lambda image, prompt, system=None: seen.append(system) or "", system=texts["system"], shard=(1, 8))
    evaluate(lambda image, prompt: seen.append(prompt[:22]) or "", system=texts["system"], shard=(1, 8))
    assert seen == ["You are careful.", "You are careful.\n\nRead"]


def test_what_cannot_work_is_refused_before_any_call(evaluate, work, texts):
    for options, words in [
        ({"prompt_template": texts["system"]}, "system.txt: has no {prompt}"),
        ({"preprocess": "builtins:len"}, "returned int, not bytes"),
        ({"preprocess": "nowhere:f"}, "No module named 'nowhere'"),
    ]:
        with pytest.raises(PlotChainError, match=words):
            evaluate(right, **options)
    assert work.replies() == []


def test_a_transparent_picture_is_sent_as_its_owner_sees_it(record, server, work):
    Image.new("RGBA", (8, 8)).save(work.dataset / "images/0.png")
    assert "flattened onto white" in record("--shard=1/8")[1]
    assert Image.open(io.BytesIO(server.seen[0].image)).convert("RGBA").getpixel((0, 0)) == (255, 255, 255, 255)

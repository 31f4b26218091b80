import json
import subprocess
import sys

import pytest

from plotchain import blind, blind_fit
from plotchain.dataset import load_dataset
from plotchain.prompt import build_prompt


def test_the_constants_are_those_of_a_fit_on_another_seed():
    stored, fitted = json.loads(blind.CONSTANTS.read_text()), blind_fit.fit()
    assert stored["seed"] == fitted["seed"] != load_dataset().manifest["seed"]
    assert stored["constants"] == {name: pytest.approx(row, rel=1e-5) for name, row in fitted["constants"].items()}


def test_it_answers_every_field_of_the_frozen_suite_and_few_of_them_rightly():
    right = []
    for item in load_dataset():
        answers = json.loads(blind.answer(b"", item.prompt))
        assert tuple(answers) == item.fields
        right += [item.tolerances["plotread"][name].accepts(answers[name], item.truth[name]) for name in item.fields]
    assert 0.02 < sum(right) / len(right) < 0.2


def test_a_field_that_it_does_not_know_is_null():
    answers = json.loads(blind.answer(b"", build_prompt("What?", {"resistance_ohm": "", "rainfall_mm": ""})))
    assert answers["resistance_ohm"] > 0
    assert answers["rainfall_mm"] is None


def test_the_built_in_models_load_no_heavy_library_until_they_must():
    script = (
        "import sys, plotchain.blind, plotchain.reference; plotchain.blind.answer(b'', '');"
        "print(*{'numpy', 'PIL', 'scipy', 'matplotlib'} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == []

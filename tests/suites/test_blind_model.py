import json
import subprocess
import sys
from dataclasses import replace

import pytest

from plotchain.dataset.loading import load_dataset
from plotchain.suites import blind
from plotchain.suites.v1.definition import V1
from scripts.fit_blind_constants import fit


def test_the_constants_are_those_of_a_fit_on_another_seed():
    stored = json.loads(V1.blind_constants.read_text())
    fitted = fit(V1, stored["per_family"])
    assert stored["seed"] == fitted["seed"] != load_dataset().manifest["seed"]
    assert stored["constants"] == {name: pytest.approx(row, rel=1e-5) for name, row in fitted["constants"].items()}


def test_it_answers_every_field_of_the_frozen_suite_and_few_of_them_rightly():
    right = []
    for item in load_dataset():
        answers = json.loads(blind.answer(V1, item))
        assert tuple(answers) == item.fields
        right += [item.tolerances["plotread"][name].accepts(answers[name], item.truth[name]) for name in item.fields]
    assert 0.02 < sum(right) / len(right) < 0.2


def test_a_field_or_family_that_it_does_not_know_is_null():
    item = load_dataset()["iv_resistor_000"]
    known = item.field("resistance_ohm")
    item = replace(item, asked=(known, replace(known, name="rainfall_mm")))
    answers = json.loads(blind.answer(V1, item))
    assert answers["resistance_ohm"] > 0
    assert answers["rainfall_mm"] is None
    assert set(json.loads(blind.answer(V1, replace(item, family="another"))).values()) == {None}


def test_a_suite_knows_its_items_by_more_than_their_names():
    item = load_dataset()["iv_resistor_000"]
    assert V1.made(item)
    assert not V1.made(replace(item, prompt=f"{item.prompt} Or null."))


def test_the_built_in_models_load_no_heavy_library_until_they_must():
    script = (
        "import sys, plotchain; from plotchain.suites import built_in;"
        "built_in.answer('blind', plotchain.load_dataset()[0], b'', '');"
        "print(*{'numpy', 'PIL', 'scipy', 'matplotlib'} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == []

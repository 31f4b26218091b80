import json
from statistics import fmean

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plotchain import PlotChainError, load_dataset, reward, score_reply
from plotchain.exporting.rows import fields_of
from plotchain.scoring.policy import Policy
from plotchain.suites import blind
from plotchain.suites.catalog import SUITES
from tests.support.curves import reader, write_curve_dataset
from tests.support.datasets import line, write_lines

QUICK = settings(max_examples=150, derandomize=True, database=None, deadline=None)
V2 = load_dataset(suite="v2", verify=False)
WITH_AN_ABSENT_VALUE = [item for item in V2 if None in [item.truth[name] for name in item.final_fields]]
# In tolerances. None answers null.
ERRORS = st.one_of(st.floats(-1.2, 1.2), st.floats(-1.2, 1.2), st.floats(-1.2, 1.2), st.floats(-1e4, 1e4), st.none())


def row_of(item):
    return json.loads(json.dumps({"fields": fields_of(item, Policy.built_in("plotread"))}))


def exact(item):
    return {field.name: getattr(field.truth, "points", field.truth) for field in item.asked}


def off_by(item, errors):
    """Where a value is absent, any error of over 1 invents it."""
    answers = {}
    for field in item.asked:
        error = errors[field.name]
        if error is None or (field.truth is None and abs(error) <= 1):
            answers[field.name] = None
        elif field.truth is None:
            answers[field.name] = error
        else:
            answers[field.name] = field.truth + error * field.plotread.margin(field.truth)
    return json.dumps(answers)


@st.composite
def readings(draw):
    item = draw(st.sampled_from(V2.items) | st.sampled_from(WITH_AN_ABSENT_VALUE))
    return item, {name: draw(ERRORS) for name in item.fields}


@pytest.fixture(scope="module", params=SUITES)
def suite(request):
    return load_dataset(suite=request.param, verify=False)


def test_exact_answers_earn_1(suite):
    assert {reward(item, json.dumps(exact(item))) for item in suite.items[::3]} == {1}


def test_no_answer_and_null_everywhere_earn_nothing(suite):
    for item in suite:
        assert reward(item, "") == 0
        assert reward(item, "I cannot read this plot.") == 0
        assert reward(item, json.dumps(dict.fromkeys(item.fields))) == 0


def test_the_blind_constants_earn_little(suite):
    assert fmean(reward(item, blind.answer(SUITES[suite.name], item)) for item in suite) < 0.2


@QUICK
@given(readings())
def test_any_reply_that_passes_outranks_any_that_fails(reading):
    item, errors = reading
    text = off_by(item, errors)
    assert 0 <= reward(item, text) <= 1
    assert (reward(item, text) > 0.5) == score_reply(item, text).passed


@QUICK
@given(readings(), st.data())
def test_nearer_is_better_in_every_field(reading, data):
    item, errors = reading
    name = data.draw(st.sampled_from([field.name for field in item.asked if field.truth is not None]))
    error = data.draw(st.floats(0.01, 100))
    farther, nearer = (reward(item, off_by(item, errors | {name: size})) for size in (error, error / 2))
    assert nearer > farther


@QUICK
@given(readings())
def test_inventing_a_value_is_never_better_than_null(reading):
    item, errors = reading
    absent = [field.name for field in item.asked if field.truth is None]
    invented, null = (reward(item, off_by(item, errors | dict.fromkeys(absent, error))) for error in (5, None))
    assert invented <= null


@QUICK
@given(readings())
def test_a_row_gives_the_reward_of_its_item(reading):
    item, errors = reading
    assert reward(row_of(item), off_by(item, errors)) == reward(item, off_by(item, errors))


@pytest.fixture
def item(tmp_path):
    return load_dataset(write_lines(tmp_path, [line(0, units={"width": "Hz"}, period={"width": 360})]))[0]


def test_right_checkpoints_add_a_little(item):
    assert reward(item, '{"width": 100}') == 0.95


@pytest.mark.parametrize("guesses", ["[90, 100, 110]", '"90 or 100"', '"90 to 100"'])
def test_several_guesses_earn_nothing(item, guesses):
    assert reward(item, f'{{"width": {guesses}}}') == 0


def test_several_answers_earn_no_more_than_the_one_that_a_run_would_score(item):
    assert reward(item, '{"width": 100}\n{"width": 50}') <= reward(item, '{"width": 50}')


@pytest.mark.parametrize("text", ['Here:\n```json\n{"width": "100 Hz"}\n```', "- **width**: 100", '{"width": 460}'])
def test_replies_are_read_as_in_a_run(item, text):
    assert reward(item, text) == 0.95
    assert reward(row_of(item), text) == 0.95


def test_a_curve_earns_more_the_nearer_it_is(tmp_path):
    (item,) = load_dataset(write_curve_dataset(tmp_path, 1))
    texts = [reader(off_by)(item.read_image()) for off_by in (300, 20, 8, 2)]
    rewards = [reward(item, text) for text in texts]
    assert rewards == sorted(set(rewards))
    assert [one > 0.5 for one in rewards] == [False, False, True, True]
    assert [reward(row_of(item), text) for text in texts] == rewards
    assert reward(item, texts[-1][:200]) == 0


@pytest.mark.parametrize("row", [{"id": "item_000"}, "item_000", {"fields": []}, {"fields": [{"name": "width"}]}])
def test_anything_but_an_item_or_a_row_is_refused(row):
    with pytest.raises(PlotChainError, match="an exported row"):
        reward(row, "{}")


def test_a_list_of_messages_is_refused(item):
    with pytest.raises(PlotChainError, match="the text of a reply, not a list"):
        reward(item, [{"role": "assistant", "content": "{}"}])

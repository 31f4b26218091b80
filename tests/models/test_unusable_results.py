"""A user's function that returns no text."""

import pickle

import pytest

from plotchain.models.failures import Fatal, Rejected
from plotchain.models.names import Model
from plotchain.models.providers.python_function import PythonFunction
from tests.support.calling_bench import CALL, Bench


def returning(result):
    return PythonFunction(Model.parse("python:mine:ask"), None, lambda image, prompt: result)


@pytest.mark.parametrize("result", [[3.5, 2], 3.5, ("text", 9)])
def test_the_first_such_result_stops_the_run_and_is_shown(result):
    bench = Bench(returning(result).ask)
    bench.call()
    assert repr(result) in bench.control.stopped.reason


def test_none_stops_the_run_only_if_other_items_get_it_too():
    bench = Bench(returning(None).ask)
    bench.call()
    assert not bench.control.stopped
    while not bench.control.stopped and len(bench.attempts) < 20:
        if bench.caller.rejections.wants_trials:
            bench.caller.rejections.begin_trial()
        bench.call()
    assert len(bench.attempts) == 5


@pytest.mark.parametrize(("result", "kind"), [(None, Rejected), ([], Fatal)])
def test_the_failure_survives_the_way_back_from_a_process(result, kind):
    with pytest.raises(kind) as raised:
        returning(result).ask(CALL)
    copy = pickle.loads(pickle.dumps(raised.value))
    assert type(copy) is kind
    assert vars(copy) == vars(raised.value)

"""One attempt through a real SDK, with no run around it."""

from functools import cache

import pytest

from plotchain.models.failures import CallFailed
from plotchain.models.names import Model
from plotchain.models.providers import connect
from plotchain.models.providers.base import Call, Connection
from plotchain.models.settings import Settings
from tests.support.standin import KEY, MODELS, StandIn

FIELDS = ("gain_db", "cutoff_hz")
PROMPT = (
    "The supply's temperature is not supported by the plot. Say if the model does not exist,\n"
    "if the credit balance is too low, or if max_tokens is too large. Read gain_db and cutoff_hz."
)
ANSWER = '{"gain_db": 18.5, "cutoff_hz": 1250}'

# A client is slow to build, as it loads the system's certificates. A cloud's is not kept: it reads the environment.
connect_once = cache(connect)


@pytest.fixture(scope="session")
def shared_server():
    with StandIn(lambda seen: ANSWER) as running:
        yield running


@pytest.fixture
def stand_in(shared_server):
    shared_server.script, shared_server.seen = [], []
    return shared_server


@pytest.fixture
def attempt(stand_in):
    """Gives the reply or the failure. `model` is a provider or a model's name."""

    def run(model, response=ANSWER, *, endpoint=None, key=KEY, timeout_s=60, **call):
        stand_in.script = [response]
        call = Call(**{"image": b"", "prompt": PROMPT, "fields": FIELDS, "settings": Settings()} | call)
        try:
            connection = Connection(endpoint or stand_in.url, key, timeout_s)
            if model in MODELS:
                return connect_once(Model.parse(MODELS[model]), connection).ask(call)
            return connect(Model.parse(model), connection).ask(call)
        except CallFailed as failure:
            return failure

    return run

"""Fixtures for the project's own tests. The conftest.py at the top loads them, and names those that every test gets."""

import gc
import os
import signal
from pathlib import Path

import pytest

PROVIDER_PREFIXES = ("OPENAI_", "ANTHROPIC_", "GOOGLE_", "GEMINI_", "PLOTCHAIN_COMPAT_", "AZURE_", "AWS_", "CLOUD")


@pytest.fixture(scope="session")
def no_real_provider():
    """No test may use the developer's keys, or reach a provider through the developer's settings."""
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith((*PROVIDER_PREFIXES, "PYTEST_XDIST_")):
                patch.delenv(name)
        for name in ("AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE", "BOTO_CONFIG", "GOOGLE_APPLICATION_CREDENTIALS"):
            patch.setenv(name, os.devnull)
        patch.setenv("AWS_EC2_METADATA_DISABLED", "true")
        yield


@pytest.fixture(scope="session")
def lean_processes():
    """Spares the time that goes to walking the SDKs' many objects for garbage, and to starting idle threads."""
    gc.freeze()
    gc.set_threshold(20_000)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("OPENBLAS_NUM_THREADS", "1")
        yield


@pytest.fixture(scope="session")
def signals_reach_the_runs():
    """Under nohup or in the background these are ignored, and the runs that tests start would inherit that."""
    for number in (signal.SIGINT, getattr(signal, "SIGHUP", signal.SIGINT)):
        if signal.getsignal(number) == signal.SIG_IGN:
            signal.signal(number, lambda *_: None)


@pytest.fixture(scope="session")
def blank_chart():
    from plotchain.reporting.render import charts

    return charts._rendered(2, 2, lambda axes: None)


@pytest.fixture
def blank_charts(blank_chart, monkeypatch):
    """For tests of a comparison that do not look at its charts, which take seconds to draw."""
    monkeypatch.setattr("plotchain.reporting.render.charts._rendered", lambda *_: blank_chart)


@pytest.fixture(scope="session")
def release():
    if not os.environ.get("PLOTCHAIN_RELEASE"):
        pytest.skip("set PLOTCHAIN_RELEASE to the folder of the authors' release")
    return Path(os.environ["PLOTCHAIN_RELEASE"]).resolve()


@pytest.fixture(scope="session")
def paper(release, tmp_path_factory):
    """The imported release: dataset/ and cassettes/."""
    from plotchain.paper.importer import import_release

    out = tmp_path_factory.mktemp("paper") / "imported"
    import_release(release, out)
    return out


@pytest.fixture
def work(tmp_path):
    """A folder with a dataset of eight items."""
    from tests.support.datasets import write_dataset
    from tests.support.workspace import Workspace

    return Workspace(tmp_path, write_dataset(tmp_path / "dataset", 8))


@pytest.fixture
def server():
    """Answers every item of `work` correctly, until it is told otherwise."""
    from tests.support.datasets import right
    from tests.support.standin import StandIn

    with StandIn(lambda seen: right(seen.image)) as running:
        yield running


@pytest.fixture
def evaluate(work, monkeypatch):
    """`plotchain.evaluate` on the dataset and cassettes of `work`, from its folder."""
    import sys
    from functools import partial

    import plotchain

    monkeypatch.chdir(work.folder)
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr("plotchain.running.calling.retry.FIRST_BACKOFF_S", 0.01)
    yield partial(plotchain.evaluate, dataset=work.dataset, cassettes=work.cassettes)
    for module in work.folder.glob("*.py"):
        sys.modules.pop(module.stem, None)


@pytest.fixture
def record(work, server, monkeypatch, capsys):
    """`plotchain record` against the stand-in, in this process and with short pauses. Gives status and output."""
    from plotchain.cli import main
    from tests.support.standin import KEYS
    from tests.support.workspace import overriding

    monkeypatch.setattr("plotchain.running.calling.retry.FIRST_BACKOFF_S", 0.01)
    for name, key in KEYS.items():
        monkeypatch.setenv(name, key)

    def run(*options, provider="openai"):
        status = main(["record", *overriding([*server.options(provider), *work.places, "--concurrency=1"], options)])
        return status, "".join(capsys.readouterr())

    return run

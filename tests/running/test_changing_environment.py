"""pytest sets and removes a variable around each test, while other threads are making calls."""

import os
import threading

import pytest

from plotchain.cli import main
from tests.support.standin import MODELS


@pytest.fixture(autouse=True)
def vanishing_variable(monkeypatch):
    """Other threads see it listed, and it is gone by the time they read its value."""
    names, own = type(os.environ).__iter__, threading.current_thread()

    def with_vanished(environ):
        return iter([*names(environ), *["VANISHED"] * (threading.current_thread() is not own)])

    monkeypatch.setattr(type(os.environ), "__iter__", with_vanished)


@pytest.mark.parametrize("provider", MODELS)
def test_no_hosted_reply_is_lost(record, work, server, provider):
    status, output = record("--concurrency=2", provider=provider)
    assert (status, len(server.seen), len(work.replies())) == (0, 8, 8), output


def test_no_reply_of_a_function_is_lost(work, monkeypatch):
    monkeypatch.chdir(work.folder)
    options = ["--model=python:tests.support.datasets:right", *work.places, "--concurrency=2"]
    assert (main(["run", *options]), len(work.replies())) == (0, 8)

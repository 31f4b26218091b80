"""A user's function in processes of its own, one for each call in flight, so that it need not be thread-safe.

They are plain subprocesses: one that crashes would take a process pool's other calls with it.
"""

import os
import pickle
import signal
import subprocess
import sys
from contextlib import suppress
from itertools import count
from typing import IO

from plotchain._util.installation import child_environment
from plotchain.models.failures import CallFailed
from plotchain.models.names import Model
from plotchain.models.providers.base import Call
from plotchain.models.providers.python_function import PythonFunction
from plotchain.models.reply import Reply

_SECONDS_TO_EXIT = 5


class FunctionProcesses:
    def __init__(self, model: Model) -> None:
        self._model = model
        self._folder = os.getcwd()
        self._numbers = count()
        self._started: list[_Process] = []
        self._idle: list[_Process] = []

    def ask(self, call: Call) -> Reply:
        try:
            process = self._idle.pop()
        except IndexError:
            process = _Process(self._model.name, next(self._numbers), self._folder)
            self._started.append(process)
        result = process.exchange(call)
        self._idle.append(process)
        if isinstance(result, CallFailed):
            raise result
        return result

    def close(self) -> None:
        for process in self._idle:
            process.finish()
        for process in self._started:
            process.close(_SECONDS_TO_EXIT if process in self._idle else 0)


class _Process:
    def __init__(self, target: str, number: int, folder: str) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, target],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            cwd=folder,
            # As under xdist, so that a function can still pick a GPU or a port by its worker.
            env=child_environment() | {"PYTEST_XDIST_WORKER": f"gw{number}"},
        )

    def exchange(self, call: Call) -> Reply | CallFailed:
        assert self._process.stdin and self._process.stdout
        try:
            _send(self._process.stdin, call)
            result: Reply | CallFailed = pickle.load(self._process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            status = self._process.wait()
            raise CallFailed(f"the function's process crashed with status {status}", may_be_billed=True) from None
        return result

    def finish(self) -> None:
        assert self._process.stdin
        with suppress(OSError):
            self._process.stdin.close()

    def close(self, patience_s: float) -> None:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(patience_s)
        self._process.kill()


def _send(stream: IO[bytes], message: object) -> None:
    pickle.dump(message, stream)
    stream.flush()


def _serve(target: str) -> None:
    # The run decides when to stop, and a call in flight is paid for.
    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), signal.SIG_IGN)
    # Whatever the function prints or reads must not touch the pipes.
    calls, results = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    function = None
    with suppress(EOFError, BrokenPipeError):
        while True:
            call = pickle.load(calls)
            try:
                function = function or PythonFunction(Model("python", target), None)
                _send(results, function.ask(call))
            except CallFailed as failure:
                _send(results, failure)


if __name__ == "__main__":
    _serve(sys.argv[1])

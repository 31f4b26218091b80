"""Puts a run together in this process, which is the controller, an xdist worker, or both in one."""

import os
import sys
from collections.abc import Callable, Mapping
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

import pytest

from plotchain._util.text import printable
from plotchain.plugin.controller import Controller
from plotchain.plugin.worker import Worker
from plotchain.reporting.gate import verdicts
from plotchain.running.options import RunOptions
from plotchain.running.plan import Run
from plotchain.running.replies import Runner
from plotchain.scoring.policy import load_policy


def start(config: pytest.Config, given: Mapping[str, Any]) -> None:
    from_controller = getattr(config, "workerinput", {}).get("plotchain")
    run = Run(RunOptions.parse(given), verify=from_controller is None)
    policy = load_policy(run.options.policy, run.dataset)
    controller = None
    if from_controller is None:
        controller = Controller(config, run, policy)
        config.pluginmanager.register(controller, "plotchain-controller")
        known_misses = verdicts(controller.baseline).items() if controller.baseline else ()
        from_controller = controller.for_workers = {
            "known_misses": [item_id for item_id, passed in known_misses if not passed],
            "board": None,
        }

    recorder = None
    if run.may_call and not run.options.dry_run:
        from plotchain.running.calling.board import Board
        from plotchain.running.calling.interrupts import gentle_interrupts
        from plotchain.running.calling.recorder import Recorder

        cleanup = ExitStack()
        config.add_cleanup(cleanup.close)
        board = Board(None if controller else Path(from_controller["board"]))
        if controller:
            cleanup.callback(board.remove)
            controller.board, from_controller["board"] = board, str(board.folder)
        notify = _notifier(cleanup)
        cleanup.enter_context(gentle_interrupts(board, notify if controller else None))
        recorder = Recorder(run, board, notify)
    worker = Worker(run, policy, Runner(run, recorder), set(from_controller["known_misses"]))
    config.pluginmanager.register(worker, "plotchain-worker")


def _notifier(cleanup: ExitStack) -> Callable[[str], None]:
    """Writes past pytest's capturing, which would hold a retry notice back until its test had ended."""
    terminal = os.dup(sys.__stderr__.fileno() if sys.__stderr__ else 2)
    cleanup.callback(os.close, terminal)

    def notify(message: str) -> None:
        with suppress(OSError):
            os.write(terminal, f"\nplotchain: {printable(message)}\n".encode())

    return notify

"""The one retry policy, for all providers."""

import random
import time
from collections.abc import Callable
from dataclasses import replace

from plotchain._util.errors import ExitStatus
from plotchain._util.text import clip, counted
from plotchain.models.providers.base import Call, CallFailed, Fatal, NeedsAdjustment, Provider, Transient
from plotchain.models.reply import Reply
from plotchain.models.settings import DEFAULT_OUTPUT_CAP
from plotchain.running.calling.board import Board
from plotchain.running.calling.throttle import wait_for_turn
from plotchain.running.plan import Run

FIRST_BACKOFF_S = 1
LONGEST_BACKOFF_S = 16
# Once a call has given up and nothing has worked since, later calls only look whether the server is back.
WAIT_WHILE_DOWN_S = 5
FAILURES_UNTIL_DOWN = 5
LOWEST_CAP = 1024
_SECONDS_BETWEEN_NOTICES = 2

# Its own generator: a user's code that seeds `random` would make all workers retry in step.
_jitter = random.SystemRandom()


class Retrier:
    def __init__(self, run: Run, board: Board, notify: Callable[[str], None]) -> None:
        self._run = run
        self._options = run.options
        self._board = board
        self._notify = notify

    def ask(self, provider: Provider, call: Call) -> Reply:
        """Raises CallFailed if this call cannot be made, and RunStopped if no more may be."""
        failures, waited = 0, 0.0
        with self._board.edit() as state:
            doubtful = state.failures_in_a_row > 0
        while True:
            wait_for_turn(self._board, self._options.rpm)
            attempt, started = self._adjusted(call), time.monotonic()
            try:
                return provider.ask(attempt)
            except NeedsAdjustment as rejection:
                self._adjust(attempt, rejection)
            except Transient as failure:
                # A first timeout may be one slow reply, so it does not use up the wait unless the server looks down.
                waited += time.monotonic() - started if failures or doubtful else 0
                failures += 1
                waited += self._back_off(failure, failures, waited)
            except Fatal as failure:
                raise self.give_up_run(str(failure)) from None
            except CallFailed as failure:
                raise CallFailed(self._shown(failure)) from None

    def note_success(self) -> None:
        with self._board.edit() as state:
            state.failures_in_a_row = 0

    def give_up_run(self, reason: str) -> CallFailed:
        shown = self._shown(reason)
        self._board.stop(shown, ExitStatus.CANNOT_RUN)
        return CallFailed(shown)

    def _back_off(self, failure: Transient, failures: int, waited: float) -> float:
        backoff = min(LONGEST_BACKOFF_S, FIRST_BACKOFF_S * 2 ** min(failures - 1, 10)) * _jitter.uniform(0.5, 1)
        hint, shown = failure.delay_hint_s or 0, self._shown(failure)
        with self._board.edit() as state:
            # A server that names a delay is up, so it gets the whole wait.
            looks_down = state.failures_in_a_row and not hint
            left = min(self._options.max_wait_s, WAIT_WHILE_DOWN_S if looks_down else float("inf")) - waited
            retrying = left > 0 and hint <= left
            speaking = retrying and time.time() >= state.next_notice_at
            state.retries += retrying
            state.failures_in_a_row += not retrying
            if speaking:
                state.next_notice_at = time.time() + _SECONDS_BETWEEN_NOTICES
        if not retrying:
            if hint > max(left, 0):
                shown += f" (it asks for a wait of {hint:.0f} s; see --max-wait)"
            if state.failures_in_a_row >= FAILURES_UNTIL_DOWN:
                self._board.stop(f"the server stays down: {FAILURES_UNTIL_DOWN} calls in a row failed. Last: {shown}")
            raise CallFailed(shown)
        delay = min(left, hint + _jitter.uniform(0, 0.25) if hint > backoff else backoff)
        if speaking:
            self._notify(f"{shown}; retrying in {delay:.1f} s ({counted(state.retries, 'retry')} so far)")
        self._board.pause(delay)
        return delay

    def _adjusted(self, call: Call) -> Call:
        with self._board.edit() as state:
            settings = replace(
                call.settings,
                temperature=None if state.no_temperature else call.settings.temperature,
                max_output_tokens=state.lowered_cap or call.settings.max_output_tokens,
            )
            return replace(call, settings=settings, use_max_completion_tokens=state.use_max_completion_tokens)

    def _adjust(self, attempt: Call, rejection: NeedsAdjustment) -> None:
        """Each adjustment can be made only so often, so a server that rejects everything ends the run."""
        settings, notice = attempt.settings, None
        with self._board.edit() as state:
            match rejection.adjustment:
                case "no_temperature" if settings.temperature is not None:
                    if not state.no_temperature:
                        notice = f"the model refuses temperature {settings.temperature:g}; going on without it"
                    state.no_temperature = True
                case "max_completion_tokens" if not attempt.use_max_completion_tokens:
                    if not state.use_max_completion_tokens:
                        notice = "the model refuses max_tokens; sending max_completion_tokens instead"
                    state.use_max_completion_tokens = True
                case "lower_cap" if self._cap_is_ours() and settings.max_output_tokens > LOWEST_CAP:
                    if settings.max_output_tokens == (state.lowered_cap or DEFAULT_OUTPUT_CAP):
                        state.lowered_cap = settings.max_output_tokens // 2
                        notice = f"the model refuses so high an output cap; going on with {state.lowered_cap}"
                case _:
                    raise self.give_up_run(f"the server rejects a setting ({rejection})")
        if notice:
            self._notify(notice)

    def _cap_is_ours(self) -> bool:
        return self._options.settings.max_output_tokens == DEFAULT_OUTPUT_CAP

    def _shown(self, failure: object) -> str:
        # Clipped only after redaction, or half a key could stay.
        return clip(self._run.redactor.text(str(failure)), 400)

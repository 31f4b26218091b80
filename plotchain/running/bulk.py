"""Fills a recording from many threads of one process."""

import queue
import sys
import threading
from collections import Counter
from collections.abc import Iterator

from tqdm import tqdm

from plotchain._util.errors import ExitStatus, PlotChainError
from plotchain._util.text import counted, dollars, printable
from plotchain.reporting.render import findings
from plotchain.running.calling.board import Board
from plotchain.running.calling.interrupts import gentle_interrupts
from plotchain.running.calling.recorder import Recorder
from plotchain.running.plan import Run
from plotchain.running.replies import Answered, Runner, Unanswered
from plotchain.running.request import Request
from plotchain.scoring.parsing import parse_reply


def record_all(run: Run, concurrency: int) -> ExitStatus:
    board, tally = Board(), _Tally(run)
    try:
        with gentle_interrupts(board, _notify):
            outcomes = _obtain_all(Runner(run, Recorder(run, board, _notify)), run.requests, concurrency)
            for request, outcome in tqdm(outcomes, total=len(run.requests), unit="item", disable=None):
                tally.add(request, outcome)
        stop, retries = board.stopped(), board.retries()
    finally:
        board.remove()
    if stop and stop.status == ExitStatus.CANNOT_RUN:
        raise PlotChainError(printable(stop.reason))
    for line in tally.lines(retries) + ([f"stopped early: {stop.reason}"] if stop else []):
        print(printable(line))
    return ExitStatus.INCOMPLETE if tally.problems else ExitStatus.PASSED


def _notify(message: str) -> None:
    tqdm.write(printable(f"plotchain: {message}"), file=sys.stderr)


def _obtain_all(
    runner: Runner, requests: list[Request], concurrency: int
) -> Iterator[tuple[Request, Answered | Unanswered]]:
    waiting = requests[::-1]
    finished: queue.SimpleQueue[tuple[Request, Answered | Unanswered]] = queue.SimpleQueue()

    def work() -> None:
        while True:
            try:
                request = waiting.pop()
            except IndexError:
                return
            try:
                finished.put((request, runner.obtain(request)))
            except Exception as error:
                finished.put((request, Unanswered("error", f"crashed: {type(error).__name__}: {error}")))

    # An executor joins its threads at exit, so a second Ctrl-C could not leave a hanging call behind.
    for _ in range(min(concurrency, len(requests))):
        threading.Thread(target=work, daemon=True).start()
    for _ in requests:
        yield finished.get()


class _Tally:
    def __init__(self, run: Run) -> None:
        self.problems: list[str] = []
        self._run = run
        self._sources: Counter[str] = Counter()
        self._statuses: Counter[str] = Counter()
        self._spent: float | None = 0.0

    def add(self, request: Request, outcome: Answered | Unanswered) -> None:
        if isinstance(outcome, Unanswered):
            self.problems.append(self._run.redactor.text(outcome.problem))
            return
        reply = outcome.reply
        self._sources[outcome.source] += 1
        self._statuses[parse_reply(reply.text, request.item.fields, reply.ending).status] += 1
        if outcome.source == "live" and self._spent is not None:
            cost = self._run.prices.price(reply.input_tokens, reply.output_tokens, reply.cached_input_tokens)
            self._spent = None if cost is None else self._spent + cost

    def lines(self, retries: int) -> list[str]:
        return [
            f"{self._sources['live']} recorded, {self._sources['replayed']} there already, "
            f"{len(self.problems)} without a reply; {counted(retries, 'retry')}; cost {dollars(self._spent)}",
            f"recording: {self._run.recording.folder}",
            *findings.problems(self.problems),
            *findings.remedies(self._statuses),
        ]

"""What every source of replies takes and gives."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, NamedTuple

from plotchain._util.errors import PlotChainError
from plotchain._util.text import printable
from plotchain.models.failures import CallFailed
from plotchain.models.redaction import redact
from plotchain.models.reply import Reply
from plotchain.reporting.gate.ownership import NEW_TAKE
from plotchain.reporting.schema import Caveat, Source
from plotchain.reporting.summaries import OtherSpending
from plotchain.running.calling.control import Control, RunStopped
from plotchain.running.request import Request


class Answered(NamedTuple):
    reply: Reply
    source: Source
    cost_usd: float | None = None


class Unanswered(NamedTuple):
    """In no rate: nothing is known about the model."""

    status: Literal["error", "missing"]
    problem: str


Outcome = Answered | Unanswered
NOT_ASKED = Unanswered("missing", "not asked: the run ended early")


class Consumer(NamedTuple):
    """How whoever takes the results wants them made."""

    concurrency: int = 1
    # Whether a user's function gets a process for each call in flight, so that it need not be thread-safe.
    own_processes: bool = False
    # If given, a call starts only once the results before it were taken, and only while this is true.
    wants_more: Callable[[], bool] | None = None


@dataclass(frozen=True)
class Origin:
    """What a report says of where its replies came from, and of what happened on the way."""

    endpoint: str | None = None
    settings: dict[str, Any] = field(default_factory=dict)
    setting_files: dict[str, str] = field(default_factory=dict)
    caveats: list[Caveat] = field(default_factory=list)
    retries: int = 0
    other_spending: OtherSpending = field(default_factory=OtherSpending)
    # Where paid replies went that the recording could not take, or else the replies themselves.
    rescued: list[str] = field(default_factory=list)


class ReplySource(ABC):
    # The file or folder that holds the replies, if there is one.
    place: Path | None = None
    may_call = False

    @abstractmethod
    def check(self, requests: Sequence[Request]) -> None:
        """Raises, before anything is spent, for whatever would make the replies useless or not this model's."""

    @abstractmethod
    def origin(self) -> Origin: ...

    @abstractmethod
    def find(self, request: Request) -> Outcome:
        """The outcome that can be had without a call. Raises PlotChainError."""

    def notices(self, requests: Sequence[Request]) -> list[str]:
        """What to say before the first call."""
        return []

    def new_take(self) -> str:
        """How to get fresh replies, as the end of a message."""
        return NEW_TAKE

    def estimate(self, requests: Sequence[Request]) -> list[str]:
        """What `--dry-run` prints."""
        return ["dry run: 0 calls to make", "estimated cost: $0.00"]

    def outcomes(
        self, requests: Sequence[Request], control: Control, consumer: Consumer
    ) -> Generator[tuple[Request, Outcome]]:
        """Each request with its outcome, as they finish. Once the consumer wants no more, only those begun follow."""
        for request in requests:
            if consumer.wants_more and not consumer.wants_more():
                return
            yield request, outcome_of(self.find, request)

    def close(self) -> None:  # noqa: B027
        """Ends the run, which may have asked for `outcomes` several times."""


def outcome_of(obtain: Callable[[Request], Outcome], request: Request) -> Outcome:
    """One item's trouble is its own outcome, and does not end the run."""
    try:
        return obtain(request)
    except RunStopped:
        return NOT_ASKED
    except (CallFailed, PlotChainError) as failure:
        return Unanswered("error", printable(redact(str(failure))))
    except Exception as error:
        return Unanswered("error", printable(redact(f"crashed: {type(error).__name__}: {error}")))

"""What every kind of read has in common."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import TypeVar

import numpy as np

from plotchain.dataset.tolerance import Tolerance
from plotchain.suites.engine.drawing.series import Panel, Series
from plotchain.suites.engine.geometry import Floats, Unfair
from plotchain.suites.engine.reads.picture import Picture

Within = float | Tolerance
EXACT = Tolerance(0.4, 0.0)
_STRICT_SHARE = 0.6


class Askable(ABC):
    """What a field asks for: a number, or a whole curve."""

    tolerance = Tolerance(0.0, 0.0)
    place: Floats | None = None
    # The series that a reader must find by name.
    series: tuple[Series, ...] = ()

    @property
    def fair(self) -> bool:
        """From geometry alone, so it is quick. Ask once all series are drawn."""
        return not self.flaw

    @property
    def flaw(self) -> str:
        """Why it would be unfair to ask this, or nothing."""
        try:
            self.check()
        except Unfair as reason:
            return str(reason)
        return ""

    @abstractmethod
    def check(self) -> None:
        """Raises Unfair if it would be unfair to ask this."""

    def reserved(self) -> Floats:
        """Places that no label may cover."""
        return np.empty((0, 2))


class Read(Askable):
    """A number."""

    truth: float | None = None
    # The least margin that is fair, such as what 3 px are worth.
    resolution = 0.0

    @property
    def margin(self) -> float:
        return self.tolerance.margin(self.truth or 0.0)

    @property
    def strict(self) -> Tolerance:
        return self.tolerance.scaled(min(1.0, max(_STRICT_SHARE, self.resolution / self.margin)))

    def check(self) -> None:
        if self.truth is not None and not self.margin >= max(self.resolution, 1e-300):
            raise Unfair("its tolerance is finer than the picture resolves")

    @abstractmethod
    def measure(self, picture: Picture) -> float | None:
        """The value that the pixels give. Raises Unfair if they do not show it."""

    def scale(self) -> tuple[Floats, Floats] | None:
        """Values, and the place where an answer of each would lie."""
        return None

    def other_curves(self) -> list[float]:
        return []

    def other_axes(self) -> list[float]:
        return []


class Absent(Read):
    def __init__(self, panels: list[Panel], name: str) -> None:
        self._panels, self._name = panels, name

    def check(self) -> None:
        if any(series.name == self._name for panel in self._panels for series in panel.series):
            raise Unfair(f"{self._name} is asked as absent, but is drawn")

    def measure(self, picture: Picture) -> None:
        for panel in self._panels:
            picture.require_no_stray_ink(panel)
            for series in panel.series:  # or the reader could take one without a name for the one asked
                picture.require_name(series)


def as_tolerance(within: Within) -> Tolerance:
    return within if isinstance(within, Tolerance) else Tolerance(float(within), 0.0)


R = TypeVar("R", bound=Read)


def first_fair(candidates: Iterable[R]) -> R:
    """The first candidate that is fair and has a value. If there is none, the item is drawn again."""
    flaw = "there is no candidate"
    for read in candidates:
        if not (flaw := "it has no value" if read.truth is None else read.flaw):
            return read
    raise Unfair(f"no candidate read is fair; the last: {flaw}")

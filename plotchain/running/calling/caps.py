"""Finds an output cap that a server takes, when it rejects the default one.

A cap that the server did not name is our guess. A reply that such a cap cuts off says nothing about the model, so the
search goes on upward, until the reply fits or the server's own limit is found.
"""

import threading

LOWEST_CAP = 1024
# One oversized picture can need a lower cap, so it takes several items to lower everyone's.
ITEMS_TO_LOWER_THE_CAP = 3
# A rejection is free and a cut-off reply is not, so each guess lies nearer to the cap that was too high.
_SHARE_OF_THE_GAP = 0.75


class KnownCaps:
    """The caps that the server took and rejected in this run. They are only hints, as a limit may vary by item."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._taken: set[int] = set()
        self._rejected: set[int] = set()
        self._items_answered = 0

    def first_to_try(self, wanted: int) -> int:
        with self._lock:
            return min(wanted, max(self._taken)) if self._items_answered >= ITEMS_TO_LOWER_THE_CAP else wanted

    def best_between(self, too_low: int, too_high: int) -> int | None:
        """Returns the highest cap that was taken, or else the lowest that was rejected."""
        between = range(too_low + 1, too_high)
        with self._lock:
            taken = [cap for cap in self._taken if cap in between]
            rejected = [cap for cap in self._rejected if cap in between]
        return max(taken) if taken else min(rejected, default=None)

    def note_taken(self, cap: int, *, answered: bool) -> None:
        with self._lock:
            self._taken.add(cap)
            if answered:
                self._items_answered += 1

    def note_rejected(self, cap: int) -> None:
        with self._lock:
            self._rejected.add(cap)


class CapSearch:
    """One call's search. `cap` is the one to try next."""

    def __init__(self, known: KnownCaps, wanted: int) -> None:
        self.cap = known.first_to_try(wanted)
        self._known = known
        self._wanted = wanted
        self._too_low = 0
        self._too_high = wanted + 1

    @property
    def is_guess(self) -> bool:
        """Whether the server might take a higher cap."""
        return self.cap + 1 < self._too_high

    @property
    def was_cut_off_at_limit(self) -> bool:
        """Whether the cap of the last cut-off reply has proved to be the server's limit."""
        return self._too_low + 1 >= self._too_high

    def note_cut_off(self) -> None:
        self._known.note_taken(self.cap, answered=False)
        self._too_low = self.cap
        self.cap = self._next_guess()

    def note_rejection(self, named_limit: int | None) -> bool:
        """Returns whether the search goes on."""
        if named_limit and named_limit < self.cap:
            self._too_high = named_limit + 1
            self.cap = named_limit
        elif self._too_low or self.cap > LOWEST_CAP:
            self._too_high = self.cap
            self.cap = self._next_guess() if self._too_low else self.cap // 2
        else:
            return False
        self._known.note_rejected(self._too_high)
        return True

    def _next_guess(self) -> int:
        if hint := self._known.best_between(self._too_low, self._too_high):
            return hint
        if self._too_high > self._wanted:
            return self._wanted
        return self._too_low + int((self._too_high - self._too_low) * _SHARE_OF_THE_GAP)

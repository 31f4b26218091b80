"""Tells a rejection of one item from a rejection of the whole run, by what happens to other items."""

import threading

from plotchain.running.calling.control import Control, StopCause

_ALIKE_TO_SUSPECT = 2
_TRIALS = 3
_TRIALS_AFTER_A_REPLY = 10


class Rejections:
    """While the run is under suspicion, it makes one call at a time, for items from all over the selection."""

    def __init__(self, control: Control, *, has_replies: bool) -> None:
        self._control = control
        self._has_replies = has_replies
        self._lock = threading.Lock()
        self._alike: dict[str, int] = {}
        self._on_trial = False
        self._failed_trials = 0
        self._refused_setting: str | None = None

    @property
    def wants_trials(self) -> bool:
        with self._lock:
            return max(self._alike.values(), default=0) >= _ALIKE_TO_SUSPECT and not self._control.stopped

    @property
    def replies_are_coming(self) -> bool:
        return self._has_replies and not self._alike

    def begin_trial(self) -> None:
        """The next call is the only one in flight."""
        self._on_trial = True

    def note_reply(self) -> None:
        with self._lock:
            self._has_replies = True
            self._on_trial = False
            self._failed_trials = 0
            self._alike.clear()

    def note(self, message: str, signature: str, *, of_setting: bool) -> None:
        with self._lock:
            alike = self._alike.get(signature, 0) + 1
            self._alike[signature] = alike
            if self._on_trial and alike > _ALIKE_TO_SUSPECT:
                self._failed_trials += 1
            self._on_trial = False
            if of_setting:
                self._refused_setting = message
            if self._failed_trials < (_TRIALS_AFTER_A_REPLY if self._has_replies else _TRIALS):
                return
        cause = StopCause.GAVE_UP if self._has_replies else StopCause.CANNOT_RUN
        self._control.stop(f"the server rejects every call alike ({alike} in a row): {message}", cause)

    def note_end(self) -> None:
        """A run may have too few items for the trials."""
        if self._refused_setting and not self._has_replies:
            self._control.stop(self._refused_setting, StopCause.CANNOT_RUN)

"""Tells a rejection of one item from a rejection of the whole run, by what happens to other items."""

import threading

from plotchain._util.errors import ExitStatus
from plotchain.running.calling.control import Control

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
        self._failed_trials = 0
        self._refused_setting: str | None = None

    @property
    def suspect_the_run(self) -> bool:
        with self._lock:
            return max(self._alike.values(), default=0) >= _ALIKE_TO_SUSPECT

    def note_reply(self) -> None:
        with self._lock:
            self._has_replies, self._failed_trials = True, 0
            self._alike.clear()

    def note(self, message: str, signature: str, *, was_trial: bool, of_setting: bool) -> None:
        with self._lock:
            self._alike[signature] = alike = self._alike.get(signature, 0) + 1
            self._failed_trials += was_trial and alike > _ALIKE_TO_SUSPECT
            if of_setting:
                self._refused_setting = message
            if self._failed_trials < (_TRIALS_AFTER_A_REPLY if self._has_replies else _TRIALS):
                return
        status = ExitStatus.INCOMPLETE if self._has_replies else ExitStatus.CANNOT_RUN
        self._control.stop(f"the server rejects every call alike ({alike} in a row): {message}", status)

    def note_end(self) -> None:
        """A run may have too few items for the trials."""
        if self._refused_setting and not self._has_replies:
            self._control.stop(self._refused_setting, ExitStatus.CANNOT_RUN)

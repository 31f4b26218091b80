"""What a user's code prints during a call, which happens outside any test."""

from collections.abc import Iterator
from contextlib import contextmanager

import pytest

from plotchain._util.terminal import forgiving_output, redacted_output
from plotchain.models.redaction import redact


class UserOutput:
    def __init__(self, config: pytest.Config, *, runs_user_code: bool) -> None:
        self._capture = config.pluginmanager.get_plugin("capturemanager") if runs_user_code else None

    @contextmanager
    def redacted(self) -> Iterator[None]:
        """pytest puts back the streams that it found as it began to capture, so it must begin anew with ours."""
        self._stop_capturing()
        try:
            with forgiving_output(), redacted_output(redact):
                self._start_capturing()
                try:
                    yield
                finally:
                    self._stop_capturing()
        finally:
            self._start_capturing()

    @contextmanager
    def captured(self) -> Iterator[None]:
        """What is printed in this block shows with the next test, as if its fixture had printed it."""
        if self._capture:
            self._capture.resume_global_capture()
        try:
            yield
        finally:
            if self._capture:
                self._capture.suspend_global_capture()

    def _stop_capturing(self) -> None:
        if self._capture:
            self._capture.read_global_capture()  # What no test has taken would otherwise be printed as it is.
            self._capture.stop_global_capturing()

    def _start_capturing(self) -> None:
        if self._capture:
            self._capture.start_global_capturing()
            self._capture.suspend_global_capture()

"""The error that users see, and the exit statuses."""

from enum import IntEnum


class PlotChainError(Exception):
    """Something the user can put right. The message is complete, and is shown without a traceback."""


class ExitStatus(IntEnum):
    PASSED = 0
    FAILED = 1
    INCOMPLETE = 2
    CRASHED = 3
    CANNOT_RUN = 4

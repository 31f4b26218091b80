"""Why a run ended early."""

from plotchain._util.errors import ExitStatus


class RunStopped(Exception):
    def __init__(self, reason: str, status: ExitStatus = ExitStatus.INCOMPLETE) -> None:
        super().__init__(reason)
        self.reason = reason
        self.status = status

"""Tells a reply that is arriving from a server that only keeps the line open."""

import re
import time

# Even a reply that is arriving must end at some time.
_LONGEST_WAIT_IN_TIMEOUTS = 20
_WRITTEN_TEXT = re.compile(
    rb'"(content|text|delta|thinking|reasoning|reasoning_content|arguments|partial_json)": ?"[^"]'
)
_KEEP_ALIVE = (b":", b"event:", b"id:", b"retry:")


class Progress:
    """The body so far. The HTTP client's timeout starts anew with every byte, and this one only with a useful byte."""

    def __init__(self, started: float, timeout_s: float) -> None:
        self.body = bytearray()
        self.finished = False
        self._timeout_s = timeout_s
        self._last_useful = started
        self._latest_end = started + timeout_s * _LONGEST_WAIT_IN_TIMEOUTS
        self._line_start = 0
        self._in_json = False

    def add(self, chunk: bytes) -> None:
        for piece in chunk.splitlines(keepends=True):
            self.body += piece
            ends_line = piece.endswith((b"\n", b"\r"))
            if self._is_useful(piece, ends_line):
                self._last_useful = time.monotonic()
            if ends_line:
                self._line_start = len(self.body)

    def overdue(self) -> bool:
        return time.monotonic() > min(self._last_useful + self._timeout_s, self._latest_end)

    def _is_useful(self, piece: bytes, ends_line: bool) -> bool:
        if not self.body[self._line_start : self._line_start + 1].strip() and not piece.strip():
            self._line_start = len(self.body)  # Blanks before a line's first word are no part of it.
            return False
        start = bytes(self.body[self._line_start : self._line_start + 64]).lstrip(b" \t\xef\xbb\xbf")
        if start.startswith(b"data:"):
            self.finished = self.finished or start[5:].strip() == b"[DONE]"
            return ends_line and bool(_WRITTEN_TEXT.search(self.body, self._line_start))
        self._in_json = self._in_json or start.startswith((b"{", b"["))
        return self._in_json and bool(piece.strip()) and not start.startswith(_KEEP_ALIVE)

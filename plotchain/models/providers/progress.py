"""Tells a reply that is arriving from a server that only keeps the line open."""

import re
import time

# Even a reply that is arriving must end at some time.
_LONGEST_WAIT_IN_TIMEOUTS = 20
_WRITTEN_TEXT = re.compile(
    rb'"(content|text|delta|thinking|reasoning|reasoning_content|arguments|partial_json)": ?"[^"]'
)
_BLANKS = b" \t\xef\xbb\xbf"  # with the bytes of a byte order mark
_LINE_START = rb"\n[%b]*+" % _BLANKS
_STREAM_END = re.compile(_LINE_START + rb"data: *\[DONE\]")
_JSON_START = re.compile(_LINE_START + rb"[{\[]")
_JSON_LINE = re.compile(_LINE_START + rb"(?!:|event:|id:|retry:|data:)\S")
_TELLING_BYTES = 64


class Progress:
    """The body so far. The HTTP client's timeout starts anew with every byte, and this one only with a useful byte."""

    def __init__(self, timeout_s: float) -> None:
        self.started = time.monotonic()
        self.request_sent = False
        self.body = bytearray()
        self.finished = False
        self._timeout_s = timeout_s
        self._last_useful = self.started
        self._line_start = 0
        self._line_head = b""
        self._in_json = False

    def add(self, chunk: bytes) -> None:
        """Looks at the chunk as a whole, since a small gzip body can hold millions of lines."""
        self.body += chunk
        chunk = chunk.replace(b"\r", b"\n")
        lines = b"\n" + self._line_head + chunk
        self._line_head = lines.rpartition(b"\n")[2].lstrip(_BLANKS)[:_TELLING_BYTES]
        self.finished = self.finished or bool(_STREAM_END.search(lines))
        self._in_json = self._in_json or bool(_JSON_START.search(lines))
        continues_json = self._in_json and chunk.strip() and _JSON_LINE.search(lines)
        if self._ends_event_with_text(chunk) or continues_json:
            self._last_useful = time.monotonic()

    def seconds_left(self) -> float:
        latest_end = self.started + self._timeout_s * _LONGEST_WAIT_IN_TIMEOUTS
        return min(self._last_useful + self._timeout_s, latest_end) - time.monotonic()

    def _ends_event_with_text(self, chunk: bytes) -> bool:
        if b"\n" not in chunk:
            return False
        start = self._line_start
        self._line_start = len(self.body) - len(chunk) + chunk.rindex(b"\n")
        ended_lines = self.body[start : self._line_start]
        return b"data:" in ended_lines and bool(_WRITTEN_TEXT.search(ended_lines))

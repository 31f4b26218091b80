"""A rate limit for the stand-in."""

import threading
import time
from collections import deque

from tests.support.standin import error


def limit_rate(server, calls, seconds):
    """At most so many calls in any stretch of so many seconds. The others get a 429 that names no delay."""
    answer, accepted, lock = server.respond, deque(maxlen=calls), threading.Lock()

    def respond(seen):
        with lock:
            if len(accepted) == calls and time.monotonic() - accepted[0] < seconds:
                return error(429, "Too many requests")
            accepted.append(time.monotonic())
        return answer(seen)

    server.respond = respond

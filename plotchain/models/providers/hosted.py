"""What the four SDK providers share: one HTTP client, and one way from a response to a reply or a failure."""

import json
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import httpx2

from plotchain._util import limits
from plotchain.models.names import Model
from plotchain.models.providers.base import Call, CallFailed, Connection, Fatal, Transient
from plotchain.models.providers.failures import classify
from plotchain.models.reply import Reply
from plotchain.models.settings import merged


class HostedProvider(ABC):
    """The SDK builds, signs and sends the request. The response is taken from under it, as it came.

    That way an SDK that cannot parse a paid reply does not lose it, and all providers' errors look alike.
    """

    default_image_detail: str | None = None

    def __init__(self, model: Model, connection: Connection) -> None:
        self.model = model.name
        self.timeout = httpx2.Timeout(connection.timeout_s, connect=min(connection.timeout_s, 10))
        self.http = httpx2.Client(
            timeout=self.timeout,
            limits=httpx2.Limits(max_connections=None, max_keepalive_connections=None),
            follow_redirects=False,  # A redirect would carry the key and the image to another host.
            event_hooks={"request": [self._start_clock], "response": [self._keep_response]},
        )
        self._timeout_s = connection.timeout_s
        self._attempt = threading.local()

    @abstractmethod
    def options(self, call: Call) -> dict[str, Any]:
        """The fields of the request body besides the model, the image and the prompt."""

    @abstractmethod
    def send(self, call: Call, options: dict[str, Any]) -> None: ...

    @abstractmethod
    def read(self, body: Any) -> Reply | None:
        """None if the body is no reply."""

    def ask(self, call: Call) -> Reply:
        options = merged(merged({}, self.options(call)), call.settings.extra)
        self._attempt.response = self._attempt.started = None
        try:
            self.send(call, options)
        except Exception as error:
            if self._attempt.response is None:
                raise self._unanswered(error) from None
        response: httpx2.Response = self._attempt.response
        reply = self._reply_in(response)
        if reply is None:
            raise classify(response.status_code, response.headers, response.text)
        sent = merged(options, {"image_detail": call.settings.image_detail or self.default_image_detail})
        return replace(reply, sent=sent, latency_s=self._attempt.latency_s)

    def _reply_in(self, response: httpx2.Response) -> Reply | None:
        try:
            body = json.loads(response.text, strict=False)
        except (ValueError, RecursionError):
            return None
        reply = self.read(body) if response.is_success else None
        # With no text, no reason and no tokens, nothing shows that a model ran: it is a gateway's empty shell.
        return reply if reply and (reply.text or reply.finish_reason or reply.input_tokens) else None

    def _unanswered(self, error: BaseException) -> CallFailed:
        if self._attempt.started is None:
            return Fatal(f"the SDK could not build the request: {type(error).__name__}: {error}")
        while error.__cause__ and not isinstance(error, httpx2.HTTPError | CallFailed):
            error = error.__cause__
        if isinstance(error, CallFailed):
            return error
        if isinstance(error, httpx2.TimeoutException):
            return Transient(f"timed out after {time.monotonic() - self._attempt.started:.0f} s")
        return Transient(f"connection failed: {error or type(error).__name__}")

    def _start_clock(self, request: httpx2.Request) -> None:
        self._attempt.started = time.monotonic()

    def _keep_response(self, response: httpx2.Response) -> None:
        assert isinstance(response.stream, httpx2.SyncByteStream)
        response.stream = _Bounded(response.stream, deadline=self._attempt.started + self._timeout_s)
        response.read()
        self._attempt.latency_s = time.monotonic() - self._attempt.started
        self._attempt.response = response


class _Bounded(httpx2.SyncByteStream):
    """The client's timeout applies to each read, so a server that keeps sending blanks would never meet it."""

    def __init__(self, stream: httpx2.SyncByteStream, deadline: float) -> None:
        self._stream = stream
        self._deadline = deadline

    def __iter__(self) -> Iterator[bytes]:
        size = 0
        for chunk in self._stream:
            size += len(chunk)
            if size > limits.RESPONSE_BYTES:
                raise CallFailed(f"the response is over the limit of {limits.RESPONSE_BYTES:,} bytes")
            if time.monotonic() > self._deadline and not chunk.strip():
                raise httpx2.ReadTimeout("no reply")
            yield chunk

    def close(self) -> None:
        self._stream.close()

"""The HTTP client under every SDK. It keeps each response as it came, and bounds the wait for it."""

import re
import ssl
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import httpx2

from plotchain._util import limits
from plotchain.models.providers.base import CallFailed, Fatal, Rejected, Transient
from plotchain.models.providers.progress import Progress

_SECRET_HEADERS = ("authorization", "api-key", "x-goog-api-key", "x-amz-security-token")
_FETCHED_SECRET = re.compile(r"\S{20,}")


@dataclass(frozen=True)
class Received:
    """`broken` says why the body may be incomplete."""

    status: int
    headers: Mapping[str, str]
    text: str
    latency_s: float = 0.0
    broken: CallFailed | None = None


class Transport(httpx2.Client):
    """`query` is the endpoint's own, which the SDKs would put in front of their path."""

    def __init__(self, timeout_s: float, query: str) -> None:
        super().__init__(
            timeout=httpx2.Timeout(timeout_s, connect=min(timeout_s, 10)),
            limits=httpx2.Limits(max_connections=None, max_keepalive_connections=None),
        )
        self._timeout_s = timeout_s
        self._endpoint_query = httpx2.QueryParams(query)
        self._attempt = threading.local()

    def exchange(self, call_sdk: Callable[[], object]) -> Received:
        """The response to the SDK's request, whatever the SDK makes of it. Raises CallFailed if none came."""
        self._attempt.received = self._attempt.started = None
        try:
            call_sdk()
        except Exception as error:
            if self._attempt.received is None:
                raise self._failure(error) from None
        received: Received = self._attempt.received
        return received

    def build_request(self, *args: Any, **kwargs: Any) -> httpx2.Request:
        request = super().build_request(*args, **kwargs)
        if self._endpoint_query:
            request.url = request.url.copy_merge_params(self._endpoint_query)
        return request

    def send(self, request: httpx2.Request, **options: Any) -> httpx2.Response:
        started = self._attempt.started = time.monotonic()
        # A redirect would carry the key and the image to another host.
        options.update(stream=True, follow_redirects=False)
        response = super().send(request, **options)
        progress, broken = Progress(started, self._timeout_s), None
        try:
            _read(response, progress)
        except (httpx2.HTTPError, CallFailed) as error:
            broken = self._failure(error)
        finally:
            response.close()
        text = _without_secrets(progress.body.decode(response.encoding or "utf-8", "replace"), request)
        latency_s = time.monotonic() - started
        self._attempt.received = Received(response.status_code, response.headers, text, latency_s, broken)
        return httpx2.Response(response.status_code, json={}, request=request)  # The SDK has nothing left to do.

    def _failure(self, error: BaseException) -> CallFailed:
        causes = list(_causes(error))
        if isinstance(ours := error.__cause__ or error, CallFailed):  # An SDK may have wrapped it.
            return ours
        if self._attempt.started is None:
            kind = type(error).__name__
            return Rejected(f"the SDK could not build the request: {kind}: {error}", kind)
        cause = next((cause for cause in causes if isinstance(cause, httpx2.HTTPError)), error)
        if any(isinstance(cause, ssl.SSLCertVerificationError) for cause in causes):
            return Fatal(
                f"the server's certificate is not trusted; SSL_CERT_FILE can name your own authority ({cause})"
            )
        if any(isinstance(cause, ssl.SSLError) and "WRONG_VERSION_NUMBER" in str(cause) for cause in causes):
            return Fatal(f"the server does not speak TLS; does its address start with http://? ({cause})")
        if isinstance(cause, httpx2.TimeoutException):
            return Transient(f"timed out after {time.monotonic() - self._attempt.started:.0f} s")
        return Transient(f"connection failed: {str(cause) or type(cause).__name__}")


def _read(response: httpx2.Response, progress: Progress) -> None:
    assert isinstance(response.stream, httpx2.SyncByteStream)
    response.stream = _Timed(response.stream, progress)
    for chunk in response.iter_bytes():
        progress.add(chunk)
        if len(progress.body) > limits.RESPONSE_BYTES:
            raise Rejected(f"the response is over the limit of {limits.RESPONSE_BYTES:,} bytes", "response too large")
        if progress.finished:
            return


class _Timed(httpx2.SyncByteStream):
    """Looks at the clock below the decompressor, which may turn any number of bytes into none."""

    def __init__(self, stream: httpx2.SyncByteStream, progress: Progress) -> None:
        self._stream = stream
        self._progress = progress

    def __iter__(self) -> Iterator[bytes]:
        for chunk in self._stream:
            yield chunk
            if self._progress.overdue():
                raise httpx2.ReadTimeout("no reply")

    def close(self) -> None:
        self._stream.close()


def _without_secrets(text: str, request: httpx2.Request) -> str:
    """A token that a cloud's sign-in has fetched is in no variable, so the run's redactor cannot know it."""
    for name in _SECRET_HEADERS:
        for secret in _FETCHED_SECRET.findall(request.headers.get(name, "")):
            text = text.replace(secret, "[redacted]")
    return text


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    seen = set()
    while error and id(error) not in seen:
        seen.add(id(error))
        yield error
        error = error.__cause__ or error.__context__

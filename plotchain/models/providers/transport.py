"""The HTTP client under every SDK. It keeps each response as it came, and bounds the wait for it."""

import re
import socket
import ssl
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

import httpx2

from plotchain._util import limits
from plotchain.models.failures import CallFailed, Fatal, Rejected, Transient
from plotchain.models.providers.base import Connection
from plotchain.models.providers.progress import Progress
from plotchain.models.providers.proxies import Proxy, proxy_for

_SECRET_HEADERS = ("authorization", "api-key", "x-goog-api-key", "x-amz-security-token")
_FETCHED_SECRET = re.compile(r"\S{20,}")
# No reply is both this long and packed this tightly.
_LARGEST_UNCHECKED_BYTES = 4_000_000
_MOST_EXPANSION = 100
_KEPT_OF_A_FLOOD_BYTES = 200_000
# A router may drop a connection that is silent while a model thinks.
_KEEP_ALIVE = [(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)]
if hasattr(socket, "TCP_KEEPIDLE"):
    _KEEP_ALIVE.append((socket.IPPROTO_TCP, socket.TCP_KEEPIDLE, 60))


@dataclass(frozen=True)
class Received:
    """`broken` says why the body may be incomplete."""

    status: int
    headers: Mapping[str, str]
    text: str
    latency_s: float = 0.0
    broken: CallFailed | None = None


class Transport(httpx2.Client):
    """`withheld` holds the names and values of headers that an SDK adds, and that this server must not get."""

    def __init__(self, connection: Connection, withheld: set[tuple[str, str]]) -> None:
        endpoint = connection.endpoint or ""
        self.proxy = proxy_for(endpoint)
        super().__init__(
            timeout=httpx2.Timeout(connection.timeout_s, connect=min(connection.timeout_s, 10)),
            transport=_connection_pool(self.proxy),
        )
        self._connection = connection
        self._withheld = withheld
        # The SDKs would put the endpoint's query in front of their path.
        self._endpoint_query = httpx2.QueryParams(urlsplit(endpoint).query)
        self._attempt = threading.local()

    def exchange(self, call_sdk: Callable[[], object]) -> Received:
        """Returns the response to the SDK's request, whatever the SDK makes of it. Raises CallFailed if none came."""
        self._attempt.received = None
        self._attempt.progress = None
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
        # This comes before a cloud's signature, which covers the headers.
        for name, _ in self._withheld.intersection(request.headers.multi_items()):
            del request.headers[name]
            if name == "authorization" and self._connection.api_key:
                request.headers[name] = f"Bearer {self._connection.api_key}"
        return request

    def send(self, request: httpx2.Request, **options: Any) -> httpx2.Response:
        progress = Progress(self._connection.timeout_s)
        self._attempt.progress = progress
        request.extensions["trace"] = self._trace
        # A redirect would carry the key and the image to another host.
        options.update(stream=True, follow_redirects=False)
        response = super().send(request, **options)
        broken = None
        try:
            _read(response, progress)
        except (httpx2.HTTPError, CallFailed) as error:
            broken = self._failure(error)
        finally:
            response.close()
        text = _without_secrets(progress.body.decode(response.encoding or "utf-8", "replace"), request)
        latency_s = time.monotonic() - progress.started
        self._attempt.received = Received(response.status_code, response.headers, text, latency_s, broken)
        return httpx2.Response(response.status_code, json={}, request=request)  # The SDK has nothing left to do.

    def _trace(self, event: str, details: dict[str, Any]) -> None:
        if event.endswith((".connect_tcp.complete", ".start_tls.complete")):
            self._bound_reads(details["return_value"])
        elif event.endswith(".send_request_body.started") and details["request"].method == b"POST":
            self._attempt.progress.request_sent = True

    def _bound_reads(self, stream: Any) -> None:
        """Puts the deadline on the socket, since above it endless headers or packed blanks may yield nothing."""
        read = stream.read

        def bounded_read(max_bytes: int, timeout: float | None = None) -> Any:
            left = self._attempt.progress.seconds_left()
            if left <= 0:
                raise httpx2.ReadTimeout("no reply")
            return read(max_bytes, left)

        stream.read = bounded_read

    def _failure(self, error: BaseException) -> CallFailed:
        if isinstance(ours := error.__cause__ or error, CallFailed):  # An SDK may have wrapped it.
            return ours
        progress: Progress | None = self._attempt.progress
        if progress is None:
            kind = type(error).__name__
            return Rejected(f"the SDK could not build the request: {kind}: {error}", kind)
        causes = list(_causes(error))
        cause = next((cause for cause in causes if isinstance(cause, httpx2.HTTPError)), error)
        if any(isinstance(cause, ssl.SSLCertVerificationError) for cause in causes):
            return Fatal(
                f"the server's certificate is not trusted; SSL_CERT_FILE can name your own authority ({cause})"
            )
        if any(isinstance(cause, ssl.SSLError) and "WRONG_VERSION_NUMBER" in str(cause) for cause in causes):
            return Fatal(f"the server does not speak TLS; does its address start with http://? ({cause})")
        if isinstance(cause, httpx2.ProxyError) and str(cause).startswith(("403", "407")):
            return Fatal(f"the connection was refused: {cause}")
        if isinstance(cause, httpx2.TimeoutException):
            problem = f"timed out after {time.monotonic() - progress.started:.0f} s"
        else:
            problem = f"connection failed: {str(cause) or type(cause).__name__}"
        return Transient(problem, may_be_billed=progress.request_sent)


def _connection_pool(proxy: Proxy | None) -> httpx2.HTTPTransport:
    try:
        return httpx2.HTTPTransport(
            proxy=proxy.url if proxy else None,
            limits=httpx2.Limits(max_connections=None, max_keepalive_connections=None),
            socket_options=_KEEP_ALIVE,
        )
    except (ImportError, ValueError, httpx2.InvalidURL) as error:
        if proxy is None:
            raise
        remedy = "pip install socksio" if isinstance(error, ImportError) else "correct its address"
        raise Fatal(f"cannot use {proxy}: {remedy}, or name the endpoint's host in NO_PROXY") from None


def _read(response: httpx2.Response, progress: Progress) -> None:
    for chunk in response.iter_bytes():
        progress.add(chunk)
        if excess := _excess(len(progress.body), response.num_bytes_downloaded):
            del progress.body[_KEPT_OF_A_FLOOD_BYTES:]  # It may begin with a whole reply, and the rest is slow to read.
            raise Rejected(f"the response {excess}", "response too large")
        if progress.finished:
            return


def _excess(unpacked_bytes: int, downloaded_bytes: int) -> str | None:
    """Says how a body is too large, if it is."""
    if unpacked_bytes > limits.RESPONSE_BYTES:
        return f"is over the limit of {limits.RESPONSE_BYTES:,} bytes"
    if unpacked_bytes > max(_LARGEST_UNCHECKED_BYTES, _MOST_EXPANSION * downloaded_bytes):
        return f"unpacks to over {_MOST_EXPANSION} times its size"
    return None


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

"""Chooses the proxy for an endpoint, from the usual variables."""

from contextlib import suppress
from dataclasses import dataclass, field
from ipaddress import ip_address, ip_network
from urllib.parse import SplitResult, urlsplit
from urllib.request import getproxies


@dataclass(frozen=True)
class Proxy:
    url: str = field(repr=False)
    variable: str

    def __str__(self) -> str:
        """Names the proxy without its password."""
        address = self.url.partition("://")[2].rpartition("@")[2].rstrip("/")
        return f"the proxy {address} ({self.variable})"


def proxy_for(endpoint: str) -> Proxy | None:
    """Returns None for a direct connection. This machine is always reached directly, since no proxy can reach it."""
    url = urlsplit(endpoint)
    settings = getproxies()
    exempt = settings.get("no", "").lower().split(",")
    if _is_this_machine(url.hostname or "") or any(_covers(entry.strip(), url) for entry in exempt):
        return None
    for scheme in (url.scheme, "all"):
        if proxy := settings.get(scheme):
            return Proxy(proxy if "://" in proxy else f"http://{proxy}", f"{scheme.upper()}_PROXY")
    return None


def _is_this_machine(host: str) -> bool:
    try:
        address = ip_address(host)
    except ValueError:
        return host.rstrip(".").rpartition(".")[2] == "localhost"
    return address.is_loopback or address.is_unspecified


def _covers(entry: str, url: SplitResult) -> bool:
    """Whether an entry of NO_PROXY names the URL's host, its domain or its network."""
    host = url.hostname or ""
    with suppress(ValueError):
        return ip_address(host) in ip_network(entry.strip("[]"), strict=False)
    name = entry.removeprefix(f"{url.scheme}://").lstrip("*.").rstrip("/")
    port = url.port or (443 if url.scheme == "https" else 80)
    return entry == "*" or any(f".{written}".endswith(f".{name}") for written in (host, f"{host}:{port}"))

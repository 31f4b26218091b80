"""Keeps the headers that the SDKs take from the environment away from other vendors. They often hold secrets."""

import os

import httpx2

from plotchain.models.names import Model
from plotchain.models.providers.base import Connection
from plotchain.models.regions import first_set

_VENDOR_OF_SDK = {"responses": "openai", "chat": "openai", "messages": "anthropic"}
_OPENAI_ACCOUNT = {"openai-organization": "OPENAI_ORG_ID", "openai-project": "OPENAI_PROJECT_ID"}
# Headers such as a Bedrock guardrail's are set in the same variables, and are meant for the cloud.
_CLOUD_HEADERS = {"azure": ("x-ms-", "ocp-apim-"), "bedrock": ("x-amz",), "vertex": ("x-goog-", "x-vertex-")}


def headers_to_withhold(model: Model, connection: Connection) -> set[tuple[str, str]]:
    """Returns the names and values of the headers that are meant for another server than this one."""
    vendor = _VENDOR_OF_SDK.get(model.api or "")
    if vendor is None or (model.provider == vendor and _is_vendors_own(model, connection)):
        return set()
    withheld = {(name, os.environ.get(variable, "")) for name, variable in _OPENAI_ACCOUNT.items()}
    for line in os.environ.get(f"{vendor.upper()}_CUSTOM_HEADERS", "").split("\n"):
        name, _, value = line.partition(":")
        withheld.add((name.strip().lower(), value.strip()))
    harmless = ("content-type", *_CLOUD_HEADERS.get(model.provider, ()))
    return {(name, value) for name, value in withheld if not name.startswith(harmless)}


def _is_vendors_own(model: Model, connection: Connection) -> bool:
    """Whether the server is the vendor's, as the environment names it, or is trusted with the vendor's key."""
    assert model.service
    usual = first_set(model.service.endpoint_variables) or model.default_endpoint or ""
    own_keys = {first_set([name]) for name in model.service.key_variables}
    return _origin(connection.endpoint or "") == _origin(usual) or connection.api_key in own_keys


def _origin(endpoint: str) -> tuple[str, bytes]:
    url = httpx2.URL(endpoint)
    return url.scheme, url.netloc

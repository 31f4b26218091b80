"""Azure's deployments, through Chat Completions, which every version of its API has. Tools need Responses."""

import os
from collections.abc import Callable
from urllib.parse import parse_qs, urlsplit

from openai import AzureOpenAI, OpenAI

from plotchain.models.failures import Fatal, Transient
from plotchain.models.providers.base import Connection
from plotchain.models.providers.chat_completions import ChatCompletions
from plotchain.models.providers.openai_responses import OpenAIResponses
from plotchain.models.providers.transport import Transport
from plotchain.models.services import SERVICES

_SCOPE = "https://cognitiveservices.azure.com/.default"
_FIRST_VERSION_WITH_RESPONSES = "2025-03-01"


class AzureChat(ChatCompletions):
    def new_client(self, connection: Connection) -> OpenAI:
        return _client(connection, self.http)


class AzureResponses(OpenAIResponses):
    """From GPT-5.4 on, Chat Completions rejects tools for a model that reasons."""

    def new_client(self, connection: Connection) -> OpenAI:
        return _client(connection, self.http, oldest_version=_FIRST_VERSION_WITH_RESPONSES)


def _client(connection: Connection, http: Transport, oldest_version: str = "") -> OpenAI:
    """Takes the v1 routes, unless the user names a dated version that is not older than `oldest_version`."""
    # The portal shows the resource's address, and also whole routes below it.
    url = urlsplit(connection.endpoint or "")
    path, _, route = f"{url.path.rstrip('/')}/".partition("/openai/")
    resource = url._replace(path=path.rstrip("/"), query="", fragment="").geturl()
    version = parse_qs(url.query).get("api-version", [os.environ.get("OPENAI_API_VERSION", "")])[0]
    key = connection.api_key
    if route.startswith("v1/") or version in ("", "v1", "preview") or version < oldest_version:
        return OpenAI(api_key=key or _entra_tokens(), base_url=f"{resource}/openai/v1", max_retries=0, http_client=http)
    is_token = SERVICES["azure"].is_token(key)
    return AzureOpenAI(
        azure_endpoint=resource,
        api_version=version,
        api_key=None if is_token else key,
        azure_ad_token=key if is_token else None,
        azure_ad_token_provider=None if key else _entra_tokens(),
        max_retries=0,
        http_client=http,
    )


def _entra_tokens() -> Callable[[], str]:
    from azure.core.exceptions import AzureError, ClientAuthenticationError
    from azure.identity import DefaultAzureCredential, get_bearer_token_provider

    fetch = get_bearer_token_provider(DefaultAzureCredential(), _SCOPE)

    def token() -> str:
        try:
            return str(fetch())
        except ClientAuthenticationError as error:
            raise Fatal(f"cannot sign in to Azure: set AZURE_OPENAI_API_KEY, or run az login ({error})") from None
        except AzureError as error:
            raise Transient(f"cannot reach Azure's sign-in: {error}") from None

    return token

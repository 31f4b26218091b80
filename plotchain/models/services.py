"""One description per provider: how it is named, reached, paid and spoken to. Imports no SDK."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from plotchain.models import regions

Api = Literal["responses", "chat", "messages", "gemini"]


class Extra(NamedTuple):
    name: str
    module: str


class Service(NamedTuple):
    api: Api
    # module:Class in the providers package.
    client: str
    client_with_tools: str | None = None
    # Model names that need no provider before them: the beginnings that the help shows, and a pattern for the rest.
    own_prefixes: tuple[str, ...] = ()
    rarer_names: str | None = None
    names_deployments: bool = False
    # A pattern for the names of a cloud's older Claude models, and the version of the API that they need.
    older_api: tuple[str, str] | None = None

    endpoint_variables: tuple[str, ...] = ()
    default_endpoint: str | None = None
    regional_endpoint: Callable[[], str] | None = None
    # Shown where the address is needed and missing.
    example_endpoint: str | None = None

    # A short-lived access token comes before a key.
    token_variable: str | None = None
    key_variables: tuple[str, ...] = ()
    # While this is set, the key variables are taken to be meant for another service.
    keys_unless: str | None = None
    needs_key: bool = True
    # What signs in where there is no key.
    sign_in_extra: Extra | None = None
    # Secrets that the cloud's own libraries read.
    other_secrets: tuple[str, ...] = ()

    # The provider's id in genai-prices. With none, the endpoint decides.
    vendor: str | None = None
    # Whether the requested name tells the price better than the reply's, as Bedrock's names a dearer region.
    priced_as_requested: bool = False

    def secret_variables(self) -> tuple[str, ...]:
        """Where the key or token is looked for, in order."""
        keys = () if self.keys_unless and regions.first_set([self.keys_unless]) else self.key_variables
        return (self.token_variable, *keys) if self.token_variable else keys

    def is_token(self, secret: str | None) -> bool:
        return bool(secret and self.token_variable and secret == regions.first_set([self.token_variable]))


SERVICES = {
    "openai": Service(
        api="responses",
        client="openai_responses:OpenAIResponses",
        default_endpoint="https://api.openai.com/v1",
        endpoint_variables=("OPENAI_BASE_URL",),
        key_variables=("OPENAI_API_KEY",),
        own_prefixes=("gpt-",),
        rarer_names=r"chatgpt-|o\d+($|-)|ft:",
        vendor="openai",
    ),
    "anthropic": Service(
        api="messages",
        client="anthropic_messages:AnthropicMessages",
        default_endpoint="https://api.anthropic.com",
        endpoint_variables=("ANTHROPIC_BASE_URL",),
        key_variables=("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"),
        own_prefixes=("claude-",),
        vendor="anthropic",
    ),
    "gemini": Service(
        api="gemini",
        client="gemini_content:GeminiContent",
        default_endpoint="https://generativelanguage.googleapis.com",
        endpoint_variables=("GOOGLE_GEMINI_BASE_URL",),
        key_variables=("GOOGLE_API_KEY", "GEMINI_API_KEY"),
        own_prefixes=("gemini-",),
        vendor="google",
    ),
    "compat": Service(
        api="chat",
        client="chat_completions:ChatCompletions",
        example_endpoint="http://localhost:8000/v1",
        endpoint_variables=("PLOTCHAIN_COMPAT_BASE_URL",),
        key_variables=("PLOTCHAIN_COMPAT_API_KEY",),
        needs_key=False,
    ),
    "azure": Service(
        api="chat",
        client="azure_openai:AzureChat",
        client_with_tools="azure_openai:AzureResponses",
        names_deployments=True,
        endpoint_variables=("AZURE_OPENAI_ENDPOINT",),
        example_endpoint="https://RESOURCE.openai.azure.com",
        token_variable="AZURE_OPENAI_AD_TOKEN",
        key_variables=("AZURE_OPENAI_API_KEY",),
        needs_key=False,
        sign_in_extra=Extra("azure", "azure.identity"),
        other_secrets=("AZURE_CLIENT_SECRET", "AZURE_CLIENT_CERTIFICATE_PASSWORD", "AZURE_PASSWORD"),
        vendor="azure",
    ),
    "bedrock": Service(
        api="messages",
        client="bedrock:BedrockMessages",
        older_api=(r"-v\d+(:\w+)*$", "bedrock-2023-05-31"),
        endpoint_variables=("ANTHROPIC_BEDROCK_BASE_URL", "ANTHROPIC_BEDROCK_MANTLE_BASE_URL"),
        regional_endpoint=regions.bedrock_endpoint,
        key_variables=("AWS_BEARER_TOKEN_BEDROCK", "ANTHROPIC_AWS_API_KEY"),
        needs_key=False,
        sign_in_extra=Extra("bedrock", "boto3"),
        other_secrets=("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN", "AWS_SECURITY_TOKEN"),
        vendor="aws",
        priced_as_requested=True,
    ),
    "vertex": Service(
        api="gemini",
        client="vertex_gemini:VertexContent",
        endpoint_variables=("GOOGLE_VERTEX_BASE_URL",),
        regional_endpoint=lambda: regions.vertex_endpoint(regions.GEMINI_LOCATION_VARIABLES),
        token_variable="CLOUDSDK_AUTH_ACCESS_TOKEN",
        key_variables=("GOOGLE_API_KEY", "GEMINI_API_KEY"),
        keys_unless="GOOGLE_CLOUD_PROJECT",
        needs_key=False,
        vendor="google",
    ),
}
_CLAUDE_ON_VERTEX = Service(
    api="messages",
    client="vertex_claude:VertexMessages",
    older_api=("@", "vertex-2023-10-16"),
    endpoint_variables=("ANTHROPIC_VERTEX_BASE_URL",),
    regional_endpoint=lambda: f"{regions.vertex_endpoint(regions.CLAUDE_LOCATION_VARIABLES)}/v1",
    token_variable="CLOUDSDK_AUTH_ACCESS_TOKEN",
    needs_key=False,
    vendor="google",
)

# The variables whose values must never be stored or shown.
SECRET_VARIABLES = frozenset(
    name
    for service in (*SERVICES.values(), _CLAUDE_ON_VERTEX)
    for name in (service.token_variable, *service.key_variables, *service.other_secrets)
    if name
)


def service_for(provider: str, name: str) -> Service | None:
    return _CLAUDE_ON_VERTEX if provider == "vertex" and name.startswith("claude") else SERVICES.get(provider)

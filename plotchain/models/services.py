"""One description per provider: how it is named, reached, paid and spoken to. Imports no SDK."""

from dataclasses import dataclass
from typing import Literal

Api = Literal["responses", "chat", "messages", "gemini"]


@dataclass(frozen=True)
class Service:
    api: Api
    # module:Class in the providers package.
    client: str
    endpoint_variable: str
    key_variables: tuple[str, ...]
    default_endpoint: str | None = None
    # Shown where the address is needed and missing.
    example_endpoint: str | None = None
    needs_key: bool = True
    # Model names that need no prefix.
    own_names: str | None = None
    # The provider's id in genai-prices. With none, the endpoint decides.
    vendor: str | None = None


SERVICES = {
    "openai": Service(
        api="responses",
        client="openai_responses:OpenAIResponses",
        default_endpoint="https://api.openai.com/v1",
        endpoint_variable="OPENAI_BASE_URL",
        key_variables=("OPENAI_API_KEY",),
        own_names=r"gpt-|chatgpt-|o\d+($|-)|ft:",
        vendor="openai",
    ),
    "anthropic": Service(
        api="messages",
        client="anthropic_messages:AnthropicMessages",
        default_endpoint="https://api.anthropic.com",
        endpoint_variable="ANTHROPIC_BASE_URL",
        key_variables=("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"),
        own_names=r"claude-",
        vendor="anthropic",
    ),
    "gemini": Service(
        api="gemini",
        client="gemini_content:GeminiContent",
        default_endpoint="https://generativelanguage.googleapis.com",
        endpoint_variable="GOOGLE_GEMINI_BASE_URL",
        key_variables=("GOOGLE_API_KEY", "GEMINI_API_KEY"),
        own_names=r"gemini-",
        vendor="google",
    ),
    "compat": Service(
        api="chat",
        client="chat_completions:ChatCompletions",
        example_endpoint="http://localhost:8000/v1",
        endpoint_variable="OPENAI_BASE_URL",
        key_variables=("PLOTCHAIN_COMPAT_API_KEY",),
        needs_key=False,
    ),
}

# The variables whose values must never be stored or shown.
SECRET_VARIABLES = frozenset(name for service in SERVICES.values() for name in service.key_variables)

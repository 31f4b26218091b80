"""One module per provider, imported on use: each SDK takes seconds to load, and replay needs none."""

import pkgutil

from plotchain._util.memory import long_lived
from plotchain.models.names import Model
from plotchain.models.providers.base import Connection, Provider

_CLASSES = {
    "openai": "openai_responses:OpenAIResponses",
    "compat": "chat_completions:ChatCompletions",
    "anthropic": "anthropic_messages:AnthropicMessages",
    "gemini": "gemini_content:GeminiContent",
    "python": "python_function:PythonFunction",
}


def connect(model: Model, connection: Connection) -> Provider:
    with long_lived():
        provider: Provider = pkgutil.resolve_name(f"{__name__}.{_CLASSES[model.provider]}")(model, connection)
    return provider

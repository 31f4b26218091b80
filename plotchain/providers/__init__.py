"""One module per provider, imported on use: each SDK takes seconds to load, and replay needs none."""

import gc
import pkgutil

from plotchain.model import Model
from plotchain.providers.base import Connection, Provider

_CLASSES = {
    "openai": "openai_responses:OpenAIResponses",
    "compat": "chat_completions:ChatCompletions",
    "anthropic": "anthropic_messages:AnthropicMessages",
    "gemini": "gemini_content:GeminiContent",
    "python": "python_function:PythonFunction",
    "built-in": "python_function:PythonFunction",
}


def connect(model: Model, connection: Connection) -> Provider:
    # Loading an SDK makes many objects and no garbage, so collecting meanwhile only costs time in every worker.
    collecting = gc.isenabled()
    gc.disable()
    try:
        provider: Provider = pkgutil.resolve_name(f"{__name__}.{_CLASSES[model.provider]}")(model, connection)
    finally:
        if collecting:
            gc.enable()
    return provider

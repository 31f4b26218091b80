"""Any Chat Completions server: vLLM, Ollama, llama.cpp, OpenRouter."""

from typing import Any

import httpx2
from openai import OpenAI

from plotchain.dataset.prompt import answer_schema
from plotchain.models.names import Model
from plotchain.models.providers.base import Call, Connection
from plotchain.models.providers.hosted import HostedProvider
from plotchain.models.providers.wire import count_at, data_url, dig, joined, objects_at, text_at
from plotchain.models.reply import Reply
from plotchain.scoring.parsing import Ending

_NO_KEY = "no-key"
_PLAIN_HEADERS = {"host", "accept", "accept-encoding", "connection", "content-type", "content-length", "user-agent"}
_ENDINGS: dict[str | None, Ending] = {"length": "truncated", "model_length": "truncated", "content_filter": "refused"}


class ChatCompletions(HostedProvider):
    def __init__(self, model: Model, connection: Connection) -> None:
        super().__init__(model, connection)
        self._key = connection.api_key or _NO_KEY
        self._password_in_url = bool(httpx2.URL(connection.endpoint or "").userinfo)
        self.http.event_hooks["request"].append(self._keep_openai_secrets_home)
        client = OpenAI(api_key=self._key, base_url=connection.endpoint, max_retries=0, http_client=self.http)
        self._completions = client.chat.completions.with_raw_response

    def _keep_openai_secrets_home(self, request: httpx2.Request) -> None:
        """The SDK adds the organization, the project and custom headers from OPENAI_* variables, for any host."""
        for name in set(request.headers) - _PLAIN_HEADERS - {"authorization"}:
            del request.headers[name]
        if not self._password_in_url:
            request.headers["authorization"] = f"Bearer {self._key}"

    def options(self, call: Call) -> dict[str, Any]:
        settings = call.settings
        shape = {"name": "plot_reading", "strict": True, "schema": answer_schema(call.fields)}
        return {
            "temperature": settings.temperature,
            # Some servers ignore the newer name without a word, so the older one goes first.
            "max_completion_tokens" if call.use_max_completion_tokens else "max_tokens": settings.max_output_tokens,
            "reasoning_effort": settings.reasoning_effort,
            "response_format": {"type": "json_schema", "json_schema": shape} if settings.structured_output else None,
        }

    def send(self, call: Call, options: dict[str, Any]) -> None:
        content: Any = [{"type": "text", "text": call.prompt}]
        if call.image:
            detail = {"detail": call.settings.image_detail} if call.settings.image_detail else {}
            content.insert(0, {"type": "image_url", "image_url": {"url": data_url(call.image), **detail}})
        messages: Any = [{"role": "system", "content": call.system}] if call.system else []
        messages.append({"role": "user", "content": content})
        self._completions.create(model=self.model, messages=messages, stream=False, extra_body=options)

    def read(self, body: Any) -> Reply | None:
        choice = dig(body, "choices", 0)
        message, reason = dig(choice, "message"), text_at(choice, "finish_reason")
        if not isinstance(message, dict) or dig(choice, "error") or reason in ("error", "abort"):
            return None
        refusal = text_at(message, "refusal")
        ending: Ending = "refused" if refusal else _ENDINGS.get(reason, "complete")
        text = text_at(message, "content") or joined(objects_at(message, "content"), "text") or refusal
        if not text and ending == "complete":
            # A server's reasoning parser can take the whole answer for thinking.
            text = text_at(message, "reasoning_content") or text_at(message, "reasoning")
        return Reply(
            text=text or "",
            ending=ending,
            finish_reason=reason,
            model_version=text_at(body, "model"),
            input_tokens=count_at(body, "usage", "prompt_tokens"),
            cached_input_tokens=count_at(body, "usage", "prompt_tokens_details", "cached_tokens"),
            output_tokens=count_at(body, "usage", "completion_tokens"),
            reasoning_tokens=count_at(body, "usage", "completion_tokens_details", "reasoning_tokens"),
        )

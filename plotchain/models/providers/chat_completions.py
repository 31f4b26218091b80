"""Any Chat Completions server: vLLM, Ollama, llama.cpp, OpenRouter."""

import re
from typing import Any

import httpx2
from openai import OpenAI

from plotchain.dataset.prompt import answer_schema
from plotchain.models.names import Model
from plotchain.models.providers.base import Call, Connection
from plotchain.models.providers.hosted import HostedProvider
from plotchain.models.providers.wire import (
    count_at,
    data_url,
    dig,
    joined,
    objects_at,
    output_count,
    text_at,
    with_tool_calls,
)
from plotchain.models.reply import Reply
from plotchain.scoring.parsing import Ending

_NO_KEY = "no-key"
_PLAIN_HEADERS = {"host", "accept", "accept-encoding", "connection", "content-type", "content-length", "user-agent"}
_ENDS_WITH_OBJECT = re.compile(r"\}[\s`*$\].]*(</\w+>\s*)?$")


class ChatCompletions(HostedProvider):
    def __init__(self, model: Model, connection: Connection) -> None:
        super().__init__(model, connection)
        self._completions = self.new_client(connection).chat.completions.with_raw_response

    def new_client(self, connection: Connection) -> OpenAI:
        key, password_in_url = connection.api_key or _NO_KEY, bool(httpx2.URL(self.base_url).userinfo)

        def keep_openai_secrets_home(request: httpx2.Request) -> None:
            """The SDK adds the organization, the project and custom headers from OPENAI_* variables, for any host."""
            for name in set(request.headers) - _PLAIN_HEADERS - {"authorization"}:
                del request.headers[name]
            if not password_in_url:
                request.headers["authorization"] = f"Bearer {key}"

        self.http.event_hooks["request"].append(keep_openai_secrets_home)
        return OpenAI(api_key=key, base_url=self.base_url, max_retries=0, http_client=self.http)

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

    def read(self, body: Any) -> Reply:
        choice, usage = dig(body, "choices", 0), dig(body, "usage")
        text, ending = _text_and_ending(dig(choice, "message"))
        reason = text_at(choice, "finish_reason")
        if not text.strip() and reason in (None, "stop", "error"):
            reason = text_at(choice, "native_finish_reason") or reason  # OpenRouter's own word may hide the cause.
        return Reply(
            text=text,
            ending=ending,
            finish_reason=reason,
            model_version=text_at(body, "model"),
            input_tokens=count_at(usage, "prompt_tokens"),
            cached_input_tokens=count_at(usage, "prompt_tokens_details", "cached_tokens"),
            cache_write_tokens=count_at(usage, "prompt_tokens_details", "cache_write_tokens"),
            output_tokens=output_count(usage, "prompt_tokens", "completion_tokens"),
            reasoning_tokens=count_at(usage, "completion_tokens_details", "reasoning_tokens"),
            service_tier=text_at(body, "service_tier"),
        )


def _text_and_ending(message: Any) -> tuple[str, Ending]:
    parts = objects_at(message, "content")
    text = text_at(message, "content") or joined(parts, "text")
    if refusal := text_at(message, "refusal") or joined(parts, "refusal", "refusal"):
        return text or refusal, "refused"
    calls = [dig(message, "function_call"), *(call.get("function") for call in objects_at(message, "tool_calls"))]
    text = with_tool_calls(text, (dig(call, "arguments") for call in calls))
    thinking = text_at(message, "reasoning_content") or text_at(message, "reasoning") or ""
    if text.strip() or not thinking.strip():
        return text, "complete"
    # A server's reasoning parser can take the answer for thinking. An object that more thinking follows is a draft.
    return thinking, "complete" if _ENDS_WITH_OBJECT.search(thinking.rstrip()[-200:]) else "truncated"

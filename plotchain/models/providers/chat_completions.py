"""Any Chat Completions server: vLLM, Ollama, llama.cpp, OpenRouter."""

import re
from dataclasses import asdict
from typing import Any

import httpx2
from openai import OpenAI, omit

from plotchain.models.messages import Message, Question, ToolCall, ToolResult, ToolResults, Turn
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
    result_text,
    text_at,
    tool_call,
)
from plotchain.scoring.parsing import Ending

_NO_KEY = "no-key"
_PLAIN_HEADERS = {"host", "accept", "accept-encoding", "connection", "content-type", "content-length", "user-agent"}
_ENDS_WITH_OBJECT = re.compile(r"\}[\s`*$\].]*(</\w+>\s*)?$")


class ChatCompletions(HostedProvider):
    def __init__(self, model: Model, connection: Connection) -> None:
        super().__init__(model, connection)
        self._completions = self.new_client(connection).chat.completions.with_raw_response

    def new_client(self, connection: Connection) -> OpenAI:
        # With no key of its own, the SDK would send OPENAI_API_KEY.
        key = connection.api_key or _NO_KEY

        def keep_plain_headers(request: httpx2.Request) -> None:
            """Drops the headers that the SDK adds for OpenAI, since this server is another."""
            for name in set(request.headers) - _PLAIN_HEADERS - {"authorization"}:
                del request.headers[name]
            request.headers.setdefault("authorization", f"Bearer {key}")

        self.http.event_hooks["request"].append(keep_plain_headers)
        return OpenAI(api_key=key, base_url=self.base_url, max_retries=0, http_client=self.http)

    def options(self, call: Call) -> dict[str, Any]:
        settings = call.settings
        shape = {"name": "plot_reading", "strict": True, "schema": call.answer_schema}
        return {
            "temperature": settings.temperature,
            # Some servers ignore the newer name without a word, so the older one goes first.
            "max_completion_tokens" if call.use_max_completion_tokens else "max_tokens": settings.max_output_tokens,
            "reasoning_effort": settings.reasoning_effort,
            "response_format": {"type": "json_schema", "json_schema": shape} if settings.structured_output else None,
        }

    def send(self, call: Call, options: dict[str, Any]) -> None:
        messages: list[Any] = [{"role": "system", "content": call.system}] if call.system else []
        for message in call.messages:
            messages += _encode(message, call.settings.image_detail)
        tools: list[Any] = [{"type": "function", "function": asdict(tool)} for tool in call.tools]
        self._completions.create(
            model=self.model.name,
            messages=messages,
            tools=tools or omit,
            tool_choice="none" if call.forbids_tools else omit,
            stream=False,
            extra_body=options,
        )

    def decode(self, body: Any) -> Turn:
        choice = dig(body, "choices", 0)
        message = dig(choice, "message")
        calls = _tool_calls(message)
        text, ending = _text_and_ending(message, calls_tools=bool(calls))
        reason = text_at(choice, "finish_reason")
        if not (text.strip() or calls) and reason in (None, "stop", "error"):
            reason = text_at(choice, "native_finish_reason") or reason  # OpenRouter's own word may hide the cause.
        usage = dig(body, "usage")
        return Turn(
            text=text,
            tool_calls=calls,
            vendor_items=({"role": "assistant"} | message,) if isinstance(message, dict) else (),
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


def _encode(message: Message, detail: str | None) -> list[dict[str, Any]]:
    match message:
        case Question(image, text):
            pictures = [_picture(image, detail)] if image else []
            return [{"role": "user", "content": [*pictures, {"type": "text", "text": text}]}]
        case Turn():
            return list(message.vendor_items)
        case ToolResults(results, note):
            # A tool's message takes only text, so the pictures follow in one from the user.
            encoded = [_result(result) for result in results]
            parts = [_picture(result.content, detail) for result in results if isinstance(result.content, bytes)]
            if note:
                parts.append({"type": "text", "text": note})
            if parts:
                encoded.append({"role": "user", "content": parts})
            return encoded


def _picture(image: bytes, detail: str | None) -> dict[str, Any]:
    source = {"url": data_url(image)}
    if detail:
        source["detail"] = detail
    return {"type": "image_url", "image_url": source}


def _result(result: ToolResult) -> dict[str, Any]:
    return {"role": "tool", "tool_call_id": result.call.id, "content": result_text(result)}


def _tool_calls(message: Any) -> tuple[ToolCall, ...]:
    calls = objects_at(message, "tool_calls")
    if older_form := dig(message, "function_call"):
        calls.insert(0, {"function": older_form})
    return tuple(
        tool_call(text_at(call, "id"), text_at(call, "function", "name"), dig(call, "function", "arguments"))
        for call in calls
    )


def _text_and_ending(message: Any, *, calls_tools: bool) -> tuple[str, Ending]:
    parts = objects_at(message, "content")
    text = text_at(message, "content") or joined(parts, "text")
    if refusal := text_at(message, "refusal") or joined(parts, "refusal", "refusal"):
        return text or refusal, "refused"
    thinking = text_at(message, "reasoning_content") or text_at(message, "reasoning") or ""
    if calls_tools or text.strip() or not thinking.strip():
        return text, "complete"
    # A server's reasoning parser can take the answer for thinking. An object that more thinking follows is a draft.
    return thinking, "complete" if _ENDS_WITH_OBJECT.search(thinking.rstrip()[-200:]) else "truncated"

"""OpenAI's Responses API."""

from dataclasses import asdict
from typing import Any

from openai import OpenAI, omit

from plotchain.models.messages import Message, Question, Tool, ToolResult, ToolResults, Turn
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


class OpenAIResponses(HostedProvider):
    default_image_detail = "auto"

    def __init__(self, model: Model, connection: Connection) -> None:
        super().__init__(model, connection)
        self._responses = self.new_client(connection).responses.with_raw_response

    def new_client(self, connection: Connection) -> OpenAI:
        return OpenAI(api_key=connection.api_key, base_url=self.base_url, max_retries=0, http_client=self.http)

    def options(self, call: Call) -> dict[str, Any]:
        settings = call.settings
        shape = {"type": "json_schema", "name": "plot_reading", "strict": True, "schema": call.answer_schema}
        return {
            "temperature": settings.temperature,
            "max_output_tokens": settings.max_output_tokens,
            "store": False,  # By default OpenAI would keep users' plots.
            "reasoning": {"effort": settings.reasoning_effort} if settings.reasoning_effort else None,
            "text": {"format": shape} if settings.structured_output else None,
        }

    def send(self, call: Call, options: dict[str, Any]) -> None:
        detail = call.settings.image_detail or self.default_image_detail
        items = [item for message in call.messages for item in _encode(message, detail)]
        self._responses.create(
            model=self.model.name,
            input=[],  # The SDK would try each of its many types on each item, which takes longer than the request.
            instructions=call.system or omit,
            tools=[_declare(tool) for tool in call.tools] or omit,
            tool_choice="none" if call.forbids_tools else omit,
            extra_body={"input": items, **options},
        )

    def decode(self, body: Any) -> Turn:
        outputs = objects_at(body, "output")
        messages = [output for output in outputs if output.get("type") == "message"]
        answers = [message for message in messages if message.get("phase") != "commentary"] or messages
        parts = [part for message in answers for part in objects_at(message, "content")]
        calls = [
            tool_call(text_at(output, "call_id"), text_at(output, "name"), output.get("arguments"))
            for output in outputs
            if output.get("type") == "function_call"
        ]
        usage = dig(body, "usage")
        return Turn(
            text=joined(parts, "output_text") or joined(parts, "refusal", "refusal"),
            tool_calls=tuple(calls),
            vendor_items=tuple(outputs),
            ending="refused" if any(part.get("type") == "refusal" for part in parts) else "complete",
            finish_reason=text_at(body, "incomplete_details", "reason") or text_at(body, "status"),
            model_version=text_at(body, "model"),
            input_tokens=count_at(usage, "input_tokens"),
            cached_input_tokens=count_at(usage, "input_tokens_details", "cached_tokens"),
            cache_write_tokens=count_at(usage, "input_tokens_details", "cache_write_tokens"),
            output_tokens=output_count(usage, "input_tokens", "output_tokens"),
            reasoning_tokens=count_at(usage, "output_tokens_details", "reasoning_tokens"),
            service_tier=text_at(body, "service_tier"),
        )


def _encode(message: Message, detail: str | None) -> list[Any]:
    match message:
        case Question(image, text):
            pictures = [_picture(image, detail)] if image else []
            return [{"role": "user", "content": [*pictures, {"type": "input_text", "text": text}]}]
        case Turn():
            return list(message.vendor_items)
        case ToolResults(results, note):
            notes = _encode(Question(b"", note), detail) if note else []
            return [*(_result(result, detail) for result in results), *notes]


def _picture(image: bytes, detail: str | None) -> dict[str, Any]:
    return {"type": "input_image", "image_url": data_url(image), "detail": detail}


def _result(result: ToolResult, detail: str | None) -> dict[str, Any]:
    captions = [{"type": "input_text", "text": result.caption}] if result.caption else []
    output = [_picture(result.content, detail), *captions] if isinstance(result.content, bytes) else result_text(result)
    return {"type": "function_call_output", "call_id": result.call.id, "output": output}


def _declare(tool: Tool) -> Any:
    # A strict schema could have no optional parameter.
    return {"type": "function", **asdict(tool), "strict": False}

"""OpenAI's Responses API."""

from typing import Any

from openai import OpenAI, omit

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


class OpenAIResponses(HostedProvider):
    default_image_detail = "auto"

    def __init__(self, model: Model, connection: Connection) -> None:
        super().__init__(model, connection)
        client = OpenAI(api_key=connection.api_key, base_url=self.base_url, max_retries=0, http_client=self.http)
        self._responses = client.responses.with_raw_response

    def options(self, call: Call) -> dict[str, Any]:
        settings = call.settings
        shape = {"type": "json_schema", "name": "plot_reading", "strict": True, "schema": answer_schema(call.fields)}
        return {
            "temperature": settings.temperature,
            "max_output_tokens": settings.max_output_tokens,
            "store": False,  # By default OpenAI would keep users' plots.
            "reasoning": {"effort": settings.reasoning_effort} if settings.reasoning_effort else None,
            "text": {"format": shape} if settings.structured_output else None,
        }

    def send(self, call: Call, options: dict[str, Any]) -> None:
        content: Any = [{"type": "input_text", "text": call.prompt}]
        if call.image:
            detail = call.settings.image_detail or self.default_image_detail
            content.insert(0, {"type": "input_image", "image_url": data_url(call.image), "detail": detail})
        self._responses.create(
            model=self.model,
            input=[{"role": "user", "content": content}],
            instructions=call.system or omit,
            extra_body=options,
        )

    def read(self, body: Any) -> Reply:
        outputs, usage = objects_at(body, "output"), dig(body, "usage")
        messages = [output for output in outputs if output.get("type") == "message"]
        answers = [message for message in messages if message.get("phase") != "commentary"] or messages
        parts = [part for message in answers for part in objects_at(message, "content")]
        text = joined(parts, "output_text") or joined(parts, "refusal", "refusal")
        return Reply(
            text=with_tool_calls(text, (out.get("arguments") for out in outputs if out.get("type") == "function_call")),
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

"""Anthropic's Messages API."""

from typing import Any

from anthropic import Anthropic, AnthropicBedrock, AnthropicBedrockMantle, AnthropicVertex, omit

from plotchain.dataset.images import media_type
from plotchain.dataset.prompt import answer_schema
from plotchain.models.names import Model
from plotchain.models.providers.base import Call, Connection
from plotchain.models.providers.hosted import HostedProvider
from plotchain.models.providers.wire import count_at, dig, encoded, joined, objects_at, text_at, with_tool_calls
from plotchain.models.reply import Reply

Client = Anthropic | AnthropicBedrock | AnthropicBedrockMantle | AnthropicVertex


class AnthropicMessages(HostedProvider):
    # For a cloud's older models, which may reject the version that the SDK names.
    api_version: str | None = None

    def __init__(self, model: Model, connection: Connection) -> None:
        super().__init__(model, connection)
        self._messages = self.new_client(connection).messages.with_raw_response

    def new_client(self, connection: Connection) -> Client:
        # With a key of its own, the SDK looks for no profile on disk.
        return Anthropic(api_key=connection.api_key, base_url=self.base_url, max_retries=0, http_client=self.http)

    def options(self, call: Call) -> dict[str, Any]:
        settings = call.settings
        shape = {"type": "json_schema", "schema": answer_schema(call.fields)} if settings.structured_output else None
        output = {"format": shape, "effort": settings.reasoning_effort}
        return {
            "temperature": settings.temperature,
            "max_tokens": settings.max_output_tokens,
            "output_config": output if any(output.values()) else None,
            "anthropic_version": self.api_version,
        }

    def send(self, call: Call, options: dict[str, Any]) -> None:
        content: Any = [{"type": "text", "text": call.prompt}]
        if call.image:
            source = {"type": "base64", "media_type": media_type(call.image), "data": encoded(call.image)}
            unscaled = {"transformations": {"oversized_image": "error"}} if call.settings.image_detail else {}
            content.insert(0, {"type": "image", "source": source, **unscaled})
        self._messages.create(
            model=self.model,
            messages=[{"role": "user", "content": content}],
            system=call.system or omit,
            max_tokens=call.settings.max_output_tokens,
            extra_body=options,  # The SDK has no temperature argument.
            timeout=self.http.timeout,  # Without it the SDK refuses a large cap.
        )

    def read(self, body: Any) -> Reply:
        blocks, usage = objects_at(body, "content"), dig(body, "usage")
        fresh, cached = count_at(usage, "input_tokens"), count_at(usage, "cache_read_input_tokens")
        written = count_at(usage, "cache_creation_input_tokens")
        calls = (block.get("input") for block in blocks if block.get("type") == "tool_use")
        return Reply(
            text=with_tool_calls(joined(blocks, "text"), calls),
            ending="refused" if dig(body, "amazon-bedrock-guardrailAction") == "INTERVENED" else "complete",
            finish_reason=text_at(body, "stop_reason"),
            model_version=text_at(body, "model"),
            input_tokens=None if fresh is None else fresh + (cached or 0) + (written or 0),
            cached_input_tokens=cached,
            cache_write_tokens=written,
            output_tokens=count_at(usage, "output_tokens"),
            reasoning_tokens=count_at(usage, "output_tokens_details", "thinking_tokens"),
            service_tier="fast" if dig(usage, "speed") == "fast" else text_at(usage, "service_tier"),
        )

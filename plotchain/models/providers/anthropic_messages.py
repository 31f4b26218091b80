"""Anthropic's Messages API."""

from typing import Any

from anthropic import Anthropic, omit

from plotchain.dataset.images import media_type
from plotchain.dataset.prompt import answer_schema
from plotchain.models.names import Model
from plotchain.models.providers.base import Call, Connection
from plotchain.models.providers.hosted import HostedProvider
from plotchain.models.providers.wire import count_at, dig, encoded, joined, objects_at, text_at
from plotchain.models.reply import Reply
from plotchain.scoring.parsing import Ending

# Any other reason means that the reply broke off, schema_enforcement_failed among them.
_ENDINGS: dict[str | None, Ending] = {
    None: "complete",
    "end_turn": "complete",
    "stop_sequence": "complete",
    "refusal": "refused",
}


class AnthropicMessages(HostedProvider):
    def __init__(self, model: Model, connection: Connection) -> None:
        super().__init__(model, connection)
        # With a key of its own, the SDK looks for no profile on disk.
        client = Anthropic(
            api_key=connection.api_key, base_url=connection.endpoint, max_retries=0, http_client=self.http
        )
        self._messages = client.messages.with_raw_response

    def options(self, call: Call) -> dict[str, Any]:
        settings = call.settings
        shape = {"type": "json_schema", "schema": answer_schema(call.fields)} if settings.structured_output else None
        output = {"format": shape, "effort": settings.reasoning_effort}
        return {
            "temperature": settings.temperature,
            "max_tokens": settings.max_output_tokens,
            "output_config": output if any(output.values()) else None,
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
            timeout=self.timeout,  # Without it the SDK refuses a large cap.
        )

    def read(self, body: Any) -> Reply | None:
        if not isinstance(dig(body, "content"), list):
            return None
        reason, usage = text_at(body, "stop_reason"), dig(body, "usage")
        fresh, cached = count_at(usage, "input_tokens"), count_at(usage, "cache_read_input_tokens")
        cache_tokens = (cached or 0) + (count_at(usage, "cache_creation_input_tokens") or 0)
        return Reply(
            text=joined(objects_at(body, "content"), "text"),
            ending=_ENDINGS.get(reason, "truncated"),
            finish_reason=reason,
            model_version=text_at(body, "model"),
            input_tokens=None if fresh is None else fresh + cache_tokens,
            cached_input_tokens=cached,
            output_tokens=count_at(usage, "output_tokens"),
            reasoning_tokens=count_at(usage, "output_tokens_details", "thinking_tokens"),
        )

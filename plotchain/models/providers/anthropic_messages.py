"""Anthropic's Messages API."""

from typing import Any

from anthropic import Anthropic, AnthropicBedrock, AnthropicBedrockMantle, AnthropicVertex, omit

from plotchain.dataset.images import media_type
from plotchain.models.messages import Message, Question, Tool, ToolResult, ToolResults, Turn
from plotchain.models.names import Model
from plotchain.models.providers.base import Call, Connection
from plotchain.models.providers.hosted import HostedProvider
from plotchain.models.providers.wire import count_at, dig, encoded, joined, objects_at, text_at, tool_call

Client = Anthropic | AnthropicBedrock | AnthropicBedrockMantle | AnthropicVertex

_CACHED = {"type": "ephemeral"}
_MOST_CACHE_MARKS = 4


class AnthropicMessages(HostedProvider):
    # For a cloud's older models, which may reject the version that the SDK names.
    api_version: str | None = None

    def __init__(self, model: Model, connection: Connection) -> None:
        super().__init__(model, connection)
        self._messages = self.new_client(connection).messages.with_raw_response
        # Anthropic's own API finds the place to cache at. The clouds are only known to take marks on blocks.
        self._caches_by_itself = model.provider == "anthropic"

    def new_client(self, connection: Connection) -> Client:
        # With a key of its own, the SDK looks for no profile on disk.
        return Anthropic(api_key=connection.api_key, base_url=self.base_url, max_retries=0, http_client=self.http)

    def options(self, call: Call) -> dict[str, Any]:
        settings = call.settings
        shape = {"type": "json_schema", "schema": call.answer_schema} if settings.structured_output else None
        output = {"format": shape, "effort": settings.reasoning_effort}
        return {
            "temperature": settings.temperature,
            "max_tokens": settings.max_output_tokens,
            "output_config": output if any(output.values()) else None,
            "anthropic_version": self.api_version,
            "cache_control": _CACHED if self._caches_by_itself and call.may_call_tools and _is_long(call) else None,
        }

    def send(self, call: Call, options: dict[str, Any]) -> None:
        may_downscale = not call.settings.image_detail
        messages = [_encode(message, may_downscale) for message in call.messages]
        if _is_long(call) and not self._caches_by_itself:
            # The marks never move, so that the conversation is only appended to.
            for message in messages[::2][:_MOST_CACHE_MARKS]:
                message["content"][-1]["cache_control"] = _CACHED
        self._messages.create(
            model=self.model.name,
            messages=messages,
            system=call.system or omit,
            tools=[_declare(tool) for tool in call.tools] or omit,
            tool_choice={"type": "none"} if call.forbids_tools else omit,
            max_tokens=call.settings.max_output_tokens,
            extra_body=options,  # The SDK has no temperature argument.
            timeout=self.http.timeout,  # Without it the SDK refuses a large cap.
        )

    def decode(self, body: Any) -> Turn:
        blocks = objects_at(body, "content")
        calls = [
            tool_call(text_at(block, "id"), text_at(block, "name"), block.get("input"))
            for block in blocks
            if block.get("type") == "tool_use"
        ]
        usage = dig(body, "usage")
        fresh = count_at(usage, "input_tokens")
        cached = count_at(usage, "cache_read_input_tokens")
        written = count_at(usage, "cache_creation_input_tokens")
        return Turn(
            text=joined(blocks, "text"),
            tool_calls=tuple(calls),
            vendor_items=tuple(blocks),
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


def _is_long(call: Call) -> bool:
    """Whether the conversation can read from a cache, which costs extra to write.

    The first turn has nothing to read, and the last cannot: to forbid tools makes the cache void.
    """
    earlier_turns = len(call.later_messages) // 2
    return bool(call.tools) and earlier_turns + call.turns_left > 1


def _encode(message: Message, may_downscale: bool) -> Any:
    match message:
        case Question(image, text):
            pictures = [_picture(image, may_downscale)] if image else []
            return {"role": "user", "content": [*pictures, {"type": "text", "text": text}]}
        case Turn():
            return {"role": "assistant", "content": list(message.vendor_items)}
        case ToolResults(results, note):
            notes = [{"type": "text", "text": note}] if note else []
            return {"role": "user", "content": [*(_result(result, may_downscale) for result in results), *notes]}


def _picture(image: bytes, may_downscale: bool) -> dict[str, Any]:
    block = {"type": "image", "source": {"type": "base64", "media_type": media_type(image), "data": encoded(image)}}
    return block if may_downscale else block | {"transformations": {"oversized_image": "error"}}


def _result(result: ToolResult, may_downscale: bool) -> dict[str, Any]:
    captions = [{"type": "text", "text": result.caption}] if result.caption else []
    content = (
        result.content if isinstance(result.content, str) else [_picture(result.content, may_downscale), *captions]
    )
    block = {"type": "tool_result", "tool_use_id": result.call.id, "content": content}
    return {**block, "is_error": True} if result.is_error else block


def _declare(tool: Tool) -> Any:
    return {"name": tool.name, "description": tool.description, "input_schema": tool.parameters}

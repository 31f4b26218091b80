"""Gemini's generateContent API."""

from typing import Any

from google.genai import Client, types

from plotchain.dataset.images import media_type
from plotchain.dataset.prompt import answer_schema
from plotchain.models.names import Model
from plotchain.models.providers.base import Call, Connection
from plotchain.models.providers.hosted import HostedProvider
from plotchain.models.providers.wire import count_at, dig, objects_at, text_at, with_tool_calls
from plotchain.models.reply import Reply


class GeminiContent(HostedProvider):
    def __init__(self, model: Model, connection: Connection) -> None:
        super().__init__(model, connection)
        transport = types.HttpOptions(
            base_url=self.base_url,
            timeout=max(1, round(connection.timeout_s * 1000)),
            retry_options=types.HttpRetryOptions(attempts=1),
            httpx_client=self.http,
        )
        self._client = self.new_client(connection, transport)

    def new_client(self, connection: Connection, transport: types.HttpOptions) -> Client:
        if {"latest", "preview", "exp"} & set(self.model.split("-")):
            transport.api_version = "v1beta"  # The default lacks the -latest aliases, and is not meant for previews.
        return Client(api_key=connection.api_key, vertexai=False, http_options=transport)

    def options(self, call: Call) -> dict[str, Any]:
        settings = call.settings
        config: dict[str, Any] = {"temperature": settings.temperature, "maxOutputTokens": settings.max_output_tokens}
        if effort := settings.reasoning_effort:
            thinking = {"thinkingBudget": int(effort)} if effort.isdecimal() else {"thinkingLevel": effort.upper()}
            config["thinkingConfig"] = thinking
        if settings.image_detail:
            config["mediaResolution"] = f"MEDIA_RESOLUTION_{settings.image_detail.upper()}"
        if settings.structured_output:
            config |= {"responseMimeType": "application/json", "responseJsonSchema": answer_schema(call.fields)}
        return {"generationConfig": config}

    def send(self, call: Call, options: dict[str, Any]) -> None:
        parts = [types.Part.from_text(text=call.prompt)]
        if call.image:
            parts.insert(0, types.Part.from_bytes(data=call.image, mime_type=media_type(call.image)))
        config = types.GenerateContentConfig(
            http_options=types.HttpOptions(extra_body=options),
            system_instruction=call.system or None,
            should_return_http_response=True,
            automatic_continuation=False,  # Each continuation would be another billed request.
            automatic_function_calling=types.AutomaticFunctionCallingConfig(disable=True),
        )
        self._client.models.generate_content(
            model=self.model, contents=types.Content(role="user", parts=parts), config=config
        )

    def read(self, body: Any) -> Reply:
        candidate, usage = dig(body, "candidates", 0), dig(body, "usageMetadata")
        blocked = text_at(body, "promptFeedback", "blockReason")
        parts = [part for part in objects_at(candidate, "content", "parts") if not part.get("thought")]
        text = "".join(text_at(part, "text") or "" for part in parts)
        prompt_tokens, thoughts = count_at(usage, "promptTokenCount"), count_at(usage, "thoughtsTokenCount")
        # Counts of zero are left out, and thoughts are counted apart from the answer.
        output_tokens = (count_at(usage, "candidatesTokenCount") or 0) + (thoughts or 0)
        tier = text_at(usage, "serviceTier") or text_at(usage, "trafficType")
        return Reply(
            text=with_tool_calls(text, (dig(part, "functionCall", "args") for part in parts)),
            ending="refused" if blocked else "complete",
            finish_reason=blocked or text_at(candidate, "finishReason"),
            model_version=text_at(body, "modelVersion"),
            input_tokens=prompt_tokens,
            cached_input_tokens=count_at(usage, "cachedContentTokenCount"),
            output_tokens=None if prompt_tokens is None else output_tokens,
            reasoning_tokens=thoughts,
            service_tier=tier and tier.lower().removeprefix("on_demand_"),
        )

"""Gemini's generateContent API."""

from typing import Any

from google.genai import Client, types

from plotchain.dataset.images import media_type
from plotchain.dataset.prompt import answer_schema
from plotchain.models.names import Model
from plotchain.models.providers.base import Call, Connection
from plotchain.models.providers.hosted import HostedProvider
from plotchain.models.providers.wire import count_at, dig, objects_at, text_at
from plotchain.models.reply import Reply
from plotchain.scoring.parsing import Ending

_REFUSALS = (
    "SAFETY",
    "RECITATION",
    "LANGUAGE",
    "BLOCKLIST",
    "PROHIBITED_CONTENT",
    "SPII",
    "MODEL_ARMOR",
    "ESCALATION",
    "PUP_LIMITED_DISABLED",
)


class GeminiContent(HostedProvider):
    def __init__(self, model: Model, connection: Connection) -> None:
        super().__init__(model, connection)
        transport = types.HttpOptions(
            base_url=connection.endpoint,
            # The default version lacks the -latest aliases, and is not meant for previews.
            api_version="v1beta" if {"latest", "preview", "exp"} & set(model.name.split("-")) else None,
            timeout=max(1, round(connection.timeout_s * 1000)),
            retry_options=types.HttpRetryOptions(attempts=1),
            httpx_client=self.http,
        )
        self._client = Client(api_key=connection.api_key, vertexai=False, http_options=transport)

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

    def read(self, body: Any) -> Reply | None:
        candidate, blocked = dig(body, "candidates", 0), text_at(body, "promptFeedback", "blockReason")
        if dig(body, "error"):
            return None
        reason, usage = blocked or text_at(candidate, "finishReason"), dig(body, "usageMetadata")
        ending: Ending = "complete" if reason in ("STOP", None) else "truncated"
        if blocked or (reason or "").removeprefix("IMAGE_") in _REFUSALS:
            ending = "refused"
        parts = [part for part in objects_at(candidate, "content", "parts") if not part.get("thought")]
        prompt_tokens, thoughts = count_at(usage, "promptTokenCount"), count_at(usage, "thoughtsTokenCount")
        # Counts of zero are left out, and thoughts are counted apart from the answer.
        output_tokens = (count_at(usage, "candidatesTokenCount") or 0) + (thoughts or 0)
        return Reply(
            text="".join(text_at(part, "text") or "" for part in parts),
            ending=ending,
            finish_reason=reason,
            model_version=text_at(body, "modelVersion"),
            input_tokens=prompt_tokens,
            cached_input_tokens=count_at(usage, "cachedContentTokenCount"),
            output_tokens=None if prompt_tokens is None else output_tokens,
            reasoning_tokens=thoughts,
        )

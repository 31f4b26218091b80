"""Gemini's generateContent API."""

import base64
from typing import Any

from google.genai import Client, types

from plotchain.dataset.images import media_type
from plotchain.models.messages import Message, Question, Tool, ToolResult, ToolResults, Turn
from plotchain.models.names import Model
from plotchain.models.providers.base import Call, Connection
from plotchain.models.providers.hosted import HostedProvider
from plotchain.models.providers.wire import announcement_of, count_at, dig, objects_at, text_at, tool_call


class GeminiContent(HostedProvider):
    def __init__(self, model: Model, connection: Connection) -> None:
        super().__init__(model, connection)
        transport = types.HttpOptions(
            base_url=self.base_url,
            timeout=max(1, round(connection.timeout_s * 1000)),
            retry_options=types.HttpRetryOptions(attempts=1),
            httpx_client=self.http,
            async_client_args={"trust_env": False},  # That client is never used, but could fail over a proxy.
        )
        self._client = self.new_client(connection, transport)

    def new_client(self, connection: Connection, transport: types.HttpOptions) -> Client:
        if {"latest", "preview", "exp"} & set(self.model.name.split("-")):
            transport.api_version = "v1beta"  # The default lacks the -latest aliases, and is not meant for previews.
        return Client(api_key=connection.api_key, vertexai=False, http_options=transport)

    def options(self, call: Call) -> dict[str, Any]:
        settings = call.settings
        config: dict[str, Any] = {"temperature": settings.temperature, "maxOutputTokens": settings.max_output_tokens}
        if effort := settings.reasoning_effort:
            is_budget = effort.removeprefix("-").isdecimal()  # -1 leaves the budget to the model.
            thinking = {"thinkingBudget": int(effort)} if is_budget else {"thinkingLevel": effort.upper()}
            config["thinkingConfig"] = thinking
        if settings.image_detail:
            config["mediaResolution"] = f"MEDIA_RESOLUTION_{settings.image_detail.upper()}"
        if settings.structured_output:
            config |= {"responseMimeType": "application/json", "responseJsonSchema": call.answer_schema}
        return {"generationConfig": config}

    def send(self, call: Call, options: dict[str, Any]) -> None:
        # The contents go in as plain JSON, since the SDK's types would rewrite signatures and refuse unknown fields.
        contents = map(self._encode, call.messages)
        # The turn of a malformed call has no parts, and could not be sent back.
        body = options | {"contents": [content for content in contents if content["parts"]]}
        if call.tools:
            body["tools"] = [{"functionDeclarations": [_declare(tool) for tool in call.tools]}]
        if call.forbids_tools:
            body["toolConfig"] = {"functionCallingConfig": {"mode": "NONE"}}
        config = types.GenerateContentConfig(
            http_options=types.HttpOptions(extra_body=body),
            system_instruction=call.system or None,
            should_return_http_response=True,
            automatic_continuation=False,  # Each continuation would be another billed request.
            automatic_function_calling=types.AutomaticFunctionCallingConfig(disable=True),
        )
        self._client.models.generate_content(model=self.model.name, contents=call.prompt, config=config)

    def decode(self, body: Any) -> Turn:
        candidate = dig(body, "candidates", 0)
        parts = objects_at(candidate, "content", "parts")
        spoken = [part for part in parts if not part.get("thought")]
        calls = [part["functionCall"] for part in spoken if part.get("functionCall")]
        blocked = text_at(body, "promptFeedback", "blockReason")
        usage = dig(body, "usageMetadata")
        prompt_tokens = count_at(usage, "promptTokenCount")
        if prompt_tokens is not None:
            prompt_tokens += count_at(usage, "toolUsePromptTokenCount") or 0
        thoughts = count_at(usage, "thoughtsTokenCount")
        # Counts of zero are left out, and thoughts are counted apart from the answer.
        output_tokens = (count_at(usage, "candidatesTokenCount") or 0) + (thoughts or 0)
        tier = text_at(usage, "serviceTier") or text_at(usage, "trafficType")
        return Turn(
            text="".join(text_at(part, "text") or "" for part in spoken),
            tool_calls=tuple(
                tool_call(text_at(call, "id"), text_at(call, "name"), dig(call, "args")) for call in calls
            ),
            vendor_items=tuple(parts),
            ending="refused" if blocked else "complete",
            finish_reason=blocked or text_at(candidate, "finishReason"),
            model_version=text_at(body, "modelVersion"),
            input_tokens=prompt_tokens,
            cached_input_tokens=count_at(usage, "cachedContentTokenCount"),
            output_tokens=None if prompt_tokens is None else output_tokens,
            reasoning_tokens=thoughts,
            service_tier=tier and tier.lower().removeprefix("on_demand_"),
        )

    def _encode(self, message: Message) -> dict[str, Any]:
        match message:
            case Question(image, text):
                pictures = [_picture(image)] if image else []
                return {"parts": [*pictures, {"text": text}], "role": "user"}
            case Turn():
                return {"parts": list(message.vendor_items), "role": "model"}
            case ToolResults(results, note):
                parts = [part for result in results for part in self._result(result)]
                return {"parts": [*parts, {"text": note}] if note else parts, "role": "user"}

    def _result(self, result: ToolResult) -> list[dict[str, Any]]:
        response: dict[str, Any] = {"name": result.call.name}
        if result.call.id:
            response["id"] = result.call.id
        if isinstance(result.content, str):
            response["response"] = {"error" if result.is_error else "output": result.content}
            return [{"functionResponse": response}]
        response["response"] = {"output": announcement_of(result)}
        if self.model.family.startswith("gemini-2"):  # These take no picture inside a result.
            return [{"functionResponse": response}, _picture(result.content)]
        return [{"functionResponse": response | {"parts": [_picture(result.content)]}}]


def _picture(image: bytes) -> dict[str, Any]:
    return {"inlineData": {"data": base64.urlsafe_b64encode(image).decode(), "mime_type": media_type(image)}}


def _declare(tool: Tool) -> dict[str, Any]:
    return {"name": tool.name, "description": tool.description, "parametersJsonSchema": tool.parameters}

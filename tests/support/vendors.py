"""A model with tools behind the stand-in. It rejects what each vendor's API rejects in a conversation."""

import base64
import hashlib
import io
import json
from dataclasses import dataclass, field

from PIL import Image

from tests.support.standin import SIGNATURE, Http, calling_tools, error, success

MOST_PICTURES = 100
MOST_CACHE_MARKS = 4


class Broken(Exception):
    """A rule that a request breaks."""


def require(holds, rule):
    if not holds:
        raise Broken(rule)


@dataclass
class Exchange:
    """One of the model's turns with what answered it. A result is text or the bytes of a picture."""

    signature: str | None = None
    history: list = field(default_factory=list)
    call_ids: list = field(default_factory=list)
    answered_ids: list = field(default_factory=list)
    results: list = field(default_factory=list)
    errors: list = field(default_factory=list)
    note: str = ""


@dataclass
class Dialogue:
    """A request, in no vendor's format."""

    tools: list
    may_call: bool
    plot: bytes = b""
    prompt: str = ""
    exchanges: list = field(default_factory=list)

    @property
    def results(self):
        return [result for exchange in self.exchanges for result in exchange.results]


class Vendor:
    """For `StandIn.respond`. `model` takes a Dialogue, and returns text, a list of calls, or what the stand-in takes.

    Each turn is signed with a digest of the tools and of all that came before it.
    """

    def __init__(self, model):
        self.model = model
        self.dialogues = []
        self.rejections = []

    def __call__(self, seen):
        try:
            dialogue = _checked(seen)
        except Broken as rule:
            self.rejections.append(str(rule))
            return error(400, str(rule), type="invalid_request_error")
        self.dialogues.append(dialogue)
        action = self.model(dialogue)
        if not isinstance(action, list):
            return action
        body = json.dumps(calling_tools(seen.protocol, *action) if action else _malformed_call())
        return Http(200, json.loads(body.replace(SIGNATURE, _signature(seen, seen.messages))))


def _malformed_call():
    return success("gemini", "") | {"candidates": [{"finishReason": "MALFORMED_FUNCTION_CALL"}]}


def _signature(seen, history):
    bound = json.dumps([seen.body.get("tools"), seen.system, history])
    return hashlib.sha256(bound.encode()).hexdigest()


def _checked(seen):
    read = {"openai": _responses, "compat": _chat, "anthropic": _messages, "gemini": _gemini}[seen.protocol]
    dialogue = read(seen)
    require(dialogue.tools or not dialogue.exchanges, "a conversation with tool calls must declare the tools")
    for exchange in dialogue.exchanges:
        require(exchange.signature, "the reasoning of a turn is missing")
        require(exchange.signature == _signature(seen, exchange.history), "invalid signature")
        require(exchange.answered_ids == exchange.call_ids, "each call needs its result")
    pictures = [part for part in (dialogue.plot, *dialogue.results) if part and isinstance(part, bytes)]
    require(len(pictures) <= MOST_PICTURES, "too many pictures")
    if seen.protocol == "anthropic" and len(pictures) > 20:
        require(all(max(Image.open(io.BytesIO(one)).size) <= 2000 for one in pictures), "a many-image request")
    return dialogue


def _decoded(data):
    return base64.urlsafe_b64decode(data.rpartition(",")[2])


def _add_text(exchange, text, *, is_error):
    exchange.results.append(text)
    if is_error:
        exchange.errors.append(text)


def _responses(seen):
    dialogue = Dialogue(seen.body.get("tools", []), seen.body.get("tool_choice") != "none")
    require(all(tool["type"] == "function" and tool["name"] for tool in dialogue.tools), "unknown tool")
    *plot, prompt = seen.messages[0]["content"]
    dialogue.plot = _decoded(plot[0]["image_url"]) if plot else b""
    dialogue.prompt = prompt["text"]
    for position, item in enumerate(seen.messages[1:], start=1):
        kind = item.get("type")
        if kind == "reasoning":
            dialogue.exchanges.append(Exchange(item.get("encrypted_content"), seen.messages[:position]))
            continue
        require(dialogue.exchanges, "a function_call was provided without its required reasoning item")
        exchange = dialogue.exchanges[-1]
        if kind == "function_call":
            exchange.call_ids.append(item["call_id"])
        elif kind == "function_call_output":
            exchange.answered_ids.append(item["call_id"])
            if isinstance(item["output"], str):
                _add_text(exchange, item["output"], is_error=item["output"].startswith("Error: "))
            else:
                exchange.results.append(_decoded(item["output"][0]["image_url"]))
        else:
            exchange.note = item["content"][0]["text"]
    return dialogue


def _chat(seen):
    tools = [tool["function"] for tool in seen.body.get("tools", [])]
    require(not (tools and "/openai/" in seen.path), "tools cannot be combined with reasoning; use Responses")
    dialogue = Dialogue(tools, seen.body.get("tool_choice") != "none")
    for position, message in enumerate(seen.messages):
        if message["role"] == "assistant":
            call_ids = [call["id"] for call in message["tool_calls"]]
            dialogue.exchanges.append(Exchange(message["reasoning_details"][0], seen.messages[:position], call_ids))
        elif message["role"] == "tool":
            require(isinstance(message["content"], str), "a tool's message takes only text")
            require(seen.messages[position - 1]["role"] != "user", "a tool's message must follow its call")
            dialogue.exchanges[-1].answered_ids.append(message["tool_call_id"])
            _add_text(dialogue.exchanges[-1], message["content"], is_error=message["content"].startswith("Error: "))
        elif message["role"] == "user":
            pictures = [_decoded(part["image_url"]["url"]) for part in message["content"] if "image_url" in part]
            _add_user_parts(dialogue, pictures, "".join(part.get("text", "") for part in message["content"]))
    return dialogue


def _add_user_parts(dialogue, pictures, text):
    """The question, or pictures that take the places of the results which announce them."""
    if not dialogue.exchanges:
        dialogue.plot = dialogue.plot or b"".join(pictures)
        dialogue.prompt += text
        return
    exchange = dialogue.exchanges[-1]
    exchange.note += text
    for picture in pictures:
        announcements = (one for one in exchange.results if isinstance(one, str) and one.endswith("picture follows."))
        exchange.results[exchange.results.index(next(announcements))] = picture


def _messages(seen):
    choice = seen.body.get("tool_choice", {"type": "auto"})
    require(choice["type"] in ("auto", "none"), "a tool cannot be forced")
    require(json.dumps(seen.body).count('"cache_control"') <= MOST_CACHE_MARKS, "too many cache marks")
    dialogue = Dialogue(seen.body.get("tools", []), choice["type"] != "none")
    require(all("input_schema" in tool for tool in dialogue.tools), "input_schema is required")
    for position, message in enumerate(seen.messages):
        require(message["role"] == ("user", "assistant")[position % 2], "all results belong in one message")
        blocks = message["content"]
        if message["role"] == "assistant":
            call_ids = [block["id"] for block in blocks if block["type"] == "tool_use"]
            dialogue.exchanges.append(Exchange(blocks[0].get("signature"), seen.messages[:position], call_ids))
            continue
        results = [block for block in blocks if block["type"] == "tool_result"]
        require(blocks[: len(results)] == results, "results must come before any text")
        for block in results:
            exchange = dialogue.exchanges[-1]
            exchange.answered_ids.append(block["tool_use_id"])
            require(block["content"], "a result must not be empty")
            if isinstance(block["content"], str):
                _add_text(exchange, block["content"], is_error=block.get("is_error"))
            else:
                exchange.results.append(_decoded(block["content"][0]["source"]["data"]))
        pictures = [_decoded(block["source"]["data"]) for block in blocks if block["type"] == "image"]
        _add_user_parts(dialogue, pictures, "".join(block.get("text", "") for block in blocks))
    return dialogue


def _gemini(seen):
    tools = [tool for group in seen.body.get("tools", []) for tool in group["functionDeclarations"]]
    is_older = "gemini-2" in seen.path
    require(not (is_older and tools and "responseMimeType" in seen.settings), "no function calling with a mime type")
    dialogue = Dialogue(tools, seen.body.get("toolConfig") != {"functionCallingConfig": {"mode": "NONE"}})
    for position, content in enumerate(seen.messages):
        parts = content["parts"]
        require(parts, "parts must not be empty")
        if content["role"] == "model":
            call_ids = [part["functionCall"]["id"] for part in parts]
            dialogue.exchanges.append(Exchange(parts[0].get("thoughtSignature"), seen.messages[:position], call_ids))
            continue
        for response in (part["functionResponse"] for part in parts if "functionResponse" in part):
            require(seen.messages[position - 1]["role"] == "model", "all results belong in one turn")
            exchange = dialogue.exchanges[-1]
            exchange.answered_ids.append(response["id"])
            if "parts" in response:
                require(not is_older, "this model takes no picture in a function response")
                exchange.results.append(_decoded(response["parts"][0]["inlineData"]["data"]))
            else:
                [(kind, text)] = response["response"].items()
                _add_text(exchange, text, is_error=kind == "error")
        pictures = [_decoded(part["inlineData"]["data"]) for part in parts if "inlineData" in part]
        _add_user_parts(dialogue, pictures, "".join(part.get("text", "") for part in parts))
    return dialogue

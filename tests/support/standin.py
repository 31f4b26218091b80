"""A loopback server that speaks all four APIs, on the clouds' routes too, and misbehaves on request."""

import base64
import json
import threading
import time
import zlib
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import repeat

EMPTY_DEFLATE_BLOCK = b"\x00\x00\x00\xff\xff"
MODELS = {
    "openai": "gpt-4.1",
    "anthropic": "claude-sonnet-4-5",
    "gemini": "gemini-2.5-pro",
    "compat": "compat:local/vlm",
}
KEY = "sk-test-0123456789abcdef"
KEYS = dict.fromkeys(("OPENAI_API_KEY", "ANTHROPIC_API_KEY", "GEMINI_API_KEY", "PLOTCHAIN_COMPAT_API_KEY"), KEY)


@dataclass
class Http:
    status: int
    body: object = ""
    headers: dict = field(default_factory=dict)


@dataclass
class Trickle:
    """A body that comes piece by piece, and ends when the connection closes. With `raw`, it is the whole response."""

    pieces: Iterable
    pause_s: float = 0.02
    gzip: bool = False
    raw: bool = False


DROP, HANG, DRIP = "drop the connection", "never answer", "send blanks for ever"


def error(status, /, message="", headers=None, **details):
    return Http(status, {"error": {"message": message, **details}}, headers or {})


@dataclass
class Seen:
    path: str
    headers: dict
    body: dict
    at: float

    @property
    def messages(self):
        return self.body.get("input") or self.body.get("messages") or self.body["contents"]

    @property
    def protocol(self):
        ends = {"responses": "openai", "messages": "anthropic", "completions": "compat"}
        route = self.path.split("?")[0]
        if route.endswith(("/invoke", ":rawPredict")):
            return "anthropic"
        return ends.get(route.rpartition("/")[2], "gemini")

    @property
    def parts(self):
        message = self.messages[-1]
        return message.get("content") or message["parts"]

    @property
    def prompt(self):
        return self.parts[-1]["text"]

    @property
    def system(self):
        first = self.body.get("messages", [{}])[0]
        if first.get("role") == "system":
            return first["content"]
        if "systemInstruction" in self.body:
            return self.body["systemInstruction"]["parts"][0]["text"]
        return self.body.get("instructions") or self.body.get("system")

    @property
    def image(self):
        if len(self.parts) == 1:
            return b""
        part = self.parts[0]
        data = part.get("image_url") or part.get("source") or part["inlineData"]
        data = data if isinstance(data, str) else data.get("url") or data["data"]
        return base64.urlsafe_b64decode(data.rpartition(",")[2])

    @property
    def settings(self):
        return self.body.get("generationConfig", self.body)


def success(protocol, text, reason=None):
    """1,000 tokens in and 100 out, 40 of them thinking."""
    if protocol == "openai":
        return {
            "model": "stand-in-1",
            "status": "incomplete" if reason else "completed",
            "incomplete_details": {"reason": reason} if reason else None,
            "output": [{"type": "reasoning"}, {"type": "message", "content": [{"type": "output_text", "text": text}]}],
            "usage": {"input_tokens": 1000, "output_tokens": 100, "output_tokens_details": {"reasoning_tokens": 40}},
        }
    if protocol == "anthropic":
        return {
            "model": "stand-in-1",
            "stop_reason": reason or "end_turn",
            "content": [{"type": "thinking", "thinking": "hm"}, {"type": "text", "text": text}],
            "usage": {"input_tokens": 1000, "output_tokens": 100, "output_tokens_details": {"thinking_tokens": 40}},
        }
    if protocol == "gemini":
        parts = [{"text": "hm", "thought": True}, {"text": text}]
        return {
            "modelVersion": "stand-in-1",
            "candidates": [{"finishReason": reason or "STOP", "content": {"parts": parts}}],
            "usageMetadata": {"promptTokenCount": 1000, "candidatesTokenCount": 60, "thoughtsTokenCount": 40},
        }
    usage = {"prompt_tokens": 1000, "completion_tokens": 100, "completion_tokens_details": {"reasoning_tokens": 40}}
    choice = {"finish_reason": reason or "stop", "message": {"content": text}}
    return {"model": "stand-in-1", "choices": [choice], "usage": usage}


SIGNATURE = "c2ln+/8="


def calling_tools(protocol, *calls):
    """A turn of signed reasoning and tool calls, each given as a name and its arguments. Their ids count from c0."""
    numbered = [(f"c{number}", name, arguments) for number, (name, arguments) in enumerate(calls)]
    body = success(protocol, "")
    if protocol == "openai":
        body["output"] = [{"type": "reasoning", "id": "r0", "encrypted_content": SIGNATURE}] + [
            {"type": "function_call", "call_id": call_id, "name": name, "arguments": json.dumps(arguments)}
            for call_id, name, arguments in numbered
        ]
    elif protocol == "anthropic":
        body["stop_reason"] = "tool_use"
        body["content"] = [{"type": "thinking", "thinking": "", "signature": SIGNATURE}] + [
            {"type": "tool_use", "id": call_id, "name": name, "input": arguments}
            for call_id, name, arguments in numbered
        ]
    elif protocol == "gemini":
        parts = [{"functionCall": {"id": call_id, "name": name, "args": args}} for call_id, name, args in numbered]
        parts[0]["thoughtSignature"] = SIGNATURE
        body["candidates"][0]["content"]["parts"] = parts
    else:
        tool_calls = [
            {"id": call_id, "type": "function", "function": {"name": name, "arguments": json.dumps(arguments)}}
            for call_id, name, arguments in numbered
        ]
        message = {"role": "assistant", "content": None, "reasoning_details": [SIGNATURE], "tool_calls": tool_calls}
        body["choices"] = [{"finish_reason": "tool_calls", "message": message}]
    return body


class StandIn(ThreadingHTTPServer):
    """Each request gets the next of `script`, and then whatever `respond` returns.

    That is a reply's text, an Http, a Trickle, DROP, HANG or DRIP.
    """

    request_queue_size = 256

    def __init__(self, respond, tls=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}"
        self.respond = respond
        self.script = []
        self.seen = []
        self.closing = threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def options(self, provider="openai"):
        version = "/v1" if provider in ("openai", "compat") else ""
        return [f"--model={MODELS[provider]}", f"--endpoint={self.url}{version}"]

    def wait_for(self, requests):
        deadline = time.monotonic() + 60
        while len(self.seen) < requests:
            assert time.monotonic() < deadline, f"only {len(self.seen)} of {requests} requests came"
            time.sleep(0.005)

    def handle_error(self, request, client_address):
        """Clients are killed and timed out on purpose."""

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        seen = Seen(self.path, {name.lower(): value for name, value in self.headers.items()}, body, time.monotonic())
        self.server.seen.append(seen)
        try:
            action = self.server.script.pop(0)
        except IndexError:
            action = self.server.respond(seen)
        if action in (DROP, HANG, DRIP) or isinstance(action, Trickle):
            self._misbehave(action)
        else:
            self._send(Http(200, success(seen.protocol, action)) if isinstance(action, str) else action)

    def _misbehave(self, action):
        self.close_connection = True
        if action == HANG:
            self.server.closing.wait(120)
        elif action != DROP:
            with suppress(OSError):
                self._trickle(Trickle(repeat(" ")) if action == DRIP else action)

    def _trickle(self, trickle):
        if not trickle.raw:
            self.send_response(200)
            if trickle.gzip:
                self.send_header("content-encoding", "gzip")
            self.end_headers()
        packer = zlib.compressobj(wbits=31)
        for piece in map(str.encode, trickle.pieces):
            if self.server.closing.wait(trickle.pause_s):
                return
            if trickle.gzip:
                piece = packer.compress(piece) + packer.flush(zlib.Z_SYNC_FLUSH) + EMPTY_DEFLATE_BLOCK
            self.wfile.write(piece)
        self.wfile.write(packer.flush() if trickle.gzip else b"")

    def _send(self, response):
        is_page = isinstance(response.body, str)
        content = (response.body if is_page else json.dumps(response.body)).encode()
        self.send_response(response.status)
        headers = {"content-type": "text/html" if is_page else "application/json", "content-length": len(content)}
        for name, value in (headers | response.headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass

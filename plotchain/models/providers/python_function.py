"""A user's function that takes the image's bytes and the prompt, and returns text."""

import inspect
import json
import math
import pkgutil
import sys
import threading
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING, Any

from plotchain._util.installation import project_folders
from plotchain.models.failures import CallFailed, Fatal, Rejected, Transient
from plotchain.models.function_results import Response, TryAgain
from plotchain.models.names import Model
from plotchain.models.own_modules import OWN_MODULES
from plotchain.models.providers.base import Call, Connection
from plotchain.models.redaction import redact, redact_reply, redactor
from plotchain.models.reply import Reply
from plotchain.models.trace import steps_from

if TYPE_CHECKING:
    from asyncio import AbstractEventLoop

_starting_the_loop = threading.Lock()


class PythonFunction:
    def __init__(self, model: Model, connection: Connection | None, function: Callable[..., Any] | None = None) -> None:
        OWN_MODULES.note(model.name.partition(":")[0])
        self._function = function
        try:
            self._function = function or load_function(model.name)
            inspect.signature(self._function).bind(b"", "")
        except (Exception, SystemExit) as error:
            raise Fatal(f"cannot use {model.name} as function(image, prompt): {self._describe(error)}") from None

    def ask(self, call: Call) -> Reply:
        assert self._function
        started = time.monotonic()
        try:
            if call.system and "system" in inspect.signature(self._function).parameters:
                result = self._function(call.image, call.prompt, system=call.system)
            else:
                result = self._function(call.image, "\n\n".join(filter(None, (call.system, call.prompt))))
            if inspect.isawaitable(result):
                result = awaited(result)
        except (TryAgain, ConnectionError, TimeoutError) as error:
            delay = error.after_s if isinstance(error, TryAgain) else None
            timed_out = isinstance(error, TimeoutError)
            raise Transient(f"the function raised {self._describe(error)}", delay, may_be_billed=timed_out) from None
        except BaseException as error:  # asyncio's CancelledError and SystemExit are no Exception.
            if isinstance(error, KeyboardInterrupt) and threading.current_thread() is threading.main_thread():
                raise
            raise CallFailed(f"the function raised {self._describe(error)}") from None
        response = result if isinstance(result, Response) else Response(result)
        text = _as_text(response.text)
        reply = Reply(
            redact_reply(text or "", call.prompt, call.fields),
            model_version=None if response.model is None else str(response.model),
            input_tokens=_count(response.input_tokens),
            cached_input_tokens=_count(response.cached_input_tokens),
            output_tokens=_count(response.output_tokens),
            latency_s=time.monotonic() - started,
            cost_usd=_amount(response.cost_usd),
            trace=steps_from(response.trace, redactor()),
        )
        if text is None:
            raise self._unusable(response.text, reply)
        return reply

    def _unusable(self, result: object, billed: Reply) -> CallFailed:
        """Returns the failure for a result that is no text. Only None can be one item's, as after a refusal."""
        if result is None:
            return Rejected("the function returned None, not text", "returned None", billed=billed)
        shown = redact(repr(result))
        return Fatal(f"the function returned {type(result).__name__}, not text or a dict: {shown}", billed=billed)

    def _describe(self, error: BaseException) -> str:
        """Redacted in this process, which alone has the keys that the function has loaded."""
        return redact(f"{type(error).__name__}: {error}")


def load_function(target: str) -> Callable[..., Any]:
    """From `module:function`. The working folder and its src/ are searched first."""
    sys.path[:0] = [folder for folder in project_folders() if folder not in sys.path]
    function: Callable[..., Any] = pkgutil.resolve_name(target)
    return function


def awaited(result: Awaitable[Any]) -> Any:
    import asyncio

    async def outcome() -> tuple[Any, BaseException | None]:
        try:
            return await result, None
        except BaseException as error:  # SystemExit would end the loop that all calls share.
            return None, error

    with _starting_the_loop:
        loop = _event_loop()
    value, error = asyncio.run_coroutine_threadsafe(outcome(), loop).result()
    if error:
        raise error
    return value


@cache
def _event_loop() -> "AbstractEventLoop":
    """One loop for all calls: a client that they share is bound to the loop that first used it."""
    import asyncio

    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, daemon=True).start()
    return loop


def _as_text(result: Any) -> str | None:
    if isinstance(result, str):
        return str(result)
    if isinstance(result, bytes):
        return result.decode(errors="replace")
    if isinstance(result, dict):
        with suppress(ValueError, RecursionError):  # It holds itself.
            return json.dumps(result, default=str, skipkeys=True)
    return None


def _amount(dollars: Any) -> float | None:
    """An amount that makes no sense must not cost the reply."""
    try:
        return float(dollars) if 0 <= float(dollars) < math.inf else None
    except (TypeError, ValueError, OverflowError):
        return None


def _count(tokens: Any) -> int | None:
    """A count that makes no sense must not cost the reply."""
    try:
        return int(tokens) if int(tokens) >= 0 else None
    except (TypeError, ValueError, OverflowError):
        return None

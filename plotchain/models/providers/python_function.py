"""A user's function that takes the image's bytes and the prompt and returns text."""

import inspect
import json
import os
import pkgutil
import sys
import time
from typing import Any

from plotchain.models.names import Model
from plotchain.models.providers.base import Call, CallFailed, Connection, Fatal, Transient
from plotchain.models.reply import Reply


class PythonFunction:
    def __init__(self, model: Model, connection: Connection) -> None:
        target = model.name
        if os.getcwd() not in sys.path:
            sys.path.insert(0, os.getcwd())
        try:
            self._function = pkgutil.resolve_name(target)
            inspect.signature(self._function).bind(b"", "")
        except (Exception, SystemExit) as error:
            raise Fatal(f"cannot use {target} as function(image, prompt): {_describe(error)}") from None

    def ask(self, call: Call) -> Reply:
        started = time.monotonic()
        try:
            result = self._function(call.image, call.prompt)
            if inspect.iscoroutine(result):
                import asyncio

                result = asyncio.run(result)
        except (ConnectionError, TimeoutError) as error:
            raise Transient(f"the function raised {_describe(error)}") from None
        except (Exception, SystemExit) as error:
            raise CallFailed(f"the function raised {_describe(error)}") from None
        return Reply(_as_text(result), latency_s=time.monotonic() - started)


def _as_text(result: Any) -> str:
    if isinstance(result, str):
        return str(result)
    if isinstance(result, bytes):
        return result.decode(errors="replace")
    if isinstance(result, dict):
        return json.dumps(result, default=str, skipkeys=True)
    raise CallFailed(f"the function returned {type(result).__name__}, not text")


def _describe(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}"

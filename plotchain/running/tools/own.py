"""A user's function as a tool: `def name(image: bytes, ...) -> str | bytes`."""

import inspect
import json
import threading
from collections.abc import Callable, Mapping
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError, create_model
from pydantic.json_schema import GenerateJsonSchema

from plotchain._util.errors import PlotChainError
from plotchain._util.text import clip, printable
from plotchain.dataset.appearance import as_seen, upright_size
from plotchain.models.failures import CallFailed
from plotchain.models.messages import Tool
from plotchain.models.own_modules import OWN_MODULES
from plotchain.models.providers.python_function import awaited, load_function
from plotchain.models.redaction import redact
from plotchain.running.options import tool_name
from plotchain.running.tools.arguments import BadCall

_BY_POSITION = (inspect.Parameter.POSITIONAL_ONLY, inspect.Parameter.POSITIONAL_OR_KEYWORD)
_BY_NAME = (inspect.Parameter.POSITIONAL_OR_KEYWORD, inspect.Parameter.KEYWORD_ONLY)
_MOST_PROBLEMS = 5
_LONGEST_PROBLEM = 200


class OwnTool:
    """`target` is written module:function, and is imported unless `function` is given. Raises PlotChainError."""

    def __init__(self, target: str, function: Callable[..., Any] | None = None) -> None:
        OWN_MODULES.note(target.partition(":")[0])
        self._target = target
        # Nobody promised that the user's function is thread-safe.
        self._one_call_at_a_time = threading.Lock()
        try:
            self._function = function or load_function(target)
            self._parameters = _parameters_of(self._function)
            schema = self._parameters.model_json_schema(schema_generator=_WithoutTitles)
        except (Exception, SystemExit) as error:
            cause = _described(error).splitlines()[0]
            raise PlotChainError(printable(f"cannot use {target} as a tool: {cause}")) from None
        del schema["title"]
        name = tool_name(target)
        self.declaration = Tool(name, inspect.getdoc(self._function) or name, schema)

    def run(self, image: bytes, arguments: Mapping[str, Any]) -> str | bytes:
        """Raises BadCall for the model's mistake, and CallFailed for the function's."""
        keywords = self._checked(arguments)
        try:
            with self._one_call_at_a_time:
                result = self._function(image, **keywords)
            return _as_content(awaited(result) if inspect.isawaitable(result) else result)
        except KeyboardInterrupt:
            raise
        except BaseException as error:  # asyncio's CancelledError and SystemExit are no Exception.
            raise CallFailed(f"the tool {self._target} failed: {_described(error)}") from None

    def _checked(self, arguments: Mapping[str, Any]) -> dict[str, Any]:
        try:
            checked = self._parameters.model_validate(arguments)
        except ValidationError as error:
            problems = [f"{'.'.join(map(str, one['loc']))}: {one['msg']}." for one in error.errors()]
            raise BadCall(" ".join(clip(problem, _LONGEST_PROBLEM) for problem in problems[:_MOST_PROBLEMS])) from None
        fields = self._parameters.model_fields
        return {str(fields[key].alias): value for key, value in checked}


class _WithoutTitles(GenerateJsonSchema):
    """A title only repeats a name, and each turn would pay for it."""

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


def _parameters_of(function: Callable[..., Any]) -> type[BaseModel]:
    parameters = list(inspect.signature(function, eval_str=True).parameters.values())
    if not parameters or parameters[0].kind not in _BY_POSITION or parameters[0].annotation in (str, int, float):
        raise TypeError("its first parameter must take the picture, as in (image: bytes, ...)")
    fields: dict[str, Any] = {}
    for position, parameter in enumerate(parameters[1:]):
        if parameter.kind not in _BY_NAME:
            raise TypeError(f"a model gives each argument by its name, so it cannot give {parameter}")
        annotation = Any if parameter.annotation is parameter.empty else parameter.annotation
        default = ... if parameter.default is parameter.empty else parameter.default
        # Through an alias, a parameter may have a name that pydantic keeps for itself, such as `schema`.
        fields[f"parameter_{position}"] = annotation, Field(default, alias=parameter.name)
    return create_model("Arguments", __config__=ConfigDict(extra="forbid"), **fields)


def _as_content(result: object) -> str | bytes:
    if isinstance(result, str):
        return str(result)
    if isinstance(result, dict | list | tuple | int | float):
        return json.dumps(result, default=str, ensure_ascii=False)
    if not isinstance(result, bytes | bytearray):
        raise TypeError(f"it returned {type(result).__name__}, not text or the bytes of a picture")
    try:
        upright_size(bytes(result))
    except ValueError as error:
        raise ValueError(f"what it returned {error}") from None
    return as_seen(bytes(result))


def _described(error: BaseException) -> str:
    return redact(f"{type(error).__name__}: {error}")

"""What a function that was passed as an object is made of: its code, its arguments and the values that it refers to.

Its file may be a notebook or a test, which changes for other reasons. Lists, counters and whatever else the function
itself updates are state, and do not count.
"""

import dis
import inspect
import sys
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from enum import Enum
from functools import partial
from pathlib import PurePath
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

from plotchain._util.installation import is_own_code
from plotchain._util.text import sha256
from plotchain.models.redaction import is_secret
from plotchain.running.provenance.loaded import is_plain_module, nested_code
from plotchain.running.provenance.modules import source_file

SOURCE_KEY = "the function"
PARTS_KEY = "what the function uses"
_PLAIN_VALUES = (str, bytes, int, float, PurePath, Enum, type(None))
_MOST_PARTS = 10_000


class FunctionParts:
    """`modules` are the user's own that the function comes from or uses. Their files count whole."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.modules: set[str] = set()
        self._facts: list[str] = []
        self._visited: dict[int, object] = {}
        self._source = _source_of(function)
        self._add(function)

    def digests(self) -> dict[str, str]:
        digests = {PARTS_KEY: sha256("\n".join(self._facts))[:16]}
        if self._source:
            digests[SOURCE_KEY] = sha256(self._source)[:16]
        return digests

    def _add(self, value: object) -> None:
        if isinstance(value, _PLAIN_VALUES):
            self._facts.append(repr(value))
            return
        if id(value) in self._visited or len(self._visited) > _MOST_PARTS:
            return
        self._visited[id(value)] = value
        if isinstance(value, tuple):
            for part in value:
                self._add(part)
        elif isinstance(value, partial):
            self._add(value.func)
            self._add_named({str(position): argument for position, argument in enumerate(value.args)})
            self._add_named(value.keywords)
        elif isinstance(value, MethodType):
            self._add(value.__func__)
            self._add(value.__self__)
        elif isinstance(value, FunctionType):
            self._add_function(value)
        elif isinstance(value, ModuleType):
            self._add_module(value.__name__)
        elif isinstance(value, type):
            self._add_class(value)
        else:
            self._add_instance(value)

    def _add_named(self, values: Mapping[str, object]) -> None:
        for name, value in sorted(values.items()):
            if isinstance(value, dict):
                self._add_named({f"{name}.{key}": part for key, part in value.items() if _is_setting(key, part)})
            elif not is_secret(name, value):  # A new key does not make another model.
                self._facts.append(name)
                self._add(value)

    def _add_function(self, function: FunctionType) -> None:
        code = function.__code__
        self._facts.append(code.co_name)
        if not self._add_module(function.__globals__.get("__name__")):
            self._add(getattr(function, "__wrapped__", None))  # A library's decorator around the user's function.
            return
        self._facts += _code_facts(function)
        updated = _names_in([code], "STORE_DEREF", "STORE_GLOBAL")
        for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
            with suppress(ValueError):  # The cell is still empty.
                if name not in updated and not isinstance(cell.cell_contents, dict):
                    self._add_named({name: cell.cell_contents})
        used = _names_in([code], "LOAD_GLOBAL") - updated
        self._add_named({name: value for name, value in function.__globals__.items() if name in used})
        self._add(function.__defaults__)
        self._add_named(function.__kwdefaults__ or {})
        self.modules |= {name for name in _names_in([code], "IMPORT_NAME") if name and _is_own(name, imported=False)}

    def _add_module(self, name: str | None) -> bool:
        """Whether the module is the user's own."""
        if not _is_own(name, imported=True):
            return False
        if name and is_plain_module(sys.modules.get(name)):
            self.modules.add(name)
        return True

    def _add_class(self, kind: type) -> None:
        self._facts.append(kind.__name__)
        for ancestor in kind.__mro__:
            if self._add_module(ancestor.__module__):
                members = {name: getattr(member, "__func__", member) for name, member in vars(ancestor).items()}
                settled = members.keys() - _updated_attributes(kind)
                self._add_named({name: members[name] for name in settled if name == "__call__" or name[:2] != "__"})

    def _add_instance(self, instance: object) -> None:
        kind = type(instance)
        self._add(kind)
        if _is_own(kind.__module__, imported=True):
            updated = _updated_attributes(kind)
            attributes = getattr(instance, "__dict__", {})
            self._add_named({name: value for name, value in attributes.items() if name not in updated})
        elif callable(instance):
            self._add(inspect.getattr_static(instance, "__wrapped__", None))


def _is_own(module: str | None, *, imported: bool) -> bool:
    """Code without a file, such as a notebook's, is the user's too."""
    if module is None or module == "__main__":
        return True
    if module.partition(".")[0] in sys.stdlib_module_names:
        return False
    file = getattr(sys.modules.get(module), "__file__", None) if imported else source_file(module)
    return is_own_code(str(file)) if file else imported and module not in sys.modules


def _is_setting(key: object, value: object) -> bool:
    return isinstance(key, str) and key.isidentifier() and isinstance(value, str | float | FunctionType)


def _source_of(function: Callable[..., Any]) -> str | None:
    try:
        return inspect.getsource(function).replace("\r\n", "\n")
    except (OSError, TypeError):
        return None


def _code_facts(function: FunctionType) -> list[str]:
    """The source where there is one, since compiled code differs between versions of Python."""
    source = _source_of(function)
    if source and function.__name__ != "<lambda>":
        return [source]
    facts = []
    for code in nested_code(function.__code__):  # A line may hold several lambdas.
        facts += [*code.co_names, *(repr(value) for value in code.co_consts if isinstance(value, _PLAIN_VALUES))]
        facts.append("" if source else code.co_code.hex())
    return facts


def _updated_attributes(kind: type) -> set[str]:
    members = (member for ancestor in kind.__mro__ for member in vars(ancestor).values())
    methods = [member for member in members if isinstance(member, FunctionType) and "init__" not in member.__name__]
    return _names_in((method.__code__ for method in methods), "STORE_ATTR")


def _names_in(functions: Iterable[CodeType], *operations: str) -> set[str]:
    instructions = (
        one for function in functions for code in nested_code(function) for one in dis.get_instructions(code)
    )
    return {instruction.argval for instruction in instructions if instruction.opname in operations}

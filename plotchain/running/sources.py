"""Notices that a user's code has changed since its replies were recorded, without running any of it."""

import inspect
from collections.abc import Callable, Iterable
from contextlib import suppress
from importlib.machinery import PathFinder
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from plotchain._util.installation import project_folders
from plotchain._util.text import sha256

PASSED_FUNCTION = "the function"


def module_digests(modules: Iterable[str]) -> dict[str, str]:
    """Modules whose source cannot be found are left out."""
    digests = {}
    for module in modules:
        with suppress(ImportError, OSError, ValueError):
            if path := _source_file(module):
                digests[module] = _digest(path.read_bytes().decode(errors="replace"))
    return digests


def function_digest(function: Callable[..., Any]) -> dict[str, str]:
    """For a function passed as an object. Its file may be a notebook or a test, and change for other reasons."""
    try:
        return {PASSED_FUNCTION: _digest(inspect.getsource(function))}
    except (OSError, TypeError):
        return {}


def _source_file(module: str) -> Path | None:
    top, *inner = module.split(".")
    spec = PathFinder.find_spec(top, project_folders())
    spec = spec if spec and spec.origin else find_spec(top) or spec
    for name in inner:
        spec = spec and PathFinder.find_spec(name, list(spec.submodule_search_locations or ()))
    return Path(spec.origin) if spec and spec.origin else None


def _digest(source: str) -> str:
    """Git changes line ends between systems."""
    return sha256(source.replace("\r\n", "\n"))[:16]

"""Loads a family's module: one of a suite's own, or a user's by its import name."""

import importlib
import sys
from collections.abc import Callable, Iterable, Sequence
from types import ModuleType
from typing import Any, NamedTuple

from plotchain._util.errors import PlotChainError
from plotchain._util.installation import project_folders
from plotchain._util.text import printable, quoted, suggestion
from plotchain.suites.engine.looks import LOOKS

LEVELS = (1, 2, 3, 4, 5)
USERS = "custom"  # a line's `generation.suite`, where the family is a user's


class Family(NamedTuple):
    name: str
    suite: str
    build: Callable[..., Any]
    looks: Sequence[str]
    highest_level: int
    asks_absent: bool


def short_name(import_name: str) -> str:
    return import_name.rpartition(".")[2]


def bundled_family(import_name: str, suite: str) -> Family:
    return _family_in(importlib.import_module(import_name), import_name, suite)


def users_family(import_name: str, bundled: Iterable[str]) -> Family:
    """Imports a user's module, which runs it. So the name must come from the user, and never from a dataset.

    `bundled` are the names that they may have meant instead.
    """
    if not all(part.isidentifier() for part in import_name.split(".")):
        raise PlotChainError(f"{quoted(import_name)} is no import name; write it like my_plots.creep_curve")
    sys.path += [folder for folder in project_folders() if folder not in sys.path]
    try:
        module = importlib.import_module(import_name)
    except Exception as error:
        if isinstance(error, ModuleNotFoundError) and f"{import_name}.".startswith(f"{error.name}."):
            hint = suggestion(import_name, bundled)
            message = f"unknown family {quoted(import_name)}, and no module has that name; {hint}"
        else:
            message = printable(f"cannot import {quoted(import_name)}: {type(error).__name__}: {error}")
        raise PlotChainError(message) from error
    return _family_in(module, import_name, USERS)


def _family_in(module: ModuleType, import_name: str, suite: str) -> Family:
    if not callable(getattr(module, "build", None)):
        raise PlotChainError(f"{quoted(import_name)} is no family: it has no function build(dice, level, sheet)")
    looks = getattr(module, "LOOKS", LOOKS)
    if not looks or not set(looks) <= set(LOOKS):
        raise PlotChainError(f"LOOKS of {quoted(import_name)} must be a list of some of {', '.join(LOOKS)}")
    return Family(
        name=short_name(import_name),
        suite=suite,
        build=module.build,
        looks=looks,
        highest_level=getattr(module, "HIGHEST_LEVEL", LEVELS[-1]),
        asks_absent=getattr(module, "ASKS_ABSENT", suite != USERS),
    )

"""Finds a family's module: one of the suite's own, or a user's by its import name."""

import importlib
import pkgutil
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from plotchain._util.errors import PlotChainError
from plotchain._util.installation import project_folders
from plotchain._util.text import printable, quoted, suggestion
from plotchain.suites.v2.looks.style import LOOKS

_FOLDER = Path(__file__).with_name("families")
FAMILIES = tuple(sorted(found.name for found in pkgutil.iter_modules([str(_FOLDER)]) if found.name[0] != "_"))
LEVELS = (1, 2, 3, 4, 5)
OWN, USERS = "v2", "custom"  # a line's `generation.suite`


@dataclass(frozen=True)
class Family:
    name: str
    suite: str
    build: Callable[..., Any]
    looks: Sequence[str]
    highest_level: int
    asks_absent: bool


def short_name(import_name: str) -> str:
    return import_name.rpartition(".")[2]


def load_family(import_name: str) -> Family:
    """Only ever for a name that the user gave, or one of `FAMILIES`: importing a module runs it."""
    own = import_name in FAMILIES
    module = importlib.import_module(f"{__package__}.families.{import_name}") if own else _users_module(import_name)
    looks = getattr(module, "LOOKS", LOOKS)
    if not callable(getattr(module, "build", None)):
        raise PlotChainError(f"{quoted(import_name)} is no family: it has no function build(dice, level, sheet)")
    if not looks or not set(looks) <= set(LOOKS):
        raise PlotChainError(f"LOOKS of {quoted(import_name)} must be a list of some of {', '.join(LOOKS)}")
    highest, asks_absent = getattr(module, "HIGHEST_LEVEL", LEVELS[-1]), getattr(module, "ASKS_ABSENT", own)
    return Family(short_name(import_name), OWN if own else USERS, module.build, looks, highest, asks_absent)


def _users_module(name: str) -> Any:
    if not all(part.isidentifier() for part in name.split(".")):
        raise PlotChainError(f"{quoted(name)} is no import name; write it like my_plots.creep_curve")
    sys.path += [folder for folder in project_folders() if folder not in sys.path]
    try:
        return importlib.import_module(name)
    except Exception as error:
        if isinstance(error, ModuleNotFoundError) and f"{name}.".startswith(f"{error.name}."):
            hint = suggestion(name, FAMILIES)
            raise PlotChainError(f"unknown family {quoted(name)}, and no module has that name; {hint}") from error
        raise PlotChainError(printable(f"cannot import {quoted(name)}: {type(error).__name__}: {error}")) from error

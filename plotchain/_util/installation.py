"""Where PlotChain runs: its folders, in a checkout or an installed package, its environment and its cores."""

import os
import sys
from functools import cache
from importlib.resources import files
from pathlib import Path


def package_folder() -> Path:
    return Path(str(files("plotchain")))


def frozen_suite(name: str = "v1") -> Path:
    return _shipped("fixtures") / name


def frozen_suite_names() -> list[str]:
    return sorted(manifest.parent.name for manifest in _shipped("fixtures").glob("*/manifest.json"))


def conformance_tests() -> Path:
    return _shipped("test_families")


def _shipped(name: str) -> Path:
    installed = package_folder() / "bundled" / name
    return installed if installed.is_dir() else package_folder().parent / name


def usable_cores() -> int:
    """Fewer than the machine has where the process is pinned to some, as in a container."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def environment() -> dict[str, str]:
    """Safe in any thread. `os.environ.items()` raises if another removes a variable, as pytest does after each test."""
    return {name: value for name in os.environ if (value := os.environ.get(name)) is not None}


def child_environment() -> dict[str, str]:
    """For a Python process that must find the same modules as this one."""
    return environment() | {"PYTHONPATH": os.pathsep.join([*filter(None, sys.path), str(package_folder().parent)])}


def project_folders() -> list[str]:
    """Where a user's own modules may lie without being installed."""
    return [folder for folder in (os.getcwd(), os.path.abspath("src")) if os.path.isdir(folder)]


@cache
def is_own_code(file: str) -> bool:
    """Whether a module's file is the user's, and not part of Python, of an installed package or of PlotChain."""
    real_file = os.path.realpath(file) if os.path.islink(file) else os.path.abspath(file)
    return real_file.endswith(".py") and _is_own_folder(os.path.dirname(real_file))


@cache  # An SDK brings thousands of modules, in far fewer folders.
def _is_own_folder(folder: str) -> bool:
    path = Path(folder).resolve()
    if {"site-packages", "dist-packages"} & set(path.parts):
        return False
    return not any(path.is_relative_to(folder) for folder in _library_folders())


@cache
def _library_folders() -> list[Path]:
    return [Path(os.__file__).resolve().parent, package_folder().resolve()]

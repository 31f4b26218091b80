"""Finds the folders that stand at the top of a checkout and inside an installed package."""

from importlib.resources import files
from pathlib import Path


def package_folder() -> Path:
    return Path(str(files("plotchain")))


def frozen_suite() -> Path:
    return _shipped("fixtures") / "v1"


def conformance_tests() -> Path:
    return _shipped("test_families")


def _shipped(name: str) -> Path:
    installed = package_folder() / "bundled" / name
    return installed if installed.is_dir() else package_folder().parent / name

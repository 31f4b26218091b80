"""`plotchain run`: pytest on the conformance suite, shut off from whatever project it is started in."""

import argparse
import os
from pathlib import Path

from plotchain._util.options import declare
from plotchain.running.options import ALL_OPTIONS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Only for --help: pytest reads the arguments itself."""
    declare(parser.add_argument, ALL_OPTIONS)
    parser.epilog = "pytest's own options work too, such as -n 8, -k, -x, -q and --junitxml=FILE."


def run(args: argparse.Namespace) -> int:
    import pytest

    from plotchain._util.installation import conformance_tests, package_folder

    for variable in ("PYTEST_ADDOPTS", "PYTEST_PLUGINS"):
        os.environ.pop(variable, None)
    suite = conformance_tests()
    pinned = [
        *("-c", str(package_folder() / "plugin" / "run.ini")),
        *("--disable-plugin-autoload", "-p", "xdist.plugin", "-p", "plotchain.plugin"),
        *(f"--rootdir={suite}", f"--confcutdir={suite}", "--noconftest", "--import-mode=importlib", "--no-header"),
        *("-o", f"cache_dir={Path('.plotchain_cache').absolute()}"),
    ]
    return int(pytest.main([*pinned, str(suite), *args.for_pytest]))

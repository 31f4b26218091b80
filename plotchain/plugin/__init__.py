"""The pytest plugin. It stays idle unless the conformance suite is asked for."""

from pathlib import Path

import pytest

from plotchain._util.errors import PlotChainError
from plotchain._util.installation import conformance_tests
from plotchain._util.memory import long_lived
from plotchain._util.text import printable
from plotchain.running import flags


def pytest_addoption(parser: pytest.Parser) -> None:
    flags.declare(parser.getgroup("plotchain", "PlotChain conformance suite").addoption, flags.CALLING + flags.JUDGING)


def pytest_configure(config: pytest.Config) -> None:
    given, suite = flags.given(config.option), conformance_tests().resolve()
    in_suite = [arg for arg in config.args if Path(arg.split("::")[0]).resolve().is_relative_to(suite)]
    if config.option.help or not (given or in_suite):
        return
    if "--model" not in given and not in_suite:
        raise pytest.UsageError(f"{next(iter(given))} needs --model")
    config.args = [arg for arg in in_suite if "::" in arg] or [str(suite)]

    try:
        with long_lived():
            from plotchain.plugin.setup import start

            start(config, given)
    except PlotChainError as error:
        raise pytest.UsageError("\n".join(map(printable, str(error).split("\n")))) from None

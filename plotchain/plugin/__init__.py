"""The pytest plugin. It stays idle unless the conformance suite is asked for."""

from pathlib import Path

import pytest

from plotchain._util.errors import PlotChainError
from plotchain._util.installation import conformance_tests
from plotchain._util.memory import collect_rarely
from plotchain._util.options import Given, declare, flag_of, given_as_flags
from plotchain._util.text import printable
from plotchain.running.options import ALL_OPTIONS, RunOptions


def pytest_addoption(parser: pytest.Parser) -> None:
    declare(parser.getgroup("plotchain", "PlotChain conformance suite").addoption, ALL_OPTIONS)


def pytest_configure(config: pytest.Config) -> None:
    given = given_as_flags(config.option, ALL_OPTIONS)
    suite = conformance_tests().resolve()
    names_the_suite = any(_path_of(argument).is_relative_to(suite) for argument in config.args)
    if config.option.help or not (given or names_the_suite):
        return
    if "model" not in given and not names_the_suite:
        raise pytest.UsageError(f"{flag_of(next(iter(given)))} needs --model")
    if config.getoption("assertmode") != "rewrite":
        raise pytest.UsageError("the suite's assertions decide the run, so it cannot run with --assert=plain")
    collect_rarely()
    config.args = _tests_to_collect(config, suite)
    try:
        _start(config, given)
    except PlotChainError as error:
        raise pytest.UsageError("\n".join(map(printable, str(error).split("\n")))) from None


def _path_of(argument: str) -> Path:
    return Path(argument.split("::")[0]).resolve()


def _tests_to_collect(config: pytest.Config, suite: Path) -> list[str]:
    """The suite or the parts of it that were named, and any tests of the user's that were named beside it."""
    from plotchain.plugin.verdict_tests import VERDICT_TESTS

    arguments = config.args if config.args_source == pytest.Config.ArgsSource.ARGS else []
    # The checkout as a whole would bring in the project's own tests.
    wholes = (suite, suite.parent, suite / VERDICT_TESTS)
    named = [argument for argument in arguments if _path_of(argument) not in wholes]
    if any(_path_of(argument).is_relative_to(suite) for argument in named):
        return named
    return [str(suite), *named]


def _start(config: pytest.Config, given: Given) -> None:
    """Imports here, so that a run of other tests does not pay for them."""
    from plotchain.plugin.controller import Controller
    from plotchain.running.outputs import withdraw_summary

    options = RunOptions.read(given)
    try:
        config.pluginmanager.register(Controller(config, options), "plotchain-controller")
    except PlotChainError as error:
        if not options.calling.dry_run:
            withdraw_summary(options.judging.report, str(error))
        raise

"""The pytest plugin. It stays idle unless the conformance suite is asked for."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pytest

from plotchain._util.errors import PlotChainError
from plotchain._util.installation import conformance_tests
from plotchain._util.memory import collect_rarely
from plotchain._util.text import printable, quoted
from plotchain.running import flags


def pytest_addoption(parser: pytest.Parser) -> None:
    flags.declare(parser.getgroup("plotchain", "PlotChain conformance suite").addoption, flags.ALL)


def pytest_configure(config: pytest.Config) -> None:
    given, suite = flags.given(config.option), conformance_tests().resolve()
    paths = {arg: Path(arg.split("::")[0]).resolve() for arg in config.args}
    in_suite = [arg for arg, path in paths.items() if path.is_relative_to(suite)]
    if config.option.help or not (given or in_suite):
        return
    if "--model" not in given and not in_suite:
        raise pytest.UsageError(f"{next(iter(given))} needs --model")
    others = [arg for arg, path in paths.items() if arg not in in_suite and path != suite.parent]
    if others and config.args_source == pytest.Config.ArgsSource.ARGS:
        raise pytest.UsageError(
            f"a run with --model tests only plots, so the tests in {quoted(others[0])} would not run; "
            "run them apart, or call plotchain.evaluate in one of them"
        )
    config.args = [arg for arg in in_suite if "::" in arg] or [str(suite)]
    collect_rarely()
    try:
        _start(config, given)
    except PlotChainError as error:
        raise pytest.UsageError("\n".join(map(printable, str(error).split("\n")))) from None


def _start(config: pytest.Config, given: Mapping[str, Any]) -> None:
    """Imports here, so that a run of other tests does not pay for them."""
    from plotchain.plugin.controller import Controller
    from plotchain.plugin.tests import PlotTests
    from plotchain.running.options import RunOptions
    from plotchain.running.plan import Plan
    from plotchain.running.replies import Replies
    from plotchain.running.run import Run
    from plotchain.running.scorer import Scorer

    options = RunOptions.parse(given)
    if from_controller := getattr(config, "workerinput", {}).get("plotchain"):
        plan = Plan(options, verify=False)
        tests = PlotTests(plan, Scorer(plan), Replies(plan, lambda message: None), from_controller["known_misses"])
    else:
        run = Run(Plan(options))
        controller = Controller(config, run)
        config.pluginmanager.register(controller, "plotchain-controller")
        tests = PlotTests(run.plan, run.scorer, controller.replies, run.known_misses)
    config.pluginmanager.register(tests, "plotchain-tests")

"""A run from Python: in a test, a script or a notebook."""

import logging
import os
from collections.abc import Callable
from contextlib import closing
from datetime import UTC, datetime
from typing import Any

from plotchain._util.errors import PlotChainError
from plotchain._util.options import given_as_keywords
from plotchain._util.terminal import redacted_output
from plotchain._util.text import printable, quoted
from plotchain.dataset.loading import Dataset
from plotchain.models.redaction import redact
from plotchain.reporting.schema import Report
from plotchain.running.calling.control import StopCause
from plotchain.running.options import ALL_OPTIONS, RunOptions
from plotchain.running.outputs import withdraw_summary
from plotchain.running.run import Run
from plotchain.running.sources.base import Consumer

_log = logging.getLogger("plotchain")
_KEYWORDS = [option for option in ALL_OPTIONS if option.keyword != "dry_run"]


def evaluate(
    model: str | Callable[..., Any], *, dataset: str | os.PathLike[str] | Dataset | None = None, **options: Any
) -> Report:
    """Run `model` in this process, and return the report. Keywords mirror the options: `max_cost=5`, `replay=True`.

    Replies are recorded as in any run. Report files are written only if `report` names one.
    A function has no name to know it by next time, so each call records a new take, unless `take` names one.
    `tools` may list functions as well as names: `tools=["zoom", read_legend]`.
    """
    if not (isinstance(model, str) or callable(model)):
        raise PlotChainError(f"the model must be a name or a function, not {quoted(model)}")
    function = model if callable(model) else None
    options["model"] = None if function else model
    options["dataset"] = dataset.source if isinstance(dataset, Dataset) else dataset
    if function and options.get("take") is None:
        options["take"] = f"{datetime.now(UTC):%Y%m%d-%H%M%S}-{os.urandom(3).hex()}"
    options["tools"], tool_functions = _named_tools(options.get("tools"))
    checked = RunOptions.read(given_as_keywords(options, _KEYWORDS), function, tool_functions)
    try:
        with redacted_output(redact):
            return _report_of(Run(checked))
    except PlotChainError as error:
        withdraw_summary(checked.judging.report, str(error))
        raise


def _named_tools(given: Any) -> tuple[list[str] | None, dict[str, Callable[..., Any]]]:
    """The tools as `--tools` would name them, and by those names the ones that were given as functions."""
    if given is None:
        return None, {}
    names = []
    functions: dict[str, Callable[..., Any]] = {}
    for tool in given if isinstance(given, list | tuple | set) else [given]:
        if not callable(tool):
            names.append(str(tool))
            continue
        own_name = getattr(tool, "__name__", "")
        if not own_name.isidentifier():
            raise PlotChainError("a model calls a tool by its name, so write each as a function with def")
        name = f"{tool.__module__}:{own_name}"
        if functions.setdefault(name, tool) is not tool:
            raise PlotChainError(f"two tools are named {quoted(own_name)}; rename one")
        names.append(name)
    return names or None, functions


def _report_of(run: Run) -> Report:
    run.prepare(writes_files=run.options.judging.report is not None)
    consumer = Consumer(concurrency=run.options.calling.concurrency or 1)
    with closing(run.results(_notify, consumer)) as results:
        for _ in results:
            pass
    conclusion = run.conclude()
    if conclusion.cannot_run or conclusion.report is None:
        raise PlotChainError(conclusion.cannot_run)
    if run.stop_cause is StopCause.INTERRUPTED:
        raise KeyboardInterrupt
    return conclusion.report


def _notify(message: str) -> None:
    _log.info("%s", printable(message))

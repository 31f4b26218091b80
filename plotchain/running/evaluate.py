"""A run from Python: in a test, a script or a notebook."""

import logging
import os
from collections.abc import Callable, Mapping
from datetime import UTC, datetime
from json import dumps
from typing import Any

from plotchain._util.errors import PlotChainError
from plotchain._util.text import printable, quoted, suggestion
from plotchain.dataset.loading import Dataset
from plotchain.reporting.schema import Report
from plotchain.running import flags
from plotchain.running.options import RunOptions
from plotchain.running.plan import Plan
from plotchain.running.replies import Replies
from plotchain.running.run import Run

_log = logging.getLogger("plotchain")
_KEYWORDS = {
    option[2:].replace("-", "_"): (option, metavar) for option, metavar, _ in flags.ALL if option != "--dry-run"
}


def evaluate(
    model: str | Callable[..., Any], *, dataset: str | os.PathLike[str] | Dataset | None = None, **options: Any
) -> Report:
    """Run `model` in this process, and return the report. Keywords mirror the options: `max_cost=5`, `replay=True`.

    Replies are recorded as in any run. Report files are written only if `report` names one.
    A function has no name to know it by next time, so each call records a new take, unless `take` names one.
    """
    if not (isinstance(model, str) or callable(model)):
        raise PlotChainError(f"the model must be a name or a function, not {quoted(model)}")
    function = model if callable(model) else None
    options |= {
        "model": None if function else model,
        "dataset": dataset.source if isinstance(dataset, Dataset) else dataset,
    }
    if function and options.get("take") is None:
        options["take"] = f"{datetime.now(UTC):%Y%m%d-%H%M%S}-{os.urandom(3).hex()}"
    plan = Plan(RunOptions.parse(_as_given(options), function))
    run = Run(plan)
    run.prepare(writes_files=plan.options.report is not None)
    replies = Replies(
        plan,
        lambda message: _log.info("%s", printable(message)),
        concurrency=plan.options.concurrency or 1,
    )
    conclusion = run.execute(replies)
    if replies.was_interrupted:
        raise KeyboardInterrupt
    if conclusion.cannot_run or conclusion.report is None:
        raise PlotChainError(printable(conclusion.cannot_run))
    return conclusion.report


def _as_given(keywords: Mapping[str, Any]) -> dict[str, Any]:
    """As the command line would give them, so that one set of checks serves both."""
    given: dict[str, Any] = {}
    for keyword, value in keywords.items():
        if keyword not in _KEYWORDS:
            raise PlotChainError(f"evaluate has no keyword {quoted(keyword)}; {suggestion(keyword, _KEYWORDS)}")
        option, metavar = _KEYWORDS[keyword]
        if value is None or (metavar is None and not value):
            continue
        if option == "--extra" and isinstance(value, Mapping):
            value = [f"{name}={dumps(part)}" for name, part in value.items()]
        parts = list(map(str, value)) if isinstance(value, list | tuple | set) else [str(value)]
        given[option] = parts if option in flags.REPEATABLE else ("/" if option == "--shard" else ",").join(parts)
    return given

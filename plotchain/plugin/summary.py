"""What a run prints at its end."""

import shlex
from collections.abc import Generator
from dataclasses import dataclass, field
from pathlib import Path

import pytest

from plotchain._util.text import printable
from plotchain.reporting.render import findings, run_summary
from plotchain.reporting.render.run_opening import run_opening
from plotchain.reporting.schema import Report
from plotchain.running.run import Conclusion

_ERRORS_SHOWN = 3
_COLOURS = {"good": {"green": True}, "bad": {"red": True}, "unsure": {"yellow": True}, "neutral": {}}


@dataclass(eq=False)
class Summary:
    """The controller fills this in."""

    estimate: list[str] = field(default_factory=list)
    conclusion: Conclusion | None = None

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> Generator[None, None, None]:
        stats = terminalreporter.stats
        conclusion = self.conclusion
        cannot_run = conclusion.cannot_run if conclusion else None
        whole: dict[str, list[pytest.TestReport]] = {kind: stats[kind] for kind in ("error", "") if kind in stats}
        if "error" in stats:
            # An outage repeats one error hundreds of times. The summary counts them by cause instead.
            stats["error"] = stats["error"][: 0 if cannot_run else _ERRORS_SHOWN]
        if "" in stats:
            # pytest searches all of these for output once per failure, which takes quadratic time.
            stats[""] = [report for report in stats[""] if any("teardown" in name for name, _ in report.sections)]
        try:
            yield
        finally:
            stats.update(whole)
        if cannot_run:
            for line in cannot_run.split("\n"):
                terminalreporter.line(printable(f"plotchain: {line}"), red=True)
        elif conclusion and conclusion.report:
            self._print_report(terminalreporter, conclusion.report, conclusion)
        for line in self.estimate:
            terminalreporter.line(line)

    def _print_report(self, out: pytest.TerminalReporter, report: Report, conclusion: Conclusion) -> None:
        files = [path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path for path in conclusion.files]
        opening = run_opening(report, shlex.quote(str(files[0])))
        out.section(printable(opening.title))
        for line in opening.lines():
            is_headline = line == printable(opening.headline)
            markup = {"bold": True, **_COLOURS[opening.mood]} if is_headline else {}
            out.line(line, **markup)
        out.line("")
        if out.verbosity > 0:
            details = run_summary.summary(report)
        else:
            cost = findings.cost(report["cost"])
            details = [f"replies: {findings.origin(report)}; cost {cost}; -v shows all figures"]
        for line in details:
            out.line(printable(line))
        for line in conclusion.notes:
            out.line(printable(line), yellow=True)
        for name, path in zip(("report", "summary", "page"), files, strict=False):
            out.line(printable(f"{name}: {path}"))
        if report["gate"] and out.stats.get("xfailed"):
            out.line(
                "pytest's counts follow. The gate is one more test, and a miss that it tolerates is called xfailed."
            )

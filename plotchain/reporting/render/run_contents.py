"""What the summary and the page of a run both show, worked out once: much of it goes through every field."""

from typing import NamedTuple

from plotchain.reporting.render import run_tables
from plotchain.reporting.render.opening import Opening
from plotchain.reporting.render.run_opening import run_opening
from plotchain.reporting.render.tables import Table
from plotchain.reporting.schema import Report


class RunContents(NamedTuple):
    report: Report
    baseline: Report | None
    opening: Opening
    families: Table
    groups: list[Table]
    causes: Table
    errors: Table


def run_contents(report: Report, baseline: Report | None = None, path: str = "REPORT") -> RunContents:
    """`path` is that of the report, as a command would name it."""
    return RunContents(
        report=report,
        baseline=baseline,
        opening=run_opening(report, path),
        families=run_tables.families(report),
        groups=run_tables.groups(report),
        causes=run_tables.causes(report),
        errors=run_tables.errors(report),
    )

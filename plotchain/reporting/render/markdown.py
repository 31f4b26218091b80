"""Markdown for a pull request or a CI job's summary."""

import re
from collections.abc import Iterable, Sequence

from plotchain._util.text import clip, percent, printable
from plotchain.reporting.render import findings, run_tables, wording
from plotchain.reporting.render.tables import Table
from plotchain.reporting.schema import Report

# Besides markup: what GitHub would turn into a mention, an issue link, mathematics or a web link.
_ACTIVE = re.compile(r"[\\`*\[\]<>|&~#@$!]|(?<![^\W_])_|_(?![^\W_])|:(?=\S)|(?<=www)\.", re.IGNORECASE)
_NAMES_SHOWN = 30
_LONGEST_CELL = 1000


def escaped(text: object) -> str:
    return _ACTIVE.sub(lambda found: f"&#{ord(found[0])};", printable(text))


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [f"| {' | '.join(map(escaped, row))} |" for row in (header, *rows)]
    return "\n".join([lines[0], "|" + " --- |" * len(header), *lines[1:]])


def bullets(lines: Iterable[str]) -> str:
    return "\n".join(f"- {escaped(line)}" for line in lines)


def section(shown: Table) -> str:
    rows = ([clip(str(cell), _LONGEST_CELL) for cell in row] for row in shown.rows)
    blocks = [f"### {shown.title}", escaped(shown.note), table(shown.header, rows)]
    return "\n\n".join(filter(None, blocks)) if shown.rows else ""


def run_summary(report: Report, baseline: Report | None = None) -> str:
    verdict = findings.gate(report, families_shown=_NAMES_SHOWN)
    columns = 5 if report["blind_floor"] else 4
    headline = [
        [
            name,
            wording.fraction(rate),
            percent(rate["rate"]),
            wording.interval(rate),
            percent(floor["rate"] if floor else None),
        ]
        for name, rate, floor in findings.headline(report)
    ]
    lost = report["gate"]["lost"] if report["gate"] else None
    shown = [run_tables.settings(report, baseline), run_tables.families(report), *run_tables.groups(report)]
    blocks = [
        f"## PlotChain: {escaped(findings.title(report))}",
        f"**{escaped(verdict[0])}**" if verdict else "",
        bullets([*verdict[1:], *findings.warnings(report)]),
        table(["", "Passed", "Rate", "95% interval", "Blind floor"][:columns], (row[:columns] for row in headline)),
        bullets(
            [findings.causes(report), *findings.measures(report), *findings.facts(report), *findings.advice(report)]
        ),
        f"Newly failing: {escaped(wording.first_few(lost, _NAMES_SHOWN))}" if lost else "",
        *map(section, [*shown, run_tables.causes(report)]),
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def refusal(reason: str) -> str:
    """The summary of a run that has no result."""
    return f"## PlotChain: cannot run\n\n{bullets(reason.splitlines())}\n"

"""Markdown for a pull request or a CI job's summary."""

import re
from collections.abc import Iterable, Sequence

from plotchain._util.text import clip, percent, printable
from plotchain.reporting.render import findings, run_tables, terms, wording
from plotchain.reporting.render.opening import Opening
from plotchain.reporting.render.run_contents import RunContents
from plotchain.reporting.render.tables import Table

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
    return "\n".join(f"- {_with_commands(line)}" for line in lines)


def _with_commands(line: str) -> str:
    pieces = re.split(f"({wording.COMMAND})", line)
    return "".join(piece if re.fullmatch(wording.COMMAND, piece) else escaped(piece) for piece in pieces)


def section(shown: Table) -> str:
    rows = ([clip(str(cell), _LONGEST_CELL) for cell in row] for row in shown.rows)
    blocks = [f"### {shown.title}", escaped(shown.note), table(shown.header, rows)]
    return "\n\n".join(filter(None, blocks)) if shown.rows else ""


def document(opening: Opening, blocks: Iterable[str], title_prefix: str = "") -> str:
    """The opening, then the blocks, and last the meanings of the terms that they use."""
    start = [
        f"## {title_prefix}{escaped(opening.title)}",
        escaped(opening.asked),
        f"**{escaped(opening.headline)}**",
        bullets([*(sentence.text for sentence in opening.evidence), *opening.warnings]),
        "### What to do next",
        bullets(opening.steps_off_the_page),
    ]
    text = "\n\n".join(filter(None, [*start, *blocks]))
    meanings = "\n".join(f"- **{term.name}.** {term.meaning}" for term in terms.terms_in(text))
    return f"{text}\n\n### Terms\n\n{meanings}\n"


def run_summary(contents: RunContents) -> str:
    report = contents.report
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
    tests = findings.gate(report, families_shown=_NAMES_SHOWN)
    lost = report["gate"]["lost"] if report["gate"] else None
    settings = run_tables.settings(report, contents.baseline)
    blocks = [
        "### Results",
        table(["", "Passed", "Rate", "95% interval", "By guessing"][:columns], (row[:columns] for row in headline)),
        bullets([findings.causes(report), *findings.measures(report), *findings.facts(report)]),
        f"### How the gate decided\n\n{bullets(tests)}" if tests else "",
        f"Newly failing: {escaped(wording.first_few(lost, _NAMES_SHOWN))}" if lost else "",
        *map(section, [settings, contents.families, *contents.groups, contents.causes, contents.errors]),
    ]
    return document(contents.opening, blocks, title_prefix="PlotChain: ")


def refusal(reason: str) -> str:
    """The summary of a run that has no result."""
    return f"## PlotChain: cannot run\n\n{bullets(reason.splitlines())}\n"

"""Markdown for a pull request or a CI job's summary."""

import re
from collections.abc import Iterable, Sequence

from plotchain._util.text import percent, printable
from plotchain.reporting.render import findings
from plotchain.reporting.schema import Report

# Besides markup: what GitHub would turn into a mention, an issue link, mathematics or a web link.
_ACTIVE = re.compile(r"[\\`*\[\]<>|&~#@$!]|(?<![^\W_])_|_(?![^\W_])|:(?=\S)|(?<=www)\.", re.IGNORECASE)
_LOST_SHOWN = 30


def escaped(text: object) -> str:
    return _ACTIVE.sub(lambda found: f"&#{ord(found[0])};", printable(text))


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [f"| {' | '.join(map(escaped, row))} |" for row in (header, *rows)]
    return "\n".join([lines[0], "|" + " --- |" * len(header), *lines[1:]])


def bullets(lines: Iterable[str]) -> str:
    return "\n".join(f"- {escaped(line)}" for line in lines)


def run_summary(report: Report) -> str:
    verdict = findings.gate(report)
    columns = 5 if report["blind_floor"] else 4
    headline = [
        [
            name,
            findings.fraction(rate),
            percent(rate["rate"]),
            findings.interval(rate),
            percent(floor["rate"] if floor else None),
        ]
        for name, rate, floor in findings.headline(report)
    ]
    blocks = [
        f"## PlotChain: {escaped(findings.title(report))}",
        f"**{escaped(verdict[0])}**" if verdict else "",
        bullets([*verdict[1:], *findings.warnings(report)]),
        table(["", "Passed", "Rate", "95% interval", "Blind floor"][:columns], (row[:columns] for row in headline)),
        bullets(
            [findings.causes(report), *findings.measures(report), *findings.facts(report), *findings.advice(report)]
        ),
        _families(report),
    ]
    if report["gate"] and (lost := report["gate"].get("lost")):
        more = f" and {len(lost) - _LOST_SHOWN} more" if lost[_LOST_SHOWN:] else ""
        blocks.append(f"Newly failing: {escaped(', '.join(lost[:_LOST_SHOWN]))}{more}")
    return "\n\n".join(filter(None, blocks)) + "\n"


def _families(report: Report) -> str:
    changes = report["gate"].get("families", {}) if report["gate"] else {}
    header = ["Family", "Items", "Final fields", "Checkpoints", "Perception", "Reasoning", "Both", "No answer"]
    rows = []
    for name, totals in report["families"].items():
        causes = report["diagnosis"]["families"][name]
        row = [name, findings.fraction(totals["items"])]
        row += [percent(totals["final_fields"]["rate"]), percent(totals["checkpoint_fields"]["rate"])]
        row += map(str, (causes["perception"], causes["reasoning"], causes["both"], causes["no_answer"]))
        if changes:
            change = changes.get(name)
            row.append(findings.flips(change) + (" (significant)" if change["significant"] else "") if change else "")
        rows.append(row)
    return table([*header, "Lost, gained"] if changes else header, rows)

"""The figures of a run, which the terminal shows under -v."""

from plotchain._util.text import aligned, percent, printable
from plotchain.reporting.render import findings, wording
from plotchain.reporting.render.tables import difficulty_kind
from plotchain.reporting.schema import Report

_FAMILY_COLUMNS = 3
_FAMILIES_SHOWN = 15
_GROUPS_SHOWN = 8
_NAME_WIDTH = 18


def summary(report: Report) -> list[str]:
    if not report["totals"]["items"]["total"]:
        return list(map(printable, findings.facts(report)[:2]))
    rows = [
        [
            name,
            wording.fraction(rate),
            f"{percent(rate['rate'])} passed",
            f"(95%: {wording.interval(rate)})",
            f"guessing passes {percent(floor['rate'])}" if floor else "",
        ]
        for name, rate, floor in findings.headline(report)
        if rate["total"]
    ]
    lines = [*aligned(rows), *_family_grid(report)]
    for name, groups in ((difficulty_kind(report["difficulties"]), report["difficulties"]), ("look", report["looks"])):
        if 1 < len(groups) <= _GROUPS_SHOWN:
            shown = (f"{group} {percent(totals['items']['rate'])}" for group, totals in groups.items())
            lines.append(f"by {name}: {', '.join(shown)}")
    lines += [findings.causes(report), *findings.measures(report), *findings.facts(report), *findings.gate(report)]
    return list(map(printable, lines))


def _family_grid(report: Report) -> list[str]:
    """The weakest families first, so that they are the ones shown when there are many."""
    rates = [(name, family["items"]) for name, family in report["families"].items() if family["items"]["total"]]
    rates.sort(key=lambda family: family[1]["rate"] or 0)
    cells = [[_shortened(printable(name)), wording.fraction(rate)] for name, rate in rates[:_FAMILIES_SHOWN]]
    cells += [["", ""]] * (-len(cells) % _FAMILY_COLUMNS)
    height = len(cells) // _FAMILY_COLUMNS
    return aligned([[text for cell in cells[row::height] for text in cell] for row in range(height)])


def _shortened(name: str) -> str:
    return name if len(name) <= _NAME_WIDTH else f"{name[: _NAME_WIDTH - 1]}~"

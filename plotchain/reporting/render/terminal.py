"""Text for the terminal: the summary of a run, and the table of one failed item."""

from plotchain._util.text import aligned, clip, figure, percent, printable
from plotchain.dataset.item import Item
from plotchain.reporting.render import findings, wording
from plotchain.reporting.render.tables import Table, difficulty_kind
from plotchain.reporting.schema import ItemEntry, Report

_FAMILY_COLUMNS = 3
_FAMILIES_SHOWN = 15
_GROUPS_SHOWN = 8
_NAME_WIDTH = 18
_LONGEST_CELL = 100


def summary(report: Report) -> list[str]:
    if not report["totals"]["items"]["total"]:
        return list(map(printable, findings.facts(report)[:2]))
    rows = [
        [
            name,
            wording.fraction(rate),
            percent(rate["rate"]),
            f"(95%: {wording.interval(rate)})",
            f"blind floor {percent(floor['rate'])}" if floor else "",
        ]
        for name, rate, floor in findings.headline(report)
        if rate["total"]
    ]
    lines = [*aligned(rows), *_family_grid(report)]
    for name, groups in ((difficulty_kind(report["difficulties"]), report["difficulties"]), ("look", report["looks"])):
        if 1 < len(groups) <= _GROUPS_SHOWN:
            shown = (f"{group} {percent(totals['items']['rate'])}" for group, totals in groups.items())
            lines.append(f"by {name}: {', '.join(shown)}")
    lines += [findings.causes(report), *findings.measures(report), *findings.facts(report), *findings.advice(report)]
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


def failure_table(item: Item, entry: ItemEntry) -> str:
    rows = [["field", "answer", "truth", "allowed", ""]]
    for name, field in entry["fields"].items():
        why = ", ".join(filter(None, (field["cause"], field["mistake"])))
        verdict = "ok" if field["passed"] else f"MISS ({why})" if field["cause"] else "miss"
        allowed = " to ".join(map(figure, field["allowed"])) if field["allowed"] else "null"
        rows.append([name, figure(field["answer"]), figure(field["truth"]), allowed, verdict])
    if entry["status"] == "ok" or not entry["reply"]:
        first = f"missed {', '.join(name for name in item.final_fields if not entry['fields'][name]['passed'])}"
    else:
        first = f"the reply is {wording.status_word(entry['status'])}: {clip(entry['reply']['text'], 160)!r}"
    if repeats := entry.get("repeats"):
        first += f"; {sum(not attempt['passed'] for attempt in repeats)} of {len(repeats)} repeats failed"
    return "\n".join([printable(first), *aligned(rows), printable(f"image: {item.image}")])


def table_lines(table: Table) -> list[str]:
    rows = ([clip(printable(cell), _LONGEST_CELL) for cell in row] for row in table.rows)
    return aligned([table.header, *rows])

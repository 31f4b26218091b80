"""Tables for the terminal, such as that of one failed item."""

from plotchain._util.text import aligned, clip, figure, printable
from plotchain.dataset.item import Item
from plotchain.reporting.entries import shown_value
from plotchain.reporting.render import wording
from plotchain.reporting.render.tables import Table
from plotchain.reporting.schema import FieldEntry, ItemEntry

_LONGEST_CELL = 100


def failure_table(item: Item, entry: ItemEntry) -> str:
    rows = [["field", "answer", "truth", "allowed", ""]]
    notes = []
    for name, field in entry["fields"].items():
        why = ", ".join(filter(None, (field["cause"], field["mistake"])))
        verdict = "ok" if field["passed"] else f"MISS ({why})" if field["cause"] else "miss"
        rows.append([name, shown_value(field["answer"]), shown_value(field["truth"]), _allowed(field), verdict])
        if not field["passed"] and (curve := field.get("curve")) and curve["summary"]:
            notes.append(printable(f"{name}: {curve['summary']}"))
    if entry["status"] == "ok" or not entry["reply"]:
        first = f"missed {', '.join(name for name in item.final_fields if not entry['fields'][name]['passed'])}"
    else:
        first = f"the reply is {wording.status_word(entry['status'])}: {clip(entry['reply']['text'], 160)!r}"
    if repeats := entry.get("repeats"):
        first += f"; {sum(not attempt['passed'] for attempt in repeats)} of {len(repeats)} repeats failed"
    page = f", page {item.view.page}" if item.view and item.view.page else ""
    return "\n".join([printable(first), *aligned(rows), *notes, printable(f"image: {item.image}{page}")])


def _allowed(field: FieldEntry) -> str:
    if field["truth"] is not None and (curve := field.get("curve")):
        return f"{100 * curve['tolerance']:.3g}% of the axes"
    return " to ".join(map(figure, field["allowed"])) if field["allowed"] else "null"


def table_lines(table: Table) -> list[str]:
    rows = ([clip(printable(cell), _LONGEST_CELL) for cell in row] for row in table.rows)
    return aligned([table.header, *rows])

"""The tables of one run, for its page and its Markdown summary."""

from collections.abc import Mapping

from plotchain._util.text import percent
from plotchain.reporting import rates, relative_errors
from plotchain.reporting.naming import EXPERIMENT, settings_without_texts
from plotchain.reporting.render import findings, tables, wording
from plotchain.reporting.render.tables import Table, TableCell, View, count_cell, rate_cell
from plotchain.reporting.schema import Change, ItemEntry, Rate, Report, Totals

_CAUSE_NOTES = {
    "perception": "misread",
    "reasoning": "read well, then miscalculated",
    "both": "misread and miscalculated",
    "guess": "a wrong number, given without the picture",
    "no_answer": "null or left out",
    "invented": "a number for a value that the plot does not show",
    "format": "there, but not safely readable",
    "wrong_reads": "passed, though a read behind it is wrong",
}


def families(report: Report) -> Table:
    changes = report["gate"]["families"] if report["gate"] else {}
    levels = list(report["difficulties"]) if len(report["difficulties"]) > 1 else []
    grid = rates.grouped(report["items"], "family", _by_difficulty)
    rows = []
    for name, totals in report["families"].items():
        view = {"family": name}
        by_level = [rate_cell(grid[name].get(level), view | tables.difficulty_view(level)) for level in levels]
        rows.append(_family_row(name, view, totals, by_level, changes.get(name), bool(changes)))
    if rows[1:]:
        overall = report["gate"]["overall"] if report["gate"] else None
        by_level = [rate_cell(report["difficulties"][name]["items"], tables.difficulty_view(name)) for name in levels]
        rows.append(_family_row("all", {}, report["totals"], by_level, overall, bool(changes)))
    passed = ["Change", "Passed", "Worse", "Better"] if changes else ["Passed"]
    header = ["Kind of plot", *passed, *map(tables.group_name, levels)]
    note = "Numbers of items."
    if changes:
        note += " Worse and better are against the baseline, and the change is their balance."
    if levels:
        note += " The last columns split the items by difficulty."
    style = "decided summed" if rows[1:] else "decided"
    hint = "Click a number to see its items. Red means that few passed, and blue many."
    return Table("families", "By kind of plot", note, header, rows, style, hint)


def errors(report: Report) -> Table:
    bounds = rates.grouped(report["items"], "family", _error_bound)
    sizes = report["precision"]
    groups = [(name, {"family": name}, bounds[name], own) for name, own in sizes["families"].items()]
    if groups[1:]:
        groups.append(("all", {}, _error_bound(report["items"]), sizes))
    rows = [[TableCell(name), TableCell(bound), *tables.error_cells(own, view)] for name, view, bound, own in groups]
    header = ["Kind of plot", wording.ERROR_BOUND, *tables.ERROR_HEADER]
    return Table("errors", "Size of errors", tables.ERROR_NOTE, header, rows, "summed" if groups[1:] else "")


def _error_bound(items: list[ItemEntry]) -> str:
    return wording.error_bound(relative_errors.of_numbers(items), relative_errors.of_curves(items))


def _by_difficulty(items: list[ItemEntry]) -> dict[str, Rate]:
    return rates.grouped(items, "difficulty", rates.item_rate)


def _family_row(
    name: str, view: View, totals: Totals, by_level: list[TableCell], change: Change | None, is_gated: bool
) -> list[TableCell]:
    cells = [rate_cell(totals["items"], view)]
    if change:
        lost = count_cell(change["lost"], {**view, "outcome": "newly failing"})
        gained = count_cell(change["gained"], {**view, "outcome": "newly passing"})
        cells = [_change_cell(change, view), *cells, lost, gained]
    elif is_gated:
        cells = [TableCell(""), *cells, TableCell(""), TableCell("")]
    return [TableCell(name), *cells, *by_level]


def _change_cell(change: Change, view: View) -> TableCell:
    net = rates.tidy(change["gained"] - change["lost"])
    if not net:
        return TableCell("0", style="zero")
    changed = {**view, "outcome": "different"}
    if net > 0:
        return TableCell(f"+{wording.count(net)}", changed, "rose")
    style, note = ("fell significant", "significant") if change["significant"] else ("fell", "")
    return TableCell(wording.count(net), changed, style, note)


def groups(report: Report) -> list[Table]:
    """By level or difficulty, and by look, where a run has more than one."""
    kind = tables.difficulty_kind(report["difficulties"])
    found = [_group_table(kind, report["difficulties"]), _group_table("look", report["looks"])]
    if kind != "level":
        found.append(_group_table("level", _by_level(report["items"])))
    return [table for table in found if table.rows[1:]]


def _by_level(items: list[ItemEntry]) -> dict[str, Totals]:
    """For a dataset that gives levels beside its difficulties."""
    levels = sorted({item["level"] for item in items if item["level"] is not None})
    return {f"level{level}": rates.totals([item for item in items if item["level"] == level]) for level in levels}


def _group_table(kind: str, grouped: Mapping[str, Totals]) -> Table:
    rows = []
    for name, totals in grouped.items():
        view = {"look": name} if kind == "look" else tables.difficulty_view(name)
        items = totals["items"]
        cells = [TableCell(percent(items["rate"])), rate_cell(items, view), TableCell(wording.interval(items))]
        rows.append([TableCell(tables.group_name(name)), *cells])
    return Table(f"by-{kind}", f"By {kind}", "", [kind.capitalize(), "Rate", "Passed", "95% interval"], rows)


def causes(report: Report) -> Table:
    """Only the causes and the families that have a miss."""
    probe, diagnosis = report["probe"], report["diagnosis"]
    totals = +findings.cause_counts(diagnosis["totals"], probe)
    mistakes = [kind for kind, number in diagnosis["totals"]["mistakes"].items() if number]
    groups = [(name, {"family": name}, own) for name, own in diagnosis["families"].items()]
    rows = []
    for name, view, own in [*groups, ("all", {}, diagnosis["totals"])] if groups[1:] else groups:
        if counts := +findings.cause_counts(own, probe):
            by_cause = [count_cell(counts[cause], view | {"cause": cause}) for cause in totals]
            by_mistake = [count_cell(own["mistakes"][kind], view | {"mistake": kind}) for kind in mistakes]
            missed = count_cell(counts.total() - counts["wrong_reads"], view | {"cause": "missed"})
            rows.append([TableCell(name), missed, *by_cause, *by_mistake])
    header = [wording.cause_word(cause).capitalize() for cause in totals]
    meanings = [f"{word}: {_CAUSE_NOTES[cause]}." for word, cause in zip(header, totals, strict=True)]
    header += [f"Fits {wording.MISTAKE_WORDS[kind]}" for kind in mistakes]
    note = " ".join(
        [f"Counts of final fields{', over all repeats' * (report['stability']['repeats'] > 1)}.", *meanings]
    )
    style = "decided summed" if groups[1:] else "decided"
    return Table("causes", "Why fields were missed", note, ["Kind of plot", "Missed", *header], rows, style)


def replies(report: Report) -> Table:
    rows = [
        [
            TableCell(f"replies {wording.status_word(status)}"),
            count_cell(number, {"status": status}),
            TableCell(str(total)),
        ]
        for total in [sum(report["replies"].values())]
        for status, number in report["replies"].items()
        if number
    ]
    for cause, share in (("invented", "absent values invented"), ("abstained", "shown values answered null")):
        found = report["absent_values"]["invented" if cause == "invented" else "abstained"]
        if found["total"]:
            rows.append(
                [TableCell(share), count_cell(found["count"], {"cause": cause}), TableCell(str(found["total"]))]
            )
    if (stability := report["stability"])["repeats"] > 1:
        flaky = count_cell(len(stability["flaky"]), {"flaky": "yes"})
        rows.append(
            [TableCell(f"items flaky in {stability['repeats']} repeats"), flaky, TableCell(str(len(report["items"])))]
        )
    return Table("replies", "Replies", "", ["What", "Count", "Out of"], rows, "")


def settings(report: Report, baseline: Report | None, *, with_prompts: bool = False) -> Table:
    """What differs from the baseline, and what the user added to the request. Only a page shows their prompts."""
    changed = report["gate"]["setting_changes"] if report["gate"] else []
    added = [name for name in EXPERIMENT if name in (report["settings"] or {})]
    runs = {"Baseline": baseline, "This run": report} if baseline and changed else {"This run": report}
    shown = [
        (name, run["settings"] if with_prompts else settings_without_texts(run["settings"], run["setting_files"]))
        for name, run in runs.items()
    ]
    return tables.settings_table(list(dict.fromkeys(changed + added)), shown)

"""The tables of a comparison, for its page, its Markdown and the terminal."""

from collections.abc import Callable, Mapping, Sequence
from typing import cast

from plotchain._util.text import counted, dollars, figure, percent
from plotchain.reporting.comparison import Comparison, Pair, Standing
from plotchain.reporting.naming import settings_without_texts
from plotchain.reporting.precision import SCALES
from plotchain.reporting.rates import difficulty_order
from plotchain.reporting.render import findings, tables, tool_gains, wording
from plotchain.reporting.render.comparison_findings import has_unshared_items, own_rate, runs_as_given
from plotchain.reporting.render.tables import Table, TableCell, View, count_cell, rate_cell
from plotchain.reporting.schema import Rate, Share

_STANDING_HEADER = [
    "Passed",
    "Items",
    "95% interval of that rate",
    wording.ERROR_BOUND,
    "Time per plot",
    "Cost of 1,000 plots",
]


def details(comparison: Comparison) -> list[Table]:
    """All that follows the ranking."""
    return [*main_tables(comparison), *breakdowns(comparison), *family_tables(comparison)]


def main_tables(comparison: Comparison, *, with_prompts: bool = False) -> list[Table]:
    """Only a page shows a user's prompts. Markdown and the terminal end up in places that others read."""
    changed = sorted({name for pair in comparison["pairs"] for name in pair["setting_changes"]})
    settings = [
        (
            run["name"],
            run["settings"] if with_prompts else settings_without_texts(run["settings"], run["setting_files"]),
        )
        for run in runs_as_given(comparison)
    ]
    found = [
        tool_gains.table(comparison),
        _pairs(comparison["pairs"]),
        tables.settings_table(changed, settings),
        _fields(comparison["leaderboard"]),
        _errors(comparison["leaderboard"]),
        _suspects(comparison),
    ]
    return [table for table in found if table.rows]


def breakdowns(comparison: Comparison) -> list[Table]:
    """By level or difficulty, by look, and by kind of miss."""
    standings = comparison["leaderboard"]
    levels, looks = difficulties(standings), sorted({name for run in standings for name in run["looks"]})
    kind = tables.difficulty_kind(levels)
    found = [
        _by_group(kind, levels if levels[1:] else [], standings, lambda run: run["difficulties"]),
        _by_group("look", looks if looks[1:] else [], standings, lambda run: run["looks"]),
        _misses(standings),
    ]
    return [table for table in found if table.rows]


def family_tables(comparison: Comparison) -> list[Table]:
    standings = comparison["leaderboard"]
    names = sorted({name for run in standings for name in run["families"]})
    rates = _by_group("family", names, standings, lambda run: run["families"])
    rows = [[TableCell(name), *(_family_error(run, name) for run in standings)] for name in names]
    note = "The median error in tolerances, and then the 90th percentile."
    errors = Table("family-errors", "Errors by family", note, rates.header, rows, "by-run")
    fields = Table(
        "family-fields",
        "Final fields by family",
        "The share of the final fields that passed. A family whose items all fail may still have right values.",
        rates.header,
        [_family_fields_row(name, standings) for name in names],
        "by-run",
    )
    return [
        rates._replace(name="families", title="By kind of plot", header=["Kind of plot", *rates.header[1:]]),
        fields,
        errors,
    ]


def _family_fields_row(family: str, standings: Sequence[Standing]) -> list[TableCell]:
    found = [run["family_fields"].get(family) for run in standings]
    cells = []
    for run, rate in zip(standings, found, strict=True):
        cell = rate_cell(rate, _alone(run, family=family))
        cells.append(cell._replace(text=percent(rate["rate"])) if rate and cell.text else cell)
    return [TableCell(family), *_with_the_best_marked(cells, found)]


def _with_the_best_marked(cells: Sequence[TableCell], rates: Sequence[Rate | None]) -> list[TableCell]:
    """Where all are equal, none is the best. Nor is a run that was asked half as much as another, or less."""
    most = max((rate["total"] for rate in rates if rate), default=0)
    shares = [rate["rate"] if rate and 2 * rate["total"] > most else None for rate in rates]
    known = {share for share in shares if share is not None}
    if len(known) < 2:
        return list(cells)
    return [
        cell._replace(text=f"★ {cell.text}", style=f"{cell.style} strong") if share == max(known) else cell
        for cell, share in zip(cells, shares, strict=True)
    ]


def difficulties(standings: Sequence[Standing]) -> list[str]:
    return sorted({name for run in standings for name in run["difficulties"]}, key=difficulty_order)


def _alone(run: Standing, **filters: str) -> View:
    return {"against": "", "run": run["name"], **filters}


def leaderboard(comparison: Comparison) -> Table:
    runs = comparison["leaderboard"]
    note = "The highest pass rate comes first."
    if has_unshared_items(comparison):
        note += f" The runs are ranked on the {counted(runs[0]['shared']['total'], 'item')} that all of them answered."
    rows = [_standing_row(run, run["shared"]) for run in runs]
    return Table("leaderboard", "Leaderboard", note, ["Run", *_STANDING_HEADER], rows)


def candidates(comparison: Comparison) -> Table:
    """Each on all that it was asked, since the few items of a dropped candidate say little about the others."""
    runs = sorted(comparison["leaderboard"], key=own_rate, reverse=True)
    rows = [_standing_row(run, run["totals"]["items"]) for run in runs]
    return Table("leaderboard", "Candidates", "", ["Candidate", *_STANDING_HEADER], rows)


def _standing_row(run: Standing, passed: Rate) -> list[TableCell]:
    cost = run["cost_per_item_usd"]
    is_all = passed["total"] == run["totals"]["items"]["total"]
    return [
        TableCell(run["name"], note="" if run["model"] in run["name"] else run["model"]),
        TableCell(percent(passed["rate"]), style="strong"),
        TableCell(wording.fraction(passed), _alone(run, outcome="passing") if is_all else None),
        TableCell(wording.interval(passed)),
        TableCell(wording.error_bound(run["relative_errors"], run["curve_errors"])),
        TableCell(wording.seconds(run["mean_latency_s"])),
        TableCell(dollars(None if cost is None else 1000 * cost)),
    ]


def _fields(standings: Sequence[Standing]) -> Table:
    kinds = {
        "All fields": "fields",
        "Final fields": "final_fields",
        "Checkpoints": "checkpoint_fields",
        "Items with all checkpoints": "items_all_checkpoints",
        "Items with every field": "items_all_fields",
    }
    rows = []
    for run in standings:
        totals = cast(dict[str, Rate], run["totals"])
        found = (totals[key] for key in kinds.values())
        rows.append(
            [TableCell(run["name"]), *(TableCell(percent(rate["rate"]), note=wording.fraction(rate)) for rate in found)]
        )
    note = "The share that passed, counted value by value. An item passes only if all its final fields do."
    return Table("fields", "Fields passed", note, ["Run", *kinds], rows)


def _pairs(pairs: Sequence[Pair]) -> Table:
    interval = f"{wording.confidence(pairs[0])} interval" if pairs else ""
    header = ["From → to", "Passes", "Lost", "Gained", "Change in points", interval, "p", "p after Holm", "Errors"]
    note = (
        "In the order given, on the items that both runs answered: two-sided exact tests at 0.05. Holm's correction "
        "for the number of pairs also widens the intervals. Errors are the second run's over the first's."
    )
    return Table("pairs", "Paired tests", note, header, list(map(_pair_row, pairs)))


def _pair_row(pair: Pair) -> list[TableCell]:
    view = {"against": pair["first"], "run": pair["second"]}
    errors = pair["precision"]
    verdict = TableCell("not proven")
    if pair["significant"]:
        verdict = TableCell("more", style="rose") if pair["change_points"] > 0 else TableCell("fewer", style="fell")
    ratio = TableCell(wording.error_ratio(errors) if errors else "n/a")
    if errors and errors["significant"]:
        style, note = ("fell", "larger") if errors["ratio"] > 1 else ("rose", "smaller")
        ratio = ratio._replace(style=style, note=note)
    return [
        TableCell(f"{pair['first']} → {pair['second']}"),
        verdict,
        count_cell(pair["lost"], view | {"outcome": "lost"}),
        count_cell(pair["gained"], view | {"outcome": "gained"}),
        TableCell(f"{pair['change_points']:+z.1f}"),
        TableCell(" to ".join(f"{end:+z.1f}" for end in pair["ci95_points"])),
        *(TableCell(f"{p:.2g}") for p in (pair["p"], pair["p_holm"])),
        ratio,
    ]


def _suspects(comparison: Comparison) -> Table:
    runs = runs_as_given(comparison)
    rows = [
        [
            TableCell(suspect["id"]),
            TableCell(suspect["field"], _alone(runs[0], search=suspect["id"], item=suspect["id"])),
            *(TableCell(figure(value)) for value in (suspect["truth"], *suspect["answers"])),
        ]
        for suspect in comparison["suspect_truths"]
    ]
    note = (
        "Every run gave nearly the same other answer, so the truth may be wrong, or the plot may not show it clearly."
    )
    return Table(
        "suspects",
        "Truths that all runs dispute",
        note,
        ["Item", "Field", "Truth", *(run["name"] for run in runs)],
        rows,
    )


def _errors(standings: Sequence[Standing]) -> Table:
    rows = [
        [
            TableCell(run["name"]),
            *tables.error_cells(run["precision"], _alone(run)),
            *(TableCell(percent(step["items"])) for step in run["precision"]["pass_rates"]),
        ]
        for run in standings
    ]
    header = ["Run", *tables.ERROR_HEADER, *(f"{wording.scale_name(scale)}x" for scale in SCALES)]
    note = f"{tables.ERROR_NOTE} Then the items passed if every tolerance were scaled."
    return Table("errors", "Size of errors", note, header, rows)


def _by_group(
    kind: str, names: Sequence[str], standings: Sequence[Standing], rates: Callable[[Standing], Mapping[str, Rate]]
) -> Table:
    rows = []
    for name in names:
        view = {kind: name} if kind in ("family", "look") else tables.difficulty_view(name)
        found = [rates(run).get(name) for run in standings]
        cells = [rate_cell(rate, _alone(run, **view)) for run, rate in zip(standings, found, strict=True)]
        cells = _with_the_best_marked(cells, found)
        rows.append([TableCell(tables.group_name(name) if "level" in view else name), *cells])
    header = [kind.capitalize(), *(run["name"] for run in standings)]
    return Table(f"by-{kind}", f"By {kind}", "Items passed. ★ marks the best of a row.", header, rows, "by-run")


def _family_error(run: Standing, family: str) -> TableCell:
    sizes = run["precision"]["families"].get(family)
    if not (sizes and sizes["fields"]):
        return TableCell("")
    view = _alone(run, family=family, sort="error")
    return TableCell(wording.error_size(sizes["median_error"]), view, note=wording.error_size(sizes["p90_error"]))


def _misses(standings: Sequence[Standing]) -> Table:
    """Only the kinds that some run has."""
    columns = list(map(_miss_cells, standings))
    kinds = dict.fromkeys(kind for column in columns for kind in column)
    rows = [
        [TableCell(kind), *(column.get(kind, TableCell("n/a", style="zero")) for column in columns)]
        for kind in kinds
        if any(kind in column and column[kind].text != "0" for column in columns)
    ]
    note = "Counts of final fields over all repeats, and of flaky items. An accepted baseline keeps no causes."
    return Table("misses", "Kinds of miss", note, ["Kind", *map(_name_with_repeats, standings)], rows, "by-run")


def _name_with_repeats(run: Standing) -> str:
    repeats = run["stability"]["repeats"]
    return f"{run['name']}, {repeats} repeats" if repeats > 1 else run["name"]


def _miss_cells(run: Standing) -> dict[str, TableCell]:
    cells = {}
    if causes := run["causes"]:
        for cause, number in findings.cause_counts(causes, run["probe"]).items():
            cells[wording.cause_word(cause)] = count_cell(number, _alone(run, cause=cause))
        for kind, number in causes["mistakes"].items():
            cells[f"fits {wording.MISTAKE_WORDS[kind]}"] = count_cell(number, _alone(run, mistake=kind))
    cells["invented"] = _share_cell(run["absent_values"]["invented"], _alone(run, cause="invented"))
    abstained = run["absent_values"]["abstained"]["count"]
    cells["abstained on a shown value"] = count_cell(abstained, _alone(run, cause="abstained"))
    if (stability := run["stability"])["repeats"] > 1:
        cells["flaky items"] = count_cell(len(stability["flaky"]), _alone(run, flaky="yes"))
        cells["items that always pass"] = rate_cell(stability["pass_every_time"], _alone(run, outcome="passing"))
    return cells


def _share_cell(share: Share, view: View) -> TableCell:
    cell = count_cell(share["count"], view)
    return cell._replace(text=f"{share['count']}/{share['total']}") if share["total"] else cell

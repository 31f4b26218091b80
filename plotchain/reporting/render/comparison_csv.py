"""A comparison as CSV files. Pairs are as in compare.json, and new columns only ever follow the old."""

from collections.abc import Iterator
from pathlib import Path
from typing import get_args

from plotchain._util.csv_files import write_csv
from plotchain.reporting.comparison import Comparison, Pair, Standing
from plotchain.reporting.schema import ErrorSizes
from plotchain.scoring.diagnosis import Mistake

_ERROR_COLUMNS = "median_error p90_error bias"
_MISTAKES = get_args(Mistake)


def write_csv_files(comparison: Comparison, out: Path) -> None:
    standings, pairs = comparison["leaderboard"], comparison["pairs"]
    write_csv(
        out / "leaderboard.csv",
        "run complete passed total rate ci95_low ci95_high final_field_rate checkpoint_rate mean_latency_s "
        f"cost_per_item_usd {_ERROR_COLUMNS} invented absent_values abstained shown_values repeats flaky "
        f"pass_every_time_rate {' '.join(_MISTAKES)} caveats",
        map(_standing_row, standings),
    )
    write_csv(
        out / "families.csv",
        f"run family passed total rate {_ERROR_COLUMNS}",
        (
            [run["name"], name, own["passed"], own["total"], own["rate"], *_errors(run["precision"]["families"][name])]
            for run in standings
            for name, own in run["families"].items()
        ),
    )
    write_csv(
        out / "groups.csv",
        "run by group passed total rate",
        (
            [run["name"], kind, name, rate["passed"], rate["total"], rate["rate"]]
            for run in standings
            for kind, groups in (("difficulty", run["difficulties"]), ("look", run["looks"]))
            for name, rate in groups.items()
        ),
    )
    write_csv(
        out / "tolerances.csv",
        "run scale item_rate final_field_rate",
        (
            [run["name"], step["scale"], step["items"], step["final_fields"]]
            for run in standings
            for step in run["precision"]["pass_rates"]
        ),
    )
    write_csv(
        out / "pairs.csv",
        "first second items lost gained change_points ci95_low ci95_high p p_holm significant error_ratio "
        "error_ratio_low error_ratio_high error_ratio_p setting_changes items_added items_changed items_removed",
        map(_pair_row, pairs),
    )
    write_csv(
        out / "changes.csv",
        "first second change id family field truth first_answer second_answer",
        (row for pair in pairs for row in _change_rows(pair)),
    )


def _errors(sizes: ErrorSizes) -> list[float | None]:
    return [sizes["median_error"], sizes["p90_error"], sizes["bias"]]


def _standing_row(run: Standing) -> list[object]:
    totals, stability, causes = run["totals"], run["stability"], run["causes"]
    items, invented, abstained = totals["items"], run["absent_values"]["invented"], run["absent_values"]["abstained"]
    return [
        *(run["name"], run["complete"], items["passed"], items["total"], items["rate"], *(items["ci95"] or ())),
        *(totals["final_fields"]["rate"], totals["checkpoint_fields"]["rate"]),
        *(run["mean_latency_s"], run["cost_per_item_usd"], *_errors(run["precision"])),
        *(invented["count"], invented["total"], abstained["count"], abstained["total"]),
        *(stability["repeats"], len(stability["flaky"]), stability["pass_every_time"]["rate"]),
        *(causes["mistakes"][kind] if causes else None for kind in _MISTAKES),
        "; ".join(run["caveats"] + run["gate_cautions"]),
    ]


def _pair_row(pair: Pair) -> list[object]:
    errors, changes = pair["precision"], pair["dataset_changes"]
    return [
        *(pair["first"], pair["second"], pair["items"], pair["lost"], pair["gained"], pair["change_points"]),
        *(*pair["ci95_points"], pair["p"], pair["p_holm"], pair["significant"]),
        *([errors["ratio"], *(errors["ci95"] or (None, None)), errors["p"]] if errors else [None] * 4),
        " ".join(pair["setting_changes"]),
        *((changes["added"], changes["changed"], changes["removed"]) if changes else (0, 0, 0)),
    ]


def _change_rows(pair: Pair) -> Iterator[list[object]]:
    for change, items in (("lost", pair["lost_items"]), ("gained", pair["gained_items"])):
        for item in items:
            for name, truth in item["truth"].items():
                answers = item["first"]["answers"].get(name), item["second"]["answers"].get(name)
                yield [pair["first"], pair["second"], change, item["id"], item["family"], name, truth, *answers]

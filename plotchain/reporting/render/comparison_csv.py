"""A comparison as CSV files. Pairs are as in compare.json, and new columns only ever follow the old."""

from collections.abc import Callable, Iterator
from typing import NamedTuple, get_args

from plotchain.reporting.comparison import Comparison, Pair, Standing
from plotchain.reporting.relative_errors import RelativeErrors
from plotchain.reporting.schema import ErrorSizes, Rate
from plotchain.scoring.diagnosis import Mistake

_ERROR_COLUMNS = "median_error p90_error bias"
_FIRST_MISTAKES: list[Mistake] = ["other_curve", "other_axis", "unit_prefix", "sign"]
_LATER_MISTAKES = [kind for kind in get_args(Mistake) if kind not in _FIRST_MISTAKES]


class CsvFile(NamedTuple):
    name: str
    columns: str
    rows: Callable[[Comparison], Iterator[list[object]]]


def _standing_rows(comparison: Comparison) -> Iterator[list[object]]:
    return map(_standing_row, comparison["leaderboard"])


def _family_rows(comparison: Comparison) -> Iterator[list[object]]:
    for run in comparison["leaderboard"]:
        for name, rate in run["families"].items():
            errors = _errors(run["precision"]["families"][name])
            fields = run["family_fields"][name]
            yield [run["name"], name, *_counts(rate), *errors, *_counts(fields)]


def _group_rows(comparison: Comparison) -> Iterator[list[object]]:
    for run in comparison["leaderboard"]:
        for kind, groups in (("difficulty", run["difficulties"]), ("look", run["looks"])):
            for name, rate in groups.items():
                yield [run["name"], kind, name, *_counts(rate)]


def _tolerance_rows(comparison: Comparison) -> Iterator[list[object]]:
    for run in comparison["leaderboard"]:
        for step in run["precision"]["pass_rates"]:
            yield [run["name"], step["scale"], step["items"], step["final_fields"]]


def _pair_rows(comparison: Comparison) -> Iterator[list[object]]:
    return map(_pair_row, comparison["pairs"])


def _all_change_rows(comparison: Comparison) -> Iterator[list[object]]:
    for pair in comparison["pairs"]:
        yield from _change_rows(pair)


CSV_FILES = [
    CsvFile(
        "leaderboard.csv",
        "run complete passed total rate ci95_low ci95_high final_field_rate checkpoint_rate mean_latency_s "
        f"cost_per_item_usd {_ERROR_COLUMNS} invented absent_values abstained shown_values repeats flaky "
        f"pass_every_time_rate {' '.join(_FIRST_MISTAKES)} caveats shared_items shared_rate "
        f"{' '.join(_LATER_MISTAKES)} field_rate median_relative_error p90_relative_error median_curve_error "
        "p90_curve_error steps_per_reply",
        _standing_rows,
    ),
    CsvFile(
        "families.csv",
        f"run family passed total rate {_ERROR_COLUMNS} final_fields_passed final_fields final_field_rate",
        _family_rows,
    ),
    CsvFile("groups.csv", "run by group passed total rate", _group_rows),
    CsvFile("tolerances.csv", "run scale item_rate final_field_rate", _tolerance_rows),
    CsvFile(
        "pairs.csv",
        "first second items lost gained change_points ci95_low ci95_high p p_holm significant error_ratio "
        "error_ratio_low error_ratio_high error_ratio_p setting_changes items_added items_changed items_removed "
        "confidence",
        _pair_rows,
    ),
    CsvFile("changes.csv", "first second change id family field truth first_answer second_answer", _all_change_rows),
]


def _counts(rate: Rate) -> list[float | None]:
    return [rate["passed"], rate["total"], rate["rate"]]


def _shares(errors: RelativeErrors | None) -> list[float | None]:
    return [errors["median"], errors["p90"]] if errors else [None, None]


def _errors(sizes: ErrorSizes) -> list[float | None]:
    return [sizes["median_error"], sizes["p90_error"], sizes["bias"]]


def _standing_row(run: Standing) -> list[object]:
    totals = run["totals"]
    items = totals["items"]
    stability = run["stability"]
    invented = run["absent_values"]["invented"]
    abstained = run["absent_values"]["abstained"]
    mistakes = run["causes"]["mistakes"] if run["causes"] else {}
    return [
        *(run["name"], run["complete"], items["passed"], items["total"], items["rate"], *(items["ci95"] or ())),
        *(totals["final_fields"]["rate"], totals["checkpoint_fields"]["rate"]),
        *(run["mean_latency_s"], run["cost_per_item_usd"], *_errors(run["precision"])),
        *(invented["count"], invented["total"], abstained["count"], abstained["total"]),
        *(stability["repeats"], len(stability["flaky"]), stability["pass_every_time"]["rate"]),
        *(mistakes.get(kind) for kind in _FIRST_MISTAKES),
        "; ".join(run["caveats"] + run["gate_cautions"]),
        *(run["shared"]["total"], run["shared"]["rate"]),
        *(mistakes.get(kind) for kind in _LATER_MISTAKES),
        totals["fields"]["rate"],
        *_shares(run["relative_errors"]),
        *_shares(run["curve_errors"]),
        run["steps_per_reply"],
    ]


def _pair_row(pair: Pair) -> list[object]:
    errors = pair["precision"]
    changes = pair["dataset_changes"]
    return [
        *(pair["first"], pair["second"], pair["items"], pair["lost"], pair["gained"], pair["change_points"]),
        *(*pair["ci95_points"], pair["p"], pair["p_holm"], pair["significant"]),
        *([errors["ratio"], *(errors["ci95"] or (None, None)), errors["p"]] if errors else [None] * 4),
        " ".join(pair["setting_changes"]),
        *((changes["added"], changes["changed"], changes["removed"]) if changes else (0, 0, 0)),
        pair["confidence"],
    ]


def _change_rows(pair: Pair) -> Iterator[list[object]]:
    for change, items in (("lost", pair["lost_items"]), ("gained", pair["gained_items"])):
        for item in items:
            for name, truth in item["truth"].items():
                answers = item["first"]["answers"].get(name), item["second"]["answers"].get(name)
                yield [pair["first"], pair["second"], change, item["id"], item["family"], name, truth, *answers]

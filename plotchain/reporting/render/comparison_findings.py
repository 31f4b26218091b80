"""What a comparison says, in sentences, with each pair of runs in the order that the user gave."""

from plotchain._util.text import counted, percent
from plotchain.reporting.comparison import ChangedItem, Comparison, Pair, Standing
from plotchain.reporting.render import findings, wording
from plotchain.reporting.render.wording import count
from plotchain.reporting.schema import ErrorRatio


def title(comparison: Comparison) -> str:
    return f"Comparison on {comparison['dataset']['name']}, policy {comparison['policy']}"


def runs_as_given(comparison: Comparison) -> list[Standing]:
    return sorted(comparison["leaderboard"], key=lambda run: run["position"])


def pairs_as_given(comparison: Comparison) -> list[Pair]:
    """compare.json has the better run of a pair first, but `compare old new` asks what changed from old to new."""
    position = {run["name"]: run["position"] for run in comparison["leaderboard"]}
    pairs = [own if position[own["first"]] < position[own["second"]] else _turned(own) for own in comparison["pairs"]]
    return sorted(pairs, key=lambda pair: (position[pair["first"]], position[pair["second"]]))


def _turned(pair: Pair) -> Pair:
    turned, changes = pair.copy(), pair["dataset_changes"]
    turned["first"], turned["second"] = pair["second"], pair["first"]
    turned["lost"], turned["gained"] = pair["gained"], pair["lost"]
    turned["change_points"] = -pair["change_points"]
    turned["ci95_points"] = [-end for end in reversed(pair["ci95_points"])]
    turned["precision"] = pair["precision"] and _inverse(pair["precision"])
    if changes:
        turned["dataset_changes"] = {**changes, "added": changes["removed"], "removed": changes["added"]}
    turned["lost_items"] = list(map(_swapped, pair["gained_items"]))
    turned["gained_items"] = list(map(_swapped, pair["lost_items"]))
    return turned


def _swapped(item: ChangedItem) -> ChangedItem:
    return {**item, "id": item["first"]["id"], "first": item["second"], "second": item["first"]}


def _inverse(errors: ErrorRatio) -> ErrorRatio:
    ends = errors["ci95"] and [1 / end for end in reversed(errors["ci95"])]
    return {**errors, "ratio": 1 / errors["ratio"], "ci95": ends}


def conclusion(comparison: Comparison) -> list[str]:
    """The first sentence stands on its own."""
    runs = comparison["leaderboard"]
    if len(runs) == 1:
        return [f"{runs[0]['name']} passes {_rate(runs[0])} of its items; there is no other run to compare it with."]
    if not comparison["pairs"]:
        return ["The runs answered no item in common, so they cannot be compared."]
    return _of_two(pairs_as_given(comparison)[0]) if len(runs) == 2 else _of_many(comparison)


def _rate(run: Standing) -> str:
    return percent(run["totals"]["items"]["rate"])


def _of_two(pair: Pair) -> list[str]:
    first, second, change, errors = pair["first"], pair["second"], pair["change_points"], pair["precision"]
    if pair["significant"]:
        verdict = f"{second} passes significantly {'more' if change > 0 else 'fewer'} items than {first}"
    else:
        verdict = f"{second} and {first} do not differ significantly in items passed"
    verdict += f": {change:+z.1f} points, with {count(pair['lost'])} lost and {count(pair['gained'])} gained"
    verdict += f" of {pair['items']:,}"
    if errors is None:
        return [f"{verdict}."]
    size = f"significantly {'larger' if errors['ratio'] > 1 else 'smaller'}"
    ratio = f"{wording.error_ratio(errors)} those of {first}"
    if errors["significant"] and not (pair["significant"] and (change > 0) == (errors["ratio"] < 1)):
        return [f"{verdict}; but the errors of {second} are {size}, at {ratio}."]
    size = size if errors["significant"] else "not significantly different in size"
    return [f"{verdict}.", f"The errors of {second} are {size}, at {ratio}."]


def _of_many(comparison: Comparison) -> list[str]:
    leader, *others = comparison["leaderboard"]
    pairs = {pair["second"]: pair for pair in comparison["pairs"] if pair["first"] == leader["name"]}
    behind = [name for name, pair in pairs.items() if pair["significant"] and pair["change_points"] < 0]
    tied = [run["name"] for run in others if run["totals"]["items"] == leader["totals"]["items"]]
    close = [run["name"] for run in others if run["name"] not in behind + tied]
    place = f"{_listed([leader['name'], *tied])} {'share the lead' if tied else 'leads'} with {_rate(leader)} of items"
    leads = [f"significantly ahead of {_listed(behind)}"] if behind else []
    leads += [f"{'but ' * bool(behind)}not significantly ahead of {_listed(close)}"] if close else []
    lines = [", ".join([place, *leads]) + "."]
    for name, pair in pairs.items():
        if name not in behind and (errors := pair["precision"]) and errors["significant"]:
            size = "larger" if errors["ratio"] > 1 else "smaller"
            ratio = wording.error_ratio(errors)
            lines.append(f"The errors of {name} are significantly {size}, at {ratio} those of {leader['name']}.")
    return lines


def _listed(names: list[str]) -> str:
    return " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))


def warnings(comparison: Comparison) -> list[str]:
    lines = []
    for run in runs_as_given(comparison):
        if not run["complete"]:
            covered = f"{run['totals']['items']['total']} of {counted(run['dataset_items'], 'item')}"
            lines.append(f"{run['name']} covers {covered}, so it ranks after the complete runs")
        lines += [f"{run['name']}: {note}" for note in (*findings.probe_note(run["probe"]), *run["caveats"])]
        lines += [f"{run['name']}, against its own baseline: {caution}" for caution in run["gate_cautions"]]
    for pair in pairs_as_given(comparison):
        if changes := pair["dataset_changes"]:
            lines.append(
                f"from {pair['first']} to {pair['second']}, items: {wording.dataset_changes(changes)}; "
                f"their test uses the {pair['items']:,} that they share"
            )
    return lines

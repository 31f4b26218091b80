"""What a comparison says, in sentences, with each pair of runs in the order that the user gave."""

from plotchain._util.text import counted, percent
from plotchain.reporting.comparison import Comparison, Pair, Standing
from plotchain.reporting.render import findings, wording
from plotchain.reporting.render.wording import count


def title(comparison: Comparison) -> str:
    return f"Comparison on {comparison['dataset']['name']}, policy {comparison['policy']}"


def runs_as_given(comparison: Comparison) -> list[Standing]:
    return sorted(comparison["leaderboard"], key=lambda run: run["position"])


def conclusion(comparison: Comparison, *, choosing: bool = False) -> list[str]:
    """The first sentence stands on its own. For `choose`, it is the choice."""
    runs = comparison["leaderboard"]
    choice = comparison["choice"]["reason"]
    if len(runs) == 1:
        return [f"{runs[0]['name']} passes {_rate(runs[0])} of its items; there is no other run to compare it with."]
    ranking = _of_two(comparison["pairs"][0]) if len(runs) == 2 else _of_many(comparison)
    return [choice, *ranking] if choosing else [*ranking, choice]


def _rate(run: Standing) -> str:
    return percent(run["shared"]["rate"])


def _of_two(pair: Pair) -> list[str]:
    first = pair["first"]
    second = pair["second"]
    change = pair["change_points"]
    if pair["significant"]:
        verdict = f"{second} passes significantly {'more' if change > 0 else 'fewer'} items than {first}"
    else:
        verdict = f"{second} and {first} do not differ significantly in items passed"
    verdict += f": {change:+z.1f} points, with {count(pair['lost'])} lost and {count(pair['gained'])} gained"
    verdict += f" of {pair['items']:,}"
    errors = pair["precision"]
    if errors is None:
        return [f"{verdict}."]
    size = f"significantly {'larger' if errors['ratio'] > 1 else 'smaller'}"
    ratio = f"{wording.error_ratio(errors)} those of {first}{wording.floor_note(errors)}"
    if errors["significant"] and not (pair["significant"] and (change > 0) == (errors["ratio"] < 1)):
        return [f"{verdict}; but the errors of {second} are {size}: {ratio}."]
    size = size if errors["significant"] else "not significantly different in size"
    return [f"{verdict}.", f"The errors of {second} are {size}: {ratio}."]


def _of_many(comparison: Comparison) -> list[str]:
    leader, *others = comparison["leaderboard"]
    pairs = {frozenset((pair["first"], pair["second"])): pair for pair in comparison["pairs"]}
    tied = []
    behind = []
    close = []
    about_errors = []
    for run in others:
        pair = pairs[frozenset((leader["name"], run["name"]))]
        leader_passes_more = (pair["change_points"] < 0) == (pair["first"] == leader["name"])
        if pair["significant"] and leader_passes_more:
            behind.append(run["name"])
            continue
        if run["shared"] == leader["shared"]:
            tied.append(run["name"])
        else:
            close.append(run["name"])
        about_errors += _about_errors(pair)
    leads = "share the lead" if tied else "leads"
    items = "shared items" if has_unshared_items(comparison) else "items"
    parts = [f"{_listed([leader['name'], *tied])} {leads} with {_rate(leader)} of {items}"]
    if behind:
        parts.append(f"significantly ahead of {_listed(behind)}")
    if close:
        parts.append(f"{'but ' if behind else ''}not significantly ahead of {_listed(close)}")
    return [", ".join(parts) + ".", *about_errors]


def _about_errors(pair: Pair) -> list[str]:
    errors = pair["precision"]
    if not (errors and errors["significant"]):
        return []
    size = "larger" if errors["ratio"] > 1 else "smaller"
    ratio = f"{wording.error_ratio(errors)} those of {pair['first']}{wording.floor_note(errors)}"
    return [f"The errors of {pair['second']} are significantly {size}: {ratio}."]


def has_unshared_items(comparison: Comparison) -> bool:
    return any(run["totals"]["items"]["total"] > run["shared"]["total"] for run in comparison["leaderboard"])


def _listed(names: list[str]) -> str:
    return " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))


def warnings(comparison: Comparison) -> list[str]:
    lines = []
    if has_unshared_items(comparison):
        shared = comparison["leaderboard"][0]["shared"]["total"]
        lines.append(f"the runs are ranked on the {counted(shared, 'item')} that all of them answered")
    for run in runs_as_given(comparison):
        if not run["complete"]:
            covered = f"{run['totals']['items']['total']} of {counted(run['dataset_items'], 'item')}"
            lines.append(f"{run['name']} covers {covered}")
        lines += [f"{run['name']}: {note}" for note in (*findings.probe_note(run["probe"]), *run["caveats"])]
        lines += [f"{run['name']}, against its own baseline: {caution}" for caution in run["gate_cautions"]]
    for pair in comparison["pairs"]:
        if pair["same_replies"]:
            lines.append(f"{pair['first']} and {pair['second']} hold the same replies, so they are no test of a change")
        if changes := pair["dataset_changes"]:
            lines.append(
                f"from {pair['first']} to {pair['second']}, items: {wording.dataset_changes(changes)}; "
                f"their test uses the {pair['items']:,} that they share"
            )
    return lines

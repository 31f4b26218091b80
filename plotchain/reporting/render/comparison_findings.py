"""What a comparison or a choice says, in sentences, with each pair of runs in the order that the user gave."""

from collections import defaultdict
from collections.abc import Sequence

from plotchain._util.text import counted, dollars, percent
from plotchain.reporting.choice import Choice
from plotchain.reporting.comparison import Comparison, Pair, Standing, pair_of
from plotchain.reporting.render import findings, tool_gains, wording
from plotchain.reporting.render.opening import Opening, Sentence, as_sentence, dataset_name, never_passed, task
from plotchain.reporting.render.tables import View
from plotchain.suites.catalog import SUITES

_RUNS_NAMED = 6


def runs_as_given(comparison: Comparison) -> list[Standing]:
    return sorted(comparison["leaderboard"], key=lambda run: run["position"])


def has_unshared_items(comparison: Comparison) -> bool:
    return any(run["totals"]["items"]["total"] > run["shared"]["total"] for run in comparison["leaderboard"])


def comparison_opening(comparison: Comparison, notes: Sequence[str] = ()) -> Opening:
    runs = comparison["leaderboard"]
    if len(runs) == 1:
        conclusion = f"{runs[0]['name']} passes {_rate(runs[0])} of its items, and there is no run to compare it with."
        steps = [Sentence("Give `plotchain compare` the report of another run on the same items too.")]
    else:
        conclusion = _of_two(comparison["pairs"][0]) if len(runs) == 2 else _of_many(comparison)
        conclusion += _better_value(comparison)
        steps = [Sentence(comparison["choice"]["reason"]), *_look_at_differences(pair_of(comparison, *runs[:2]))]
    return Opening(
        title=f"Comparison on {dataset_name(comparison['dataset'])}",
        asked=_asked(comparison, runs[0]["shared"]["total"]),
        conclusion=conclusion,
        evidence=_evidence(comparison) if len(runs) > 1 else [],
        next_steps=steps + _check_suspects(comparison),
        warnings=[*_warnings(comparison), *notes],
    )


def choice_opening(comparison: Comparison, gaps: Sequence[str], path: str) -> Opening:
    """`gaps` say what kept `choose` from finishing, and `path` is that of the chosen run's report."""
    choice = comparison["choice"]
    runs = runs_as_given(comparison)
    most = max(run["totals"]["items"]["total"] for run in runs)
    ranked = sorted(runs, key=own_rate, reverse=True)
    steps = [Sentence(gap) for gap in gaps]
    if not gaps:
        model = "" if choice["model"] in choice["name"] else f" (the model {choice['model']})"
        steps.append(Sentence(f"Use {choice['name']}{model}."))
        steps.append(
            Sentence(f"Save this result as the baseline that later runs must match: `plotchain accept {path}`.")
        )
    if not (gaps or choice["shown"]):
        steps.append(Sentence("To be surer, run again on more items or with --repeats=3. Paid replies are reused."))
    return Opening(
        title=f"Choice on {dataset_name(comparison['dataset'])}",
        asked=_asked(comparison, most) + " A candidate that falls clearly behind is dropped early, to save money.",
        conclusion=choice["reason"],
        evidence=[*(_candidate(run, most) for run in ranked), *tool_gains.sentences(comparison), _margin(choice)],
        next_steps=steps + _check_suspects(comparison),
        warnings=_caveats(comparison),
        mood="good" if choice["shown"] and not gaps else "unsure",
    )


def _margin(choice: Choice) -> Sentence:
    points = f"{choice['within_points']:g} percentage points"
    return Sentence(f"A candidate may be up to {points} behind the best. --within=POINTS changes that.")


def _asked(comparison: Comparison, items: int) -> str:
    names = [run["name"] for run in runs_as_given(comparison)]
    who = wording.listed(names) if len(names) <= _RUNS_NAMED else counted(len(names), "run")
    return task(who, items, comparison["dataset"], comparison["policy"])


def own_rate(run: Standing) -> float:
    return run["totals"]["items"]["rate"] or 0


def _candidate(run: Standing, most_items: int) -> Sentence:
    asked = run["totals"]["items"]["total"]
    cost = run["cost_per_item_usd"]
    price = "an unknown price" if cost is None else f"{dollars(1000 * cost)} for 1,000 plots"
    items = counted(asked, "item")
    text = f"{run['name']} passed {percent(own_rate(run))} of {items}, at {price}."
    if asked < most_items:
        text += " It was dropped early."
    return Sentence(text, {items: {"against": "", "run": run["name"]}})


def _rate(run: Standing) -> str:
    return percent(run["shared"]["rate"])


def _passes_more(pair: Pair) -> str | None:
    if not pair["significant"]:
        return None
    return pair["second"] if pair["change_points"] > 0 else pair["first"]


def _is_closer(pair: Pair) -> str | None:
    errors = pair["precision"]
    if not (errors and errors["significant"]):
        return None
    return pair["second"] if errors["ratio"] < 1 else pair["first"]


def _other(pair: Pair, name: str) -> str:
    return pair["first"] if name == pair["second"] else pair["second"]


def _of_two(pair: Pair) -> str:
    winner = _passes_more(pair)
    closer = _is_closer(pair)
    if winner and closer in (winner, None):
        return f"{winner} reads these plots better than {_other(pair, winner)}."
    if winner:
        return f"{winner} passes more items, but the answers of {closer} are closer to the truth."
    if closer:
        other = _other(pair, closer)
        return f"{closer} reads these plots more precisely than {other}, though neither clearly passes more."
    return f"These items show no clear difference between {pair['first']} and {pair['second']}."


def _of_many(comparison: Comparison) -> str:
    leader, *others = comparison["leaderboard"]
    rivals = [run for run in others if _passes_more(pair_of(comparison, leader, run)) != leader["name"]]
    if not rivals:
        return f"{leader['name']} reads these plots best: it passes clearly more items than any other run."
    tied = [run["name"] for run in rivals if run["shared"] == leader["shared"]]
    close = wording.listed([run["name"] for run in rivals if run["name"] not in tied])
    if tied:
        lead = f"{wording.listed([leader['name'], *tied])} share the lead"
        return f"{lead}, and their lead over {close} may be chance." if close else f"{lead}."
    return f"{leader['name']} passes the most items, but its lead over {close} may be chance."


def _better_value(comparison: Comparison) -> str:
    """Whoever reads only the conclusion must not take the leader, where the advice is to take another."""
    choice = comparison["choice"]
    leader = comparison["leaderboard"][0]
    chosen = next(run for run in comparison["leaderboard"] if run["name"] == choice["name"])
    for merit, own, leaders in (
        ("cheaper", chosen["cost_per_item_usd"], leader["cost_per_item_usd"]),
        ("faster", chosen["mean_latency_s"], leader["mean_latency_s"]),
    ):
        if own is not None and leaders is not None and own < leaders:
            near = f"within {choice['within_points']:g} points of the best"
            return f" {chosen['name']} is {merit} and {near}, so it is the one to choose."
    return ""


def _evidence(comparison: Comparison) -> list[Sentence]:
    runs = comparison["leaderboard"]
    leader, *others = runs
    rates = wording.first_few([f"{run['name']} {_rate(run)}" for run in runs], _RUNS_NAMED)
    sentences = [Sentence(f"Items passed: {rates}.")]
    pairs = [pair_of(comparison, leader, run) for run in others]
    sentences += [_flips(pairs[0]), *tool_gains.sentences(comparison)]
    behind = [_other(pair, leader["name"]) for pair in pairs if _passes_more(pair) == leader["name"]]
    if 0 < len(behind) < len(others):
        sentences.append(Sentence(f"Clearly behind {leader['name']}: {wording.listed(behind)}."))
    for pair in pairs:
        if pair is pairs[0] or _other(pair, leader["name"]) not in behind:
            sentences += _about_errors(pair)
    return sentences + never_passed([run["families"] for run in runs], {"against": "", "run": leader["name"]})


def _view(pair: Pair, outcome: str) -> View:
    return {"against": pair["first"], "run": pair["second"], "outcome": outcome}


def _flips(pair: Pair) -> Sentence:
    if not (pair["lost_items"] or pair["gained_items"]):
        return Sentence(f"{pair['first']} and {pair['second']} pass the very same items.")
    links = {
        f"better on {counted(len(pair['gained_items']), 'item')}": _view(pair, "gained"),
        f"worse on {counted(len(pair['lost_items']), 'item')}": _view(pair, "lost"),
    }
    gap = f"the gap of {abs(pair['change_points']):.1f} points"
    test = f"Chance does not explain {gap}." if pair["significant"] else f"Chance can explain {gap}."
    flips = f"Against {pair['first']}, {pair['second']} did {' and '.join(links)}."
    return Sentence(f"{flips} {test}" if pair["change_points"] else flips, links)


def _about_errors(pair: Pair) -> list[Sentence]:
    errors = pair["precision"]
    if not (errors and errors["significant"]):
        return []
    size = "larger" if errors["ratio"] > 1 else "smaller"
    ratio = f"{wording.error_ratio(errors, with_interval=False)} those of {pair['first']}"
    return [Sentence(f"The errors of {pair['second']} are clearly {size}: {ratio}.")]


def _look_at_differences(pair: Pair) -> list[Sentence]:
    differing = len(pair["lost_items"]) + len(pair["gained_items"])
    if not differing:
        return []
    items = counted(differing, "item")
    text = f"Look at the {items} where {pair['first']} and {pair['second']} differ."
    return [Sentence(text, {items: _view(pair, "different")})]


def _check_suspects(comparison: Comparison) -> list[Sentence]:
    """The truths of a bundled suite are proved from its pictures, so there it is the runs that are wrong."""
    suspects = comparison["suspect_truths"]
    if not suspects or comparison["dataset"]["suite"] in SUITES:
        return []
    values = counted(len(suspects), "value")
    text = f"Check {values} in the dataset's answer key, which may be wrong: all the models agree on another."
    return [Sentence(text, {values: {"section": "suspects"}})]


def _warnings(comparison: Comparison) -> list[str]:
    lines = []
    if has_unshared_items(comparison):
        shared = comparison["leaderboard"][0]["shared"]["total"]
        lines.append(as_sentence(f"the runs are ranked on the {counted(shared, 'item')} that all of them answered"))
    partial = defaultdict(list)
    for run in runs_as_given(comparison):
        if not run["complete"]:
            covered = f"{run['totals']['items']['total']:,} of the dataset's {counted(run['dataset_items'], 'item')}"
            partial[covered].append(run["name"])
    for covered, names in partial.items():
        lines.append(f"{wording.listed(names)} {'cover' if names[1:] else 'covers'} {covered}.")
    return lines + _caveats(comparison)


def _caveats(comparison: Comparison) -> list[str]:
    lines = []
    for run in runs_as_given(comparison):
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

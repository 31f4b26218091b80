"""False alarms and power of the gate under its default limits, by seeded simulation of the real `judge`."""

from collections import Counter
from itertools import product

import numpy as np

from benchmarks.figures import Figure
from benchmarks.simulated import Model, report_with
from plotchain import judge

RUNS = 1000
ITEMS = 450
FLIPS = 0.10
MOST_FALSE_ALARMS = 0.05
NOISES = {
    "normal": lambda random, shape: random.normal(size=shape),
    "heavy-tailed": lambda random, shape: random.standard_t(2, size=shape),
}


def verdicts(runs, items=ITEMS, flips=FLIPS, drop=0, repeats=1, baseline_repeats=None) -> dict[str, float]:
    """The share of each verdict, with a new model and a new baseline each time."""
    random = np.random.default_rng(0)
    found: Counter[str] = Counter()
    for _ in range(runs):
        model = Model.draw(random, items, flips)
        baseline = model.run(random, baseline_repeats or repeats)
        candidate = model.dropped(random, drop) if drop else model
        found[judge(candidate.run(random, repeats), baseline)["verdict"]] += 1
    return {verdict: found[verdict] / runs for verdict in ("pass", "regressed", "incomplete")}


def error_alarm_rate(noise: str, factor: float, runs: int, items: int = 60, fields: int = 2) -> float:
    """With errors of a tenth of a tolerance in the baseline, and `factor` times that now."""
    random = np.random.default_rng(0)
    alarms = 0
    for _ in range(runs):
        before, now = 0.1 * NOISES[noise](random, (2, items, 1, fields))
        alarms += judge(report_with(factor * now), report_with(before))["verdict"] == "regressed"
    return alarms / runs


def family_power(repeats: int, runs: int) -> float:
    """How often the test of one family among 15 finds its fall from 100% to 75%."""
    random = np.random.default_rng(0)
    baseline = report_with(np.zeros((ITEMS, repeats, 1)))
    found = 0
    for _ in range(runs):
        errors = np.zeros((ITEMS, repeats, 1))
        errors[:30] = np.where(random.random((30, repeats, 1)) < 0.75, 0, 2)
        found += judge(report_with(errors), baseline)["families"]["0"]["significant"]
    return found / runs


def gate() -> list[Figure]:
    figures = []
    for flips, repeats in product((0.05, 0.10), (1, 3, 10)):
        power = {drop: verdicts(RUNS // 4, flips=flips, drop=drop, repeats=repeats)["regressed"] for drop in (3, 5)}
        power[10] = verdicts(RUNS if repeats == 1 else RUNS // 4, flips=flips, drop=10, repeats=repeats)["regressed"]
        detail = ", ".join(f"{share:.1%} at {drop} points" for drop, share in power.items())
        alarms = verdicts(RUNS, flips=flips, repeats=repeats)["regressed"]
        case = f"{flips:.0%} flips, {repeats} repeats"
        figures.append(Figure(f"false alarms, {case}", alarms, MOST_FALSE_ALARMS, f"power: {detail}"))
        figures.append(Figure(f"drops of 10 points missed, {case}", 1 - power[10], 0.01, f"{ITEMS} items"))
    for repeats, baseline_repeats in ((1, 5), (5, 1)):
        alarms = verdicts(RUNS // 2, repeats=repeats, baseline_repeats=baseline_repeats)["regressed"]
        figures.append(
            Figure("false alarms", alarms, MOST_FALSE_ALARMS, f"{repeats} repeats against {baseline_repeats}")
        )
    power_by_repeats = {repeats: family_power(repeats, RUNS // 5) for repeats in (1, 3, 10)}
    detail = ", ".join(f"{share:.0%} at {repeats} repeats" for repeats, share in power_by_repeats.items())
    return [*figures, Figure("a family's fall to 75% missed at 10 repeats", 1 - power_by_repeats[10], 0.01, detail)]


def small_gate() -> list[Figure]:
    figures = []
    for items, flips, repeats in product((10, 20, 60), (0.05, 0.10), (1, 3, 10)):
        found = verdicts(2 * RUNS, items, flips, repeats=repeats)
        name = f"false alarms, {items} items, {flips:.0%} flips, {repeats} repeats"
        figures.append(Figure(name, found["regressed"], MOST_FALSE_ALARMS, f"{found['incomplete']:.1%} incomplete"))
    return figures


def fixed_baseline() -> list[Figure]:
    """A team keeps one baseline, and a lucky one fails an unchanged model more often than the average does."""
    baselines = 40
    gates = 100
    figures = []
    for baseline_repeats in (1, 3):
        random = np.random.default_rng(0)
        rates = []
        for _ in range(baselines):
            model = Model.draw(random, ITEMS, FLIPS)
            baseline = model.run(random, baseline_repeats)
            rates.append(np.mean([judge(model.run(random), baseline)["verdict"] != "pass" for _ in range(gates)]))
        detail = f"{np.quantile(rates, 0.9):.0%} or more for one baseline in ten, {max(rates):.0%} for the luckiest"
        name = f"false alarms against a baseline with {baseline_repeats} repeats"
        figures.append(Figure(name, float(np.mean(rates)), MOST_FALSE_ALARMS, detail))
    return figures


def error_gate() -> list[Figure]:
    figures = []
    for noise, fields in product(NOISES, (2, 1)):
        power = ", ".join(
            f"{error_alarm_rate(noise, factor, RUNS, items, fields):.1%} at {factor} times with {items} items"
            for factor, items in ((2, 60), (1.5, 60), (1.5, ITEMS))
        )
        alarms = error_alarm_rate(noise, 1, 2 * RUNS, fields=fields)
        figures.append(Figure(f"false alarms, {noise} errors, {fields} final", alarms, 0.05, f"power: {power}"))
    return figures

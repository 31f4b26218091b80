"""False alarms and power of the gate, by seeded simulation of the real `judge`."""

from itertools import product

import numpy as np

from benchmarks.figures import Figure
from plotchain import judge

FAMILIES, PER_FAMILY = 15, 30
PASS_RATE = 0.65
RUNS = 4000
NOISES = {
    "normal": lambda random, shape: random.normal(size=shape),
    "heavy-tailed": lambda random, shape: random.standard_t(2, size=shape),
}


def alarm_rate(flips: float, drop_points: float, runs: int) -> float:
    """`flips` of the items change their verdict by chance, either way alike, and `drop_points` more are lost."""
    lost, gained = flips / 2 + drop_points / 100, flips / 2
    shares = [PASS_RATE - lost, lost, gained, 1 - PASS_RATE - gained]
    alarms = 0
    for outcomes in np.random.default_rng(0).choice(4, size=(runs, FAMILIES * PER_FAMILY), p=shares):
        alarms += judge(_report(outcomes % 2 == 0), _report(outcomes < 2))["verdict"] != "pass"
    return alarms / runs


def error_alarm_rate(
    noise: str, factor: float, runs: int, items: int = 60, fields: int = 2, size: float = 0.1
) -> float:
    """Under --max-error-ratio=1.25, with errors of `size` tolerances in the baseline and `factor` times that now."""
    random, alarms = np.random.default_rng(0), 0
    for _ in range(runs):
        before, now = size * NOISES[noise](random, (2, items, fields))
        alarms += judge(_with_errors(factor * now), _with_errors(before), max_error_ratio=1.25)["verdict"] != "pass"
    return alarms / runs


def repeated_alarm_rate(repeats_now: int, repeats_before: int, runs: int) -> float:
    """False alarms for a model that passes each item nine times in ten, where unequal repeats skew the changes most."""
    random, alarms = np.random.default_rng(0), 0
    for _ in range(runs):
        sides = []
        for repeats in (repeats_now, repeats_before):
            passed = random.random((FAMILIES * PER_FAMILY, repeats)) < 0.9
            sides.append(_report(passed.all(axis=1)))
            for item, own in zip(sides[-1]["items"], passed.tolist(), strict=True):
                item["repeats"] = [{"passed": verdict} for verdict in own]
        alarms += judge(*sides)["verdict"] != "pass"
    return alarms / runs


def _report(verdicts: np.ndarray) -> dict:
    items = [
        {"id": str(index), "family": str(index * FAMILIES // len(verdicts)), "status": "ok", "passed": passed}
        for index, passed in enumerate(verdicts.tolist())
    ]
    basis = {"dataset": {"sha256": ""}, "policy": "", "policy_sha256": "", "probe": None}
    return {"model": "simulated", "take": "default", "items": items, **basis}


def _with_errors(errors: np.ndarray) -> dict:
    report = _report((np.abs(errors) <= 1).all(axis=1))
    for item, own in zip(report["items"], errors.tolist(), strict=True):
        field = {"truth": 0.0, "checkpoint": False, "cause": None}
        item["fields"] = {str(number): field | {"error": error} for number, error in enumerate(own)}
    return report


def error_gate() -> list[Figure]:
    figures = []
    for noise, fields in product(NOISES, (2, 1)):
        power = ", ".join(
            f"{error_alarm_rate(noise, factor, RUNS // 4, items, fields):.1%} at {factor} times with {items} items"
            for factor, items in ((2, 60), (1.5, 60), (1.5, 450))
        )
        alarms = error_alarm_rate(noise, 1, RUNS // 2, fields=fields)
        figures.append(Figure(f"false alarms, {noise} errors, {fields} final", alarms, 0.05, f"power: {power}"))
    for repeats in ((1, 5), (5, 1), (3, 3)):
        figures.append(Figure("false alarms", repeated_alarm_rate(*repeats, RUNS // 8), 0.05, f"repeats {repeats}"))
    return figures


def gate() -> list[Figure]:
    figures = []
    for flips in (0.05, 0.10):
        power = ", ".join(f"{alarm_rate(flips, drop, RUNS):.1%} at {drop} points" for drop in (3, 5, 10))
        figures.append(
            Figure(f"false alarms at {flips:.0%} flips", alarm_rate(flips, 0, RUNS), 0.05, f"power: {power}")
        )
    return figures

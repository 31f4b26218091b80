"""False alarms and power of the gate, by seeded simulation of the real `judge`."""

import numpy as np

from benchmarks.figures import Figure
from plotchain import judge

FAMILIES, PER_FAMILY = 15, 30
PASS_RATE = 0.65
RUNS = 4000


def alarm_rate(flips: float, drop_points: float, runs: int) -> float:
    """`flips` of the items change their verdict by chance, either way alike, and `drop_points` more are lost."""
    lost, gained = flips / 2 + drop_points / 100, flips / 2
    shares = [PASS_RATE - lost, lost, gained, 1 - PASS_RATE - gained]
    alarms = 0
    for outcomes in np.random.default_rng(0).choice(4, size=(runs, FAMILIES * PER_FAMILY), p=shares):
        alarms += judge(_report(outcomes % 2 == 0), _report(outcomes < 2))["verdict"] != "pass"
    return alarms / runs


def _report(verdicts: np.ndarray) -> dict:
    items = [
        {"id": str(index), "family": str(index // PER_FAMILY), "status": "ok", "passed": passed}
        for index, passed in enumerate(verdicts.tolist())
    ]
    basis = {"dataset": {"sha256": ""}, "policy": "", "policy_sha256": "", "probe": None}
    return {"model": "simulated", "take": "default", "items": items, **basis}


def gate() -> list[Figure]:
    figures = []
    for flips in (0.05, 0.10):
        power = ", ".join(f"{alarm_rate(flips, drop, RUNS):.1%} at {drop} points" for drop in (3, 5, 10))
        figures.append(
            Figure(f"false alarms at {flips:.0%} flips", alarm_rate(flips, 0, RUNS), 0.05, f"power: {power}")
        )
    return figures

"""Early verdicts and trends, by seeded simulation of the real rules."""

from collections import Counter, namedtuple
from itertools import product

import numpy as np

from benchmarks.figures import Figure
from benchmarks.gate import ITEMS, MOST_FALSE_ALARMS, RUNS
from benchmarks.simulated import ABSENT_EVERY, Model, report_with
from plotchain.reporting import trend
from plotchain.reporting.gate import early
from plotchain.reporting.gate.limits import GateLimits
from plotchain.reporting.gate.verdict import judge_within
from plotchain.reporting.sequential import looks
from plotchain.running.dealing import dealt_order

POINTS = 5
LARGE_FAMILY = 310
Row = namedtuple("Row", "id family difficulty")


def families_of(is_unequal: bool) -> list[str]:
    """Fifteen of 30 items, or one large family and fourteen of ten."""
    if is_unequal:
        return ["large"] * LARGE_FAMILY + [str(number // 10) for number in range(ITEMS - LARGE_FAMILY)]
    return [str(number // 30) for number in range(ITEMS)]


def early_verdicts(runs, flips, drop=0, is_unequal=False, repeats=1) -> tuple[Counter, float]:
    """The count of each verdict, and the median items asked. Among unequal families, only the large one drops."""
    random = np.random.default_rng(0)
    families = families_of(is_unequal)
    order = [int(row.id) for row in dealt_order([Row(str(n), family, "") for n, family in enumerate(families)])]
    limits = GateLimits(early_stop=POINTS)
    found: Counter[str] = Counter()
    asked = []
    for _ in range(runs):
        model = Model.draw(random, ITEMS, flips)
        candidate = model.dropped(random, drop, among=LARGE_FAMILY if is_unequal else ITEMS)
        baseline, whole = (
            report_with(one.errors(random, repeats), absent_every=ABSENT_EVERY) for one in (model, candidate)
        )
        for item, family in zip(whole["items"], families, strict=True):
            item["family"] = family
        for size in looks(ITEMS):
            coverage = whole["coverage"] | {"unsampled": [whole["items"][position] for position in order[size:]]}
            report = whole | {"items": [whole["items"][position] for position in order[:size]], "coverage": coverage}
            if size == ITEMS or early.is_decided(report, baseline, limits, ITEMS):
                break
        found[judge_within(limits, report, baseline, ITEMS)["verdict"]] += 1
        asked.append(size)
    return found, float(np.median(asked))


def early_stop() -> list[Figure]:
    figures = []
    runs = RUNS // 2
    for is_unequal, flips in product((False, True), (0.05, 0.10)):
        case = f"{'unequal' if is_unequal else 'equal'} families, {flips:.0%} flips"
        unchanged, asked = early_verdicts(runs, flips, is_unequal=is_unequal)
        detail = f"median {asked:g} items, {unchanged['incomplete'] / runs:.1%} incomplete"
        figures.append(Figure(f"false alarms, {case}", unchanged["regressed"] / runs, MOST_FALSE_ALARMS, detail))
        dropped, asked = early_verdicts(runs, flips, POINTS, is_unequal)
        figures.append(
            Figure(f"passes at a drop of {POINTS}, {case}", dropped["pass"] / runs, 0.05, f"median {asked:g} items")
        )
        fallen, asked = early_verdicts(runs // 5, flips, 15, is_unequal)
        figures.append(
            Figure(f"median items at a drop of 15, {case}", asked, 135, f"{fallen['regressed']} of {runs // 5} caught")
        )
    repeated, asked = early_verdicts(runs, 0.10, repeats=3)
    figures.append(
        Figure("false alarms, 3 repeats", repeated["regressed"] / runs, MOST_FALSE_ALARMS, f"median {asked:g} items")
    )
    return figures


def drift_rate(first: float, last: float, histories: int) -> float:
    """How often six runs of 200 items show a drift. Each reply passes by chance alone, which is the noisiest case."""
    random = np.random.default_rng(0)
    chances = np.linspace(first, last, 6)[:, None]
    return float(
        np.mean([trend.drift((random.random((6, 200)) < chances).tolist())["significant"] for _ in range(histories)])
    )


def drift() -> list[Figure]:
    return [
        Figure("false alarms on flat histories", drift_rate(0.8, 0.8, 2 * RUNS), MOST_FALSE_ALARMS, "at 80%"),
        Figure("slides from 90% to 70% missed", 1 - drift_rate(0.9, 0.7, RUNS), 0.01, "six runs of 200 items"),
    ]

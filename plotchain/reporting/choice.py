"""Which run to buy: the cheapest that is within a margin of the best."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import TypedDict

from plotchain._util.text import counted, dollars
from plotchain.reporting import paired
from plotchain.reporting.entries import replies_of
from plotchain.reporting.pairing import both_answered, pair_items
from plotchain.reporting.schema import Report
from plotchain.reporting.sequential import is_shown_above

_ALPHA_OF_DROPPING = 0.01
_ROUNDING = 1e-9
_PLOTS_PRICED = 1000


class Choice(TypedDict):
    """`shown` is false where the run is within the margin on these items, but they are too few to prove that."""

    name: str
    model: str
    take: str
    within_points: float
    shown: bool
    cost_per_1000_usd: float | None
    reason: str


def cost_per_item(report: Report) -> float | None:
    """Of asking once."""
    replies = sum(1 for _ in replies_of(report["items"]))
    cost = report["cost"]["usd"]
    return cost / replies if cost is not None and replies else None


@dataclass(frozen=True)
class Contender:
    name: str
    report: Report

    @property
    def price(self) -> tuple[bool, float, float]:
        """Lower is better. A known cost comes before an unknown one, and latency decides the rest."""
        cost = cost_per_item(self.report)
        latency = self.report["latency"]["mean_s"]
        return cost is None, cost or 0, float("inf") if latency is None else latency

    def against(self, rival: "Contender") -> list[paired.Outcomes]:
        pairs = both_answered(pair_items(self.report["items"], rival.report["items"]).pairs)
        return [paired.outcomes_of(pair) for pair in pairs]


class Contest:
    """Each two runs are held against each other on the items that both answered."""

    def __init__(self, contenders: Sequence[Contender], within_points: float) -> None:
        self._contenders = contenders
        self._within = within_points
        self.losers = [one.name for one in contenders if any(self._is_clearly_behind(one, two) for two in contenders)]
        self._left = [one for one in contenders if one.name not in self.losers] or list(contenders)

    @property
    def is_decided(self) -> bool:
        """The cheapest run that is left is shown to be good enough, so no further item would change the choice."""
        return self._is_shown_good(min(self._left, key=lambda one: one.price))

    def choice(self) -> Choice:
        gaps = {one.name: max(self._points_behind(one, rival) for rival in self._left) for one in self._left}
        largest_gap = max(self._within, min(gaps.values())) + _ROUNDING
        good = [one for one in self._left if gaps[one.name] <= largest_gap]
        chosen = min(good, key=lambda one: (one.price, gaps[one.name]))
        cost = cost_per_item(chosen.report)
        return {
            "name": chosen.name,
            "model": chosen.report["model"],
            "take": chosen.report["take"],
            "within_points": self._within,
            "shown": self._is_shown_good(chosen),
            "cost_per_1000_usd": None if cost is None else _PLOTS_PRICED * cost,
            "reason": self._reason(chosen, good),
        }

    def _reason(self, chosen: Contender, good: Sequence[Contender]) -> str:
        cost = cost_per_item(chosen.report)
        latency = chosen.report["latency"]["mean_s"]
        near = f"whose pass rate is within {self._within:g} points of the best"
        price = None if cost is None else f"{dollars(_PLOTS_PRICED * cost)} for {_PLOTS_PRICED:,} plots"
        if len(good) == 1:
            merit = f"it is the only one {near}"
            if price:
                merit += f", and costs {price}"
        elif price:
            priced = " with a known price" if any(cost_per_item(one.report) is None for one in good) else ""
            merit = f"at {price}, it is the cheapest one{priced} {near}"
        elif latency is not None:
            merit = f"prices are unknown, but at {latency:.2g} s a plot it is the fastest one {near}"
        else:
            merit = f"prices and speeds are unknown, but it is one {near}"
        if self._is_shown_good(chosen):
            return f"Choose {chosen.name}: {merit}."
        items = counted(chosen.report["totals"]["items"]["total"], "item")
        return f"Choose {chosen.name} for now: {merit}. With only {items}, it could still be further behind."

    def _points_behind(self, one: Contender, rival: Contender) -> float:
        outcomes = one.against(rival)
        return -100 * fmean(item.change for item in outcomes) if outcomes else 0

    def _is_clearly_behind(self, one: Contender, rival: Contender) -> bool:
        outcomes = one.against(rival)
        return bool(outcomes) and paired.drop_test(outcomes, _ALPHA_OF_DROPPING)["ci95_points"][1] < -self._within

    def _is_shown_good(self, one: Contender) -> bool:
        rivals = (rival for rival in self._left if rival is not one)
        changes = ([item.change for item in one.against(rival)] for rival in rivals)
        return all(is_shown_above(own, -self._within / 100, lowest_possible=-1) for own in changes)

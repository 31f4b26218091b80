"""What a run with tools gained over one without, and at what cost."""

from typing import NamedTuple

from plotchain._util.text import dollars, percent
from plotchain.reporting.comparison import Comparison, Pair, Standing, pair_of
from plotchain.reporting.render import wording
from plotchain.reporting.render.opening import Sentence
from plotchain.reporting.render.tables import Table, TableCell, View, count_cell

_PLOTS_PRICED = 1000
_GAINS_NAMED = 2


class _Gain(NamedTuple):
    tooled: Standing
    plain: Standing
    pair: Pair

    @property
    def is_in_order(self) -> bool:
        return self.pair["second"] == self.tooled["name"]

    @property
    def points(self) -> float:
        return self.pair["change_points"] if self.is_in_order else -self.pair["change_points"]

    @property
    def usd_per_pass(self) -> float | None:
        """What each further passed item costs, if there are any and they cost more."""
        now = self.tooled["cost_per_item_usd"]
        before = self.plain["cost_per_item_usd"]
        if now is None or before is None or now <= before or self.points <= 0:
            return None
        return (now - before) / (self.points / 100)

    def view(self, outcome: str) -> View:
        return {"against": self.plain["name"], "run": self.tooled["name"], "outcome": outcome}


def _gains(comparison: Comparison) -> list[_Gain]:
    """Each run with tools, beside the best run without: of its own model, if there is one."""
    runs = [run for run in comparison["leaderboard"] if not run["probe"]]
    plain = [run for run in runs if run["steps_per_reply"] == 0 and not _offers_tools(run)]
    gains = []
    for tooled in runs:
        if plain and (tooled["steps_per_reply"] or _offers_tools(tooled)):
            partner = next((run for run in plain if run["model"] == tooled["model"]), plain[0])
            gains.append(_Gain(tooled, partner, pair_of(comparison, tooled, partner)))
    return gains


def _offers_tools(run: Standing) -> bool:
    return bool((run["settings"] or {}).get("tools"))


def sentences(comparison: Comparison) -> list[Sentence]:
    return list(map(_sentence, _gains(comparison)[:_GAINS_NAMED]))


def _sentence(gain: _Gain) -> Sentence:
    change = f"{'gains' if gain.points >= 0 else 'loses'} {abs(gain.points):.1f} points"
    doubt = "" if gain.pair["significant"] or not gain.points else ", which may be chance"
    text = f"With tools, {gain.tooled['name']} {change} against {gain.plain['name']}{doubt}."
    if gain.tooled["steps_per_reply"] == 0:
        text += " It never used them."
    if None in (gain.tooled["cost_per_item_usd"], gain.plain["cost_per_item_usd"]):
        text += " What they cost is unknown"
    else:
        text += f" 1,000 plots cost {_price(gain.tooled)} instead of {_price(gain.plain)}"
    if None not in (gain.tooled["mean_latency_s"], gain.plain["mean_latency_s"]):
        text += f", and a plot takes {_time(gain.tooled)} instead of {_time(gain.plain)}"
    return Sentence(f"{text}.", {change: gain.view("different")} if gain.points else {})


def _price(run: Standing) -> str:
    cost = run["cost_per_item_usd"]
    return dollars(None if cost is None else _PLOTS_PRICED * cost)


def _time(run: Standing) -> str:
    return wording.seconds(run["mean_latency_s"])


def table(comparison: Comparison) -> Table:
    header = ["Without → with tools", "Change in points", "Passed", "Gained", "Lost", "Tool calls per plot"]
    header += ["Time per plot", "Cost of 1,000 plots", "Cost of each further pass"]
    return Table("tools", "What tools gained", "", header, list(map(_row, _gains(comparison))))


def _row(gain: _Gain) -> list[TableCell]:
    pair = gain.pair
    gained, lost = (pair["gained"], pair["lost"]) if gain.is_in_order else (pair["lost"], pair["gained"])
    steps = gain.tooled["steps_per_reply"]
    runs = (gain.plain, gain.tooled)
    return [
        TableCell(" → ".join(run["name"] for run in runs)),
        TableCell(f"{gain.points:+z.1f}", style="strong", note="" if pair["significant"] else "may be chance"),
        TableCell(" → ".join(percent(run["shared"]["rate"]) for run in runs)),
        count_cell(gained, gain.view("gained")),
        count_cell(lost, gain.view("lost")),
        TableCell("unknown" if steps is None else f"{steps:.1f}"),
        TableCell(" → ".join(map(_time, runs))),
        TableCell(" → ".join(map(_price, runs))),
        TableCell("n/a" if gain.usd_per_pass is None else dollars(gain.usd_per_pass)),
    ]

"""The figures of a comparison and of a trend."""

import base64
import io
import textwrap
import warnings
from collections.abc import Callable, Sequence
from typing import NamedTuple

import matplotlib.style
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from plotchain._util.text import printable
from plotchain.reporting.comparison import Standing
from plotchain.reporting.precision import SCALES
from plotchain.reporting.render.comparison_tables import difficulties
from plotchain.reporting.render.tables import difficulty_kind, difficulty_view
from plotchain.reporting.render.wording import scale_name
from plotchain.reporting.schema import Rate
from plotchain.reporting.trend import TrendRun

SOFTWARE = "PlotChain"
_STYLE = {
    "text.parse_math": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "font.size": 11,
    "svg.hashsalt": SOFTWARE,
}
_BLUE, _ORANGE = "#3b7fb6", "#e39a4c"
_MARKERS = "osD^vP*X"
_CHARACTERS_IN_A_LINE = 30
_LINES_OF_A_NAME = 4
_MOST_DATES_SHOWN = 12
_MARGIN_OF_A_TREND = 5


class Chart(NamedTuple):
    """The same picture in both formats."""

    svg: bytes
    png: bytes

    @property
    def url(self) -> str:
        return f"data:image/svg+xml;base64,{base64.b64encode(self.svg).decode()}"


def draw_all(standings: Sequence[Standing]) -> dict[str, Chart | None]:
    """Every chart by name. One that has no data is None."""
    families = sorted({name for standing in standings for name in standing["families"]})
    latencies = [standing["mean_latency_s"] for standing in standings]
    costs = [None if (cost := standing["cost_per_item_usd"]) is None else 1000 * cost for standing in standings]
    has_checkpoints = any(standing["totals"]["checkpoint_fields"]["total"] for standing in standings)
    levels = difficulties(standings)
    height_of_a_name = 0.2 * max(name.count("\n") + 1 for name in _names(standings))
    bars = 7.5, 1.8 + (0.35 + height_of_a_name) * len(standings)
    lines = 7.5, 4.2 + 0.6 * height_of_a_name * len(standings)
    grid = max(7.5, 3.5 + 3 * height_of_a_name * len(standings)), 2.6 + 0.3 * len(families)
    # Whether there is anything to show, the size, and how to draw it.
    drawings: dict[str, tuple[object, tuple[float, float], Callable[[Axes], None]]] = {
        "leaderboard": (True, bars, lambda axes: _leaderboard(axes, standings)),
        "final_against_checkpoints": (has_checkpoints, bars, lambda axes: _final_against_checkpoints(axes, standings)),
        "pass_rate_against_tolerance": (True, lines, lambda axes: _against_tolerance(axes, standings)),
        "pass_rate_against_level": (
            levels[1:] and difficulty_kind(levels) == "level",
            lines,
            lambda axes: _against_level(axes, standings, levels),
        ),
        "accuracy_against_latency": (
            any(latencies),
            lines,
            lambda axes: _against(axes, standings, latencies, "Mean latency (s)"),
        ),
        "accuracy_against_cost": (
            any(costs),
            lines,
            lambda axes: _against(axes, standings, costs, "Cost of 1,000 items ($)"),
        ),
        "family_heat_map": (True, grid, lambda axes: _heat_map(axes, standings, families)),
    }
    return {name: _rendered(*size, draw) if has_data else None for name, (has_data, size, draw) in drawings.items()}


def draw_trend(runs: Sequence[TrendRun]) -> Chart:
    def draw(axes: Axes) -> None:
        found = [run["items"] for run in runs]
        whiskers = np.transpose(list(map(_whiskers, found)))
        axes.errorbar(
            range(len(runs)), list(map(_points, found)), whiskers, fmt="o-", color=_BLUE, capsize=3, clip_on=False
        )
        step = 1 + len(runs) // _MOST_DATES_SHOWN
        axes.set_xticks(range(0, len(runs), step), _run_labels(runs)[::step], rotation=25, ha="right")
        axes.set(title="Items passed, with 95% intervals", ylabel="Items passed (%)")
        low, high = axes.get_ylim()
        axes.set_ylim(max(0, low - _MARGIN_OF_A_TREND), min(100, high + _MARGIN_OF_A_TREND))
        axes.grid(alpha=0.3)

    return _rendered(7.5, 4.2, draw)


def _run_labels(runs: Sequence[TrendRun]) -> list[str]:
    """The shortest that tells the runs apart."""
    days = [(run["date"] or "")[:10] for run in runs]
    takes = [run["take"] for run in runs]
    names = [run["name"] for run in runs]
    labels = next((own for own in (days, takes) if len(set(own)) == len(runs)), names)
    return list(map(_label, labels))


def _rendered(width: float, height: float, draw: Callable[[Axes], None]) -> Chart:
    png = io.BytesIO()
    svg = io.BytesIO()
    # Names are the user's: a dollar sign is no formula, and a missing glyph is no reason for noise.
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings(action="ignore"):
        figure = Figure(figsize=(min(width, 60), min(height, 100)), dpi=130, layout="constrained")
        draw(figure.add_subplot())
        figure.savefig(png, format="png", metadata={"Software": SOFTWARE})
        figure.set_layout_engine("none")  # It has been laid out, which takes half of the time.
        figure.savefig(svg, format="svg", metadata={"Creator": SOFTWARE, "Date": None})
    return Chart(svg.getvalue(), png.getvalue())


def _label(name: str) -> str:
    return textwrap.fill(printable(name), _CHARACTERS_IN_A_LINE, max_lines=_LINES_OF_A_NAME, placeholder="…")


def _names(standings: Sequence[Standing]) -> list[str]:
    counts = [standing["totals"]["items"]["total"] for standing in standings]
    notes = ("" if count == max(counts) else f" ({count:,} items)" for count in counts)
    return [_label(standing["name"]) + note for standing, note in zip(standings, notes, strict=True)]


def _points(rate: Rate | None) -> float:
    return np.nan if rate is None or rate["rate"] is None else 100 * rate["rate"]


def _whiskers(rate: Rate) -> list[float]:
    return [abs(100 * end - _points(rate)) for end in rate["ci95"] or (0, 0)]


def _label_bars(axes: Axes, standings: Sequence[Standing], title: str) -> None:
    axes.set_yticks(range(len(standings)), _names(standings))
    axes.set(xlim=(0, 112), xticks=range(0, 101, 20), ylim=(len(standings) - 0.5, -0.5), xlabel="Passed (%)")
    axes.set_title(title)


def _leaderboard(axes: Axes, standings: Sequence[Standing]) -> None:
    found = [standing["shared"] for standing in standings]
    whiskers = np.transpose(list(map(_whiskers, found)))
    bars = axes.barh(range(len(found)), list(map(_points, found)), 0.6, xerr=whiskers, color=_BLUE, capsize=3)
    axes.bar_label(bars, fmt="%.1f", padding=4)
    _label_bars(axes, standings, f"On the {found[0]['total']:,} shared items, with 95% intervals")


def _final_against_checkpoints(axes: Axes, standings: Sequence[Standing]) -> None:
    final = [_points(standing["totals"]["final_fields"]) for standing in standings]
    checkpoints = [_points(standing["totals"]["checkpoint_fields"]) for standing in standings]
    for values, shift, colour, name in (
        (final, -0.2, _BLUE, "answers"),
        (checkpoints, 0.2, _ORANGE, "intermediate readings"),
    ):
        bars = axes.barh(np.arange(len(values)) + shift, values, 0.38, color=colour, label=name)
        axes.bar_label(bars, fmt="%.1f", padding=4)
    _label_bars(axes, standings, "Single values that were right")
    axes.figure.legend(loc="outside lower center", ncols=2, frameon=False)


def _against(axes: Axes, standings: Sequence[Standing], values: Sequence[float | None], label: str) -> None:
    handles, names, unknown = [], [], 0
    for position, (standing, name, value) in enumerate(zip(standings, _names(standings), values, strict=True)):
        if value is None:
            unknown += 1
            continue
        rate = standing["shared"]
        marker, whiskers = _MARKERS[position % len(_MARKERS)], np.transpose([_whiskers(rate)])
        handles.append(
            axes.errorbar(value, _points(rate), whiskers, fmt=marker, color=f"C{position}", clip_on=False)[0]
        )
        names.append(name)
    axes.set(
        xlabel=label, ylabel="Items passed (%)", ylim=(0, 100), xlim=(0, 1.1 * max(filter(None, values), default=1))
    )
    axes.set_title(f"Accuracy against {label.split(' (')[0].lower()}" + (f" ({unknown} unknown)" if unknown else ""))
    _add_legend(axes, handles, names)


def _against_tolerance(axes: Axes, standings: Sequence[Standing]) -> None:
    curves = [[step["items"] for step in standing["precision"]["pass_rates"]] for standing in standings]
    axes.axvline(SCALES.index(1), color="gray", linewidth=1)
    _curves(axes, standings, [f"{scale_name(scale)}×" for scale in SCALES], curves)
    axes.set(title="Items passed at other tolerances", xlabel="Scale of every tolerance")


def _against_level(axes: Axes, standings: Sequence[Standing], levels: Sequence[str]) -> None:
    found = [standing["difficulties"] for standing in standings]
    curves = [[own[level]["rate"] if level in own else None for level in levels] for own in found]
    _curves(axes, standings, [difficulty_view(level)["level"] for level in levels], curves)
    axes.set(title="Items passed by level", xlabel="Level")


def _curves(axes: Axes, standings: Sequence[Standing], ticks: list[str], curves: list[list[float | None]]) -> None:
    """Hollow markers, so that curves which coincide can both be seen."""
    handles: list[Artist] = []
    for position, curve in enumerate(curves):
        marker = _MARKERS[position % len(_MARKERS)]
        handles += axes.plot(100 * np.array(curve, dtype=float), marker=marker, fillstyle="none", clip_on=False)
    axes.set_xticks(range(len(ticks)), ticks)
    axes.set(ylabel="Items passed (%)", ylim=(0, 102))
    _add_legend(axes, handles, _names(standings))


def _add_legend(axes: Axes, handles: Sequence[Artist], names: Sequence[str]) -> None:
    axes.grid(alpha=0.3)
    axes.figure.legend(handles, names, loc="outside lower center", ncols=2, frameon=False)


def _heat_map(axes: Axes, standings: Sequence[Standing], families: Sequence[str]) -> None:
    grid = np.array([[_points(standing["families"].get(name)) for standing in standings] for name in families])
    axes.imshow(grid, cmap="RdYlBu", vmin=0, vmax=100, aspect="auto")
    for row, column in np.argwhere(~np.isnan(grid)):
        value = grid[row, column]
        axes.text(column, row, f"{value:.0f}", ha="center", va="center", color="black" if 15 < value < 85 else "white")
    axes.set_xticks(range(len(standings)), _names(standings), rotation=25, ha="right")
    axes.set_yticks(range(len(families)), list(map(_label, families)))
    axes.set_title("Items passed by family (%)")

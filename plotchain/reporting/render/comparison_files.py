"""Writes a comparison as a page, figures, JSON, CSV and Markdown."""

import json
from dataclasses import dataclass
from pathlib import Path

from plotchain._util.csv_files import write_csv
from plotchain._util.errors import PlotChainError
from plotchain._util.text import dollars, percent
from plotchain._util.writing import write_text
from plotchain.reporting.comparison import Comparison, Standing
from plotchain.reporting.render import charts, findings, markdown
from plotchain.reporting.render.html import image_url, write_page

JSON_NAME = "compare.json"
PAGE_NAME = "index.html"


@dataclass(frozen=True)
class Table:
    title: str
    note: str
    header: list[str]
    rows: list[list[str]]


def write_comparison(comparison: Comparison, out: Path) -> None:
    title = f"Comparison on {comparison['dataset']['name']}, policy {comparison['policy']}"
    shown, cautions = tables(comparison), warnings(comparison)
    write_text(out / JSON_NAME, json.dumps(comparison, indent=1) + "\n")
    _write_csv_files(comparison, out)
    pictures = charts.draw_all(comparison["leaderboard"])
    for name, png in pictures.items():
        try:
            (out / f"{name}.png").write_bytes(png)
        except OSError as error:
            raise PlotChainError(f"{out / name}.png: cannot write: {error.strerror}") from error
    blocks = [f"## {markdown.escaped(title)}", markdown.bullets(cautions)]
    for table in shown:
        blocks += [f"### {table.title}", table.note, markdown.table(table.header, table.rows)]
    write_text(out / "compare.md", "\n\n".join(filter(None, blocks)) + "\n")
    urls = {name: image_url(png) for name, png in pictures.items()}
    write_page(out / PAGE_NAME, "comparison.html", title=title, warnings=cautions, tables=shown, pictures=urls)


def warnings(comparison: Comparison) -> list[str]:
    return [
        f"{run['name']} covers {run['totals']['items']['total']} of {comparison['dataset']['items']} items, "
        "so it ranks after the complete runs"
        for run in comparison["leaderboard"]
        if not run["complete"]
    ]


def tables(comparison: Comparison) -> list[Table]:
    """The leaderboard first and the families last."""
    standings = comparison["leaderboard"]
    leaderboard = Table(
        "Leaderboard",
        "An item passes when all its final fields do. The interval is Wilson's.",
        ["Run", "Items", "Rate", "95% interval", "Final fields", "Checkpoints", "Latency", "Cost per item"],
        list(map(_standing_row, standings)),
    )
    pairs = Table(
        "Paired tests",
        "From the first run to the second, on the items that both answered: two-sided exact McNemar tests with "
        "Holm's correction, and bootstrap intervals.",
        ["From", "To", "Lost", "Gained", "Change (points)", "95% interval", "p", "p (Holm)", "Differs"],
        [
            [
                *(pair["first"], pair["second"], str(pair["lost"]), str(pair["gained"])),
                *(f"{pair['change_points']:+.1f}", " to ".join(f"{end:+.1f}" for end in pair["ci95_points"])),
                *(f"{pair['p']:.2g}", f"{pair['p_holm']:.2g}", "yes" if pair["significant"] else "not proven"),
            ]
            for pair in comparison["pairs"]
        ],
    )
    families = Table(
        "Families",
        "Items passed.",
        ["Family", *(run["name"] for run in standings)],
        [
            [name, *(findings.fraction(run["families"][name]) if name in run["families"] else "" for run in standings)]
            for name in sorted({name for run in standings for name in run["families"]})
        ],
    )
    return [table for table in (leaderboard, pairs, families) if table.rows]


def _standing_row(run: Standing) -> list[str]:
    totals, latency = run["totals"], run["mean_latency_s"]
    return [
        run["name"],
        findings.fraction(totals["items"]),
        percent(totals["items"]["rate"]),
        findings.interval(totals["items"]),
        percent(totals["final_fields"]["rate"]),
        percent(totals["checkpoint_fields"]["rate"]),
        "unknown" if latency is None else f"{latency:.2f} s",
        dollars(run["cost_per_item_usd"]),
    ]


def _write_csv_files(comparison: Comparison, out: Path) -> None:
    standings = comparison["leaderboard"]
    write_csv(
        out / "leaderboard.csv",
        "run complete passed total rate ci95_low ci95_high final_field_rate checkpoint_rate mean_latency_s "
        "cost_per_item_usd",
        (
            [
                *(run["name"], run["complete"], items["passed"], items["total"], items["rate"], *(items["ci95"] or ())),
                *(run["totals"]["final_fields"]["rate"], run["totals"]["checkpoint_fields"]["rate"]),
                *(run["mean_latency_s"], run["cost_per_item_usd"]),
            ]
            for run in standings
            for items in [run["totals"]["items"]]
        ),
    )
    write_csv(
        out / "families.csv",
        "run family passed total rate",
        (
            [run["name"], family, rate["passed"], rate["total"], rate["rate"]]
            for run in standings
            for family, rate in run["families"].items()
        ),
    )
    write_csv(
        out / "pairs.csv",
        "first second items lost gained change_points ci95_low ci95_high p p_holm significant",
        (
            [
                *(pair["first"], pair["second"], pair["items"], pair["lost"], pair["gained"], pair["change_points"]),
                *(*pair["ci95_points"], pair["p"], pair["p_holm"], pair["significant"]),
            ]
            for pair in comparison["pairs"]
        ),
    )

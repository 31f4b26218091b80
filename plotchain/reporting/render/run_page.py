"""The page of one run."""

from pathlib import Path

from markupsafe import Markup

from plotchain.dataset.appearance import preview
from plotchain.dataset.images import media_type
from plotchain.dataset.item import Item
from plotchain.dataset.loading import Dataset
from plotchain.reporting import rates
from plotchain.reporting.pairing import Pairing
from plotchain.reporting.render import findings
from plotchain.reporting.render.html import image_url, write_page
from plotchain.reporting.schema import ItemEntry, Rate, Report

_OUTCOMES = ("newly failing", "failing", "no reply", "newly passing", "passing")


def write_run_page(path: Path, report: Report, dataset: Dataset, baseline: Report | None) -> None:
    before = (
        {now["id"]: then for now, then in Pairing.of(report["items"], baseline["items"]).answered} if baseline else {}
    )
    rows = [(_outcome(item, before.get(item["id"])), item) for item in report["items"]]
    rows.sort(key=lambda row: _OUTCOMES.index(row[0]))
    present = {outcome for outcome, _ in rows}
    write_page(
        path,
        "run.html",
        report=report,
        title=findings.title(report),
        headline=findings.headline(report),
        verdict=findings.gate(report),
        warnings=findings.warnings(report),
        facts=findings.measures(report) + findings.facts(report),
        grid=rates.grouped(report["items"], "family", _by_difficulty),
        changes=report["gate"].get("families", {}) if report["gate"] else {},
        outcomes=[outcome for outcome in _OUTCOMES if outcome in present],
        rows=(
            (outcome, item, _causes(item), before.get(item["id"]), _picture(dataset[item["id"]]))
            for outcome, item in rows
        ),
    )


def _by_difficulty(items: list[ItemEntry]) -> dict[str, Rate]:
    return rates.grouped(items, "difficulty", rates.item_rate)


def _outcome(item: ItemEntry, before: ItemEntry | None) -> str:
    if item["passed"] is None:
        return "no reply"
    flipped = "newly " if before and before["passed"] != item["passed"] else ""
    return flipped + ("passing" if item["passed"] else "failing")


def _causes(item: ItemEntry) -> list[str]:
    found = (field["cause"] or ("wrong_reads" if field["wrong_reads"] else "") for field in item["fields"].values())
    return list(dict.fromkeys(filter(None, found)))


def _picture(item: Item) -> Markup | None:
    try:
        image = item.image.read_bytes()
        media_type(image)
    except (OSError, ValueError):
        return None
    return image_url(preview(image))

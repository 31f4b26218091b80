"""Makes a run the baseline, if it can be one, and if nothing is lost by it."""

from pathlib import Path

from plotchain._util.errors import PlotChainError
from plotchain._util.text import printable
from plotchain._util.writing import check_replaceable
from plotchain.reporting.baseline_file import BASELINE_FILE, write_baseline
from plotchain.reporting.gate import coverage
from plotchain.reporting.gate.verdict import doubts_about
from plotchain.reporting.pairing import LEAST_SHARED, pair_items
from plotchain.reporting.schema import Report
from plotchain.reporting.storage import load_report


def accept(source: Path, out: Path, *, overwrite: bool = False) -> Report:
    """Writes the report at `source` to `out` as a baseline, and returns it."""
    report = load_report(source)
    if objections := doubts_about(report) + coverage.missing_replies(report):
        raise PlotChainError(printable(f"{source}: cannot be a baseline: {objections[0]}"))
    if report["coverage"]["kind"] == "decided_early":
        raise PlotChainError(f"{source}: cannot be a baseline, since it stopped early: run again without --early-stop")
    check_replaceable(out, BASELINE_FILE, inputs=[source])
    if not overwrite and (loss := _loss(report, out)):
        raise PlotChainError(printable(f"{out}: {loss}; pass --overwrite to replace it, or another --out"))
    write_baseline(report, out)
    return report


def _loss(report: Report, out: Path) -> str | None:
    """What later gates would no longer test if the report took the place of the baseline at `out`."""
    try:
        old = load_report(out)
    except PlotChainError:
        return None  # It is absent, empty or conflicted, so it gates nothing.
    absent = pair_items(report["items"], old["items"]).only_before
    if left_out := coverage.left_out_of(report, absent):
        return f"holds {left_out:,} items that this run did not select"
    if old["probe"] != report["probe"]:
        return "was made with another probe"
    if old["dataset"]["sha256"] == report["dataset"]["sha256"]:
        return None
    contents = {item["sha256"] for item in report["items"]} - {None}
    kept = sum(item["sha256"] in contents for item in old["items"])
    if kept < LEAST_SHARED * len(old["items"]):
        return f"is of another dataset: this run has only {kept:,} of its {len(old['items']):,} items"
    return None

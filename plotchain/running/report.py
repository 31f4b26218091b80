"""Builds the report of a run."""

from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from typing import get_args

from plotchain._util.version import VERSION
from plotchain.models.reply import Reply
from plotchain.reporting import rates
from plotchain.reporting.entries import scored_entry
from plotchain.reporting.schema import FORMAT, DatasetEntry, ItemEntry, Report, Source, Status, Totals
from plotchain.running.plan import Run
from plotchain.scoring.policy import Policy
from plotchain.scoring.score import score_reply
from plotchain.suites import blind
from plotchain.suites.catalog import SUITES
from plotchain.suites.suite import Suite


def build_report(
    run: Run, policy: Policy, policy_sha256: str, items: list[ItemEntry], *, stopped: str | None, retries: int
) -> Report:
    """`items` are the selected ones, in dataset order. The gate is added afterwards."""
    replies = [item["reply"] for item in items if item["reply"]]
    tokens = [reply["tokens"] for reply in replies]
    for reply, used in zip(replies, tokens, strict=True):
        reply["cost_usd"] = run.prices.price(used["input"], used["output"], used["cached_input"], reply["recorded_at"])
    statuses, sources = Counter(item["status"] for item in items), Counter(reply["source"] for reply in replies)
    header = run.origin
    dataset = _dataset_entry(run)
    suite = SUITES.get(dataset["suite"] or "")
    return {
        "format": FORMAT,
        "plotchain": VERSION,
        "created_at": datetime.now(UTC).isoformat(timespec="seconds"),
        "model": run.model.label,
        "take": run.options.take,
        "probe": run.options.probe,
        "endpoint": header.endpoint if header else None,
        "settings": header.settings if header and not header.imported_from else None,
        "dataset": dataset,
        "policy": policy.name,
        "policy_sha256": policy_sha256,
        "complete": len(replies) == len(run.all_requests),
        "stopped": stopped,
        "totals": rates.totals(items),
        "blind_floor": _blind_floor(run, suite, policy, items) if suite else None,
        "replies": {status: statuses[status] for status in get_args(Status)},
        "sources": {source: sources[source] for source in get_args(Source)},
        "retries": retries,
        "strict_json": rates.rate(reply["strict_json"] for reply in replies),
        "latency": rates.latency(items),
        "tokens": {
            "input": _sum_of_known(used["input"] for used in tokens),
            "cached_input": _sum_of_known(used["cached_input"] for used in tokens),
            "output": _sum_of_known(used["output"] for used in tokens),
            "reasoning": _sum_of_known(used["reasoning"] for used in tokens),
        },
        "cost": {
            "usd": _whole_cost([reply["cost_usd"] for reply in replies]),
            "this_run_usd": _whole_cost([reply["cost_usd"] for reply in replies if reply["source"] == "live"]),
        },
        "families": rates.grouped(items, "family", rates.totals),
        "difficulties": rates.grouped(items, "difficulty", rates.totals),
        "diagnosis": {"totals": rates.causes(items), "families": rates.grouped(items, "family", rates.causes)},
        "gate": None,
        "items": items,
    }


def _dataset_entry(run: Run) -> DatasetEntry:
    manifest = run.dataset.manifest or {}
    suite, seed = manifest.get("suite"), manifest.get("seed")
    return {
        "name": "paper" if suite == "paper" else run.dataset.root.resolve().name,
        "sha256": run.dataset.digest,
        "items": len(run.dataset),
        "suite": suite if isinstance(suite, str) else None,
        "seed": seed if isinstance(seed, int) else None,
    }


def _blind_floor(run: Run, suite: Suite, policy: Policy, items: Sequence[ItemEntry]) -> Totals:
    """What constants score on the same items."""
    entries = []
    for item in (run.dataset[entry["id"]] for entry in items if entry["reply"]):
        reply = Reply(blind.answer(suite, item))
        entries.append(scored_entry(item, score_reply(item, reply.text, policy), reply, "computed"))
    return rates.totals(entries)


def _sum_of_known(counts: Iterable[int | None]) -> int | None:
    known = [count for count in counts if count is not None]
    return sum(known) if known else None


def _whole_cost(costs: list[float | None]) -> float | None:
    """A sum with unknown parts would understate the bill."""
    return None if None in costs else float(sum(cost or 0 for cost in costs))

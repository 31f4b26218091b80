"""Builds the report of a run."""

from collections.abc import Sequence
from datetime import UTC, datetime

from plotchain._util.version import VERSION
from plotchain.models.reply import Reply
from plotchain.reporting import rates
from plotchain.reporting.entries import scored_attempt
from plotchain.reporting.schema import FORMAT, DatasetEntry, ItemEntry, Report, Totals
from plotchain.reporting.summaries import summarize
from plotchain.running.plan import Plan
from plotchain.running.replies import CallLog
from plotchain.scoring.policy import Policy
from plotchain.scoring.score import score_reply
from plotchain.suites import blind
from plotchain.suites.catalog import SUITES
from plotchain.suites.suite import Suite


def build_report(plan: Plan, policy: Policy, policy_sha256: str, items: list[ItemEntry], log: CallLog) -> Report:
    """`items` are the selected ones, in dataset order. The gate is added afterwards."""
    header, dataset = plan.origin, _dataset_entry(plan)
    suite = SUITES.get(dataset["suite"] or "")
    answered = [item for item in items if item["passed"] is not None]
    settings = header.settings if header else plan.options.experiment.settings
    return {
        "format": FORMAT,
        "plotchain": VERSION,
        "created_at": datetime.now(UTC).isoformat(timespec="seconds"),
        "model": plan.model.label,
        "take": plan.options.take,
        "probe": plan.options.probe,
        "endpoint": header.endpoint if header else None,
        "settings": dict(settings) or None,
        "dataset": dataset,
        "policy": policy.name,
        "policy_sha256": policy_sha256,
        "complete": len(answered) == len(plan.askable),
        "stopped": log.stop.reason if log.stop else None,
        "caveats": plan.caveats([plan.dataset[item["id"]] for item in answered]),
        "retries": log.retries,
        **summarize(items, log.failed_attempts_usd),
        "blind_floor": _blind_floor(plan, suite, policy, answered) if suite else None,
        "gate": None,
        "items": items,
    }


def _dataset_entry(plan: Plan) -> DatasetEntry:
    manifest = plan.dataset.manifest or {}
    suite, seed = manifest.get("suite"), manifest.get("seed")
    return {
        "name": "paper" if suite == "paper" else plan.dataset.name,
        "sha256": plan.dataset.digest,
        "items": len(plan.dataset),
        "suite": suite if isinstance(suite, str) else None,
        "seed": seed if isinstance(seed, int) else None,
    }


def _blind_floor(plan: Plan, suite: Suite, policy: Policy, answered: Sequence[ItemEntry]) -> Totals:
    """What constants score on the same items."""
    attempts = []
    for item in (plan.dataset[entry["id"]] for entry in answered):
        reply = Reply(blind.answer(suite, item))
        attempts.append(scored_attempt(item, score_reply(item, reply.text, policy), reply, "computed", 0))
    return rates.totals(attempts)

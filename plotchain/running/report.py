"""From replies to the rows of a report, and from those to the report."""

import os
import tempfile
from collections.abc import Sequence
from copy import deepcopy
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from plotchain._util.version import VERSION
from plotchain.dataset.item import Item
from plotchain.dataset.loading import Dataset
from plotchain.models.reply import Reply
from plotchain.reporting import rates
from plotchain.reporting.entries import (
    answered,
    attempts,
    characters_kept,
    is_answered,
    item_entry,
    item_key,
    replies_of,
    reply_ids,
    scored_attempt,
    unanswered_attempt,
)
from plotchain.reporting.naming import public_dataset
from plotchain.reporting.schema import FORMAT, Attempt, Coverage, CoverageKind, DatasetEntry, ItemEntry, Report, Totals
from plotchain.reporting.summaries import summarize
from plotchain.running.options import RunOptions
from plotchain.running.sources.base import Origin, Outcome, Unanswered
from plotchain.scoring.policy import Policy
from plotchain.scoring.score import score_reply
from plotchain.suites import blind
from plotchain.suites.catalog import SUITES
from plotchain.suites.suite import Suite


class Scope(NamedTuple):
    """How a run came to have its items. `unsampled` are those that a sample stands for."""

    unsampled: Sequence[Item]
    is_chosen_by_results: bool = False
    is_decided_early: bool = False


class Reporter:
    """`askable` is the dataset without the items that a probe leaves out."""

    def __init__(self, options: RunOptions, dataset: Dataset, policy: Policy, askable: Sequence[Item]) -> None:
        self._options = options
        self._dataset = dataset
        self._policy = policy
        self._policy_sha256 = policy.digest(dataset)
        self._askable = askable
        self._working_folder = Path.cwd()
        self._blind_counts: dict[str, rates.ItemCounts] = {}

    def entry(self, item: Item, outcomes: Sequence[Outcome], replies_in_run: int = 1) -> ItemEntry:
        characters = characters_kept(replies_in_run)
        entry = item_entry(item, self._policy, [self._attempt(item, outcome, characters) for outcome in outcomes])
        if self._suite and is_answered(entry):  # Now, while calls are in flight, and not anew for each report.
            self._blind_counts[item.id] = self._guess_blindly(self._suite, item)
        return entry

    def _attempt(self, item: Item, outcome: Outcome, characters: int) -> Attempt:
        if isinstance(outcome, Unanswered):
            return unanswered_attempt(outcome.status, outcome.problem)
        reply = outcome.reply
        score = score_reply(item, reply.text, self._policy, ending=reply.ending)
        return scored_attempt(item, score, reply, outcome.source, outcome.cost_usd, characters)

    def report(self, items: list[ItemEntry], origin: Origin, stopped: str | None, scope: Scope) -> Report:
        """`items` are the selected ones, in dataset order. The gate is added afterwards."""
        options = self._options
        return {
            "format": FORMAT,
            "kind": "report",
            "plotchain": VERSION,
            "created_at": datetime.now(UTC).isoformat(timespec="seconds"),
            "label": options.judging.label,
            "model": options.model.label,
            "take": options.asking.take,
            "probe": options.asking.probe,
            "endpoint": origin.endpoint,
            "settings": origin.settings or None,
            "setting_files": origin.setting_files,
            "answered_by": self._other_model(items),
            "replay": options.judging.replay,
            "reply_ids": reply_ids(items),
            "dataset": self._dataset_entry,
            "policy": self._policy.name,
            "policy_sha256": self._policy_sha256,
            "coverage": self._coverage(items, scope),
            "complete": len(answered(items)) == len(self._askable),
            "stopped": stopped and self._without_folders(stopped),
            "caveats": origin.caveats,
            "retries": origin.retries,
            **summarize(items, origin.other_spending),
            "blind_floor": self._blind_floor(answered(items)),
            "gate": None,
            "items": list(map(self._as_stored, items)),
        }

    def _other_model(self, items: Sequence[ItemEntry]) -> str | None:
        """The model that answered, where a provider has sent the requests to another than the one named."""
        versions = {reply["model_version"] for reply in replies_of(items)}
        return ", ".join(sorted(filter(self._options.model.is_another, filter(None, versions)))) or None

    def _coverage(self, items: Sequence[ItemEntry], scope: Scope) -> Coverage:
        accounted_for = {entry["id"] for entry in items} | {item.id for item in scope.unsampled}
        unselected = [item for item in self._askable if item.id not in accounted_for]
        kind: CoverageKind = "whole"
        if scope.is_chosen_by_results:
            kind = "earlier_results"
        elif scope.is_decided_early:
            kind = "decided_early"
        elif scope.unsampled:
            kind = "sample"
        elif unselected:
            kind = "selection"
        return {
            "kind": kind,
            "unsampled": [item_key(item, self._policy) for item in scope.unsampled],
            "unselected": [item_key(item, self._policy) for item in unselected],
        }

    @cached_property
    def _dataset_entry(self) -> DatasetEntry:
        dataset = self._dataset
        manifest = dataset.manifest or {}
        suite = manifest.get("suite")
        seed = manifest.get("seed")
        entry: DatasetEntry = {
            "name": "paper" if suite == "paper" else dataset.name,
            "sha256": dataset.digest,
            "items": len(dataset),
            "suite": suite if isinstance(suite, str) else None,
            "seed": seed if isinstance(seed, int) else None,
            "path": self._dataset_path(),
        }
        return public_dataset(entry)

    @property
    def _suite(self) -> Suite | None:
        return SUITES.get(self._dataset_entry["suite"] or "")

    def _dataset_path(self) -> str | None:
        path = self._options.selection.dataset
        report = self._options.judging.report
        for folder in [self._working_folder, *([report.parent] if report else [])]:
            if path and path.is_relative_to(folder):
                return path.relative_to(folder).as_posix()
        return None

    def _blind_floor(self, items: Sequence[ItemEntry]) -> Totals | None:
        """What constants score on the same items."""
        if self._suite is None:
            return None
        return rates.totals_of([self._blind_counts[entry["id"]] for entry in items])

    def _guess_blindly(self, suite: Suite, item: Item) -> rates.ItemCounts:
        reply = Reply(blind.answer(suite, item))
        score = score_reply(item, reply.text, self._policy)
        return rates.item_counts(scored_attempt(item, score, reply, "computed", 0))

    def _as_stored(self, entry: ItemEntry) -> ItemEntry:
        if is_answered(entry):
            return entry
        stored = deepcopy(entry)
        for attempt in (stored, *attempts(stored)):
            attempt["problem"] = attempt["problem"] and self._without_folders(attempt["problem"])
        return stored

    def _without_folders(self, message: str) -> str:
        """A report is committed and uploaded, so its paths do not tell where the project lies on this machine."""
        for folder in self._own_folders:
            message = message.replace(folder, "")
        return message

    @cached_property
    def _own_folders(self) -> list[str]:
        """The folders that hold the run's files. Within the working folder, that alone is left out."""
        outer = [self._options.asking.cassettes.absolute().parent, self._dataset.root.resolve().parent]
        outside = [folder for folder in outer if not folder.is_relative_to(self._working_folder)]
        folders = [self._working_folder, *outside, Path.home(), Path(tempfile.gettempdir())]
        return sorted((f"{folder}{os.sep}" for folder in folders if folder != folder.parent), key=len, reverse=True)

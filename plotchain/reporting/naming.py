"""What a run is called, and what of its settings and its dataset may be shown."""

from typing import Any

from plotchain._util.text import sha256
from plotchain.dataset.manifest import PUBLIC_SEED
from plotchain.models.names import DEFAULT_TAKE
from plotchain.reporting.schema import DatasetEntry, Report

PROMPT_TEXTS = ("system", "prompt_template")
EXPERIMENT = (*PROMPT_TEXTS, "preprocess")


def run_name(report: Report) -> str:
    return name_of(report["label"], report["model"], report["take"], report["probe"])


def name_of(label: str | None, model: str, take: str, probe: str | None) -> str:
    variant = ", ".join(filter(None, (None if take == DEFAULT_TAKE else take, probe)))
    return label or (f"{model} ({variant})" if variant else model)


def public_dataset(dataset: DatasetEntry) -> DatasetEntry:
    """Without a private seed, from which anyone could draw the whole suite."""
    return {**dataset, "seed": PUBLIC_SEED if dataset["seed"] == PUBLIC_SEED else None}


def settings_without_texts(settings: dict[str, Any] | None, files: dict[str, str]) -> dict[str, Any] | None:
    """For what is committed or posted: a user's prompts are their own, so a file's name and a digest stand for each."""
    if settings is None:
        return None
    shown = dict(settings)
    for name in PROMPT_TEXTS:
        if isinstance(text := settings.get(name), str):
            shown[name] = {"file": files.get(name), "sha256": sha256(text)[:16]}
    return shown


def setting_changes(now: Report, before: Report) -> list[str]:
    """The names of the settings that differ, where both runs know theirs."""
    own = _comparable_settings(now)
    other = _comparable_settings(before)
    both_are_hosted = "temperature" in own and "temperature" in other
    names = own.keys() | other.keys() if both_are_hosted else {*EXPERIMENT, "fingerprint"}
    return sorted(name for name in names if own.get(name) != other.get(name))


def _comparable_settings(report: Report) -> dict[str, Any]:
    settings = settings_without_texts(report["settings"], {}) or {}
    for name in PROMPT_TEXTS:
        if isinstance(settings.get(name), dict):
            settings[name] = settings[name].get("sha256")  # The same text in another file is the same setting.
    return settings

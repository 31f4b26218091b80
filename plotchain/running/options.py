"""The options of a run, checked."""

import json
import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from plotchain._util.errors import PlotChainError
from plotchain._util.reading import to_number
from plotchain._util.text import quoted, suggestion
from plotchain.models.names import DEFAULT_TAKE, Model
from plotchain.models.settings import DEFAULT_OUTPUT_CAP, Settings, merged
from plotchain.running.flags import DEFAULT_MAX_WAIT_S, DEFAULT_TIMEOUT_S
from plotchain.running.request import PROBES

_OWN_FIELDS = ("model", "input", "messages", "contents", "stream", "background")


@dataclass(frozen=True)
class RunOptions:
    model: Model
    endpoint: str | None
    key_variable: str | None
    dataset: Path | None
    cassettes: Path
    take: str
    probe: str | None
    families: tuple[str, ...]
    difficulties: tuple[str, ...]
    shard: tuple[int, int]
    settings: Settings
    timeout_s: float
    max_wait_s: float
    rpm: float | None
    max_cost: float | None
    dry_run: bool
    replay: bool
    policy: str
    report: Path | None
    page: bool
    baseline: Path | None
    max_drop: float | None
    min_pass_rate: float | None

    @classmethod
    def parse(cls, given: Mapping[str, Any]) -> "RunOptions":
        for option, value in given.items():
            # An unset shell variable must not turn a gate off, or send a key to the default host.
            if not str(value).strip() or (isinstance(value, list) and not all(part.strip(" ,") for part in value)):
                raise PlotChainError(f"{option} is empty")
        if (probe := given.get("--probe")) not in (None, *PROBES):
            raise PlotChainError(f"unknown --probe {quoted(probe)}; {suggestion(str(probe), PROBES)}")
        if "--max-drop" in given and "--baseline" not in given:
            raise PlotChainError("--max-drop needs a --baseline to drop from")
        model = Model.parse(given.get("--model", "reference"))
        max_wait = _number(given, "--max-wait", 0)
        return cls(
            model=model,
            endpoint=given.get("--endpoint"),
            key_variable=given.get("--api-key-env"),
            dataset=_path(given, "--dataset"),
            cassettes=_path(given, "--cassettes") or Path("cassettes").absolute(),
            take=given.get("--take", DEFAULT_TAKE),
            probe=probe,
            families=tuple(given.get("--family", ())),
            difficulties=tuple(given.get("--difficulty", ())),
            shard=_shard(given.get("--shard", "1/1")),
            settings=_settings(given, model),
            timeout_s=_number(given, "--call-timeout", 0.001, 86_400) or DEFAULT_TIMEOUT_S,
            max_wait_s=DEFAULT_MAX_WAIT_S if max_wait is None else max_wait,
            rpm=_number(given, "--rpm", 0.001),
            max_cost=_number(given, "--max-cost", 0),
            dry_run="--dry-run" in given,
            replay="--replay" in given,
            policy=given.get("--policy", "plotread"),
            report=_path(given, "--report"),
            page="--no-page" not in given,
            baseline=_path(given, "--baseline"),
            max_drop=_number(given, "--max-drop", 0, 100),
            min_pass_rate=_number(given, "--min-pass-rate", 0, 100),
        )


def _path(given: Mapping[str, Any], option: str) -> Path | None:
    # Absolute, since a user's function may change the working folder.
    return Path(given[option]).expanduser().absolute() if option in given else None


def _number(given: Mapping[str, Any], option: str, lowest: float, highest: float = math.inf) -> float | None:
    if option not in given:
        return None
    number = to_number(given[option])
    if number is None or not lowest <= number <= highest:
        wanted = f"of {lowest:g} or more" if highest == math.inf else f"from {lowest:g} to {highest:g}"
        raise PlotChainError(f"{option} must be a number {wanted}, not {quoted(given[option])}")
    return number


def _shard(written: str) -> tuple[int, int]:
    found = re.fullmatch(r"(\d{1,9})/(\d{1,9})", written)
    if not found or not 1 <= int(found[1]) <= int(found[2]):
        raise PlotChainError(f"--shard must be I/N with I from 1 to N, such as 1/4, not {quoted(written)}")
    return int(found[1]), int(found[2])


def _settings(given: Mapping[str, Any], model: Model) -> Settings:
    detail = given.get("--image-detail")
    if model.provider == "anthropic" and detail not in (None, "original"):
        raise PlotChainError("Anthropic has no levels of image detail; --image-detail=original forbids downscaling")
    return Settings(
        temperature=None if given.get("--temperature") == "none" else _number(given, "--temperature", 0) or 0.0,
        max_output_tokens=int(_number(given, "--max-output-tokens", 1) or DEFAULT_OUTPUT_CAP),
        reasoning_effort=given.get("--reasoning-effort"),
        image_detail=detail,
        structured_output="--structured-output" in given,
        extra=_extra_fields(given.get("--extra", [])),
    )


def _extra_fields(assignments: list[str]) -> dict[str, Any]:
    extra: dict[str, Any] = {}
    for assignment in assignments:
        path, equals, written = assignment.partition("=")
        keys = path.strip().split(".")
        if not equals or not all(keys):
            raise PlotChainError("--extra must be FIELD=JSON, such as --extra=top_p=0.9")
        if keys[0] in _OWN_FIELDS:
            raise PlotChainError(f"--extra cannot set {quoted(keys[0])}")
        try:
            value = json.loads(written, parse_constant=str)
        except (ValueError, RecursionError):
            if written.lstrip().startswith(("{", "[")):
                raise PlotChainError(f"the value of --extra {quoted(path)} is not valid JSON") from None
            value = written
        for key in reversed(keys):
            value = {key: value}
        extra = merged(extra, value, keep_nulls=True)
    return extra

"""The options of a run, checked."""

import json
import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from plotchain._util.errors import PlotChainError
from plotchain._util.installation import frozen_suite
from plotchain._util.reading import to_number
from plotchain._util.text import quoted, suggestion
from plotchain.models.names import DEFAULT_TAKE, Model
from plotchain.models.settings import DEFAULT_OUTPUT_CAP, Settings, merged
from plotchain.running.experiment import Experiment
from plotchain.running.flags import DEFAULT_MAX_WAIT_S, DEFAULT_TIMEOUT_S
from plotchain.running.request import PROBES
from plotchain.suites.catalog import DEFAULT_SUITE, suite_named

_OWN_FIELDS = ("model", "input", "messages", "contents", "stream", "background")
_NOT_FOR_ANSWERS = ("--repeats", "--probe", "--system", "--prompt-template", "--preprocess")
_MOST_THREADS = 1024
_MOST_REPEATS = 1000


@dataclass(frozen=True)
class RunOptions:
    model: Model
    function: Callable[..., Any] | None  # where `evaluate` was given one in place of a name
    answers: Path | None
    endpoint: str | None
    key_variable: str | None
    dataset: Path
    cassettes: Path
    take: str
    probe: str | None
    families: tuple[str, ...]
    difficulties: tuple[str, ...]
    shard: tuple[int, int]
    repeats: int
    settings: Settings
    experiment: Experiment
    concurrency: int | None
    timeout_s: float
    max_wait_s: float
    rpm: float | None
    max_cost: float | None
    price: tuple[float, float] | None
    dry_run: bool
    replay: bool
    policy: str
    report: Path | None
    page: bool
    baseline: Path | None
    max_drop: float | None
    min_pass_rate: float | None
    max_error_ratio: float | None
    allow_changed_function: bool

    @classmethod
    def parse(cls, given: Mapping[str, Any], function: Callable[..., Any] | None = None) -> "RunOptions":
        for option, value in given.items():
            # An unset shell variable must not turn a gate off, or send a key to the default host.
            if not str(value).strip() or (isinstance(value, list) and not all(part.strip(" ,") for part in value)):
                raise PlotChainError(f"{option} is empty")
        if (probe := given.get("--probe")) not in (None, *PROBES):
            raise PlotChainError(f"unknown --probe {quoted(probe)}; {suggestion(str(probe), PROBES)}")
        if "--max-drop" in given and "--baseline" not in given:
            raise PlotChainError("--max-drop needs a --baseline to drop from")
        if "--max-error-ratio" in given and "--baseline" not in given:
            raise PlotChainError("--max-error-ratio needs a --baseline to compare errors with")
        model, answers = _model(given, function)
        max_wait = _number(given, "--max-wait", 0)
        return cls(
            model=model,
            function=function,
            answers=answers,
            endpoint=given.get("--endpoint"),
            key_variable=given.get("--api-key-env"),
            dataset=_dataset(given),
            cassettes=_path(given, "--cassettes") or Path("cassettes").absolute(),
            take=given.get("--take", DEFAULT_TAKE),
            probe=probe,
            families=tuple(given.get("--family", ())),
            difficulties=tuple(given.get("--difficulty", ())),
            shard=_shard(given.get("--shard", "1/1")),
            repeats=_whole(given, "--repeats", _MOST_REPEATS) or 1,
            settings=_settings(given, model),
            experiment=Experiment.read(
                _path(given, "--system"), _path(given, "--prompt-template"), given.get("--preprocess")
            ),
            concurrency=_whole(given, "--concurrency", _MOST_THREADS),
            timeout_s=_number(given, "--call-timeout", 0.001, 86_400) or DEFAULT_TIMEOUT_S,
            max_wait_s=DEFAULT_MAX_WAIT_S if max_wait is None else max_wait,
            rpm=_number(given, "--rpm", 0.001),
            max_cost=_number(given, "--max-cost", 0),
            price=_price(given.get("--price")),
            dry_run="--dry-run" in given,
            replay="--replay" in given,
            policy=given.get("--policy", "plotread"),
            report=_path(given, "--report"),
            page="--no-page" not in given,
            baseline=_path(given, "--baseline"),
            max_drop=_number(given, "--max-drop", 0, 100),
            min_pass_rate=_number(given, "--min-pass-rate", 0, 100),
            max_error_ratio=_number(given, "--max-error-ratio", 1),
            allow_changed_function="--allow-changed-function" in given,
        )


def _model(given: Mapping[str, Any], function: Callable[..., Any] | None) -> tuple[Model, Path | None]:
    """With the file of an `answers:` model."""
    if function:
        named = function if hasattr(function, "__qualname__") else type(function)
        return Model("python", f"{named.__module__}:{named.__qualname__}"), None
    provider, _, file = given.get("--model", "reference").strip().partition(":")
    if provider != "answers" or not file:
        return Model.parse(given.get("--model", "reference")), None
    if unfit := [option for option in _NOT_FOR_ANSWERS if option in given]:
        raise PlotChainError(f"{unfit[0]} does not apply to answers that are given already")
    return Model(provider, Path(file).name), Path(file).expanduser().absolute()


def _dataset(given: Mapping[str, Any]) -> Path:
    if "--suite" in given and "--dataset" in given:
        raise PlotChainError("--suite and --dataset both say what to run; give one of them")
    return _path(given, "--dataset") or frozen_suite(suite_named(given.get("--suite", DEFAULT_SUITE.name)).name)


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


def _whole(given: Mapping[str, Any], option: str, highest: int) -> int | None:
    if option not in given:
        return None
    number = to_number(given[option])
    if number is None or not number.is_integer() or not 1 <= number <= highest:
        raise PlotChainError(f"{option} must be a whole number from 1 to {highest}, not {quoted(given[option])}")
    return int(number)


def _price(written: str | None) -> tuple[float, float] | None:
    if written is None:
        return None
    match [to_number(part.strip().removeprefix("$")) for part in written.split(",")]:
        case [float(price_in), float(price_out)] if min(price_in, price_out) >= 0:
            return price_in, price_out
    raise PlotChainError(f"--price must be IN,OUT in dollars per million tokens, such as 2.5,10, not {quoted(written)}")


def _shard(written: str) -> tuple[int, int]:
    found = re.fullmatch(r"(\d{1,9})/(\d{1,9})", written)
    if not found or not 1 <= int(found[1]) <= int(found[2]):
        raise PlotChainError(f"--shard must be I/N with I from 1 to N, such as 1/4, not {quoted(written)}")
    return int(found[1]), int(found[2])


def _settings(given: Mapping[str, Any], model: Model) -> Settings:
    settings = Settings(
        temperature=None if given.get("--temperature") == "none" else _number(given, "--temperature", 0) or 0.0,
        max_output_tokens=int(_number(given, "--max-output-tokens", 1) or DEFAULT_OUTPUT_CAP),
        reasoning_effort=given.get("--reasoning-effort"),
        image_detail=given.get("--image-detail"),
        structured_output="--structured-output" in given,
        extra=_extra_fields(given.get("--extra", [])),
    )
    model.check_settings(settings)
    return settings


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

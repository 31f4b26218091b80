"""The options of a run. Each is declared here once, and is then a flag of pytest and a keyword of `evaluate`."""

import json
import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from plotchain._util.errors import PlotChainError
from plotchain._util.options import (
    Given,
    absolute_path,
    flag_of,
    number,
    one_of,
    option,
    options_of,
    read,
    switch,
    whole_number,
)
from plotchain._util.reading import to_number
from plotchain._util.text import quoted
from plotchain.models.names import DEFAULT_TAKE, MODEL_SPELLINGS, Model
from plotchain.models.settings import DEFAULT_MAX_TURNS, DEFAULT_OUTPUT_CAP, DEFAULT_TIMEOUT_S, Settings, merged
from plotchain.models.trace import ZOOM
from plotchain.reporting.gate.limits import GateLimits
from plotchain.running.request import PROBES
from plotchain.running.selection import Selection

DEFAULT_MAX_WAIT_S = 90
ANSWER_SHEET = "answers"
_OWN_BODY_FIELDS = ("model", "input", "messages", "contents", "stream", "background")
# The function's name is one that every vendor takes.
_TOOL_TARGET = re.compile(r"[\w.]+:(\w+\.)*[A-Za-z_][A-Za-z0-9_]{0,63}")
_MOST_TURNS = 100
_MOST_THREADS = 1024
_MOST_REPEATS = 1000
_MOST_TOKENS = 10**9
_SECONDS_A_DAY = 86_400


def _price(text: str) -> tuple[float, float]:
    match [to_number(part.strip().removeprefix("$")) for part in text.split(",")]:
        case [float(price_in), float(price_out)] if min(price_in, price_out) >= 0:
            return price_in, price_out
    raise ValueError("IN,OUT in dollars per million tokens, such as 2.5,10")


def _function_name(text: str) -> str:
    if not re.fullmatch(r"[\w.]+:[\w.]+", text):
        raise ValueError("written module:function")
    return text


def _tools(text: str) -> tuple[str, ...]:
    """Sorted, since their order must not make another take."""
    targets = sorted({part.strip() for part in text.split(",")} - {""})
    if not all(target == ZOOM or _TOOL_TARGET.fullmatch(target) for target in targets):
        raise ValueError("zoom or module:function, or several with commas between")
    own_names = [tool_name(target) for target in targets]
    for name in own_names:
        if own_names.count(name) > 1:
            raise PlotChainError(f"--tools has two tools named {quoted(name)}; rename one")
    return tuple(targets)


def tool_name(target: str) -> str:
    """What the model calls it."""
    return re.split(r"[:.]", target)[-1]


def _body_field(text: str) -> dict[str, Any]:
    """From `a.b=1` to `{"a": {"b": 1}}`. No message shows the value, which may be a key."""
    path, equals, written = text.partition("=")
    keys = path.strip().split(".")
    if not equals or not all(keys):
        raise PlotChainError("--extra must be FIELD=JSON, such as --extra=top_p=0.9")
    if keys[0] in _OWN_BODY_FIELDS:
        raise PlotChainError(f"--extra cannot set {quoted(keys[0])}")
    value: Any
    try:
        value = json.loads(written, parse_constant=str)
    except (ValueError, RecursionError):
        if written.lstrip().startswith(("{", "[")):
            raise PlotChainError(f"the value of --extra {quoted(path)} is not valid JSON") from None
        value = written
    for key in reversed(keys[1:]):
        value = {key: value}
    return {keys[0]: value}


@dataclass(frozen=True)
class Asking:
    """Whom to ask, and which recording holds the replies."""

    model: str = option("NAME", MODEL_SPELLINGS, str.strip, default="reference")
    endpoint: str | None = option("URL", "the provider's base URL")
    api_key_env: str | None = option("VARIABLE", "the environment variable that holds the key")
    cassettes: Path = option("DIR", "default: cassettes", absolute_path, default=Path("cassettes"))
    take: str = option("NAME", "another recording of the same model", default=DEFAULT_TAKE)
    probe: str | None = option("NAME", " or ".join(PROBES), one_of(*PROBES))
    repeats: int = option("N", "ask each item N times", whole_number(_MOST_REPEATS), default=1)
    fingerprint: tuple[str, ...] = option(
        "VALUE", "a file, folder or text that also makes this model what it is; may be repeated", repeatable=True
    )
    allow_changed_function: bool = switch("use recorded replies although your code has changed since")


@dataclass(frozen=True)
class Prompting:
    """A user's own changes to the prompt and the picture."""

    system: Path | None = option("FILE", "a system prompt", absolute_path)
    prompt_template: Path | None = option("FILE", "text to send around {prompt}", absolute_path)
    preprocess: str | None = option(
        "MODULE:FUNCTION", "takes an image's bytes and returns those to send", _function_name
    )


@dataclass(frozen=True)
class Sending:
    """The settings of a request to a hosted model."""

    temperature: float | None = option(
        "T",
        "a number, or none to send none (default: 0, where the model heeds it)",
        number(0),
        default=0.0,
        takes_none=True,
    )
    max_output_tokens: int = option(
        "N",
        f"the output cap, thinking included (default: {DEFAULT_OUTPUT_CAP})",
        whole_number(_MOST_TOKENS),
        default=DEFAULT_OUTPUT_CAP,
    )
    reasoning_effort: str | None = option("LEVEL", "passed to the provider, such as low or high")
    image_detail: str | None = option("LEVEL", "low, high, auto or original for OpenAI; low, medium or high for Gemini")
    structured_output: bool = switch("have the provider enforce the JSON schema")
    extra: tuple[dict[str, Any], ...] = option(
        "FIELD=JSON", "another field of the request body; dots nest; may be repeated", _body_field, repeatable=True
    )

    def settings(self) -> Settings:
        extra: dict[str, Any] = {}
        for body_field in self.extra:
            extra = merged(extra, body_field, keep_nulls=True)
        values: dict[str, Any] = vars(self) | {"extra": extra}
        return Settings(**values)


@dataclass(frozen=True)
class Tooling:
    """What a hosted model may do before it answers."""

    tools: tuple[str, ...] = option("LIST", "tools that the model may call: zoom, or module:function", _tools, ())
    max_turns: int = option(
        "N",
        f"with --tools, the most requests for one reply (default: {DEFAULT_MAX_TURNS})",
        whole_number(_MOST_TURNS),
        default=DEFAULT_MAX_TURNS,
    )


@dataclass(frozen=True)
class Calling:
    """How fast and how long to call, and at what cost. None of it changes a reply."""

    concurrency: int | None = option(
        "N", "calls in flight (default: the number given with -n, or 1; 8 for record)", whole_number(_MOST_THREADS)
    )
    call_timeout: float = option(
        "SECONDS",
        f"for one attempt (default: {DEFAULT_TIMEOUT_S})",
        number(0.001, _SECONDS_A_DAY),
        default=DEFAULT_TIMEOUT_S,
    )
    max_wait: float = option(
        "SECONDS",
        f"how long to go on retrying one call (default: {DEFAULT_MAX_WAIT_S})",
        number(0),
        default=DEFAULT_MAX_WAIT_S,
    )
    rpm: float | None = option("N", "requests a minute, for the whole run", number(0.001))
    max_cost: float | None = option("USD", "stop before this run spends more", number(0))
    price: tuple[float, float] | None = option("IN,OUT", "dollars per million input and output tokens", _price)
    dry_run: bool = switch("print the number of calls and their estimated cost, and make none")


@dataclass(frozen=True)
class Judging:
    replay: bool = switch("use cassettes only, never the network")
    policy: str = option("NAME", "plotread (default), strict or a TOML file", default="plotread")
    report: Path | None = option(
        "FILE", "default: reports/<model>.json; the page and the Markdown summary go beside it", absolute_path
    )
    label: str | None = option("TEXT", "the run's name in reports, pages and comparisons", str.strip)
    no_page: bool = switch("write no HTML page")
    baseline: Path | None = option("REPORT", "pass only if the run is shown to be no worse than this", absolute_path)


RECORDING_OPTIONS = options_of(Selection, Asking, Prompting, Sending, Tooling, Calling)
# Those that can change a reply. A recording keeps to one value of each.
RECORDED_SETTINGS = ["endpoint", *(own.keyword for own in options_of(Sending, Prompting, Tooling)), "fingerprint"]
ALL_OPTIONS = RECORDING_OPTIONS + options_of(Judging, GateLimits)


class RunOptions(NamedTuple):
    model: Model
    function: Callable[..., Any] | None  # where `evaluate` was given one in place of a name
    selection: Selection
    asking: Asking
    prompting: Prompting
    sending: Sending
    tooling: Tooling
    tool_functions: Mapping[str, Callable[..., Any]]  # those of the tools that `evaluate` was given as objects
    calling: Calling
    judging: Judging
    limits: GateLimits
    given: frozenset[str]  # the keywords of the options that the user set

    @classmethod
    def read(
        cls,
        given: Given,
        function: Callable[..., Any] | None = None,
        tool_functions: Mapping[str, Callable[..., Any]] | None = None,
    ) -> "RunOptions":
        asking = read(Asking, given)
        options = cls(
            model=_model_of_function(function) if function else _model_named(asking.model),
            function=function,
            selection=read(Selection, given),
            asking=asking,
            prompting=read(Prompting, given),
            sending=read(Sending, given),
            tooling=read(Tooling, given),
            tool_functions=tool_functions or {},
            calling=read(Calling, given),
            judging=read(Judging, given),
            limits=GateLimits.read(given, has_baseline="baseline" in given),
            given=frozenset(given),
        )
        options._check_all_apply()
        options.model.check_settings(options.sending.settings())
        options._check_tools_apply()
        return options

    @property
    def is_gated(self) -> bool:
        return self.judging.baseline is not None or self.limits.min_pass_rate is not None

    @property
    def code_targets(self) -> list[str]:
        """The user's functions that the run imports, each written module:function."""
        targets = [self.prompting.preprocess] if self.prompting.preprocess else []
        if self.model.provider == "python" and not self.function:
            targets.append(self.model.name)
        return targets + [tool for tool in self.tooling.tools if tool != ZOOM and tool not in self.tool_functions]

    @property
    def tool_settings(self) -> dict[str, Any]:
        """Nothing without tools, so that such a recording has the header that it always had."""
        if self.given.isdisjoint(own.keyword for own in options_of(Tooling)):
            return {}
        return {"tools": list(self.tooling.tools), "max_turns": self.tooling.max_turns}

    def _check_tools_apply(self) -> None:
        if not self.tool_settings:
            return
        if not self.model.service:
            flag = "--tools" if self.tooling.tools else "--max-turns"
            remedy = "leave it out"
            if self.model.provider == "python":
                remedy = "let the function run its own tools, and show them with Response(trace=)"
            raise PlotChainError(f"{flag} needs a model behind an API, not {quoted(self.model.label)}; {remedy}")
        if not (self.tooling.tools or self.judging.replay):
            raise PlotChainError("--max-turns needs --tools, such as --tools=zoom")
        self.model.check_takes_tools(self.sending.settings())

    def _check_all_apply(self) -> None:
        """A setting that was given must hold, so one that this kind of model would ignore is refused."""
        if self.model.service:
            return
        ignored = ["endpoint", *(own.keyword for own in options_of(Sending))]
        if self.model.provider != "python":
            ignored += ["fingerprint"]
        if self.model.provider == ANSWER_SHEET:
            ignored += ["repeats", "probe", *(own.keyword for own in options_of(Prompting))]
        for keyword in ignored:
            if keyword in self.given:
                raise PlotChainError(f"{flag_of(keyword)} does not apply to {quoted(self.model.label)}; leave it out")


def _model_named(written: str) -> Model:
    provider, _, file = written.partition(":")
    if provider == ANSWER_SHEET and file:
        return Model(provider, os.path.basename(file))
    return Model.parse(written)


def _model_of_function(function: Callable[..., Any]) -> Model:
    named = function if hasattr(function, "__qualname__") else type(function)
    return Model("python", f"{named.__module__}:{named.__qualname__}")

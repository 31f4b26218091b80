"""The shape of the JSON report. docs/formats.md explains each key.

Keys that the first release did not write are `NotRequired`. `load_report` adds those that follow from its answers.
"""

from typing import Any, Literal, NotRequired

from typing_extensions import TypedDict  # pydantic cannot check the standard library's before Python 3.12.

from plotchain.scoring.diagnosis import Cause, Mistake

FORMAT = 1

Status = Literal["ok", "empty", "truncated", "refused", "unparsable", "error", "missing"]
Source = Literal["live", "replayed", "computed"]
Verdict = Literal["pass", "regressed", "incomplete"]


# A whole number, except under --repeats: an item that passes two times of three counts as two thirds.
Count = int | float


class Rate(TypedDict):
    passed: Count
    total: int
    rate: float | None
    ci95: list[float] | None


class Totals(TypedDict):
    items: Rate
    fields: Rate
    final_fields: Rate
    checkpoint_fields: Rate
    items_all_checkpoints: Rate
    items_all_fields: Rate


class FieldEntry(TypedDict):
    truth: float | None
    answer: float | None
    passed: bool
    allowed: tuple[float, float] | None
    checkpoint: bool
    derived: bool
    cause: Cause | None
    wrong_reads: bool
    error: NotRequired[float | None]
    mistake: NotRequired[Mistake | None]
    abstained: NotRequired[bool]


class Tokens(TypedDict):
    input: int | None
    cached_input: int | None
    output: int | None
    reasoning: int | None


class ReplyEntry(TypedDict):
    text: str
    source: Source
    strict_json: bool
    finish_reason: str | None
    model_version: str | None
    temperature: float | None
    recorded_at: str | None
    latency_s: float | None
    tokens: Tokens
    cost_usd: float | None


class Attempt(TypedDict):
    """What came of asking once."""

    status: Status
    passed: bool | None
    fields: dict[str, FieldEntry]
    reply: ReplyEntry | None
    problem: str | None


class ItemEntry(Attempt):
    """Of several repeats, the row itself is the first without a reply, or else the first that failed."""

    id: str
    family: str
    difficulty: str
    level: NotRequired[int]
    look: NotRequired[str]
    sha256: NotRequired[str]
    limits_sha256: NotRequired[str]
    repeats: NotRequired[list[Attempt]]


class DatasetEntry(TypedDict):
    name: str
    sha256: str
    items: int
    suite: str | None
    seed: int | None


class Causes(TypedDict):
    perception: int
    reasoning: int
    both: int
    no_answer: int
    invented: NotRequired[int]
    format: NotRequired[int]
    mistakes: NotRequired[dict[Mistake, int]]
    right_on_wrong_reads: int
    derived_fields: Rate


class Diagnosis(TypedDict):
    totals: Causes
    families: dict[str, Causes]


class Latency(TypedDict):
    mean_s: float | None
    mean_per_field_s: float | None
    median_s: float | None
    p95_s: float | None


class Cost(TypedDict):
    usd: float | None
    this_run_usd: float | None
    failed_attempts_usd: NotRequired[float]


class ErrorSizes(TypedDict):
    fields: int
    median_error: float | None
    p90_error: float | None
    bias: float | None


class ScaledRate(TypedDict):
    scale: float
    items: float | None
    final_fields: float | None


class Precision(ErrorSizes):
    pass_rates: list[ScaledRate]
    families: dict[str, ErrorSizes]


class Share(TypedDict):
    count: int
    total: int
    rate: float | None


class AbsentValues(TypedDict):
    invented: Share
    abstained: Share


class Stability(TypedDict):
    repeats: int
    mean_pass_rate: float | None
    pass_every_time: Rate
    flaky: list[str]


class Caveat(TypedDict):
    message: str
    blocks_gate: bool


class ErrorRatio(TypedDict):
    items: int
    ratio: float
    ci95: list[float] | None
    p: float
    significant: bool


class DatasetChanges(TypedDict):
    added: int
    changed: int
    removed: int


class PairedTest(TypedDict):
    items: int
    lost: Count
    gained: Count
    change_points: float
    ci95_points: list[float]
    p: float
    significant: bool


class Change(PairedTest):
    alpha: float


class Gate(TypedDict):
    verdict: Verdict
    reasons: list[str]
    max_drop: float | None
    min_pass_rate: float | None
    baseline: NotRequired[str]
    overall: NotRequired[Change]
    families: NotRequired[dict[str, Change]]
    worst_families: NotRequired[list[str]]
    lost: NotRequired[list[str]]
    gained: NotRequired[list[str]]
    lost_to_non_answers: NotRequired[dict[str, int]]
    unpaired: NotRequired[int]
    detectable_drop_points: NotRequired[float | None]
    max_error_ratio: NotRequired[float | None]
    cautions: NotRequired[list[str]]
    precision: NotRequired[ErrorRatio | None]
    checkpoints: NotRequired[Change | None]
    dataset_changes: NotRequired[DatasetChanges]
    setting_changes: NotRequired[list[str]]


class Summaries(TypedDict):
    """The part of a report that follows from its items."""

    totals: Totals
    replies: dict[Status, int]
    sources: dict[Source, int]
    strict_json: Rate
    latency: Latency
    tokens: Tokens
    cost: Cost
    families: dict[str, Totals]
    difficulties: dict[str, Totals]
    diagnosis: Diagnosis
    looks: NotRequired[dict[str, Totals]]
    precision: NotRequired[Precision]
    absent_values: NotRequired[AbsentValues]
    stability: NotRequired[Stability]


class Report(Summaries):
    format: int
    plotchain: str
    created_at: str
    model: str
    take: str
    probe: str | None
    endpoint: str | None
    settings: dict[str, Any] | None
    dataset: DatasetEntry
    policy: str
    policy_sha256: str
    complete: bool
    stopped: str | None
    caveats: NotRequired[list[Caveat]]
    retries: int
    blind_floor: Totals | None
    gate: Gate | None
    items: list[ItemEntry]

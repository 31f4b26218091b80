"""The shape of the JSON report. docs/formats.md explains each key."""

from typing import Any, Literal, NotRequired

from typing_extensions import TypedDict  # pydantic cannot check the standard library's before Python 3.12.

from plotchain.scoring.diagnosis import Cause

FORMAT = 1

Status = Literal["ok", "empty", "truncated", "refused", "unparsable", "error", "missing"]
Source = Literal["live", "replayed", "computed"]
Verdict = Literal["pass", "regressed", "incomplete"]


class Rate(TypedDict):
    passed: int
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


class ItemEntry(TypedDict):
    id: str
    family: str
    difficulty: str
    status: Status
    passed: bool | None
    fields: dict[str, FieldEntry]
    reply: ReplyEntry | None
    problem: str | None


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


class PairedTest(TypedDict):
    items: int
    lost: int
    gained: int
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


class Report(TypedDict):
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
    totals: Totals
    blind_floor: Totals | None
    replies: dict[Status, int]
    sources: dict[Source, int]
    retries: int
    strict_json: Rate
    latency: Latency
    tokens: Tokens
    cost: Cost
    families: dict[str, Totals]
    difficulties: dict[str, Totals]
    diagnosis: Diagnosis
    gate: Gate | None
    items: list[ItemEntry]

"""The shape of the JSON report. docs/formats.md explains each key.

`load_report` upgrades what an earlier release wrote, so all other code can count on every key.
"""

from typing import Any, Literal, NotRequired

from typing_extensions import TypedDict  # pydantic cannot check the standard library's before Python 3.12.

from plotchain.dataset.curves.axes import Point, Points, Shape
from plotchain.models.trace import Step
from plotchain.scoring.diagnosis import Cause, Mistake

FORMAT = 1

Status = Literal["ok", "empty", "truncated", "refused", "unparsable", "error", "missing"]
Source = Literal["live", "replayed", "computed"]
Verdict = Literal["pass", "regressed", "incomplete"]
CoverageKind = Literal["whole", "selection", "sample", "decided_early", "earlier_results"]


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


class MissEntry(TypedDict):
    truth: Point
    answer: Point


class CurveEntry(TypedDict):
    """The tolerance and the distances are shares of the axes. `miss` has the two ends of the largest gap."""

    shape: Shape
    x_axis: dict[str, Any]
    y_axis: dict[str, Any]
    x_unit: str
    unit: str
    tolerance: float
    distance: float | None
    typical_distance: float | None
    miss: MissEntry | None
    summary: str


class FieldEntry(TypedDict):
    """Only a curve has the key `curve`. In a baseline that is None, and the curve's lists of points are empty."""

    truth: float | Points | None
    answer: float | Points | None
    passed: bool
    allowed: tuple[float, float] | None
    checkpoint: bool
    derived: bool
    cause: Cause | None
    wrong_reads: bool
    error: float | None
    mistake: Mistake | None
    abstained: bool
    curve: NotRequired[CurveEntry | None]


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
    picture_shrunk_to: list[int] | None
    recorded_at: str | None
    latency_s: float | None
    tokens: Tokens
    cost_usd: float | None
    trace: list[Step]


class Attempt(TypedDict):
    """What came of asking once."""

    status: Status
    passed: bool | None
    fields: dict[str, FieldEntry]
    reply: ReplyEntry | None
    problem: str | None


class ItemKey(TypedDict):
    """What finds an item in another run. The first release stored no digests."""

    id: str
    sha256: str | None
    limits_sha256: str | None


class ItemEntry(Attempt, ItemKey):
    """Of several repeats, the row itself is the first without a reply, or else the first that failed."""

    family: str
    difficulty: str
    level: int | None
    look: str | None
    repeats: NotRequired[list[Attempt]]


class Coverage(TypedDict):
    """Which of its dataset's items a run is about. `unselected` is None where an earlier release did not say."""

    kind: CoverageKind
    unsampled: list[ItemKey]
    unselected: list[ItemKey] | None


class DatasetEntry(TypedDict):
    name: str
    sha256: str
    items: int
    suite: str | None
    seed: int | None  # Only a public one: any other would give back a private suite.
    path: str | None  # From the working folder or the report's, if it lies in one of them.


class Causes(TypedDict):
    perception: int
    reasoning: int
    both: int
    no_answer: int
    invented: int
    format: int
    mistakes: dict[Mistake, int]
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
    failed_attempts_usd: float
    unpriced_attempts: int
    unfinished_usd: float | None  # for the turns of conversations that have no reply yet
    resumed_usd: float  # for the turns, in this run's conversations, that an earlier run paid for
    at_least_usd: float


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
    # Where many errors are too small to tell apart, the ratio understates the difference, and these medians show it.
    medians_under_floor: list[float] | None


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
    confidence: float  # of the interval: 0.95, or more where the test shares its false alarms with others


class Change(PairedTest):
    alpha: float


class Evidence(TypedDict):
    """What a gate found against its baseline. Without one, or without a shared item, each is None or empty."""

    baseline: str | None
    setting_changes: list[str]
    dataset_changes: DatasetChanges | None
    unpaired: int
    overall: Change | None
    families: dict[str, Change]
    invented: Change | None
    checkpoints: Change | None
    precision: ErrorRatio | None
    worst_families: list[str]
    lost: list[str]
    gained: list[str]
    lost_to_non_answers: dict[str, int]
    detectable_drop_points: float | None


def no_evidence() -> Evidence:
    return {
        "baseline": None,
        "setting_changes": [],
        "dataset_changes": None,
        "unpaired": 0,
        "overall": None,
        "families": {},
        "invented": None,
        "checkpoints": None,
        "precision": None,
        "worst_families": [],
        "lost": [],
        "gained": [],
        "lost_to_non_answers": {},
        "detectable_drop_points": None,
    }


class EarlyStop(TypedDict):
    """The verdict rests on the first `asked` of the `of` selected items."""

    points: float
    asked: int
    of: int
    saved_usd: float | None


class Gate(Evidence):
    early_stop: EarlyStop | None
    verdict: Verdict
    reasons: list[str]
    cautions: list[str]
    max_drop: float | None
    min_pass_rate: float | None
    max_error_ratio: float | None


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
    looks: dict[str, Totals]
    precision: Precision
    absent_values: AbsentValues
    stability: Stability


class Report(Summaries):
    format: int
    kind: Literal["report", "baseline"]  # An accepted baseline has no replies, causes or costs.
    plotchain: str
    created_at: str
    label: str | None
    model: str
    take: str
    probe: str | None
    endpoint: str | None
    settings: dict[str, Any] | None
    setting_files: dict[str, str]
    answered_by: str | None
    replay: bool
    reply_ids: list[str] | None
    dataset: DatasetEntry
    policy: str
    policy_sha256: str
    coverage: Coverage
    complete: bool
    stopped: str | None
    caveats: list[Caveat]
    retries: int
    blind_floor: Totals | None
    gate: Gate | None
    items: list[ItemEntry]

"""What a trend says, in sentences and as a table."""

from itertools import pairwise

from plotchain._util.text import counted, dollars, percent
from plotchain.reporting.render import wording
from plotchain.reporting.render.opening import Mood, Opening, Sentence, dataset_name, task
from plotchain.reporting.render.tables import Table, TableCell
from plotchain.reporting.trend import Trend, TrendRun

_KEEP_WATCHING = "Add a run at regular times, each with a new --take=NAME, and run this command again."


def trend_opening(trend: Trend) -> Opening:
    runs = trend["runs"]
    drift = trend["drift"]
    models = list(dict.fromkeys(run["model"] for run in runs))
    subject = f"The model {models[0]}" if len(models) == 1 else "The model under test"
    mood: Mood = "neutral"
    steps = [Sentence(_KEEP_WATCHING)]
    if len(runs) == 1:
        conclusion = f"There is one run so far, which passes {_rate(runs[0])} of its items. A trend needs more."
    elif not drift["significant"]:
        conclusion = f"No steady change is shown: the pass rate went {_course(trend)}."
    elif drift["change_points"] > 0:
        conclusion = f"{subject} is getting better: its pass rate went {_course(trend)}."
        mood = "good"
        steps.insert(
            0, Sentence("Make the latest run your baseline with `plotchain accept`, so the gate holds the gain.")
        )
    else:
        conclusion = f"{subject} is getting worse: its pass rate went {_course(trend)}."
        mood = "bad"
        lost = "items that got worse"
        steps = [
            Sentence(f"Look at the {lost} since the first run.", {lost: {"outcome": "lost"}}),
            Sentence("Find what changed: your prompts, your code, or the model at its vendor. Go back to what worked."),
            Sentence("If you cannot go back, find another model with `plotchain choose`."),
        ]
    who = f"In {counted(len(runs), 'run')}{_period(runs)}, {wording.listed(models)}"
    return Opening(
        title=f"Trend on {dataset_name(trend['dataset'])}",
        asked=task(who, drift["items"], trend["dataset"], trend["policy"]),
        conclusion=conclusion,
        evidence=[_test(trend), *_version_changes(runs)] if len(runs) > 1 else [],
        next_steps=steps,
        mood=mood,
    )


def _rate(run: TrendRun) -> str:
    return percent(run["items"]["rate"])


def _course(trend: Trend) -> str:
    runs = trend["runs"]
    return f"from {_rate(runs[0])} to {_rate(runs[-1])} over {counted(len(runs), 'run')}"


def _period(runs: list[TrendRun]) -> str:
    days = sorted({run["date"][:10] for run in runs if run["date"]})
    return f" from {days[0]} to {days[-1]}" if len(days) > 1 else ""


def _test(trend: Trend) -> Sentence:
    drift = trend["drift"]
    if not drift["significant"]:
        return Sentence("Item by item, the ups and downs over all the runs are no more than chance can explain.")
    way = "from failing to passing" if drift["change_points"] > 0 else "from passing to failing"
    return Sentence(f"More items went {way} than the other way, by more than chance can explain.")


def _version_changes(runs: list[TrendRun]) -> list[Sentence]:
    known = [run for run in runs if run["model_versions"]]
    changes = [now for before, now in pairwise(known) if now["model_versions"] != before["model_versions"]]
    if not changes:
        return []
    latest = changes[-1]
    versions = wording.listed(latest["model_versions"])
    return [Sentence(f"The model's version last changed in the run {latest['name']}, to {versions}.")]


def runs_table(trend: Trend) -> Table:
    runs = trend["runs"]
    header = ["Run", "Passed", "95% interval of that rate", "Date", wording.ERROR_BOUND, "Cost of 1,000 plots"]
    header += ["Time per plot", "Model version", "Gate's verdict"]
    rows = list(map(_row, runs))
    filled = [column for column in range(len(header)) if any(row[column].text for row in rows)]
    note = f"Oldest first, each on the same {counted(trend['drift']['items'], 'item')}."
    kept = [[row[column] for column in filled] for row in rows]
    return Table("runs", "Runs", note, [header[column] for column in filled], kept)


def _row(run: TrendRun) -> list[TableCell]:
    cost = run["cost_per_item_usd"]
    others = [
        wording.interval(run["items"]),
        (run["date"] or "unknown")[:10],
        wording.error_bound(run["relative_errors"], run["curve_errors"]),
        dollars(None if cost is None else 1000 * cost),
        wording.seconds(run["mean_latency_s"]),
        ", ".join(run["model_versions"]),
        run["verdict"] or "",
    ]
    return [TableCell(run["name"]), TableCell(_rate(run), style="strong"), *map(TableCell, others)]

"""Reports made in this process, from invented replies."""

from plotchain.models.reply import Reply
from plotchain.running.options import RunOptions
from plotchain.running.plan import Plan
from plotchain.running.replies import Answered, CallLog, Unanswered
from plotchain.running.run import Run


def report_of(dataset, reply_to, model="gpt-test", policy="plotread", only=None, repeats=1):
    """`reply_to(image)` gives an item's reply, or None for a failed call."""
    given = {"--model": model, "--dataset": str(dataset), "--policy": str(policy), "--replay": True}
    run = Run(Plan(RunOptions.parse(given)))
    items = run.plan.items[:only]
    entries = {}
    for item in items:
        texts = [reply_to(item.read_image()) for _ in range(repeats)]
        entries[item.id] = run.scorer.entry(item, list(map(_outcome, texts)))
    return run.conclude(items, entries, CallLog()).report


def _outcome(text):
    return Unanswered("error", "HTTP 500") if text is None else Answered(Reply(text, latency_s=1), "replayed")

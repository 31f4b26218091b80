"""Reports made in this process, from invented replies."""

from plotchain.models.reply import Reply
from plotchain.reporting.entries import scored_entry, unanswered_entry
from plotchain.running.options import RunOptions
from plotchain.running.plan import Run
from plotchain.running.report import build_report
from plotchain.scoring.policy import load_policy
from plotchain.scoring.score import score_reply


def report_of(dataset, reply_to, model="gpt-test", policy="plotread", only=None):
    """`reply_to(image)` gives an item's reply, or None for a failed call."""
    run = Run(RunOptions.parse({"--model": model, "--dataset": str(dataset), "--replay": True}))
    rules = load_policy(policy, run.dataset)
    entries = []
    for item in run.dataset.items[:only]:
        text = reply_to(item.read_image())
        if text is None:
            entries.append(unanswered_entry(item, "error", "HTTP 500"))
        else:
            entries.append(scored_entry(item, score_reply(item, text, rules), Reply(text, latency_s=1), "replayed"))
    return build_report(run, rules, rules.digest(run.dataset), entries, stopped=None, retries=0)

"""Reports made in this process, from invented replies."""

from plotchain._util.options import given_as_keywords
from plotchain.models.reply import Reply
from plotchain.running.options import ALL_OPTIONS, RunOptions
from plotchain.running.run import Run
from plotchain.running.sources.base import Answered, Consumer, Origin, ReplySource, Unanswered


class Scripted(ReplySource):
    def __init__(self, reply_to):
        self._reply_to = reply_to

    def check(self, requests):
        pass

    def origin(self):
        return Origin()

    def find(self, request):
        text = self._reply_to(request.read_image())
        return Unanswered("error", "HTTP 500") if text is None else Answered(Reply(text, latency_s=1), "computed")


def report_of(dataset, reply_to, model="gpt-test", only=None, **options):
    """`reply_to(image)` gives an item's reply, or None for a failed call."""
    given = given_as_keywords({"model": model, "dataset": dataset, **options}, ALL_OPTIONS)
    run = Run(RunOptions.read(given), Scripted(reply_to))
    run.narrow_to(run.items[:only])
    list(run.results(print, Consumer()))
    return run.conclude().report

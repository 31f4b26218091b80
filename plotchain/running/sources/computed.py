"""The sources that cost nothing, and are never recorded."""

import time
from collections.abc import Sequence
from pathlib import Path

from plotchain._util.errors import PlotChainError
from plotchain.dataset.loading import Dataset
from plotchain.models.reply import Reply
from plotchain.running.answer_sheet import read_answers
from plotchain.running.experiment import Experiment
from plotchain.running.request import Request
from plotchain.running.sources.base import Answered, Origin, Outcome, ReplySource, Unanswered
from plotchain.suites import built_in
from plotchain.suites.catalog import suite_of


class BuiltInModel(ReplySource):
    def __init__(self, name: str, experiment: Experiment) -> None:
        self._name = name
        self._experiment = experiment

    def check(self, requests: Sequence[Request]) -> None:
        self._experiment.try_on(requests[0])
        if self._name != "reference":
            return
        for request in requests:
            suite = suite_of(request.item)
            if suite and suite.reader is None:
                raise PlotChainError(
                    f"the reference reader does not read the plots of {suite.name}; "
                    "`plotchain audit` proves them readable, and --model blind gives their floor"
                )

    def origin(self) -> Origin:
        return Origin(settings=dict(self._experiment.settings), setting_files=self._experiment.files)

    def find(self, request: Request) -> Outcome:
        started = time.monotonic()
        image = self._experiment.image(request)
        text = built_in.answer(self._name, request.item, image, self._experiment.prompt(request))
        return Answered(Reply(text, latency_s=time.monotonic() - started), "computed", cost_usd=0.0)


class AnswerSheet(ReplySource):
    def __init__(self, path: Path, dataset: Dataset) -> None:
        self.place = path
        self._answers = read_answers(path, dataset)

    def check(self, requests: Sequence[Request]) -> None:
        """Reading the sheet has checked it."""

    def origin(self) -> Origin:
        return Origin()

    def find(self, request: Request) -> Outcome:
        if request.item.id not in self._answers:
            return Unanswered("missing", "not on the answer sheet")
        return Answered(Reply(self._answers[request.item.id]), "computed")

"""Where a run's replies come from: a built-in model, an answer sheet, a recording, or calls."""

from pathlib import Path

from plotchain.dataset.loading import Dataset
from plotchain.running.experiment import Experiment
from plotchain.running.options import ANSWER_SHEET, RunOptions
from plotchain.running.sources.base import ReplySource


def source_for(options: RunOptions, dataset: Dataset) -> ReplySource:
    """Each kind is imported on use, so that a replay loads nothing that calls."""
    experiment = Experiment.read(options.prompting)
    if options.model.provider == ANSWER_SHEET:
        from plotchain.running.sources.computed import AnswerSheet

        return AnswerSheet(Path(options.asking.model.partition(":")[2]).expanduser().absolute(), dataset)
    if options.model.built_in:
        from plotchain.running.sources.computed import BuiltInModel

        return BuiltInModel(options.model.name, experiment)
    if options.judging.replay:
        from plotchain.running.sources.replay import Replay

        return Replay(options, experiment)

    from plotchain.running.sources.live import Live

    return Live(options, experiment)

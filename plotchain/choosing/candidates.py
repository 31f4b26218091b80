"""The runs to choose among: each has the options that all share, and its own on top."""

import json
import tomllib
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from plotchain._util.errors import PlotChainError
from plotchain._util.options import Given, given_as_keywords, options_of
from plotchain._util.reading import read_text
from plotchain._util.text import printable, quoted, sha256
from plotchain.running.options import ANSWER_SHEET, RECORDED_SETTINGS, RECORDING_OPTIONS, Judging, RunOptions
from plotchain.running.selection import Selection

_JUDGING = {option.keyword: option for option in options_of(Judging)}
SHARED_OPTIONS = [*RECORDING_OPTIONS, _JUDGING["replay"], _JUDGING["policy"]]
_OWN_OPTIONS = [*SHARED_OPTIONS, _JUDGING["label"]]
_ONLY_SHARED = {*(option.keyword for option in options_of(Selection)), "policy", "probe", "max_cost", "dry_run"}
_PATHS = ("system", "prompt_template", "cassettes")


def read_candidates(given: Given, file: Path | None) -> list[RunOptions]:
    """One for each `--model`, and one for each `[[candidate]]` of the file."""
    shared = {keyword: texts for keyword, texts in given.items() if keyword != "model"}
    own_options: list[Given] = [{"model": [name]} for name in given.get("model", [])]
    own_options += _in_file(file, shared) if file else []
    if len(own_options) < 2:
        raise PlotChainError("choose needs two candidates or more: repeat --model, or give --candidates=FILE")
    times = Counter(RunOptions.read(shared | dict(own)).model for own in own_options)
    candidates = []
    for own in own_options:
        options = RunOptions.read(shared | dict(own))
        if times[options.model] > 1 and "take" not in own and own.keys() & RECORDED_SETTINGS:
            options = RunOptions.read(shared | dict(own) | {"take": [_take_for(own)]})
        candidates.append(options)
    _check_distinct(candidates)
    return candidates


def _take_for(own: Given) -> str:
    """Candidates of one model need a take each, and the same one next time. A file counts by its content."""
    settings = {name: own[name] for name in RECORDED_SETTINGS if name in own}
    settings |= {name: [read_text(Path(own[name][0]))] for name in _PATHS if name in settings}
    return f"choice-{sha256(json.dumps(settings))[:6]}"


def _check_distinct(candidates: Sequence[RunOptions]) -> None:
    recordings = Counter((one.asking.cassettes, _model_of(one), one.asking.take) for one in candidates)
    for (_, model, _), times in recordings.items():
        if times > 1:
            raise PlotChainError(
                f"{times} candidates are the same take of {quoted(model)}; give each a take of its own"
            )


def _in_file(file: Path, shared: Given) -> list[Given]:
    text = read_text(file)
    try:
        content = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise PlotChainError(printable(f"{file}: is not valid TOML: {error}")) from None
    tables = content.get("candidate")
    if content.keys() != {"candidate"} or not isinstance(tables, list) or not all(type(one) is dict for one in tables):
        raise PlotChainError(f'{file}: must hold only [[candidate]] tables, each with a line such as model = "gpt-5.4"')
    lines = [number for number, line in enumerate(text.split("\n"), start=1) if line.lstrip().startswith("[[")]
    candidates = []
    for position, table in enumerate(tables):
        try:
            own = _options_in(table, file.parent)
            RunOptions.read(dict(shared) | dict(own))
        except PlotChainError as error:
            line = lines[position] if position < len(lines) else 1
            raise PlotChainError(printable(f"{file}:{line}: {error}")) from None
        candidates.append(own)
    return candidates


def _options_in(table: dict[str, object], folder: Path) -> Given:
    """A key is written as its flag or as its keyword. A path is relative to the file."""
    keywords = {key.strip().lower().removeprefix("--").replace("-", "_"): value for key, value in table.items()}
    for keyword in keywords.keys() & _ONLY_SHARED:
        raise PlotChainError(f"all candidates share {quoted(keyword)}, so give it on the command line")
    for keyword in keywords.keys() & _PATHS:
        keywords[keyword] = folder / Path(str(keywords[keyword])).expanduser()
    own = given_as_keywords(keywords, _OWN_OPTIONS)
    if "model" not in own:
        raise PlotChainError('this candidate has no model; add a line such as model = "gpt-5.4"')
    return own


def _model_of(options: RunOptions) -> str:
    """Two answer sheets may have one name, and two spellings of a model share a recording."""
    return options.asking.model if options.model.provider == ANSWER_SHEET else options.model.label

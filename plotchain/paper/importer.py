"""Turns the authors' release into a dataset and cassettes."""

import json
import shutil
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from plotchain._util.errors import PlotChainError
from plotchain._util.text import printable, quoted, sha256
from plotchain._util.writing import staged_directory
from plotchain.dataset.folder import DatasetFolder
from plotchain.dataset.loading import INDEX, load_dataset
from plotchain.dataset.manifest import write_manifest
from plotchain.models.names import DEFAULT_TAKE
from plotchain.paper.items import completed
from plotchain.paper.raw_runs import RawRun, json_lines, read_raw_runs
from plotchain.running.cassettes import Cassette, Recording, RecordingHeader
from plotchain.running.request import Request, build_requests


@dataclass(frozen=True)
class ImportedTake:
    """`other_prompt` replies are kept, but answer a prompt that the dataset does not ask."""

    model: str
    take: str
    replies: int
    missing: int
    other_prompt: int
    unknown_items: int


def import_release(release: Path, out: Path) -> list[ImportedTake]:
    """Never replaces `out`: users go on to record their own models into its cassettes."""
    source = release / "data" / "plotchain"
    if not (source / INDEX).is_file():
        raise PlotChainError(f"{release}: is not the authors' release: it has no data/plotchain/{INDEX}")
    runs = read_raw_runs(release / "results")
    with staged_directory(out) as staged:
        _write_dataset(source, staged / "dataset", runs)
        try:
            dataset = load_dataset(staged / "dataset")
        except PlotChainError as error:
            raise PlotChainError(str(error).replace(str(staged / "dataset"), str(source))) from None
        requests = {request.item.id: request for request in build_requests(dataset)}
        (staged / "cassettes").mkdir()
        takes: list[ImportedTake] = []
        for run in runs:
            take = _free_take(run, {done.take for done in takes if done.model == run.model.label})
            takes.append(_write_recording(run, take, requests, staged / "cassettes", release))
    return sorted(takes, key=lambda done: done.model)


def _write_dataset(source: Path, target: Path, runs: list[RawRun]) -> None:
    folder = DatasetFolder(source)
    lines = []
    for number, line in json_lines(source / INDEX):
        prompts = Counter(run.prompts[key] for run in runs if (key := str(line.get("id"))) in run.prompts)
        try:
            line = completed(line, prompts.most_common(1)[0][0] if prompts else None)
            line["image_path"] = _copy_image(folder, target, str(line.get("image_path")))
        except ValueError as error:
            raise PlotChainError(printable(f"{source / INDEX}:{number}: {error}")) from error
        lines.append(json.dumps(line, ensure_ascii=False) + "\n")
    target.mkdir(exist_ok=True)
    (target / INDEX).write_bytes("".join(lines).encode(errors="backslashreplace"))
    write_manifest(target, suite="paper", source="arXiv:2602.13232")


def _copy_image(folder: DatasetFolder, target: Path, written: str) -> str:
    try:
        image = folder.locate(written)
    except ValueError as error:
        raise ValueError(f"image {quoted(written)} {error}") from error
    relative = image.relative_to(folder.real_path)
    (target / relative).parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(image, target / relative)
    return relative.as_posix()


def _free_take(run: RawRun, taken: set[str]) -> str:
    folder = run.path.parent.name
    names = (DEFAULT_TAKE, folder, *(f"{folder}-{number}" for number in range(2, len(taken) + 3)))
    return next(name for name in names if name not in taken)


def _write_recording(
    run: RawRun, take: str, requests: dict[str, Request], cassettes: Path, release: Path
) -> ImportedTake:
    recording = Recording(cassettes, run.model, take)
    origin = run.path.relative_to(release).as_posix()
    header = RecordingHeader(run.model.provider, run.model.name, endpoint=None, settings={}, imported_from=origin)
    known = {item_id: answer for item_id, answer in run.answers.items() if item_id in requests}
    usable = 0
    for item_id, (prompt, reply) in known.items():
        request = requests[item_id]
        usable += prompt == request.prompt
        asked = request._replace(prompt=prompt, prompt_sha256=sha256(prompt))
        recording.store(header, asked, Cassette.of(asked, reply, header))
    unknown = len(run.answers) - len(known)
    return ImportedTake(run.model.label, take, usable, len(requests) - usable, len(known) - usable, unknown)

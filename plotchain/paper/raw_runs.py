"""Reads the raw reply files of the authors' release."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from plotchain._util.errors import PlotChainError
from plotchain._util.reading import describe, numbered_lines, parse_object, to_number
from plotchain._util.text import printable
from plotchain.models.names import Model
from plotchain.models.reply import Reply
from plotchain.models.services import SERVICES

_DATE = re.compile(r"(?<!\d)(20\d\d)-?(0[1-9]|1[0-2])-?([0-2]\d|3[01])(?!\d)")
# In a folder's name: temp0 and temp0_8192tokens, but not temp07, temp0.7 or temp0_7.
_TEMPERATURE_ZERO = re.compile(r"temp_?0(?![._p]?[1-9](?!\d{2}))(?!\d*[1-9])")


@dataclass
class RawRun:
    """One model's lines in one file. `answers` maps an item's id to its prompt and reply."""

    model: Model
    path: Path
    answers: dict[str, tuple[str, Reply]] = field(default_factory=dict)
    prompts: dict[str, str] = field(default_factory=dict)

    @cached_property
    def date(self) -> str | None:
        """The lines have no date. One inside the model's name is the model's, not the run's."""
        for name in (self.path.name, self.path.parent.name):
            if found := _DATE.search(name.replace(self.model.name, "")):
                return "-".join(found.groups())
        return None

    @property
    def precedence(self) -> tuple[object, ...]:
        """The paper's own kind of run sorts first: whole, at temperature 0, scored, and seldom cut off."""
        scored = (self.path.parent / "per_item.csv").exists()
        unfinished = sum("}" not in reply.text for _, reply in self.answers.values())
        cold = _TEMPERATURE_ZERO.search(self.path.parent.name)
        return -len(self.answers), not cold, not scored, unfinished, self.path


def json_lines(path: Path) -> Iterator[tuple[int, dict[str, Any]]]:
    for number, line in numbered_lines(path):
        try:
            yield number, parse_object(line)
        except ValueError as error:
            raise PlotChainError(printable(f"{path}:{number}: {describe(error)}")) from error


def read_raw_runs(results: Path) -> list[RawRun]:
    runs = [run for path in sorted(results.rglob("raw_*.jsonl")) for run in _read_file(path)]
    return sorted(runs, key=lambda run: run.precedence)


def _read_file(path: Path) -> list[RawRun]:
    runs: dict[Model, list[RawRun]] = {}
    for number, line in json_lines(path):
        failed, text = line.get("error"), line.get("raw_text") or ""
        needed = ("provider", "model", "id") if failed else ("provider", "model", "id", "prompt")
        wrong = [key for key in needed if not (isinstance(line.get(key), str) and line[key])]
        if not failed and ("raw_text" not in line or not isinstance(text, str)):
            wrong.append("raw_text")
        if wrong:
            raise PlotChainError(printable(f'{path}:{number}: "{wrong[0]}" is missing or is not text'))
        provider = {"google": "gemini"}.get(line["provider"], line["provider"])
        model = Model(provider if provider in SERVICES else "compat", line["model"])
        passes = runs.setdefault(model, [RawRun(model, path)])
        if isinstance(line.get("prompt"), str) and line["prompt"]:
            passes[0].prompts.setdefault(line["id"], line["prompt"])
        if failed:
            continue
        # A file that was appended to can answer an item twice. Both were paid for, so the later opens another run.
        if line["id"] in passes[-1].answers:
            passes.append(RawRun(model, path))
        run = next(run for run in passes if line["id"] not in run.answers)
        reply = Reply(text, latency_s=to_number(line.get("latency_s")), recorded_at=run.date)
        run.answers[line["id"]] = line["prompt"], reply
    return [run for passes in runs.values() for run in passes]

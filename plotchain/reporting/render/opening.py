"""How every page, summary and Markdown file begins: what was asked, the conclusion, and what to do next."""

import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from plotchain._util.text import counted, printable
from plotchain.reporting.render.tables import View
from plotchain.reporting.schema import DatasetEntry
from plotchain.suites.catalog import SUITES

Mood = Literal["good", "bad", "unsure", "neutral"]

_USUAL_POLICY = "plotread"


@dataclass(frozen=True)
class Sentence:
    """Plain text. On a page, each phrase in `links` opens the items that it counts."""

    text: str
    links: Mapping[str, View] = field(default_factory=dict)


@dataclass(frozen=True)
class Opening:
    """`verdict` is the gate's word, and `proviso` is what the conclusion must never be read without."""

    title: str
    asked: str
    conclusion: str
    evidence: Sequence[Sentence]
    next_steps: Sequence[Sentence]
    warnings: Sequence[str] = ()
    mood: Mood = "neutral"
    verdict: str = ""
    proviso: str = ""

    @property
    def headline(self) -> str:
        return " ".join(filter(None, (self.verdict and f"{self.verdict}.", self.conclusion, self.proviso)))

    @property
    def steps_off_the_page(self) -> list[str]:
        """Where nothing can be clicked, a step says where its items are."""
        return [
            f"{step.text.removesuffix('.')} (see the page)." if step.links else step.text for step in self.next_steps
        ]

    def lines(self) -> list[str]:
        """For a terminal."""
        lines = [
            f"Task: {self.asked}",
            "",
            self.headline,
            *(f"  - {sentence.text}" for sentence in self.evidence),
            *(f"  ! {warning}" for warning in self.warnings),
            "",
            "What to do next:",
            *(f"  - {step}" for step in self.steps_off_the_page),
        ]
        return list(map(printable, lines))


def dataset_name(dataset: DatasetEntry) -> str:
    if dataset["suite"] == "paper":
        return "the PlotChain paper's dataset"
    if dataset["suite"] in SUITES and dataset["name"] == dataset["suite"]:
        return f"suite {dataset['name']}"
    return f"the dataset {dataset['name']}"


def task(who: str, items: int, dataset: DatasetEntry, policy: str) -> str:
    tolerance = "its tolerance" if policy == _USUAL_POLICY else f"its tolerance under the policy {policy}"
    return (
        f"{who} had to read values from plots: {counted(items, 'item')} from {dataset_name(dataset)}. "
        f"An item is one plot with a question. It passes if each value is right, within {tolerance}."
    )


def as_sentence(clause: str) -> str:
    """For a message that begins with our own words, and not with a name."""
    return f"{clause[:1].upper()}{clause[1:].removesuffix('.')}."


def typed(path: Path) -> str:
    """A path as one would type it in the working folder. Pages are shared, so one outside it is only a name."""
    path = path.absolute()
    return shlex.quote(path.relative_to(Path.cwd()).as_posix() if path.is_relative_to(Path.cwd()) else path.name)

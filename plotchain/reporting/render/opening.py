"""How every page, summary and Markdown file begins: what was asked, the conclusion, and what to do next."""

import shlex
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from plotchain._util.text import counted, printable
from plotchain.reporting.render.tables import View
from plotchain.reporting.render.wording import first_few
from plotchain.reporting.schema import DatasetEntry, Rate
from plotchain.suites.catalog import SUITES

Mood = Literal["good", "bad", "unsure", "neutral"]

USUAL_POLICY = "plotread"
_FEWEST_TO_NAME = 5
_FAMILIES_NAMED = 3


class Sentence(NamedTuple):
    """Plain text. On a page, each phrase in `links` opens the items that it counts."""

    text: str
    links: Mapping[str, View] = {}


class Opening(NamedTuple):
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
    source = dataset_name(dataset)
    if source.startswith("suite "):
        source = f"PlotChain's own {source}"
    rule = "the dataset sets for it" if policy == USUAL_POLICY else f"the policy {policy} sets for it"
    return (
        f"{who} had to read values from plots: {counted(items, 'item')} from {source}. An item is one plot with a "
        f"question. It passes if each value is within the tolerance that {rule}."
    )


def never_passed(runs: Sequence[Mapping[str, Rate]], view: View) -> list[Sentence]:
    """A family at 0 in every run makes no difference between them, so nothing else would name it."""
    links = {
        name: {**view, "family": name}
        for name, first in runs[0].items()
        if first["total"] >= _FEWEST_TO_NAME and all(name in run and not run[name]["passed"] for run in runs)
    }
    named = first_few(list(links), _FAMILIES_NAMED)
    return [Sentence(f"No run passes any item of {named}.", links)] if links else []


def as_sentence(clause: str) -> str:
    """For a message that begins with our own words, and not with a name."""
    return f"{clause[:1].upper()}{clause[1:].removesuffix('.')}."


def typed(path: Path) -> str:
    """A path as one would type it in the working folder. Pages are shared, so one outside it is only a name."""
    path = path.absolute()
    return shlex.quote(path.relative_to(Path.cwd()).as_posix() if path.is_relative_to(Path.cwd()) else path.name)

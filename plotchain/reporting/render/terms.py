"""The words that a newcomer may not know. A page works offline, so it carries their meanings itself."""

import re
from typing import NamedTuple


class Term(NamedTuple):
    """`spellings` is a pattern for the ways in which a text has the term."""

    name: str
    spellings: str
    meaning: str

    @property
    def key(self) -> str:
        return re.sub(r"\W+", "-", self.name.lower())


TERMS = (
    Term("Item", "items?", "One plot with a question. It passes if every value that it asks for is within tolerance."),
    Term(
        "Tolerance",
        "tolerances?",
        "How far an answer may be from the true value and still be right. An error of 2 tolerances is twice that far.",
    ),
    Term(
        "Field",
        "(?:final )?fields?",
        "One value that an item asks for. The final fields answer the question, and decide whether the item passes.",
    ),
    Term(
        "Checkpoint",
        "checkpoints?",
        "A reading on the way to an answer, such as the two ends of a band. It explains a miss, but fails no item.",
    ),
    Term("Family", "famil(?:y|ies)|kinds of plot", "A family is one kind of plot, such as pump curves."),
    Term("Suite", "suite", "A fixed set of plots that comes with PlotChain, drawn from known values."),
    Term("Level", "level", "How hard a plot is to read, from 1, the easiest, to 5."),
    Term("Look", "by look", "How a plot reaches the model, such as a clean render, a scan or a photo."),
    Term(
        "Baseline", "baseline(?:'s)?", "The earlier run that this one is tested against, usually of the model in use."
    ),
    Term(
        "Gate",
        "gate",
        "The check that passes or fails a run in CI. REGRESSED means worse than the baseline, FAILED means under a "
        "required pass rate, and INCOMPLETE means that the run cannot tell.",
    ),
    Term("Points", "points", "Percentage points of the pass rate: from 70% to 65% is a drop of 5 points."),
    Term(
        "Significant",
        "significant(?:ly)?",
        "Too large to be chance, by a statistical test that sets each item beside the same item in the other run.",
    ),
    Term("p", r"p(?= = | after|$)", "How often chance alone would give so large a difference. Smaller is surer."),
    Term(
        "Holm",
        "Holm(?:'s)?",
        "A correction for testing several pairs at once, one of which could otherwise differ by luck alone.",
    ),
    Term("Interval", "interval", "The range in which the true figure probably lies. More items make it narrower."),
    Term(
        "Error",
        "errors?",
        "How far an answer is from the true value. Two runs' errors are compared item by item, by their mean ratio, "
        "so one run's can be larger even where most answers of both are exact.",
    ),
    Term("Median", "median", "Half of the errors are smaller than this."),
    Term("90th percentile", "90th percentile", "Nine errors in ten are smaller than this."),
    Term("Bias", "bias", "The mean error with its sign, each limited to 4 tolerances. Above 0, answers are too high."),
    Term("Replay", "replay(?:ed)?", "A run that scores stored replies again. It asks no model and costs nothing."),
    Term(
        "Take",
        "(?<=new )take|(?<=the )take|(?<=this )take",
        "One named recording of a model's replies. A new take asks the model again.",
    ),
    Term("Probe", "probe", "A run that tests the test: it leaves out the picture, or gives away the readings."),
    Term("Flaky", "flaky", "An item that passed in some of its repeats, and failed in others."),
    Term(
        "Absent value",
        "absent values?",
        "A value that the plot does not show. Only null is right, and a number is invented.",
    ),
    Term("Latency", "latency", "The time from a request to its reply."),
    Term(
        "Bare JSON", "bare JSON", "A reply with no prose or code fence around its JSON. Other replies count the same."
    ),
)

_EACH_TERM = "|".join(f"(?P<term{number}>{term.spellings})" for number, term in enumerate(TERMS))
ANY_TERM = rf"(?<![\w-])(?:{_EACH_TERM})(?![\w=])"


def term_of(found: re.Match[str]) -> Term | None:
    """The term that a pattern with `ANY_TERM` in it has matched, if it has matched one."""
    group = found.lastgroup or ""
    return TERMS[int(group.removeprefix("term"))] if group.startswith("term") else None


def terms_in(text: str) -> list[Term]:
    found = set(map(term_of, re.finditer(ANY_TERM, text, re.IGNORECASE)))
    return [term for term in TERMS if term in found]

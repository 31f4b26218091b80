"""Replies that a reader without an API wrote down, by the names that `export --format=sheet` gave the pictures."""

import json
import re
from collections.abc import Iterable
from pathlib import Path

from plotchain._util.errors import PlotChainError
from plotchain._util.reading import describe, parse_object, read_text
from plotchain._util.text import printable, quoted, sha256
from plotchain.dataset.item import Item

_FENCE = re.compile(r"^```\w*[ \t]*$", re.MULTILINE)
_PICTURE_SUFFIX = re.compile(r"\.(png|jpe?g|webp)$", re.IGNORECASE)


def sheet_name(item: Item) -> str:
    """Tells nothing of the item, and changes with its picture or prompt, so that old answers cannot be misapplied."""
    return f"plot-{sha256(json.dumps([item.id, item.image_sha256, item.prompt]))[:10]}"


def read_answers(path: Path, items: Iterable[Item]) -> dict[str, str]:
    """The raw text of each answered item, by its id."""
    text = _FENCE.sub("", read_text(path))  # As copied from a chat window.
    try:
        written = parse_object(text, unique_keys=True)
    except ValueError as error:
        raise PlotChainError(printable(f"{path}:{getattr(error, 'lineno', 1)}: {describe(error)}")) from error
    ids = {sheet_name(item): item.id for item in items}
    answers: dict[str, str] = {}
    problems: dict[str, str] = {}
    for name, answer in written.items():
        item_id = ids.get(_PICTURE_SUFFIX.sub("", name.strip()).lower())
        if item_id is None:
            problems[name] = "is no picture of this dataset; was the sheet exported with another --suite or --dataset?"
        elif item_id in answers:
            problems[name] = "is answered twice"
        elif not isinstance(answer, dict | str | None):
            problems[name] = f'must have an object such as {{"peak_v": 3.3}}, or text, not {quoted(answer)}'
        elif answer is not None:
            answers[item_id] = answer if isinstance(answer, str) else json.dumps(answer)
    if problems:
        raise PlotChainError(_first_problem(path, text, problems))
    return answers


def _first_problem(path: Path, text: str, problems: dict[str, str]) -> str:
    name = next(iter(problems))
    position = max(0, text.find(json.dumps(name, ensure_ascii=False)))
    line = text.count("\n", 0, position) + 1
    more = f" (and {len(problems) - 1:,} more)" if len(problems) > 1 else ""
    return printable(f"{path}:{line}: {quoted(name)} {problems[name]}{more}")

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
    problems = []
    for name, answer in written.items():
        item_id, problem = ids.get(_PICTURE_SUFFIX.sub("", name.strip()).lower()), None
        if item_id is None:
            problem = "is no picture of this dataset; was the sheet exported with another --suite or --dataset?"
        elif item_id in answers:
            problem = "is answered twice"
        elif not isinstance(answer, dict | str | None):
            problem = f'must have an object such as {{"peak_v": 3.3}}, or text, not {quoted(answer)}'
        elif answer is not None:
            answers[item_id] = answer if isinstance(answer, str) else json.dumps(answer)
        if problem:
            line = text.count("\n", 0, max(0, text.find(json.dumps(name, ensure_ascii=False)))) + 1
            problems.append(printable(f"{path}:{line}: {quoted(name)} {problem}"))
    if problems:
        raise PlotChainError(problems[0] + (f" (and {len(problems) - 1} more)" if problems[1:] else ""))
    return answers

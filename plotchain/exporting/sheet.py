"""An answer sheet: pictures and prompts that give nothing away, for a reader that has no API."""

import json
from collections.abc import Sequence
from pathlib import Path

from plotchain._util.writing import staged_directory
from plotchain.dataset.appearance import as_seen
from plotchain.dataset.images import media_type
from plotchain.dataset.item import Item
from plotchain.running.answer_sheet import sheet_name

_INSTRUCTIONS = """\
Each picture has its prompt in the text file of the same name. prompts.json holds all the prompts together.

Answer in one JSON file. Its keys are the pictures' names without their suffix. Each value is the object that the prompt
asks for, or the whole text of a reply:

{"plot-0123456789": {"first_field": 1.5, "second_field": null}}
"""


def write_sheet(items: Sequence[Item], out: Path) -> None:
    # The names are digests, so their order is a shuffle. Writing in it shuffles the files' times too.
    named = dict(sorted((sheet_name(item), item) for item in items))
    with staged_directory(out) as staged:
        for name, item in named.items():
            image = as_seen(item.read_image())
            (staged / f"{name}.{media_type(image).removeprefix('image/').replace('jpeg', 'jpg')}").write_bytes(image)
            (staged / f"{name}.txt").write_bytes(item.prompt.encode())
        prompts = {name: item.prompt for name, item in named.items()}
        (staged / "prompts.json").write_bytes(f"{json.dumps(prompts, indent=1, ensure_ascii=False)}\n".encode())
        (staged / "README.md").write_bytes(_INSTRUCTIONS.encode())

"""Loads a dataset: a folder, or a table beside its pictures."""

import json
import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from plotchain._util import limits
from plotchain._util.errors import PlotChainError
from plotchain._util.installation import frozen_suite, frozen_suite_names
from plotchain._util.reading import numbered_lines
from plotchain._util.text import printable, quoted, sha256, suggestion
from plotchain.dataset.folder import DatasetFolder
from plotchain.dataset.item import Item
from plotchain.dataset.lines import ItemReader
from plotchain.dataset.manifest import MANIFEST, checksum_problems, read_manifest

INDEX = "plotchain.jsonl"
_TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xlsm")


@dataclass(frozen=True)
class Dataset:
    """Items in file order. `dataset[0]` and `dataset["an id"]` both give one."""

    root: Path  # the folder that image paths are relative to
    items: tuple[Item, ...] = field(repr=False)
    manifest: dict[str, Any] | None = field(repr=False)
    table: Path | None = None
    notices: tuple[str, ...] = ()  # what the user should check before any call, such as a guessed encoding

    @property
    def source(self) -> Path:
        """The file that holds the items."""
        return self.table or self.root / INDEX

    @property
    def name(self) -> str:
        return self.table.stem if self.table else self.root.resolve().name

    def __len__(self) -> int:
        return len(self.items)

    def __iter__(self) -> Iterator[Item]:
        return iter(self.items)

    def __getitem__(self, key: int | str) -> Item:
        if isinstance(key, int):
            return self.items[key]
        if key not in self._by_id:
            raise KeyError(f"no item {quoted(key)}; {suggestion(key, self._by_id)}")
        return self._by_id[key]

    @cached_property
    def _by_id(self) -> dict[str, Item]:
        return {item.id: item for item in self.items}

    @cached_property
    def digest(self) -> str:
        """Stands for what is asked and what is right. Paths, line order and spelling of the file do not count."""
        identities = (json.dumps([item.id, item.family, *item.identity()]) for item in self.items)
        return sha256("".join(sorted(map(sha256, identities))))


def load_dataset(
    path: str | os.PathLike[str] | None = None, *, suite: str | None = None, verify: bool = True
) -> Dataset:
    """The dataset in a folder or a table, or else a frozen suite, by default v1.

    `verify=False` skips checksums and image decoding.
    """
    if suite is not None:
        if path is not None:
            raise PlotChainError("--suite and --dataset both say what to load; give one of them")
        if suite not in frozen_suite_names():
            raise PlotChainError(f"unknown suite {quoted(suite)}; {suggestion(suite, frozen_suite_names())}")
        path = frozen_suite(suite)
    root = frozen_suite() if path is None else Path(path).expanduser()
    if root.name == INDEX:
        root = root.parent
    elif root.suffix.lower() in _TABLE_SUFFIXES and not os.path.isdir(root):
        return _load_table(root, decode_images=verify)
    elif os.path.isfile(root):
        raise PlotChainError(printable(f"{root}: is not a dataset: give a .csv, .tsv or .xlsx file, or a folder"))
    if not os.path.isfile(root / INDEX):
        raise PlotChainError(printable(f"{root}: is not a dataset: it has no {INDEX}{_table_hint(root)}"))
    manifest = read_manifest(root)
    folder = DatasetFolder(root)
    items, notices = _read_items(root / INDEX, folder, decode_images=verify and manifest is None)
    if verify and manifest:
        known = {str(item.image)[len(folder.real_path) + 1 :].replace(os.sep, "/"): item.file_sha256 for item in items}
        if problems := checksum_problems(root, known):
            more = f" (and {len(problems) - 1} more)" if problems[1:] else ""
            raise PlotChainError(f"{problems[0]}{more}; restore it, or delete {MANIFEST} if the change is meant")
    return Dataset(root, items, manifest, notices=notices)


def _table_hint(folder: Path) -> str:
    tables = sorted(path for suffix in ("csv", "tsv", "xlsx") for path in folder.glob(f"[!~.]*.{suffix}"))
    return f"; to use a table, name the file, as in {tables[0]}" if tables else ""


def _load_table(table: Path, *, decode_images: bool) -> Dataset:
    from plotchain.dataset.tables.table import read_table

    contents = read_table(table, DatasetFolder(table.parent), decode_images=decode_images)
    # A misread accent may be why a picture is missing.
    problems = contents.problems + contents.notices if contents.problems else []
    return Dataset(table.parent, _sound(table, contents.items, problems), None, table, tuple(contents.notices))


def _read_items(index: Path, folder: DatasetFolder, *, decode_images: bool) -> tuple[tuple[Item, ...], tuple[str, ...]]:
    """The items, and a notice about the first line that calls for one."""
    notices: tuple[str, ...] = ()
    items: list[Item] = []
    problems: list[str] = []
    first_line: dict[str, int] = {}
    for number, line in numbered_lines(index):
        if line.startswith(("#", "//")):
            continue
        if line in ("[", "{", "[{") and not (items or problems):
            raise PlotChainError(
                printable(f"{index}:{number}: is spread-out JSON; write each item as one {{...}} line")
            )
        reader = ItemReader(folder, decode_image=decode_images)
        if item := reader.read(line, number):
            items.append(item)
        if reader.id and first_line.setdefault(reader.id, number) != number:
            reader.problems.append(f"duplicate id {quoted(reader.id)}, first used on line {first_line[reader.id]}")
        problems += [printable(f"{index}:{number}: {problem}") for problem in reader.problems]
        if reader.notice and not notices:
            notices = (printable(f"{index}:{number}: {reader.notice}"),)
        if len(problems) >= limits.PROBLEMS_LISTED:
            problems.append(printable(f"{index}: too many problems; the lines after {number} were not checked"))
            break
    return _sound(index, items, problems), notices


def _sound(source: Path, items: list[Item], problems: list[str]) -> tuple[Item, ...]:
    if problems:
        raise PlotChainError("\n".join(problems))
    if not items:
        raise PlotChainError(printable(f"{source}: has no items"))
    return tuple(items)

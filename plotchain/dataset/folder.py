"""Finds the files that a dataset names. Whatever it names is uploaded, so no path may lead out of its folder."""

import glob
import os
import re
import sys
import unicodedata
from functools import cache
from pathlib import Path

from plotchain._util.text import quoted
from plotchain.dataset.images import NOT_A_FILE


class DatasetFolder:
    """It looks at each subfolder once, and not for each of thousands of items. So make one for each reading."""

    def __init__(self, root: Path) -> None:
        self.real_path = os.path.realpath(root)
        self._real_folder = cache(_without_links)
        self._names_by_folded = cache(_names_by_folded)

    def locate(self, written: str) -> Path:
        """Returns the real path of a file, or raises a ValueError with the rest of a sentence about it.

        A path that opens on Windows or macOS, in another letter case or Unicode form, finds its one matching file.
        """
        relative = written.strip().replace("\\", "/")
        if re.match(r"/|[A-Za-z]:", relative):
            raise ValueError("leaves the dataset folder; give a path relative to it")
        if "\0" in relative:  # No file has such a name.
            raise ValueError("is missing")
        for spelling in _spellings(relative):
            path = self._inside(os.path.join(self.real_path, spelling))
            if os.path.isfile(path):
                return Path(path)
            if os.path.exists(path):
                raise ValueError(NOT_A_FILE)
        matches = self._files_in_any_case(relative)
        if not matches:
            raise ValueError(f"is missing{self._hint_for_missing(relative)}")
        if len(matches) > 1:
            first, second = (quoted(os.path.relpath(path, self.real_path)) for path in matches[:2])
            raise ValueError(f"could be {first} or {second}; write it as the file is named")
        return Path(matches[0])

    def _inside(self, path: str) -> str:
        """Follows a path's links, which must end in the folder."""
        folder, name = os.path.split(path)
        real = os.path.normpath(os.path.join(self._real_folder(folder), name))
        if os.path.islink(real):
            real = _without_links(real)
        if real != self.real_path and not real.startswith(os.path.join(self.real_path, "")):
            raise ValueError("leaves the dataset folder")
        return real

    def _files_in_any_case(self, relative: str) -> list[str]:
        paths = {self.real_path}
        for part in Path(os.path.normpath(relative)).parts:
            paths = {
                self._inside(os.path.join(folder, name))
                for folder in paths
                for name in self._names_by_folded(folder).get(_folded(part), [])
            }
        return sorted(filter(os.path.isfile, paths))

    def _hint_for_missing(self, relative: str) -> str:
        name = Path(relative).name
        if not Path(name).suffix:
            return "; give the file's whole path from the dataset's folder, with its ending"
        one_folder_down = glob.glob(f"*/{glob.escape(name)}", root_dir=self.real_path)
        return f"; did you mean {quoted(Path(one_folder_down[0]).as_posix())}?" if len(one_folder_down) == 1 else ""


def _without_links(path: str) -> str:
    real = os.path.realpath(path)
    # Before Python 3.13, `realpath` follows no link after a loop, so "loop/../link" could lead anywhere.
    if os.path.realpath(real) != real:
        raise ValueError("lies behind links that form a loop")
    return real


def _spellings(relative: str) -> list[str]:
    """Spells a path's accents in each way that a system stores them."""
    spellings = [relative, unicodedata.normalize("NFC", relative), unicodedata.normalize("NFD", relative)]
    if sys.getfilesystemencoding() == "ascii":  # as in a container without a locale, whose files are named in UTF-8
        return [os.fsdecode(spelling.encode(errors="replace")) for spelling in spellings]
    return spellings


def _names_by_folded(folder: str) -> dict[str, list[str]]:
    try:
        listed = os.listdir(folder)
    except OSError:
        return {}
    names: dict[str, list[str]] = {}
    for name in listed:
        names.setdefault(_folded(name), []).append(name)
    return names


def _folded(name: str) -> str:
    readable = name.encode(errors="surrogateescape").decode(errors="replace")  # for the container without a locale
    return unicodedata.normalize("NFD", readable).casefold()

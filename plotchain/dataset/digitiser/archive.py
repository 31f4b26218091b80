"""Takes the files out of a project's .tar, in memory. A ValueError holds the rest of a sentence about the archive."""

import io
import re
import tarfile
from dataclasses import dataclass
from pathlib import PurePosixPath

from plotchain._util import limits
from plotchain._util.reading import parse_object
from plotchain._util.text import quoted

_LEFT_BY_FILE_BROWSERS = re.compile(r"\._.*|\.DS_Store|Thumbs\.db")
_COMPRESSED = (b"\x1f\x8b", b"BZh", b"\xfd7zXZ", b"PK\x03\x04", b"\x28\xb5\x2f\xfd")


@dataclass(frozen=True)
class Archive:
    """`pictures` are in the order in which the project counts them. One that is missing has no content."""

    project: bytes
    pictures: list[tuple[str, bytes | None]]


def is_archive(content: bytes) -> bool:
    return content[257:262] == b"ustar"


def read_archive(content: bytes) -> Archive:
    if content.startswith(_COMPRESSED) and not is_archive(content):
        raise ValueError("is compressed; unpack it, and give the .tar file that WebPlotDigitizer saved")
    try:
        files = _files(content)
    except (tarfile.TarError, RecursionError, OverflowError, MemoryError):
        raise ValueError("is no .tar archive, or is damaged or cut off") from None
    indexes = [path for path in files if path.name == "info.json"]
    if len(indexes) != 1:
        count = "no" if not indexes else "more than one"
        raise ValueError(f"is not a WebPlotDigitizer project: it holds {count} info.json")
    folder = indexes[0].parent
    try:
        info = parse_object(files.pop(indexes[0]).decode("utf-8-sig", errors="replace"))
    except ValueError:
        raise ValueError("has an info.json that is damaged") from None
    project = files.pop(folder / str(info.get("json", "wpd.json")), None)
    if project is None:
        raise ValueError("is not a whole WebPlotDigitizer project: it holds no wpd.json")
    listed = info.get("images", [info["image"]] if "image" in info else [])
    names = list(map(str, listed)) if isinstance(listed, list) else []
    pictures = [files.get(folder / name) for name in names]
    # The application garbles a long or accented name as it packs the files, but keeps their order.
    if None in pictures and len(files) == len(names):
        pictures = list(files.values())
    return Archive(project, list(zip(names, pictures, strict=True)))


def _files(content: bytes) -> dict[PurePosixPath, bytes]:
    """Without compression and sparse files, an archive cannot hold more than its own size."""
    files = {}
    with tarfile.open(fileobj=io.BytesIO(content), mode="r:") as archive:
        for count, member in enumerate(archive, start=1):
            if count > limits.PROJECT_FILES:
                raise ValueError(f"is over the limit of {limits.PROJECT_FILES:,} files")
            path = PurePosixPath(member.name.replace("\\", "/"))
            if path.is_absolute() or ".." in path.parts or re.match(r"[A-Za-z]:/", str(path)):
                raise ValueError(f"holds {quoted(member.name)}, a path that leads outside the project")
            if member.isdir():
                continue
            if not member.isfile() or member.issparse() or not (stream := archive.extractfile(member)):
                raise ValueError(f"holds {quoted(member.name)}, which is a link or another special file")
            if not _LEFT_BY_FILE_BROWSERS.fullmatch(path.name):
                files[path] = stream.read()
    return files

"""Text files other than tables: datasets' lines, policies, system prompts, answer sheets and our own."""

import os

import pytest

from plotchain import PlotChainError
from plotchain._util.reading import numbered_lines, read_text

TEXT = "Température, in °C\n\n4.7 kΩ\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_any_unicode_file_gives_the_same_lines(tmp_path, encoding, line_end):
    (tmp_path / "text").write_bytes(TEXT.replace("\n", line_end).encode(encoding))
    assert read_text(tmp_path / "text") == TEXT
    assert list(numbered_lines(tmp_path / "text")) == [(1, "Température, in °C"), (3, "4.7 kΩ")]


@pytest.mark.parametrize("encoding", ["cp1252", "mac-roman", "gbk"])
def test_another_encoding_is_never_guessed(tmp_path, encoding):
    (tmp_path / "text").write_bytes("Read it\nin °C".encode(encoding))
    with pytest.raises(PlotChainError, match="text:2: is not UTF-8 text; save the file as UTF-8"):
        read_text(tmp_path / "text")


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_link_to_what_might_never_end_is_refused_unopened(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    (tmp_path / "manifest.json").symlink_to(tmp_path / "pipe")
    with pytest.raises(PlotChainError, match=r"manifest.json: cannot read: it is a device or a pipe"):
        read_text(tmp_path / "manifest.json")

"""Opens a file of cells, whether it is text or a workbook."""

from collections.abc import Callable
from pathlib import Path

from plotchain._util.errors import PlotChainError
from plotchain._util.reading import read_bytes
from plotchain.dataset.tables.cells import FilledSheet
from plotchain.dataset.tables.delimited import read_delimited


def read_sheets(
    path: Path, choose_separator: Callable[[list[str]], str] | None = None
) -> tuple[list[FilledSheet], list[str]]:
    """The file's sheets, and notices. Programs that export for Excel give either suffix to either kind of file.

    `choose_separator` gets the first lines of a text. Without it, the separator is the one that gives a table's header.
    """
    content = read_bytes(path)
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise PlotChainError(f"{path}: is an old .xls workbook, or has a password; save it as .xlsx without one")
    if not content.startswith(b"PK\x03\x04"):
        from plotchain.dataset.tables.encoding import decode_table

        text, notices = decode_table(path, content)
        return [read_delimited(path, text, choose_separator)], notices
    from plotchain.dataset.tables.workbook import read_workbook

    return read_workbook(path, content), []

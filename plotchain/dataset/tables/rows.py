"""Picks the rows that hold questions out of a file's sheets."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from plotchain._util.errors import PlotChainError
from plotchain._util.text import quoted
from plotchain.dataset.tables.cells import Cell, Sheet
from plotchain.dataset.tables.header import REQUIRED, Header, find_header, named_columns

_PICTURE = re.compile(r"\.(png|jpe?g|webp)$", re.IGNORECASE)
_TOTAL = re.compile(r"((grand |sub)?totals?|sum|count|average|mean):?", re.IGNORECASE)
_FILLER = re.compile(r"[-–—=_\[\]() ]*")
_FORMULA_ERROR = re.compile(r"#(N/A|[A-Z/0]+[!?])")


@dataclass
class Row:
    sheet: Sheet
    number: int
    columns: dict[str, int]
    problems: dict[int, str] = field(default_factory=dict)  # by column

    def cell(self, name: str) -> Cell:
        return self.sheet.rows[self.number].get(self.columns.get(name, 0), Cell())

    def text(self, name: str) -> str:
        """Spelt one way, since a prompt that differs by an invisible character is paid for again."""
        return unicodedata.normalize("NFC", self.cell(name).text).replace("\xa0", " ").strip("\u200b ")

    def address(self, name: str) -> str:
        return self.sheet.address(self.number, self._column(name))

    def complain(self, name: str, problem: str) -> None:
        """A cell's first problem is the cause of its others."""
        self.problems.setdefault(self._column(name), problem)

    def _column(self, name: str) -> int:
        return self.columns.get(name, self.columns["question"])


def question_rows(sheets: Sequence[Sheet]) -> list[Row]:
    """From every sheet that has the header. One that lacks a single column was meant to have it."""
    headers = [(sheet, find_header(sheet)) for sheet in sheets]
    tables = [(sheet, header) for sheet, header in headers if len(header.missing) <= 1]
    tables = tables or sorted(headers, key=lambda table: len(table[1].missing))[:1]
    if problems := [problem for table in tables for problem in _header_problems(*table)]:
        raise PlotChainError("\n".join(problems))
    rows = [row for table in tables for row in _rows_below(*table)]
    for label in ("family", "difficulty"):
        _unify_case(rows, label)
    return rows


def _unify_case(rows: Sequence[Row], label: str) -> None:
    """Bode and bode are one family, under its most frequent spelling."""
    counts = Counter(row.text(label) for row in rows)
    usual = {text.casefold(): text for text in sorted(counts, key=lambda text: (counts[text], text))}
    for row in rows:
        if text := row.text(label):
            row.sheet.rows[row.number][row.columns[label]] = Cell(usual[text.casefold()])


def _header_problems(sheet: Sheet, header: Header) -> Iterator[str]:
    if header.missing:
        found = [cell.text for cell in sheet.rows.get(header.row, {}).values() if cell]
        problem = f"no column is named {' or '.join(map(quoted, header.missing))}"
        yield sheet.message(
            header.row, 1, f"{problem}; the header needs {', '.join(REQUIRED)}, and has {quoted(found)}"
        )
    for name, columns in header.columns.items():
        for column in columns[1:]:
            yield sheet.message(header.row, column, f"a second column is named {quoted(name)}; rename one")


def _rows_below(sheet: Sheet, header: Header) -> list[Row]:
    columns = {name: found[0] for name, found in header.columns.items()}
    rows = []
    for number, cells in sheet.rows.items():
        if number <= header.row:
            continue
        named = named_columns(cells)
        if named.keys() >= set(REQUIRED):  # Tables were joined, each with its header.
            columns = {name: found[0] for name, found in named.items()}
        elif not _is_note(row := Row(sheet, number, columns)):
            _check_cells(row)
            rows.append(row)
    if sheet.separator:
        _check_widths(rows, len(sheet.rows[header.row]))
    return rows


def _is_note(row: Row) -> bool:
    """An empty row, a heading, a remark or a total. A row that names a picture is never one."""
    if _PICTURE.search(row.text("image")) or row.cell("image").problem or row.cell("question").problem:
        return False
    first = next(filter(None, row.sheet.rows[row.number].values()), Cell()).text
    if _TOTAL.fullmatch(first) and row.text("question") in ("", first):
        return True
    filled = {name for name in ("question", "value", "tolerance") if not _FILLER.fullmatch(row.text(name))}
    return not filled or (first.startswith(("#", "//")) and "value" not in filled)


def _check_cells(row: Row) -> None:
    for name in row.columns:
        cell = row.cell(name)
        if cell.problem:
            row.complain(name, f"the {name} {cell.problem}")
        elif _FORMULA_ERROR.fullmatch(cell.text):
            row.complain(name, f"the {name} is the spreadsheet error {cell.text}")


def _check_widths(rows: Sequence[Row], width: int) -> None:
    """A separator inside a cell that is not quoted shifts the rest: 4,2 would be a value of 4 and a tolerance of 2."""
    narrowest = min((len(row.sheet.rows[row.number]) for row in rows), default=0)
    for row in rows:
        cells, separator = row.sheet.rows[row.number], row.sheet.separator
        spills = any(cell for column, cell in cells.items() if column > width)
        shifted = separator == "," and len(cells) > max(width, narrowest) and _may_hold_a_split_number(row)
        if spills or shifted:
            advice = f"put quotation marks around a cell that holds {quoted(separator)}, or name the extra column"
            row.problems[width + 1] = f"the row has more cells than the header; {advice}"


def _may_hold_a_split_number(row: Row) -> bool:
    cells = row.sheet.rows[row.number]
    pairs = ((cells[row.columns[name]], cells[row.columns[name] + 1]) for name in ("value", "tolerance"))
    return any(re.fullmatch(r"\D*\d+,\d.*", f"{left.text},{right.text}") for left, right in pairs)

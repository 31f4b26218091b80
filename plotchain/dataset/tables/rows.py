"""Picks the rows that hold questions out of a file's sheets."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from plotchain._util import limits
from plotchain._util.errors import PlotChainError
from plotchain._util.text import quoted
from plotchain.dataset.tables.cells import Cell, FilledSheet
from plotchain.dataset.tables.header import OF_A_CURVE, OF_A_VIEW, HeaderRow, find_header, named_columns

_PICTURE = re.compile(r"\.(png|jpe?g|webp|tiff?|bmp|hei[cf]|pdf)$", re.IGNORECASE)
TOTAL = re.compile(r"((grand |sub)?totals?|sum|count|average|mean):?", re.IGNORECASE)
_CURVE_FILE = re.compile(r"\.(csv|tsv|txt|dat|xlsx|json|tar)($|#)", re.IGNORECASE)
_FILLER = re.compile(r"[-–—=_\[\]() ]*")
FORMULA_ERROR = re.compile(r"#(N/A|[A-Z/0]+[!?])")


@dataclass(eq=False)
class Row:
    sheet: FilledSheet
    number: int
    columns: dict[str, int]
    own_headings: dict[int, str]  # of the user's own columns
    problems: dict[int, str] = field(default_factory=dict)  # by column
    notice: str | None = None

    def cell(self, name: str) -> Cell:
        return self.sheet.rows[self.number].get(self.columns.get(name, 0), Cell())

    def text(self, name: str) -> str:
        """Spelt one way, since a prompt that differs by an invisible character is paid for again."""
        return unicodedata.normalize("NFC", self.cell(name).text).replace("\xa0", " ").strip("\u200b ")

    @property
    def is_curve(self) -> bool:
        return "curve" in self.columns

    def address(self, name: str) -> str:
        return self.sheet.address(self.number, self._column(name))

    def complain(self, name: str, problem: str) -> None:
        """A cell's first problem is the cause of its others."""
        self.problems.setdefault(self._column(name), problem)

    def notify(self, name: str, notice: str) -> None:
        self.notice = self.sheet.message(self.number, self._column(name), notice)

    def _column(self, name: str) -> int:
        """A column that the table lacks is stood for by the row's curve or question."""
        return self.columns.get(name) or self.columns.get("curve") or self.columns["question"]


def question_rows(sheets: Sequence[FilledSheet]) -> list[Row]:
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


def _header_problems(sheet: FilledSheet, header: HeaderRow) -> Iterator[str]:
    if header.missing:
        found = [cell.text for cell in sheet.rows.get(header.row, {}).values()]
        problem = f"no column is named {' or '.join(map(quoted, header.missing))}"
        yield sheet.message(
            header.row, 1, f"{problem}; the header needs {', '.join(header.needed)}, and has {quoted(found)}"
        )
    for name, columns in header.columns.items():
        if name in OF_A_CURVE + OF_A_VIEW and "curve" not in header.columns:
            continue
        for column in columns[1:]:
            yield sheet.message(header.row, column, f"a second column is named {quoted(name)}; rename one")


def _rows_below(sheet: FilledSheet, header: HeaderRow) -> list[Row]:
    columns = {name: found[0] for name, found in header.columns.items()}
    headings = sheet.rows[header.row]
    rows = []
    without_question = 0
    for number, cells in sheet.rows.items():
        if number <= header.row:
            continue
        named = named_columns(cells)
        if not HeaderRow(number, named).missing:  # Tables were joined, each with its header.
            columns = {name: found[0] for name, found in named.items()}
            headings = cells
        elif not _is_note(row := _row(sheet, number, columns, headings)):
            _check_cells(row)
            rows.append(row)
            if not row.text("question"):
                without_question += 1
        if without_question > limits.PROBLEMS_LISTED:  # As below a formula that was filled down a whole column.
            break
    if sheet.separator:
        _check_widths(rows, sheet.widths[header.row])
    return rows


def _row(sheet: FilledSheet, number: int, columns: dict[str, int], headings: dict[int, Cell]) -> Row:
    """The columns for which the row has no use are the user's own, such as the page that a PNG was taken from."""
    row = Row(sheet, number, columns, {})
    unused: set[str] = set()
    if not _asks_for_a_curve(row):
        unused.update(OF_A_CURVE)
    if row.text("image") and not row.text("image").lower().endswith(".pdf") and _PICTURE.search(row.text("image")):
        unused.update(("page", "dpi"))
    if not re.search(r"\d\D+\d", row.text("crop")):
        unused.add("crop")
    if unused & columns.keys():
        row.columns = {name: column for name, column in columns.items() if name not in unused}
    row.own_headings = {column: cell.text for column, cell in headings.items() if column not in row.columns.values()}
    return row


def _asks_for_a_curve(row: Row) -> bool:
    if "value" not in row.columns:
        return True
    if not row.cell("curve") or _FILLER.fullmatch(row.text("curve")):
        return False
    if _FILLER.fullmatch(row.text("value")):
        return True
    if _CURVE_FILE.search(row.text("curve")):
        row.notify("curve", "the row has a value, so its curve is not asked for; give each a row of its own")
    return False


def _is_note(row: Row) -> bool:
    """An empty row, a heading, a remark or a total. A row that names a picture is never one."""
    if _PICTURE.search(row.text("image")) or row.cell("image").problem or row.cell("question").problem:
        return False
    cells = row.sheet.rows[row.number]
    first = cells[min(cells)].text if cells else ""
    if TOTAL.fullmatch(first) and row.text("question") in ("", first):
        return True
    filled = {name for name in ("question", "value", "curve", "tolerance") if not _FILLER.fullmatch(row.text(name))}
    return not filled or (first.startswith(("#", "//")) and not filled & {"value", "curve"})


def _check_cells(row: Row) -> None:
    for name in row.columns.keys() - {"period"}:  # That column may be the user's own.
        cell = row.cell(name)
        if cell.problem:
            row.complain(name, f"the {name} {cell.problem}")
        elif FORMULA_ERROR.fullmatch(cell.text):
            row.complain(name, f"the {name} is the spreadsheet error {cell.text}")


def _check_widths(rows: Sequence[Row], width: int) -> None:
    """A separator inside a cell that is not quoted shifts the rest: 4,2 would be a value of 4 and a tolerance of 2."""
    narrowest = min((row.sheet.widths[row.number] for row in rows), default=0)
    for row in rows:
        separator = row.sheet.separator
        spills = max(row.sheet.rows[row.number]) > width
        is_wider = row.sheet.widths[row.number] > max(width, narrowest)
        shifted = separator == "," and is_wider and _may_hold_a_split_number(row)
        if spills or shifted:
            advice = f"put quotation marks around a cell that holds {quoted(separator)}, or name the extra column"
            row.problems[width + 1] = f"the row has more cells than the header; {advice}"


def _may_hold_a_split_number(row: Row) -> bool:
    cells = row.sheet.rows[row.number]
    for column in (
        row.columns[name] for name in ("value", "tolerance", "x_axis", "y_axis", "crop") if name in row.columns
    ):
        joined = ",".join(cells.get(place, Cell()).text for place in (column, column + 1))
        if re.fullmatch(r"\D*\d+,\d.*", joined):
            return True
    return False

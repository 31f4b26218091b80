import datetime
import zipfile

import openpyxl
import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont

from plotchain import PlotChainError, load_dataset
from plotchain._util import limits
from plotchain.dataset.tolerance import Tolerance
from tests.support.datasets import write_lines

HEADER = ["Image", "Question", "Value", "Tolerance", "Unit", "ID"]


@pytest.fixture
def path(tmp_path):
    return write_lines(tmp_path, [], images=2) / "plots.xlsx"


def workbook(*rows, **formats):
    book = openpyxl.Workbook()
    for row in (HEADER, *rows):
        book.active.append(row)
    for address, number_format in formats.items():
        book.active[address].number_format = number_format
    return book


def rewrite(path, old, new):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    assert any(old in content for content in members.values())
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content.replace(old, new))


def problems(path):
    with pytest.raises(PlotChainError) as raised:
        load_dataset(path)
    return str(raised.value).replace(f"{path}:", "").splitlines()


def answers(path):
    return [(item.truth["value"], item.tolerances["plotread"]["value"]) for item in load_dataset(path)]


def test_a_workbook_is_the_same_dataset_as_its_csv(path):
    workbook(["images/0.png", "Peak_x000D_\nvoltage?", 1.125, "0,5", "V", 7.0]).save(path)
    path.with_suffix(".csv").write_text(f'{",".join(HEADER)}\nimages/0.png,"Peak\nvoltage?",1.125,0.5,V,7')
    assert load_dataset(path).digest == load_dataset(path.with_suffix(".csv")).digest


def test_percent_formats_are_read_as_they_are_shown(path):
    rows = [["images/0.png", "A?", 3, 0.07], ["images/0.png", "B?", 0.57, 2, "%"], ["images/0.png", "C?", 3, 5]]
    workbook(*rows, D2="0%", C3="0.0%", D4='0"%"', C4="0_%").save(path)
    assert answers(path) == [(3, Tolerance(0, 0.07)), (57, Tolerance(2, 0)), (3, Tolerance(0, 0.05))]


def test_cells_that_excel_changed_are_named(path):
    rows = [[datetime.date(2026, 2, 4), 1], [0.45, 1], ["#DIV/0!", 1], [True, 1], ["=1+1", 1], [1, datetime.time(0, 3)]]
    workbook(*(["images/0.png", f"Q{n}?", *row] for n, row in enumerate(rows)), C3="0%").save(path)
    expected = [
        "C2: the value was turned into the date or time 2026-02-04",
        "C3: the value '45%' could mean 45 or 0.45",
        "C4: the value is the spreadsheet error #DIV/0!",
        "C5: the value 'True' is no number",
        "C6: the value is a formula without a result",
        "D7: the tolerance was turned into the date or time 00:03:00",
    ]
    assert [found[: len(start)] for found, start in zip(problems(path), expected, strict=True)] == expected


def test_a_formula_gives_its_stored_result_but_not_a_placeholder(path):
    workbook(["images/0.png", "Q?", "=2*2.1", 1, None, None, "=NOW()"]).save(path)
    rewrite(path, b"<f>2*2.1</f><v />", b"<f>2*2.1</f><v>4.2</v>")
    assert answers(path) == [(4.2, Tolerance(1, 0))]
    rewrite(path, b"<v>4.2</v>", b"<v>0</v>")
    assert problems(path)[0].startswith("C2: the value is a formula without a result")
    rewrite(path, b'fullCalcOnLoad="1"', b'fullCalcOnLoad="true"')
    assert problems(path)[0].startswith("C2: the value is a formula without a result")
    rewrite(path, b'fullCalcOnLoad="true"', b"")
    assert answers(path) == [(0, Tolerance(1, 0))]


def test_merged_cells_count_in_each_of_their_rows(path):
    book = workbook(["images/1.png", "A?", 1, 0.5, "V", "both"], [None, "B?", 2], ["Checked in May"], XFD1048576="0%")
    for cells in ("A2:A3", "D2:D3", "F2:F3", "A4:F4"):
        book.active.merge_cells(cells)
    book.save(path)
    (item,) = load_dataset(path)
    assert item.truth == {"value_1": 1, "value_2": 2} and item.tolerances["plotread"]["value_2"] == Tolerance(0.5, 0)


def test_every_visible_sheet_with_the_header_is_read(path):
    book = workbook(["images/0.png", "A?", 1, 1])
    book.create_sheet("Notes", 0).append(["The value of each image"])
    for title, value in (("Pumps", 2), ("Old", 3)):
        for row in (HEADER, ["images/1.png", "B?", value, 1]):
            (book[title] if title in book else book.create_sheet(title)).append(row)
    book["Old"].sheet_state = "hidden"
    book.save(path)
    assert [truth for truth, _ in answers(path)] == [1, 2]
    book["Pumps"]["D1"] = "Margin"
    book.save(path)
    assert problems(path)[0].startswith("Pumps!A1: no column is named 'tolerance'")


def raised(text):
    return TextBlock(InlineFont(vertAlign="superscript"), text)


def test_superscripts_stay_powers_in_values_questions_and_units(path):
    lowered = TextBlock(InlineFont(vertAlign="subscript"), "out")
    question = CellRichText("The 2", raised("nd"), " V", lowered, " at 10", raised("5"), " Hz and e", raised("x"), "?")
    value = CellRichText("2.5×10", raised("-"), TextBlock(InlineFont(vertAlign="superscript", b=True), "3"))
    workbook(["images/0.png", question, value, CellRichText("10", raised("−4")), CellRichText("m", raised("2"))]).save(
        path
    )
    (item,) = load_dataset(path)
    assert item.question == "The 2nd Vout at 10⁵ Hz and e^(x)?"
    assert item.units == {"value": "m²"}
    assert answers(path) == [(0.0025, Tolerance(0.0001, 0))]


@pytest.mark.parametrize(
    ("value", "problem"),
    [
        (CellRichText("42", raised("1")), "'42¹' is no plain number"),
        (CellRichText("10", raised("2.5")), "'10^(2.5)' is no"),
        (CellRichText("10", TextBlock(InlineFont(vertAlign="subscript"), "2")), "'10₂' is no plain number"),
        (CellRichText(TextBlock(InlineFont(strike=True), "4"), "5"), "is partly struck through"),
        ("1.250", "'1.250' could mean 1.25 or 1250"),
    ],
)
def test_text_that_shows_no_single_number_is_named(path, value, problem):
    workbook(["images/0.png", "Q?", value, 1]).save(path)
    assert problems(path)[0].startswith(f"C2: the value {problem}")


@pytest.mark.parametrize(
    ("number_format", "truth"),
    [('0.0" kΩ"', 4700), ("0.0\\k", 4700), ('0.0" Ω"', 4.7), ('0.0,"kΩ"', 4.7), ('[>99]0"kΩ";0.0"Ω"', 4.7)],
)
def test_a_prefix_that_only_the_format_shows_counts(path, number_format, truth):
    workbook(["images/0.png", "Q?", 4.7, 1, "Ω"], C2=number_format).save(path)
    assert answers(path) == [(truth, Tolerance(1, 0))]


def test_a_whole_merged_column_costs_nothing_and_hides_what_lies_under_it(path):
    workbook(["images/0.png", "A?", 1, 0.5, "V"], ["images/0.png", "B?", 2, 9, "V"]).save(path)
    rewrite(path, b"</sheetData>", b'</sheetData><mergeCells><mergeCell ref="D2:D1048576"/></mergeCells>')
    assert answers(path) == [(1, Tolerance(0.5, 0)), (2, Tolerance(0.5, 0))]


def test_a_cell_without_an_address_follows_the_empty_one_before_it(path):
    workbook(["images/0.png", "Q?", 1, 1, None, "mine"]).save(path)
    rewrite(path, b'<c r="F2"', b'<c r="E2" s="0"/><c')
    assert load_dataset(path)[0].id == "mine"


def test_a_picture_pasted_over_an_empty_cell_is_named(path):
    book = workbook([None, "Q?", 1, 1])
    book.active.add_image(openpyxl.drawing.image.Image(path.parent / "images/0.png"), "A2")
    book.save(path)
    assert problems(path)[0].startswith("A2: the image is missing: a picture inside the workbook is not read")


def test_a_workbook_that_unpacks_past_the_limit_is_refused(path, monkeypatch):
    workbook(["images/0.png", "Q?", 1, 1]).save(path)
    rewrite(path, b"</sheetData>", b" " * 100_000 + b"</sheetData>")
    monkeypatch.setattr(limits, "WORKBOOK_XML_BYTES", 100_000)
    assert "over the limit of 100,000 bytes" in problems(path)[0]

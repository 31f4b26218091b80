"""Curves, pages and crops in a user's table."""

import io
import json

import openpyxl
import pytest
from PIL import Image

from plotchain import PlotChainError, load_dataset, score_reply
from plotchain.dataset.curves.axes import Axis
from tests.support.pdfs import pdf

POINTS = ((0.5, 1250.5), (2.0, 80.0), (10.0, -0.002))
PLAIN = "0.5,1250.5\n2,80\n10,-0.002\n"
ROW = {
    "image": "plot.png",
    "question": "Trace it.",
    "curve": "c.csv",
    "x_axis": "0.1 to 10 log",
    "y_axis": "-1 to 2000",
}


@pytest.fixture
def load(tmp_path):
    Image.new("L", (200, 100), "white").save(tmp_path / "plot.png")
    (tmp_path / "sheet.pdf").write_bytes(pdf(pages=3))

    def write_and_load(*rows, curve_file=PLAIN, **cells):
        (tmp_path / "c.csv").write_bytes(curve_file if isinstance(curve_file, bytes) else curve_file.encode())
        rows = [ROW | row | cells for row in rows or [{}]]
        columns = list(dict.fromkeys(name for row in rows for name in row))
        lines = [columns, *([f'"{row.get(name, "")}"' for name in columns] for row in rows)]
        (tmp_path / "plots.csv").write_text("\n".join(map(",".join, lines)), encoding="utf-8")
        return load_dataset(tmp_path / "plots.csv")

    return write_and_load


def workbook(rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


@pytest.mark.parametrize(
    "curve_file",
    [
        PLAIN,
        "2, 80\r\n10, -2e-3\r\n0.5, 1250.5",
        "0,5; 1250,5\n2; 80\n10; -2,0e-3\n",
        "0,5, 1250,5\n2, 80\n10, -0,002\n",
        "  0.5   1250.5\n  2.0     80.0\n 10.0   -0.002\n",
        "Made by hand\n\nVds (V)\tC (pF)\n0.5\t1250.5\n# knee\n2\t80 pF\n\n10\t-0.002\nSource: figure 3\n",
        'y,x\n"1,250.5",0.5\n80,2\n-0.002,10\n',
        ",v,c\n0,0.5,1250.5\n1,2,80\n2,10,-0.002\n",
        "0.500\t1250.500\n2.000\t80.000\n10.000\t-0.002\n".encode("utf-16"),
        workbook([("x", "y"), *POINTS]),
    ],
    ids=range(10),
)
def test_a_curve_file_gives_the_same_points_however_it_was_saved(load, curve_file):
    assert load(curve_file=curve_file, unit="pF")[0].truth["value"].points == POINTS


@pytest.mark.parametrize(
    ("name", "curve_file"),
    [
        ("25, hot", "1,,25, hot,,Bars,\nX,Y,X,Y,Label,Y\n1,1,0.5,1250.5,a,1\n2,2,2,80,,\n,,10,-0.002,,\n"),
        ("25", "25,,7,\nX,Y,X,Y\n0.5,1250.5,1,1\n2,80,2,2\n10,-0.002,3,3\n,,4,4\n"),
        ("85", "V,25,85\n0.5,1,1250.5\n2,3,80\n10,4,-0.002\n"),
        ("85 c", "V,25 C,85 C\n0.5,1,1250.5\n1,2,\n2,3,80\n10,,-0.002\n"),
        ("#1", "V,#1,#2\n0.5,1250.5,1\n1,,2\n2,80,3\n10,-0.002,\n"),
    ],
)
def test_a_curve_is_picked_by_name_from_a_file_of_several(load, name, curve_file):
    assert load(curve=f"c.csv#{name}", curve_file=curve_file)[0].truth["value"].points == POINTS


@pytest.mark.parametrize(
    ("text", "axis"),
    [
        ("from -1 to 20", Axis(-1, 20)),
        ("0–20", Axis(0, 20)),
        ("20 .. 0 (linear)", Axis(20, 0)),
        ("1e-1 to 10^2, Log", Axis(0.1, 100, log=True)),
        ("log 100 mV to 1 kV", Axis(0.1, 1000, log=True)),
    ],
)
def test_an_axis_is_read_as_people_type_it(load, text, axis):
    assert load(x_axis=text, x_unit="V")[0].field("value").x_axis == axis


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ({"curve_file": "1,5\n"}, "C2: the curve at c.csv has only one point"),
        ({"curve_file": "x,y\n1,5\n-2,6\n"}, "c.csv:3 has x = -2, which its logarithmic x axis does not have"),
        ({"curve_file": "1,5\n2,6e6\n"}, "c.csv:2 has y = 6e+06, far outside its y axis"),
        ({"curve_file": "1,5O\n2,6\n3,7\n"}, "c.csv:1: y '5O' is no plain number"),
        ({"curve_file": "x,y\nl,5\n2,6\n3,7\n"}, "c.csv:2: x 'l' is no number"),
        ({"curve_file": "1,5\n2,\n3,7\n"}, "c.csv:2: y is empty"),
        ({"curve_file": "x,y\n,5\n2,6\n3,7\n"}, "c.csv:2: x is empty"),
        ({"curve_file": "1,5\n#DIV/0!,6\n3,7\n"}, "c.csv:2: x '#DIV/0!' is no number"),
        ({"curve_file": "".join(f"1,{n / 100}\n" for n in range(100_001))}, "over the limit of 100,000"),
        ({"curve_file": "1,5\n2,nan\n3,7\n"}, "c.csv:2: y 'nan' is no number"),
        ({"curve_file": "1;1,250\n2;900\n"}, "could mean 1.25 or 1250"),
        ({"curve_file": "0,5,1,5\n1,5,2,5\n"}, "has 4 columns of numbers and no header"),
        ({"curve_file": "1,5\n2,6,5\n3,7\n"}, "has 3 columns of numbers"),
        ({"curve_file": "v,a,b\n1,2,3\n2,3,4\n"}, "holds 2 curves; say which, as in c.csv#a"),
        ({"curve_file": "a,,,b,\nX,Y,note,X,Y\n1,2,,1,3\n2,3,,2,4\n"}, "not each followed by their Y"),
        ({"curve_file": ""}, "has no rows of two numbers"),
        ({"curve": "../c.csv"}, "leaves the dataset folder"),
        ({"curve": "d.csv#a"}, "the curve file 'd.csv' is missing"),
        ({"x_axis": ""}, "D2: the x_axis is missing"),
        ({"x_axis": "0 to 10 log"}, "cannot run from 0 to 10"),
        ({"y_axis": "pF"}, "does not give two ends"),
        ({"shape": "loop"}, "write line, path"),
        ({"tolerance": "0.01"}, "write it like 1%"),
        ({"crop": "10 10 90 90"}, "as fractions from 0 to 1"),
        ({"image": "sheet.pdf", "page": "9"}, "has no page 9"),
        ({"image": "sheet.pdf", "page": "iv"}, "F2: the page must be a whole number"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_fault_gets_one_message_with_its_place(load, cells, message):
    with pytest.raises(PlotChainError, match=r"^\S+plots\.csv:[A-Z]2: .*$") as refusal:
        load(**cells)
    assert message in str(refusal.value)


def test_curves_absent_curves_and_numbers_share_an_item(load):
    rows = [{"field": "ciss"}, {"field": "crss", "curve": "not shown"}]
    (item,) = load(*rows, {"field": "peak", "curve": "", "value": "1250", "tolerance": "2%"}, id="one")
    assert score_reply(item, json.dumps({"ciss": POINTS, "crss": None, "peak": 1260})).passed
    assert score_reply(item, json.dumps({"ciss": POINTS, "crss": POINTS})).fields["crss"].cause == "invented"


def test_another_row_s_curve_is_named_when_an_answer_follows_it(load):
    both = "v,Ciss,Coss\n1,900,500\n9,800,100\n"
    items = load({"curve": "c.csv#Ciss"}, {"curve": "c.csv#Coss", "question": "And this."}, curve_file=both)
    assert score_reply(items[0], '{"value": [[1, 500], [9, 100]]}').fields["value"].mistake == "other_curve"


def test_one_question_about_several_pages_and_crops_makes_several_items(load):
    crops = ("0 0 0.5 1", "0,125; 0; 0,625; 1", "0%, 0%, 100%, 50%")
    items = load({"page": 2}, *({"page": 1, "crop": crop} for crop in crops), image="sheet.pdf", dpi=72)
    assert [Image.open(io.BytesIO(item.read_image())).size for item in items] == [
        (288, 144),
        *[(144, 144)] * 2,
        (288, 72),
    ]


def test_a_calibration_follows_the_crop(load):
    known = "(1, 0) at (150, 90) px; (10, 0) at (190, 90) px; (1, 2000) at (150, 10) px"
    field = load(calibration=known, crop="0.5 0 1 1")[0].field("value")
    assert field.share_of_picture(0.1, 1000) == pytest.approx((0.1, 0.5))
    with pytest.raises(PlotChainError, match="widen the crop"):
        load(calibration=known, crop="0 0 0.5 1")


def test_own_columns_with_these_names_change_nothing_in_a_table_of_numbers(load):
    numbers = {"value": "5", "tolerance": "1", "curve": "", "x_axis": "", "y_axis": ""}
    own = {"curve": "Ciss", "page": "12a", "crop": "wheat", "shape": "round", "x_axis": "time"}
    (plain,) = load(numbers)
    (item,) = load(numbers | own)
    assert item.id == plain.id
    assert item.digest == plain.digest
    assert item.params == own


def test_a_loop_that_is_judged_as_a_line_is_pointed_out(load):
    loop = "".join(f"{x},{100 * x + side}\n" for side, xs in ((0, range(1, 10)), (900, range(9, 0, -1))) for x in xs)
    assert "looks like a path" in load(curve_file=loop).notices[0]
    assert not load(curve_file=loop, shape="Path").notices

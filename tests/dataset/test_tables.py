import csv
import io
import math

import pytest

from plotchain import PlotChainError, load_dataset, score_reply
from plotchain._util import limits
from plotchain._util.text import sha256
from plotchain.dataset.prompt import asked_fields
from plotchain.dataset.tolerance import Tolerance
from tests.support.datasets import write_lines

HEADER = "image,question,value,tolerance,unit,id,field,family"
ROWS = [
    'images/0.png,"Peak, at 25 °C?",4.2,±0.1,V,,,rc',
    "images/0.png,Current?,not shown,,µA,,,rc",
    "images/1.png,Gain?,-3.25,0.5,dB,edge,gain,rc",
    "images/1.png,Cutoff?,12500.5,7%,Hz,edge,cutoff,rc",
]
TABLE = "\n".join([HEADER, *ROWS, ""])


@pytest.fixture
def load(tmp_path):
    write_lines(tmp_path, [], images=2)

    def load(content, name="plots.csv"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return load_dataset(tmp_path / name)

    return load


def problems(load, content):
    with pytest.raises(PlotChainError) as raised:
        load(content)
    return [line.partition("plots.csv:")[2] for line in str(raised.value).splitlines()]


def meaning(dataset):
    return dataset.digest, {item.id: item.tolerances for item in dataset}


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("2.5 V,0.2 V,", "2.5,0.2,V"),
        ("4.7kΩ,100 Ω,", "4.7,0.1,kΩ"),
        ("-3 dB,0.5,", "-3,0.5,dB"),
        ("45°,5%,", "45,5%,°"),
    ],
)
def test_a_unit_after_the_value_stands_for_an_empty_unit_cell(load, typed, clean):
    start = "image,question,value,tolerance,unit\nimages/0.png,What?,"
    assert meaning(load(start + typed)) == meaning(load(start + clean))


@pytest.mark.parametrize("value", ["5 m", "4.7K", "2 T", "3 Feb", "5 V or so", "5V/6V"])
def test_what_may_be_no_unit_is_not_taken_for_one(load, value):
    (problem,) = problems(load, f"image,question,value,tolerance\nimages/0.png,What?,{value},1")
    assert "is no plain number" in problem


def test_a_picture_named_without_its_ending_gets_a_hint(load):
    (problem,) = problems(load, "image,question,value,tolerance\nimages/0,What?,1,1")
    assert problem.endswith("with its ending")


def resaved(change=list, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(map(change, csv.reader(io.StringIO(TABLE))))
    return text.getvalue()


def numbers(*pairs, separator=";", unit=""):
    rows = [("images/0.png", f"Q{number}?", *pair, unit) for number, pair in enumerate(pairs)]
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([HEADER.split(",")[:5], *rows])
    return text.getvalue()


def test_rows_become_items(load, tmp_path):
    (tmp_path / "manifest.json").write_text("of a web app")
    dataset = load(TABLE)
    peak, current, edge = dataset
    assert (dataset.root, dataset.source, dataset.name) == (tmp_path, tmp_path / "plots.csv", "plots")
    assert (peak.truth, peak.units, peak.family, peak.line) == ({"value": 4.2}, {"value": "V"}, "rc", 2)
    assert (edge.id, edge.truth) == ("edge", {"gain": -3.25, "cutoff": 12500.5})
    assert edge.tolerances["plotread"] == {"gain": Tolerance(0.5, 0), "cutoff": Tolerance(0, 0.07)}
    assert "- cutoff: Cutoff?\n- gain: Gain?" in edge.prompt and asked_fields(edge.prompt) == ["cutoff", "gain"]
    assert score_reply(current, '{"value": null}').passed and not score_reply(current, '{"value": 0}').passed
    assert all("If the plot does not show a value, answer null for it." in item.prompt for item in dataset)


def test_the_users_own_columns_are_kept_but_never_sent(load):
    rows = ["images/0.png,A?,1,1,x,Acme,first", "images/0.png,B?,1,1,x,Acme,second"]
    (item,) = load("\n".join(["image,question,value,tolerance,id,Supplier,Note", *rows]))
    assert item.params == {"Supplier": "Acme", "Note": "first; second"}
    assert "Acme" not in item.prompt


def test_a_folder_has_a_source_and_a_name(work):
    dataset = load_dataset(work.dataset)
    assert (dataset.source, dataset.name) == (work.dataset / "plotchain.jsonl", work.dataset.name)


def test_ids_and_prompts_never_change(load):
    assert sha256("".join(item.id + item.prompt for item in load(TABLE)))[:16] == "0f791e1cd60aadea"


def test_ids_and_prompts_outlive_changes_to_other_rows(load):
    unnamed = ["images/1.png,Top?,2,1,,pair", "images/1.png,Bottom?,1,1,,pair"]
    before = {item.id: (item.prompt, item.truth) for item in load("\n".join([HEADER, *ROWS[1:], *unnamed]))}
    grown = load("\n".join([HEADER, *unnamed[::-1], *ROWS[::-1]]))
    assert {name: (grown[name].prompt, grown[name].truth) for name in before} == before
    assert grown["pair"].truth == {"value_1": 1, "value_2": 2}


GERMAN = resaved(lambda row: [row[0], *(cell.replace(".", ",") for cell in row[1:])], delimiter=";")
SAVED = {
    "german": GERMAN.encode("cp1252"),
    "sep line": f"sep=;\r\n{GERMAN}".encode("utf-8-sig"),
    "utf-16": resaved(delimiter="\t").encode("utf-16"),
    "utf-16 without a mark": TABLE.encode("utf-16-be"),
    "old mac line ends": TABLE.replace("\n", "\r"),
    "title": f"Plots; tested, by value\n,,,\n{TABLE}\nChecked in May\n# a remark, with a comma\n",
    "rule and total": "\n".join([HEADER, "---,---,-,-", *ROWS, "Total,,12501.45,0.6"]),
    "empty rows": TABLE.replace("\n", "\n,,,\n\n"),
    "letter case": TABLE.replace(HEADER, HEADER.upper()).replace("not shown", "Not Shown").replace("rc", "RC", 1),
    "plural": TABLE.replace("unit,", " Units ,"),
    "other columns": resaved(lambda row: ["", "note", *row[::-1], "1,5"], quoting=csv.QUOTE_ALL),
    "joined": "\n".join([HEADER, *ROWS[:2], HEADER, *ROWS[2:]]),
    "picture given once": TABLE.replace("images/1.png,Cutoff", ",Cutoff"),
    "windows paths": TABLE.replace("images/", ".\\images\\"),
    "kept as text": TABLE.replace("-3.25", "'-3.25").replace("4.2", '"=""4.2"""'),
}


@pytest.mark.parametrize("case", SAVED)
def test_a_table_as_people_save_it_is_the_same_dataset(load, case):
    assert meaning(load(SAVED[case])) == meaning(load(TABLE))


@pytest.mark.parametrize(
    ("pairs", "separator", "unit", "truth", "tolerance"),
    [
        ([("1,250", "0,3")], ";", "", 1.25, (0.3, 0)),
        ([("1.250", "0.3")], ";", "", 1.25, (0.3, 0)),
        ([("1.250", "5 %")], ",", "", 1.25, (0, 0.05)),
        ([("0,125", "+/- 2")], ";", "", 0.125, (2, 0)),
        ([("1.250", "2"), ("12.500,5", "2")], ";", "", 1250, (2, 0)),
        ([("1,250", "2"), ("1,250,000", "2")], ",", "", 1250, (2, 0)),
        ([("−1\u202f250,5", "2,5%")], ";", "", -1250.5, (0, 0.025)),
        ([("\uff14\uff0e\uff12", "\uff15\uff05")], ",", "", 4.2, (0, 0.05)),
        ([("1'250.5", ".5")], ";", "", 1250.5, (0.5, 0)),
        ([("1,250E-03", "1e-4")], ";", "", 0.00125, (0.0001, 0)),
        ([("4.2 mV", "±0.1mV")], ",", "mV", 4.2, (0.1, 0)),
        ([("45%", "2 points")], ",", "%", 45, (2, 0)),
        ([("45%", "2% of value")], ",", "%", 45, (0, 0.02)),
        ([("45", "2%")], ",", "%", 45, (0, 0.02)),
        ([("4.7 k\u2126", "100R")], ",", "Ω", 4700, (100, 0)),
        ([("4k7", "R47")], ";", "ohms", 4700, (0.47, 0)),
        ([("4k700", "0,1 kOhm")], ";", "kΩ", 4.7, (0.1, 0)),
        ([("3V3", "±50 mV")], ",", "V", 3.3, (0.05, 0)),
        ([("4u7F", "100nF")], ",", "\u03bcF", 4.7, (0.1, 0)),
        ([("2.2M", "5k")], ",", "Hz", 2.2e6, (5000, 0)),
        ([("0.5 m", "2 cm")], ",", "mm", 500, (20, 0)),
        ([("1.2 kV/µs", "50 V/µs")], ",", "V/µs", 1200, (50, 0)),
        ([("45°", "2 deg")], ",", "degrees", 45, (2, 0)),
        ([("87.7", "2 degrees")], ",", "°C", 87.7, (2, 0)),
        ([("3.3 Volts", "50 millivolts")], ",", "V", 3.3, (0.05, 0)),
        ([("2 s", "100 ms")], ",", "seconds", 2, (0.1, 0)),
        ([("41.8 metres", "Within 3 per cent")], ",", "m", 41.8, (0, 0.03)),
        ([("2.5×10^-3", "10^(−4)")], ",", "", 0.0025, (0.0001, 0)),
        ([("-2,5 · 10⁻³ A", "±1 x 10**-4 A")], ";", "mA", -2.5, (0.1, 0)),
        ([("-10⁵", "10³")], ",", "", -1e5, (1000, 0)),
        ([("2.5 ×10^3", "0.1")], ",", "×10^3", 2.5, (0.1, 0)),
    ],
)
def test_numbers_with_one_sure_reading(load, pairs, separator, unit, truth, tolerance):
    item = load(numbers(*pairs, separator=separator, unit=unit))[0]
    assert (item.truth["value"], item.tolerances["plotread"]["value"]) == (truth, Tolerance(*tolerance))


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (numbers(("1,250", "2")), "C2: the value '1,250' could mean 1.25 or 1250"),
        (numbers(("1.250", "0,3")), "C2: the value '1.250' could mean 1.25 or 1250"),
        (numbers(("1,250", "0.3"), separator=","), "C2: the value '1,250' could mean"),
        (numbers(("1,250", "0,3"), ("1.5", "1")), "C2: the value '1,250' could mean"),
        (numbers(("45%", "1")), "C2: the value '45%' could mean 45 or 0.45"),
        (numbers(("45%", "2%"), unit="%"), "D2: the tolerance '2%' of a percentage could mean"),
        (numbers(("1.250", "2"), separator="\t"), "C2: the value '1.250' could mean 1.25 or 1250"),
        (numbers(("1.250", "5%"), separator="|"), "C2: the value '1.250' could mean 1.25 or 1250"),
        (numbers(("1,250 kΩ", "2"), unit="Ω"), "C2: the value '1,250' could mean 1.25 or 1250"),
        (numbers(("4.7k", "1")), "C2: the value '4.7k' is no plain number"),
        (numbers(("5m", "1"), unit="s"), "C2: the value '5m' is no plain number"),
        (numbers(("5 min", "1"), unit="in"), "C2: the value '5 min' is no plain number"),
        (numbers(("5 G", "1"), unit="T"), "C2: the value '5 G' is no plain number"),
        (numbers(("100n", "1"), unit="µF"), "C2: the value '100n' is no plain number"),
        (numbers(("5 mm²", "1"), unit="m²"), "C2: the value '5 mm²' is no plain number"),
        (numbers(("5 mhz", "1"), unit="Hz"), "C2: the value '5 mhz' is no plain number"),
        (numbers(("2m5", "1"), unit="m"), "C2: the value '2m5' is no plain number"),
        (numbers(("4.2¹", "1")), "C2: the value '4.2¹' is no plain number"),
        (numbers(("2.5x10-3", "1")), "C2: the value '2.5x10-3' is no plain number"),
        (numbers(("10^2.5", "1")), "C2: the value '10^2.5' is no"),
        (numbers(("10^2,5", "1")), "C2: the value '10^2,5' is no"),
        (numbers(("1e308 GHz", "1"), unit="Hz"), "C2: the value '1e308 GHz' is too large"),
        (numbers(("04. Feb", "1")), "C2: the value '04. Feb' is no plain number"),
        (numbers(("01.05.2026", "1")), "C2: the value '01.05.2026' is no number"),
        (numbers(("1e999", "1")), "C2: the value '1e999' is no number"),
        (numbers(("n/a", "")), "C2: the value 'n/a' is no number"),
        (numbers(("4", "10 mA"), unit="V"), "D2: the tolerance '10 mA' has text that is not the row's unit"),
        (numbers(("80", "2 degrees F"), unit="°C"), "D2: the tolerance '2 degrees F' has text that is not the"),
        (numbers(("1.5", "2 degrees"), unit="rad"), "D2: the tolerance '2 degrees' has text that is not the"),
        (numbers(("4", "2 minutes"), unit="m"), "D2: the tolerance '2 minutes' has text that is not the"),
        (numbers(("45", "2 percent"), unit="%"), "D2: the tolerance '2 percent' has text that is not the"),
        (numbers(("4", "-1")), "D2: the tolerance '-1' is negative"),
        (numbers(("4", "within lots")), "D2: the tolerance 'within lots' is no number"),
        ("image,question,value,tolerance\nimages/0.png,Q?,4,2,1", "E2: the row has more cells than the header"),
        (f"{HEADER}\nimages/0.png,Q?,4,2,0.1", "E2: the unit '0.1' is a number"),
        ("image,question,value,tolerance,note\nimages/0.png,Q?,4,2,1,\nimages/0.png,R?,4,1,", "F2: the row has more"),
        (f'{HEADER}\nimages/0.png,"Q?,4,2\nimages/1.png,"R?",5,1', "2: cannot be split into cells"),
        ("Title\nimage,question,answer,tolerance", "A2: no column is named 'value'"),
        (f"{HEADER},Value", "I1: a second column is named 'value'"),
        (HEADER, " has no items"),
        (TABLE.replace("Gain", "Šťáva").encode("cp1250", "replace"), " is not UTF-8, UTF-16 or Windows-1252"),
        (f"{HEADER},period\nimages/0.png,Q?,4,1,°,,,,full", "I2: the period 'full' is no number"),
        (f"{HEADER},period\nimages/0.png,Q?,4,1,,,,,-360", "I2: the period must be above 0"),
        ("\n,,\n" * 50_000 + f'{HEADER}\n"",""\nimages/0.png,Q?,,1', "C100003: the value is empty"),
        (b"\xd0\xcf\x11\xe0", " is an old .xls workbook"),
        (b"PK\x03\x04", " cannot be read as an .xlsx workbook"),
    ],
    ids=lambda value: ascii(value[-40:]),
)
def test_what_is_ambiguous_or_broken_is_refused_with_its_place(load, content, expected):
    (problem,) = problems(load, content)
    assert problem.startswith(expected)


def test_a_picture_that_is_named_without_its_folder_is_pointed_to(load):
    (problem,) = problems(load, "image,question,value,tolerance\n0.png,Q?,4,1")
    assert problem == "A2: image '0.png' is missing; did you mean 'images/0.png'?"


def test_all_problems_are_listed_together(load):
    cases = [
        ("images/0.png,A?,,1", "C2: the value is empty"),
        ("images/0.png,B?,1,", "D3: the tolerance is empty"),
        ("gone.png,C?,1,1", "A4: image 'gone.png' is missing"),
        ("../out.png,C?,1,1", "A5: image '../out.png' leaves the dataset folder"),
        (",D?,1,1", 'A6: "image" is missing'),
        ("images/0.png,,1,1", "B7: the question is empty"),
        ("images/0.png,B?,2,1", "B8: this item has the same question in B3"),
        ("images/0.png,E?,1,1,#REF!,x,a", "E9: the unit is the spreadsheet error #REF!"),
        ("images/1.png,F?,1,1,,x,b", "A10: rows with one id are one item, but the image differs from that in A9"),
        ("images/0.png,G?,1,1,,x,a", "G11: this item has the same field in G9"),
        ("images/0.png,H?,1,1,,x,a\x1bb", "G12: 'a\\x1bb' cannot be the name of a field"),
        (f"images/0.png,I?,1,1,,,,{'f' * 201}", 'H13: "family" must be a name'),
    ]
    found = problems(load, "\n".join([HEADER, *(row for row, _ in cases)]))
    assert [problem[: len(start)] for problem, (_, start) in zip(found, cases, strict=True)] == [c[1] for c in cases]


def test_a_long_list_of_problems_is_cut(load):
    found = problems(load, numbers(*[("?", "1")] * 600))
    assert len(found) == limits.PROBLEMS_LISTED + 1
    assert found[-1] == " too many problems; the rest are not listed"


def test_a_sheet_past_the_limit_is_refused_where_it_passes_it(load, monkeypatch):
    monkeypatch.setattr(limits, "TABLE_ROWS", 300)
    (problem,) = problems(load, TABLE + "a remark\n" * 400)
    assert problem.startswith("A301: the sheet is over the limit of 300 filled rows")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_only_a_file_that_is_not_unicode_has_a_notice(load, encoding):
    notices = load(TABLE.encode(encoding)).notices
    assert ["°C, ±, µA." in notice for notice in notices] == ([True] if encoding == "cp1252" else [])


@pytest.mark.parametrize(
    ("encoding", "question", "unit"),
    [("utf-8", "0Δ", "τ"), ("utf-8-sig", "peak≤peak×τ", "Δ"), ("utf-16-le", "é★Ω×ω₀", "→"), ("cp1252", "Å§°C“a”", "Ø")],
)
def test_symbols_that_look_like_noise_are_read_as_typed(load, encoding, question, unit):
    text = (
        f"image\tquestion\tvalue\ttolerance\tunit\r\nimages/0.png\t{question}\t4\t1\t{unit}\r\n" + "\t\t\t\t\r\n" * 50
    )
    (item,) = load(text.encode(encoding))
    assert item.question == question
    assert item.units == {"value": unit}


def test_a_picture_that_a_misread_accent_loses_comes_with_the_notice(load):
    missing, notice = problems(load, f"{HEADER}\ncafé.png,Q?,1,1".encode("mac-roman"))
    assert missing.startswith("A2: image 'cafŽ.png' is missing")
    assert notice.endswith("save the file as CSV UTF-8")


@pytest.mark.parametrize(
    ("unit", "written", "period", "notice"),
    [
        ("°", "360", 360, None),
        ("deg", "180°", 180, None),
        ("rad", "2π", math.tau, None),
        ("h", "24", 24, None),
        ("°", "", None, None),
        ("°", "n/a", None, None),
        ("V", "2", 2, "I2: an answer that is off by a multiple of 2 passes"),
        ("V", "May 2026", None, "I2: the value does not wrap"),
    ],
)
def test_a_period_makes_a_value_wrap_unless_the_column_is_the_users_own(load, unit, written, period, notice):
    dataset = load(f"{HEADER},period\nimages/0.png,Q?,1,0.1,{unit},,,,{written}")
    assert dataset[0].field("value").period == period
    assert [notice in found for found in dataset.notices] == ([True] if notice else [])
    assert dataset.digest == load(f"{HEADER}\nimages/0.png,Q?,1,0.1,{unit}").digest

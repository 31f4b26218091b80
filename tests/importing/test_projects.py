"""WebPlotDigitizer projects, imported or named in a table."""

import csv
import io
import json
import os
import tarfile
from pathlib import Path

import pytest
from PIL import Image

import plotchain
from plotchain.cli import main
from plotchain.dataset.curves.axes import Axis
from plotchain.dataset.digitiser.project import read_project
from tests.support.pdfs import pdf

# On a picture of 400 by 200, x is 1 and 10 at 100 and 200, and y is 0 and 5 at 180 and 100.
PIXELS = [(300, 20), (100, 180), (200, 100)]
VALUES = [(100, 10), (1, 0), (10, 5)]


def axes(name="XY", typed=("1", "10", "0", "5"), pixels=((100, 180), (200, 180), (50, 180), (50, 100)), **keys):
    points = [{"px": px, "py": py, "dx": text, "dy": text} for (px, py), text in zip(pixels, typed, strict=True)]
    return {"name": name, "type": "XYAxes", "isLogX": True, "isLogY": False, "calibrationPoints": points} | keys


def dataset(name="Ciss", pixels=PIXELS, **keys):
    return {"name": name, "axesName": "XY", "data": [{"x": x, "y": y} for x, y in pixels]} | keys


def png():
    content = io.BytesIO()
    Image.new("L", (400, 200), "white").save(content, "PNG")
    return content.getvalue()


def packed(path, all_axes=None, datasets=None, pictures=None, extra=None):
    pictures = pictures or {"plot.jpg": png()}
    project = {"version": [4, 2], "axesColl": all_axes or [axes()], "datasetColl": datasets or [dataset()]}
    info = {"json": "wpd.json", "images": list(pictures)}
    files = {"info.json": json.dumps(info).encode(), "wpd.json": json.dumps(project).encode(), **pictures}
    with tarfile.open(path, "w") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(f"any name/{name}")
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
        if extra:
            archive.addfile(extra)
    return path


@pytest.fixture
def imported(tmp_path, capsys):
    """Imports projects, fills in the questions, and loads the table. `imported.output` is what was printed."""

    def run(*projects, **cells):
        status = main(["import", *map(str, projects), f"--out={tmp_path / 'out'}"])
        run.output = "".join(capsys.readouterr())
        if status:
            return None
        table = tmp_path / "out/plots.csv"
        rows = list(csv.DictReader(table.read_text(encoding="utf-8").splitlines()))
        with table.open("w", encoding="utf-8", newline="") as stream:
            writer = csv.DictWriter(stream, list(rows[0]))
            writer.writeheader()
            writer.writerows(row | {"question": f"Trace {row['traced_as']}."} | cells for row in rows)
        return plotchain.load_dataset(table)

    return run


def flat(points):
    return [value for point in points for value in point]


def test_a_project_becomes_a_run_after_one_edit(tmp_path, imported):
    items = imported(packed(tmp_path / "p.tar", datasets=[dataset(), dataset("Coss", [(100, 20), (300, 180)])]))
    field = items[0].field("ciss")
    assert flat(field.truth.points) == pytest.approx(flat(sorted(VALUES)))
    assert field.x_axis == Axis(1, 100, log=True)
    assert field.y_axis == Axis(0, 10)
    assert field.share_of_picture(100, 10) == pytest.approx((0.75, 0.1))
    assert items[0].image.name == "p.png"
    reply = json.dumps({"ciss": VALUES, "coss": VALUES})
    report = plotchain.evaluate(lambda image, prompt: reply, dataset=items.source, cassettes=tmp_path / "cassettes")
    assert report["items"][0]["passed"]
    assert report["items"][1]["fields"]["coss"]["mistake"] == "other_curve"


def test_a_folder_stands_for_its_projects(tmp_path, imported):
    packed(tmp_path / "a.tar")
    packed(tmp_path / "b.tar")
    assert [item.id for item in imported(tmp_path)] == ["a-ciss", "b-ciss"]


def test_the_next_command_that_an_import_suggests_runs(tmp_path, imported, monkeypatch):
    monkeypatch.chdir(tmp_path)
    imported(packed(tmp_path / "p.tar"))
    assert main(imported.output.rpartition(": plotchain ")[2].strip().split(" ", 1)) == 0


def test_an_edited_table_is_never_replaced(tmp_path, imported):
    project = packed(tmp_path / "p.tar")
    edited = imported(project).source.read_bytes()
    assert imported(project) is None
    assert "may have been edited" in imported.output
    assert (tmp_path / "out/plots.csv").read_bytes() == edited


def test_what_cannot_be_taken_is_named_and_skipped(tmp_path, imported):
    dates = axes("When", ("2020/01/11", "2020/02/02", "0", "5"))
    all_axes = [axes(), axes("Bar", type="BarAxes"), dates, axes("k", ("100", "1k", "0", "5"))]
    unusable = [dataset(name, axesName=name) for name in ("Bar", "When", "k", "")]
    items = imported(
        packed(tmp_path / "p.tar", all_axes, [*unusable, dataset("a", []), dataset("b", [(9, 9)]), dataset()])
    )
    assert len(items) == 1
    for reason in ("bar axes", "dates", "only the digits", "no axes", "no points", "only one point"):
        assert reason in imported.output


def test_names_never_become_paths_or_formulas(tmp_path, imported):
    names = ("../../x", "=1+1", "Default Dataset", "Default Dataset", "-40 °C", "40 °C")
    items = imported(packed(tmp_path / "p.tar", datasets=list(map(dataset, names))))
    assert [item.fields[0] for item in items] == ["x", "curve_1_1", "curve", "curve", "minus_40_c", "curve_40_c"]
    assert len(list((tmp_path / "out/curves").iterdir())) == len(names)
    assert items[1].params["traced_as"].startswith("'=")


def test_a_trace_on_a_page_of_a_pdf_keeps_its_file_and_page(tmp_path, imported):
    on_a_page = {"file": 1, "page": 2}
    pictures = {"plot.png": png(), "sheet.pdf": pdf(pages=3)}
    elsewhere = axes(typed=("5", "50", "0", "1"), file=0)
    (item,) = imported(packed(tmp_path / "p.tar", [elsewhere, axes(**on_a_page)], [dataset(**on_a_page)], pictures))
    assert item.view.page == 2
    assert item.truth["ciss"].points[0] == pytest.approx((1, 0))


def test_a_decimal_comma_in_the_calibration_is_read_as_it_was_meant(tmp_path):
    misread = dataset(data=[{"x": 200, "y": 100, "value": [10, 0]}])
    (trace,) = read_project(packed(tmp_path / "p.tar", [axes(typed=("1", "10", "0", "0,5"))], [misread])).traces
    assert trace.points[0] == pytest.approx((10, 0.5))
    assert "'0,5'" in trace.note


@pytest.mark.parametrize(
    ("keys", "pixel", "value"),
    [
        ({"pixels": ((0, 100), (100, 110), (0, 100), (20, 0))}, (120, 10), (10, 5)),
        ({"pixels": ((0, 100), (100, 110), (0, 100), (20, 0)), "noRotation": True}, (100, 0), (10, 5)),
        ({"pixels": ((0, 0), (3, 100), (0, 0), (100, 2)), "noRotation": True}, (20, 200), (100, 1)),
        ({"typed": ("-1", "-10", "0", "5")}, (300, 100), (-100, 5)),
    ],
    ids=["skewed", "snapped", "turned", "negative log"],
)
def test_pixels_become_values(tmp_path, keys, pixel, value):
    (trace,) = read_project(packed(tmp_path / "p.tar", [axes(**keys)], [dataset(pixels=[pixel])])).traces
    assert trace.points[0] == pytest.approx(value)


def test_a_table_names_a_curve_in_a_project_of_version_3(tmp_path):
    old = {"axesType": "XYAxes", "axesParameters": {"isLogX": True}, "calibration": axes()["calibrationPoints"]}
    (tmp_path / "old.json").write_text(json.dumps({"wpd": old | {"dataSeries": [dataset(), dataset("Coss")]}}))
    (tmp_path / "plot.png").write_bytes(png())
    (tmp_path / "plots.csv").write_text("image,question,curve,y_axis\nplot.png,Trace it.,old.json#Ciss,0 to 20\n")
    field = plotchain.load_dataset(tmp_path / "plots.csv")[0].field("value")
    assert field.x_axis == Axis(1, 100, log=True)
    assert field.share_of_picture(10, 5) == pytest.approx((0.5, 0.5))


def member(name, kind=tarfile.REGTYPE):
    special = tarfile.TarInfo(name)
    special.type = kind
    special.linkname = "wpd.json"
    return special


@pytest.mark.parametrize(
    ("extra", "problem"),
    [
        (member("any name/../../x"), "leads outside"),
        (member("/x"), "leads outside"),
        (member("any name/x", tarfile.SYMTYPE), "a link"),
        (member("any name/x", tarfile.LNKTYPE), "a link"),
    ],
)
def test_an_unsafe_archive_is_refused_whole(tmp_path, imported, extra, problem):
    assert imported(packed(tmp_path / "p.tar", extra=extra)) is None
    assert problem in imported.output
    assert [path.name for path in tmp_path.iterdir()] == ["p.tar"]


@pytest.mark.parametrize(
    ("damage", "problem"),
    [(lambda whole: whole[:1700], "cut off"), (lambda whole: b"\x1f\x8b", "is compressed"), (lambda _: b"", "no .tar")],
)
def test_a_damaged_archive_gets_one_message(tmp_path, imported, damage, problem):
    project = packed(tmp_path / "p.tar")
    project.write_bytes(damage(project.read_bytes()))
    assert imported(project) is None
    assert len(imported.output.splitlines()) == 1
    assert problem in imported.output


@pytest.mark.skipif(not os.environ.get("PLOTCHAIN_PROJECTS"), reason="set PLOTCHAIN_PROJECTS to a folder of projects")
def test_the_calibration_of_real_projects_leads_from_their_values_back_to_their_pixels(imported):
    projects = sorted(Path(os.environ["PLOTCHAIN_PROJECTS"]).glob("*.tar"))
    pixels = []
    for project in projects:
        with tarfile.open(project) as archive:
            stored = json.load(archive.extractfile(next(one for one in archive if one.name.endswith("wpd.json"))))
        pixels += [complex(point["x"], point["y"]) for own in stored["datasetColl"] for point in own["data"]]
    for item in imported(*projects):
        width, height = Image.open(item.image).size
        for point in item.asked[0].truth.points:
            across, down = item.asked[0].share_of_picture(*point)
            assert min(abs(complex(across * width, down * height) - pixel) for pixel in pixels) < 0.1

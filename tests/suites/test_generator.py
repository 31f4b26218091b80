import json
import os
import shutil
import signal
import subprocess
import sys
import time

import matplotlib
import pytest

from plotchain._util.errors import PlotChainError
from plotchain._util.installation import package_folder
from plotchain.suites.audit import audit
from plotchain.suites.generator import generate
from plotchain.suites.v1.families import FAMILIES
from plotchain.suites.v1.item import V1Item

GENERATE = [sys.executable, "-c", "import sys, plotchain.cli; sys.exit(plotchain.cli.main())", "generate"]

NEW_FAMILY = """
from plotchain.drawing import Axis, Point
from plotchain.families._dice import Dice
from plotchain.families._problem import Problem, read_y

def build(dice: Dice):
    print("chatter")
    x, y = Axis("Time", "s", 0, 1), Axis("Level", "V", 0, 10)
    level = Point(0.5, dice.uniform("level", 1, 9))
    fields = [read_y("level_v", "the level", level, y, 0.02)]
    return Problem("Level", "Find the level.", {}, x, y, fields, lambda canvas: canvas.curve([0, 1], [level.y] * 2))
"""


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    return generate(tmp_path_factory.mktemp("generated") / "suite", seed=9, per_family=2, jobs=1)


def generate_with_family(folder, source):
    """Run a copy of the package that has one more file."""
    shutil.copytree(package_folder(), folder / "plotchain")
    (folder / "plotchain" / "families" / "a_level.py").write_text(source)
    return subprocess.run(
        [*GENERATE, "--per-family=1", "--out=out"],
        cwd=folder,
        capture_output=True,
        text=True,
        env=os.environ | {"PYTHONPATH": str(folder)},
    )


def test_it_writes_every_family_with_a_manifest(small):
    assert [item.id for item in small] == [f"{family}_00{index}" for family in FAMILIES for index in range(2)]
    assert (small.manifest["seed"], small.manifest["per_family"]) == (9, 2)
    assert small.manifest["libraries"]["matplotlib"] == matplotlib.__version__
    assert len(small.manifest["files"]) == len(small) + 1
    assert [check for check in audit(small.root) if check.findings] == []


def test_an_item_is_the_same_in_another_process_order_and_matplotlib_setup(small):
    lines = {line["id"]: line for line in map(json.loads, (small.root / "plotchain.jsonl").read_text().splitlines())}
    with matplotlib.rc_context({"lines.antialiased": False, "text.color": "red", "figure.facecolor": "blue"}):
        for family in reversed(FAMILIES):
            item = V1Item(9, family, 1)
            assert item.line() == lines[item.id]
            assert item.picture() == small[item.id].read_image()
        assert matplotlib.rcParams["text.color"] == "red"


def test_an_unguarded_script_with_more_jobs_and_its_own_settings_gets_the_same_bytes(small, tmp_path):
    (tmp_path / "matplotlibrc").write_text("font.weight: bold\nfigure.dpi: 300\npath.sketch: 1, 100, 2\n")
    (tmp_path / "script.py").write_text(
        "import multiprocessing, plotchain.suites.generator\n"
        "multiprocessing.set_start_method('spawn')\n"
        "print(len(plotchain.suites.generator.generate('out', seed=9, per_family=2, jobs=2)))\n"
    )
    environment = os.environ | {"PYTHONHASHSEED": "123", "PYTHONPATH": str(package_folder().parent)}
    assert int(subprocess.check_output([sys.executable, "script.py"], cwd=tmp_path, env=environment)) == len(small)
    assert contents(tmp_path / "out") == contents(small.root)


def test_a_dataset_is_replaced_only_when_asked_and_a_smaller_suite_is_a_prefix(small, tmp_path, capsys):
    out = shutil.copytree(small.root, tmp_path / "out")
    with pytest.raises(PlotChainError, match="--overwrite"):
        generate(out, per_family=1)
    assert contents(out) == contents(small.root)

    smaller = generate(out, seed=9, per_family=1, overwrite=True, progress=True)
    assert [(item.id, item.truth, item.image_sha256) for item in smaller] == [
        (item.id, item.truth, item.image_sha256) for item in small.items[::2]
    ]
    assert len(list(out.rglob("*.png"))) == len(smaller)
    assert f"{len(smaller)}/{len(smaller)}" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("options", "message"),
    [({"seed": -1}, "seed"), ({"seed": "1"}, "seed"), ({"per_family": 0}, "per family"), ({"jobs": 0}, "jobs")],
)
def test_a_bad_number_is_refused(tmp_path, options, message):
    with pytest.raises(PlotChainError, match=f"{message} must be a whole number"):
        generate(tmp_path / "out", **options)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.skipif(os.name == "nt", reason="sends a POSIX signal")
@pytest.mark.parametrize("interruption", [signal.SIGINT, signal.SIGTERM])
def test_an_interruption_leaves_nothing_behind(tmp_path, interruption):
    command = [*GENERATE, "--per-family=1000", "--jobs=1", f"--out={tmp_path / 'out'}"]
    # A shell's background job would hand on an ignored SIGINT.
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    ) as process:
        while process.poll() is None and not any(tmp_path.rglob("*.png")):
            time.sleep(0.05)
        process.send_signal(interruption)
        assert b"Traceback" not in process.communicate()[1]
    assert process.returncode == 2
    assert list(tmp_path.iterdir()) == []


def test_a_new_family_is_one_file_and_changes_no_other_item(tmp_path):
    assert generate_with_family(tmp_path, NEW_FAMILY).returncode == 0
    first, *others = map(json.loads, (tmp_path / "out" / "plotchain.jsonl").read_text().splitlines())
    assert first["id"] == "a_level_000"
    assert others == [V1Item(0, family, 0).line() for family in FAMILIES]
    assert json.loads((tmp_path / "out" / "manifest.json").read_text())["suite"].startswith("v1+a_level")
    readability = audit(tmp_path / "out")[-1]
    assert (readability.findings, "does not know the other" in readability.summary) == ([], True)


def test_a_family_that_fails_is_named_and_leaves_nothing_behind(tmp_path):
    result = generate_with_family(tmp_path, "def build(dice):\n    return 1 / 0\n")
    assert result.returncode == 4
    assert "cannot draw item 0 of a_level: ZeroDivisionError: division by zero" in result.stderr
    assert 'a_level.py", line 2' in result.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["plotchain"]

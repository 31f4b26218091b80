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
from plotchain.cli import main
from plotchain.suites.audit import audit
from plotchain.suites.generator import generate
from plotchain.suites.v1.families import FAMILIES
from plotchain.suites.v1.item import V1Item

GENERATE = [sys.executable, "-c", "import sys, plotchain.cli; sys.exit(plotchain.cli.main())", "generate"]


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    return generate(tmp_path_factory.mktemp("generated") / "suite", seed=9, per_family=2, jobs=1)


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


def test_a_family_that_fails_is_named_and_leaves_nothing_behind(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a_level.py").write_text("def build(dice, level, sheet):\n    print('chatter')\n    return 1 / 0\n")
    assert main(["generate", "--family=a_level", "--per-family=1", "--out=out"]) == 4
    said = capsys.readouterr().err
    assert "cannot draw item 0 of a_level: ZeroDivisionError: division by zero" in said
    assert 'a_level.py", line 3' in said
    assert {path.name for path in tmp_path.iterdir()} <= {"a_level.py", "__pycache__"}

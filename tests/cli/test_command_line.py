import sys

import pytest

from plotchain import __version__
from plotchain.cli import main

HOST_CONFTEST = "def pytest_addoption(parser):\n    parser.addoption('--model')\n"


@pytest.mark.parametrize(
    "arguments", [["--version"], ["--help"], ["run", "--help"], ["generate", "--help"]], ids=" ".join
)
def test_help_and_version_load_nothing_heavy(work, arguments):
    run = work.plotchain(*arguments, keys={"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.rpartition("|")[2].strip() for line in run.lines if line.startswith("import time")}
    assert run.status == 0 and "argparse" in imported
    assert not imported & {"pytest", "numpy", "matplotlib", "openai", "PIL", "htpy"}
    assert ("usage: plotchain" if "--help" in arguments else __version__) in run.output


@pytest.mark.parametrize("arguments", [[], ["frobnicate"], ["record"], ["record", "--model=blind"], ["import", "x"]])
def test_a_usage_mistake_is_one_line_and_status_4(arguments, capsys):
    assert main(arguments) == 4
    assert capsys.readouterr().err.count("\n") == 1


def test_a_host_project_and_plotchain_leave_each_other_alone(work):
    (work.folder / "conftest.py").write_text(HOST_CONFTEST)
    (work.folder / "pytest.ini").write_text("[pytest]\naddopts = --model=theirs -k host\n")
    (work.folder / "test_host.py").write_text("def test_host(request): assert request.config.option.model == 'theirs'")
    theirs = work.finish(work.start([sys.executable, "-m", "pytest"], cwd=work.folder))
    assert theirs.status == 0 and "1 passed" in theirs.output and "plotchain" not in theirs.output.split("plugins:")[1]
    ours = work.plotchain("run", "--shard=1/150", "-n2", keys={"PYTEST_ADDOPTS": "--no-such-option"})
    assert ours.status == 0 and "3 passed" in ours.output
    assert (work.folder / "reports/reference.json").exists()


def test_a_crash_has_a_status_of_its_own(monkeypatch, capsys):
    monkeypatch.setattr("plotchain.cli.audit.run", lambda args: 1 / 0)
    assert main(["audit"]) == 3 and "ZeroDivisionError" in capsys.readouterr().err


def test_a_crash_while_a_run_concludes_has_it_too(work):
    (work.folder / "fault.py").write_text("import plotchain.running.report as report\nreport.summarize = None")
    assert work.plotchain("run", "--model=blind", *work.places, "-p", "fault").status == 3

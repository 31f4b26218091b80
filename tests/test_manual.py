"""The manual's offline commands, run in order. Blocks marked `bash` need a key or the network, and are left out."""

import os
import re
import runpy
import shutil
import sys
from pathlib import Path

import pytest

import plotchain
from plotchain.running.options import ALL_OPTIONS
from tests.support.workspace import CHECKOUT, Workspace

PAGES = [CHECKOUT / "README.md", *sorted(CHECKOUT.glob("docs/*.md"))]


def blocks(page, *languages):
    return re.findall(rf"^```({'|'.join(languages)})\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "sh", "python")], ids=lambda page: page.name)
def test_the_commands_run(page, tmp_path, request):
    for name in ("conftest.py", "pytest.ini"):
        shutil.copy(CHECKOUT / name, tmp_path)
    for name in ("plotchain", "test_families", "cassettes", "docs/examples"):
        shutil.copytree(CHECKOUT / name, tmp_path / name)
    (tmp_path / "fixtures").symlink_to(CHECKOUT / "fixtures")
    (tmp_path / "tests").mkdir()
    environment = {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "PYTHONPATH": str(tmp_path),
    }
    work = Workspace(tmp_path)
    for name, code in re.findall(
        r"Save this as `(\S+)`[^`]*```(?:py|toml)\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL
    ):
        (tmp_path / name).write_text(code)
    for language, code in blocks(page, "sh", "python"):
        if "PLOTCHAIN_RELEASE" in code:
            environment["PLOTCHAIN_RELEASE"] = str(request.getfixturevalue("release"))
        if language == "python":
            code += "\nfor name in [name for name in globals() if name.startswith('test_')]: globals()[name]()"
        command = ["sh", "-ec", code] if language == "sh" else [sys.executable, "-c", code]
        run = work.finish(work.start(command, cwd=tmp_path, keys=environment))
        assert run.status == 0, run.output


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target in re.findall(r'(?:\]\(|src=")(?!https?:)([^)"\s]+)', page.read_text()):
        name, _, anchor = target.partition("#")
        path = page.parent / name if name else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings], target


@pytest.mark.parametrize(
    ("page", "language", "example"),
    [("scoring.md", "toml", "policy.toml"), ("own-plots.md", "json", "own-plots/plotchain.jsonl")],
)
def test_quoted_examples_are_the_files(page, language, example):
    ((_, code),) = blocks(CHECKOUT / "docs" / page, language)
    assert code in (CHECKOUT / "docs/examples" / example).read_text()


def test_every_option_and_public_name_is_documented():
    options, api = (CHECKOUT / "docs/options.md").read_text(), (CHECKOUT / "docs/api.md").read_text()
    assert [option.flag for option in ALL_OPTIONS if f"`{option.flag}" not in options] == []
    assert [name for name in plotchain.__all__ if not getattr(plotchain, name) or name not in api] == []


def test_ci_calls_the_readmes_test_command():
    (command,) = [code for _, code in blocks(CHECKOUT / "README.md", "bash") if "[dev]" in code]
    assert f"\n{command}" in (CHECKOUT / ".ci/run").read_text()


def test_the_gallery_is_current():
    page = runpy.run_path(str(CHECKOUT / "docs/make_gallery.py"))["page"]()
    assert (CHECKOUT / "docs/families.md").read_text(encoding="utf-8") == page, "run docs/make_gallery.py"

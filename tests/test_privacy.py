"""A marker stands in every private place, and all that is written, printed and sent is searched for it."""

import base64
import json
import os
import re
import sys
from types import ModuleType

import pytest
from PIL import Image

from plotchain.dataset.manifest import write_manifest
from plotchain.models.redaction import redact, redact_reply
from tests.support.datasets import line, number_of, right, write_lines
from tests.support.standin import error
from tests.support.workspace import Workspace

MARKERS = {
    name: f"{name[:2].title()}7q{name.title()}9Zx4Kw81"
    for name in [
        *("config", "nested", "variable", "dotenv", "provider", "header", "password", "path", "query", "extra"),
        *("author", "comment", "system", "template", "fingerprint", "folder"),
    ]
} | {"seed": "918273645"}
PIPELINE = """
import logging, os, sys
import config
from tests.support.datasets import number_of, right

logging.basicConfig()
print("importing with", config.API_KEY)

def all_secrets():
    from dotenv import dotenv_values
    found = [config.API_KEY, config.SETTINGS["vendor"]["token"], os.environ["HF_TOKEN"]]
    return " ".join([*found, *dotenv_values(".env").values()])

def read(image, prompt):
    print("::error::calling with", all_secrets())
    print(all_secrets(), file=sys.stderr)
    logging.warning(all_secrets())
    if number_of(image) == 0:
        raise OSError(f"401 for url: https://host/v1?key={config.API_KEY} {all_secrets()}")
    return "##[error] ##vso[task.complete] " + all_secrets() if number_of(image) == 1 else right(image)

def prepare(image):
    print(all_secrets())
    if number_of(image) == 2:
        raise OSError(all_secrets())
    return image
"""
# Where each may stand: a secret goes only to whom it is for, and a prompt stays in its recording, report and page.
SENT_ON_PURPOSE = {"provider", "password", "path", "query", "extra", "system", "template"}
PROMPTS = {"system", "template"}


@pytest.fixture
def project(tmp_path):
    folder = tmp_path / MARKERS["folder"]
    lines = [line(number, type="::error::x" if number % 2 else "alpha") for number in range(6)]
    lines[5]["image_path"] = "images/photo.jpg"
    write_lines(folder / "dataset", lines)
    exif = Image.Exif()
    exif[0x013B] = MARKERS["author"]
    Image.new("L", (13, 8), "white").save(folder / "dataset/images/photo.jpg", exif=exif, comment=MARKERS["comment"])
    write_manifest(folder / "dataset", suite="ours", seed=int(MARKERS["seed"]))
    files = {
        "config.py": f"API_KEY = {MARKERS['config']!r}\nSETTINGS = {{'vendor': {{'token': {MARKERS['nested']!r}}}}}\n",
        "pipeline.py": PIPELINE,
        ".env": f"export SERVICE_SECRET='{MARKERS['dotenv']}'  # ours\n",
        "system.txt": MARKERS["system"],
        "template.txt": f"{MARKERS['template']} {{prompt}}",
    }
    for name, text in files.items():
        (folder / name).write_text(text)
    return Workspace(folder)


def found_in(content):
    """Also inside the pictures that a page or a request holds."""
    pictures = re.findall(rb"base64,([\w+/=]+)", content)
    content += b"".join(map(base64.b64decode, pictures))
    return {name for name, marker in MARKERS.items() if marker.encode() in content}


def test_no_marker_gets_out(project, server):
    inputs = set(project.folder.rglob("*"))
    variables = {
        "HF_TOKEN": MARKERS["variable"],
        "OUR_GATEWAY": MARKERS["provider"],
        "OPENAI_CUSTOM_HEADERS": f"X-Team: {MARKERS['header']}",
    }
    address = (
        f"http://me:{MARKERS['password']}@127.0.0.1:{server.server_port}/{MARKERS['path']}/v1?sig={MARKERS['query']}"
    )
    hosted = [
        *("--model=gpt-4.1", f"--endpoint={address}", "--api-key-env=OUR_GATEWAY", "--dataset=dataset"),
        *("--system=system.txt", "--prompt-template=template.txt", f"--extra=metadata.token={MARKERS['extra']}"),
        f"--fingerprint={MARKERS['fingerprint']}",
    ]
    function = ["--model=python:pipeline:read", "--dataset=dataset", "--preprocess=pipeline:prepare"]
    echo = f"{MARKERS['provider']} {MARKERS['password']} {MARKERS['path']} {MARKERS['query']}"
    server.script = [error(400, f"bad picture: {echo}")]
    server.respond = lambda seen: right(seen.image) if number_of(seen.image) else f"I was sent {echo}"
    commands = [
        ["run", *hosted, "--dry-run"],
        ["run", *hosted, "--report=first.json", "--junitxml=first.xml"],
        ["run", *hosted, "--report=hosted.json"],
        ["accept", "hosted.json"],
        ["run", *function, "--baseline=baseline.json", "--report=function.json", "--junitxml=function.xml", "-l"],
        ["run", *function, "--take=parallel", "-n2", "-o", "junit_logging=all", "--junitxml=parallel.xml"],
        ["run", *function, "--take=uncaptured", "-s"],
        ["run", *function, "--take=absent", "--replay", "--min-pass-rate=0"],
        ["record", *function, "--take=recorded"],
        ["compare", "baseline.json", "hosted.json", "function.json", "--out=compared"],
        ["export", "--format=csv", "--report=function.json", "--out=fields.csv"],
        ["export", "--format=sheet", "--dataset=dataset", "--out=sheet"],
        ["export", "--format=huggingface", "--dataset=dataset", "--out=images"],
    ]
    for command in commands:
        finished = project.plotchain(*command, keys=variables)
        assert finished.status < 3, finished.output
        assert found_in(finished.output.encode()) <= {"folder"}, finished.output
        assert not re.search(r"^\s*::|##\w*\[", finished.output, re.MULTILINE), finished.output

    written = [path for path in set(project.folder.rglob("*")) - inputs if path.is_file() and path.suffix != ".pyc"]
    assert len(written) > 60
    for path in written:
        holds_prompts = path.suffix in (".json", ".html") and path.name != "baseline.json"
        allowed = {"folder"} if path.suffix == ".xml" else PROMPTS if holds_prompts else set()
        assert found_in(path.read_bytes()) <= allowed, path
    for seen in server.seen:
        assert found_in(json.dumps([seen.path, seen.headers, seen.body]).encode()) <= SENT_ON_PURPOSE


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("THINK_END_TOKEN", "</think>"),
        ("ANSWER_KEY", "dominant_frequency_hz"),
        ("STOP_TOKEN", "<|reserved_special_token_12|>"),
        ("RESULT_KEY", "finalAnswerJson"),
        ("MARK_TOKEN", "FINAL_ANSWER:"),
        ("OUR_API_KEY", "1234.5678"),
    ],
)
def test_a_constant_that_is_part_of_an_answer_stays_in_the_reply(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    reply = (
        "<think>Perhaps 9.</think> FINAL_ANSWER: <|reserved_special_token_12|> "
        '{"finalAnswerJson": {"dominant_frequency_hz": 1234.5678}}'
    )
    assert redact_reply(reply, "", ["dominant_frequency_hz"]) == reply


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("HF_TOKEN", "hf_" + "aBcDeFgHiJ" * 3),
        ("SERVICE_KEY", "0f8fad5b-d9cb-469f-a165-70867728950e"),
        ("DB_PASSWORD", "correct-horse"),
        ("GATEWAY_TOKEN", "tok_Zx81Qw77Lm20"),
    ],
)
def test_a_real_key_goes_from_replies_and_messages(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    assert redact_reply(f'{value} {{"width": 1}}', "", ["width"]) == '[redacted] {"width": 1}'
    assert redact(f"failed with {value}") == "failed with [redacted]"


def test_a_key_goes_whenever_a_module_of_the_user_comes_to_hold_it(monkeypatch, tmp_path):
    first, second = "first-Zx81Qw77Lm20", "second-Zx81Qw77Lm20"
    assert redact(first) == first
    settings = ModuleType("late_settings")
    monkeypatch.setitem(sys.modules, settings.__name__, settings)
    assert redact(first) == first
    vars(settings).update(__file__=str(tmp_path / "late_settings.py"), API_KEY=first)
    assert redact(first) == "[redacted]"
    settings.API_KEY = second
    assert redact(second) == "[redacted]"


def test_a_key_that_no_name_gives_away_goes_by_its_place():
    secret = os.urandom(8).hex()
    for message in (
        f"https://host/v1?api_key={secret}&x=1",
        f"Bearer {secret}",
        f"https://me:{secret}@host",
        f"sk-{secret}",
    ):
        assert secret not in redact(message)


@pytest.mark.parametrize(
    "reply", ['{"gain": 3, "note": "KEY"}', '{"gain": "KEY", "gain": 3}', '{"gain": 3} KEY', '{"gain": 3, "KEY": 1}']
)
@pytest.mark.parametrize("key", ["12e45e78e90", "48151623-42", "sk-4815162342abcdef"])
def test_a_key_beside_a_bare_answer_is_removed(monkeypatch, reply, key):
    monkeypatch.setenv("OWN_API_KEY", key)
    assert key not in redact_reply(reply.replace("KEY", key), "What is the gain?", ["gain"])

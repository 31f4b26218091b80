import json
import shutil
import unicodedata

import pytest
from PIL import Image

from plotchain import PlotChainError, load_dataset, load_policy
from plotchain._util import limits
from plotchain._util.text import safe_name, sha256
from plotchain.dataset.images import media_type
from plotchain.dataset.manifest import write_manifest
from tests.support.datasets import line, write_dataset, write_lines


def identity(folder):
    dataset = load_dataset(folder)
    return dataset.digest, load_policy("plotread", dataset).digest(dataset)


def problems(folder):
    with pytest.raises(PlotChainError) as raised:
        load_dataset(folder)
    return str(raised.value).replace(f"{folder}/plotchain.jsonl:", "").splitlines()


@pytest.mark.parametrize("kind", ["png", "jpeg", "webp"])
def test_the_smallest_line_with_each_kind_of_image(tmp_path, kind):
    Image.new("RGB", (9, 9)).save(tmp_path / "plot.img", kind)
    entry = {
        "id": 7,
        "image_path": "plot.img",
        "question": "?",
        "ground_truth": {"v": 1},
        "tolerances": {"v": [0, 0.1]},
    }
    (item,) = load_dataset(write_lines(tmp_path, [entry]))
    assert (item.id, item.family, item.difficulty, item.fields) == ("7", "plots", "unrated", ("v",))
    assert media_type(item.read_image()) == f"image/{kind}"


def test_the_prompt_built_from_a_question_never_changes(tmp_path):
    (item,) = load_dataset(write_lines(tmp_path, [line(units={"width": "Hz"})]))
    assert sha256(item.prompt)[:16] == "5ba9c137add302ad"


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("\n", "\r\n\r\n  \r\n").encode(),
        lambda text: text.strip().encode(),
        lambda text: f"# Scans of the lab book\n{text}// more to come".encode(),
        lambda text: text.replace("images/", "images\\\\").encode(),
        lambda text: text.replace("images/", ".\\images\\").encode(),
        lambda text: text.replace(": 50", ': " 50.0"').replace("[5, 0]", '["5", "0"]').encode(),
        lambda text: "\n".join(text.splitlines()[::-1]).encode(),
    ],
)
def test_a_file_as_people_save_it_is_the_same_dataset(work, save):
    clean, index = identity(work.dataset), work.dataset / "plotchain.jsonl"
    index.write_bytes(save(index.read_text()))
    assert identity(work.dataset) == clean


def test_accents_spaces_and_backslashes_that_look_like_escapes(tmp_path):
    text = json.dumps(line(image_path="PATH")).replace("PATH", "images\\new café.png")
    write_lines(tmp_path, [text])
    (tmp_path / "images/0.png").rename(tmp_path / unicodedata.normalize("NFD", "images/new café.png"))
    assert load_dataset(tmp_path)[0].image.name.startswith("new caf")


def test_a_dataset_is_known_by_its_content(work):
    moved = shutil.copytree(work.dataset, work.folder / "elsewhere")
    assert identity(moved) == identity(work.dataset)
    Image.new("L", (5, 5)).save(moved / "images/3.png")
    assert identity(moved)[0] != identity(work.dataset)[0]


def test_all_problems_are_reported_together(tmp_path):
    folder = tmp_path / "dataset"
    cases = [
        (line(0), None),
        (line(0), "duplicate id 'item_000', first used on line 1"),
        (line(2, image_path="gone.png"), "image 'gone.png' is missing"),
        (line(3, tolerances={"width": [1, 0]}), "no tolerance for 'cp_low', 'cp_high'"),
        (line(4, ground_truth={"width": "1,5", "cp_low": 1, "cp_high": 2}), "the truth of 'width' is no number"),
        (line(5, ground_truth={"width": True, "cp_low": 1, "cp_high": 2}), "the truth of 'width' is no number"),
        (line(6, image_path="../outside.png"), "leaves the dataset folder"),
        (line(7, image_path="C:\\plots\\a.png"), "leaves the dataset folder"),
        (line(8, image_path="link.png"), "leaves the dataset folder"),
        (line(80, image_path="linked/outside.png"), "leaves the dataset folder"),
        (line(81, image_path="a\0b.png"), "is missing"),
        (line(9, image_path="plotchain.jsonl"), "is not a PNG, JPEG or WebP image"),
        (line(10, image_path="cut.png"), "is damaged or cut off"),
        (line(11, question=None), '"question" is missing'),
        (line(12, derivations={"width": "cp_hi - cp_low"}), "did you mean 'cp_high'?"),
        (line(13, derivation={}), "did you mean 'derivations'?"),
        (line(14, image_path="huge.png"), "over the limit of 64,000,000 pixels"),
        ('{"id": "a", "id": "b"}', "gives the key 'id' twice"),
        ('{"id": ', "is not valid JSON"),
        ("[" * 100_000, "nested deeper than the limit"),
        ("x" * (limits.LINE_CHARACTERS + 1), "longer than the limit"),
    ]
    write_lines(folder, [entry for entry, _ in cases])
    shutil.copy(folder / "images/0.png", tmp_path / "outside.png")
    (folder / "link.png").symlink_to(tmp_path / "outside.png")
    (folder / "linked").symlink_to(tmp_path)
    (folder / "cut.png").write_bytes((folder / "images/0.png").read_bytes()[:-20])
    Image.new("1", (9000, 9000)).save(folder / "huge.png")
    expected = [(number, message) for number, (_, message) in enumerate(cases, start=1) if message]
    for found, (number, message) in zip(problems(folder), expected, strict=True):
        assert found.startswith(f"{number}: ") and message in found


def test_a_json_array_gets_one_message(tmp_path):
    (problem,) = problems(write_lines(tmp_path, [json.dumps([line()], indent=2)]))
    assert problem.startswith("1: is spread-out JSON")


def test_text_in_another_encoding_is_refused_with_its_line(work):
    index = work.dataset / "plotchain.jsonl"
    index.write_bytes(index.read_bytes().replace(b"item_002", "café".encode("cp1252")))
    assert problems(work.dataset) == ["3: is not UTF-8 text; save the file as UTF-8"]


def test_a_manifest_catches_a_changed_image_but_not_changed_line_ends(tmp_path):
    write_manifest(write_dataset(tmp_path, 2))
    index = tmp_path / "plotchain.jsonl"
    index.write_bytes(index.read_bytes().replace(b"\n", b"\r\n"))
    assert len(load_dataset(tmp_path)) == 2
    Image.new("L", (5, 5)).save(tmp_path / "images/1.png")
    assert "1.png: does not match its checksum" in problems(tmp_path)[0]


def test_a_newer_format_asks_for_an_upgrade(work):
    (work.dataset / "manifest.json").write_text('{"format": 2}')
    assert "newer than this PlotChain" in problems(work.dataset)[0]


def test_any_name_makes_a_folder_of_its_own_on_any_system():
    names = ["a/b", "a:b", "a_b", "A_b", "..", "con", "NUL.txt", "x.", "x ", "é", "", "\x1b[2J", "m" * 500, "m" * 501]
    folders = [safe_name(name) for name in names]
    assert len({folder.lower() for folder in folders}) == len(names)
    for folder in folders:
        assert len(folder) <= 64 and folder.split(".")[0].lower() not in ("con", "nul", "")
        assert folder.translate(str.maketrans("", "", "-_~")).isalnum() and folder.isascii()
    assert safe_name("gpt-4.1") == "gpt-4.1"

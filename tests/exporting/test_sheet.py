"""Answer sheets, out and back."""

import json

import pytest

from plotchain import PlotChainError, load_dataset
from plotchain.cli import main
from plotchain.running import dealing
from tests.support.datasets import right


@pytest.fixture
def answers(work):
    """The right answers to an exported sheet, by picture."""
    assert main(["export", "--format=sheet", f"--dataset={work.dataset}", f"--out={work.folder / 'sheet'}"]) == 0
    return {path.stem: json.loads(right(path.read_bytes())) for path in sorted(work.folder.glob("sheet/*.png"))}


def scored(evaluate, work, text, **options):
    (work.folder / "answers.json").write_text(text if isinstance(text, str) else json.dumps(text, indent=1))
    return evaluate("answers:answers.json", **options)


def test_a_sheet_is_shuffled_and_gives_nothing_away(tmp_path):
    assert main(["export", "--format=sheet", "--sample=30", f"--out={tmp_path / 'sheet'}"]) == 0
    items = dealing.sample(load_dataset().items, 30)
    by_picture = {item.read_image(): item for item in items}
    order = [by_picture[path.read_bytes()] for path in sorted(tmp_path.glob("sheet/*.png"))]
    assert len(order) == 30 and order != list(items)
    assert [path.read_text() for path in sorted(tmp_path.glob("sheet/plot-*.txt"))] == [item.prompt for item in order]
    beside = " ".join(path.name for path in tmp_path.glob("sheet/*")) + (tmp_path / "sheet/README.md").read_text()
    assert not any(word in beside for item in items for word in (item.family, item.difficulty))


def test_answers_are_scored_and_gated_but_never_recorded(evaluate, work, answers):
    first, second, *_ = answers
    answers[f"{first}.png"], answers[second] = answers.pop(first), f"I read {json.dumps(answers[second])}."
    report = scored(evaluate, work, f"```json\n{json.dumps(answers)}\n```\n", min_pass_rate=100)
    assert (report["gate"]["verdict"], report["complete"], work.cassettes.exists()) == ("pass", True, False)


def test_an_unanswered_item_is_missing_not_wrong(evaluate, work, answers):
    left_out, blank, *_ = answers
    del answers[left_out]
    report = scored(evaluate, work, answers | {blank: None}, min_pass_rate=0)
    assert (report["replies"]["missing"], report["totals"]["items"]["rate"]) == (2, 1)
    assert report["gate"]["verdict"] == "incomplete"


def test_a_bad_sheet_is_named_with_its_line(evaluate, work, answers):
    first = next(iter(answers))
    for written, words in [
        (answers | {"plot-123": {}}, r"answers.json:42: 'plot-123' is no picture of this dataset"),
        (answers | {f"plot-{n}": {} for n in range(2000)}, r"answers.json:42: 'plot-0' .* \(and 1,999 more\)"),
        (answers | {first: 3}, r"answers.json:2: .* must have an object"),
        (answers | {f"{first}.png": {}}, "answered twice"),
        ('{\n"a": {', "answers.json:2: is not valid JSON"),
    ]:
        with pytest.raises(PlotChainError, match=words):
            scored(evaluate, work, written)

"""`plotchain compare`: its terminal output, its files and its page."""

import csv
import json
import re
import shutil

import pytest

from plotchain import PlotChainError, compare_reports, judge
from plotchain.cli import main
from plotchain.models.trace import steps_from
from plotchain.reporting.baseline_file import write_baseline
from plotchain.reporting.render import tool_gains
from plotchain.reporting.render.comparison_findings import comparison_opening
from plotchain.reporting.storage import write_report
from tests.support.browser import HOSTILE, hidden_columns, shown
from tests.support.datasets import every_fourth_wrong, line, number_of, right, write_dataset, write_lines, wrong
from tests.support.reports import report_of
from tests.support.workspace import CHECKOUT

pytestmark = pytest.mark.xdist_group("browser")

LONG_NAME = "the pipeline of the second week, with a longer system prompt"


@pytest.fixture
def compare(work, capsys):
    """Takes reports or their paths, and gives what was printed. The files are in the folder `out`."""

    def run(*reports, options=(), status=0):
        paths = [work.folder / f"{n}.json" if isinstance(own, dict) else own for n, own in enumerate(reports)]
        for report, path in zip(reports, paths, strict=True):
            if report is not path:
                write_report(report, path)
        assert main(["compare", *map(str, paths), f"--out={work.folder / 'out'}", *options]) == status
        return "".join(capsys.readouterr())

    return run


def rows_of(path):
    return list(csv.DictReader(path.read_text().splitlines()))


def off_by(amount):
    return lambda image: json.dumps({"width": 100 + number_of(image) + amount})


def test_pairs_are_shown_in_the_order_given_and_lead_to_their_items(visit, work, compare):
    write_dataset(work.dataset, 12)
    old = report_of(work.dataset, lambda image: right(image) if number_of(image) == 11 else wrong(image), "gpt-old")
    new = report_of(work.dataset, lambda image: wrong(image) if number_of(image) == 11 else right(image), "gpt-new")
    old["settings"], new["settings"] = {"system": "Be brief."}, {"system": "Read the axes first."}
    printed, out = compare(old, new, options=[f"--dataset={work.dataset}", "-v"]), work.folder / "out"
    page = visit(out / "index.html", width=360)
    for text in (printed, (out / "compare.md").read_text(), page.inner_text("main")):
        assert "gpt-new reads these plots better than gpt-old." in text
        assert "gpt-new did better on 11 items and worse on 1 item" in text
        assert "The errors of gpt-new are clearly smaller" in text
        assert "gpt-old → gpt-new" in text
        assert "-83.3" not in text
        assert ("Be brief." in text) == (text == page.inner_text("main")), "only the page shows a prompt"
    (pair,) = json.loads((out / "compare.json").read_text())["pairs"]
    assert (pair["first"], pair["lost"], len(pair["lost_items"])) == ("gpt-old", 1, 1)
    (item,) = pair["lost_items"]
    widths = item["truth"]["width"], item["first"]["answers"]["width"], item["second"]["answers"]["width"]
    assert (item["id"], *widths) == ("item_011", 111, 111, 1)
    assert len(rows_of(out / "changes.csv")) == 12 * 3
    assert hidden_columns(page) == [] and page.evaluate("document.documentElement.scrollWidth") <= 360
    page.click("#pairs a[href*=lost]")
    page.click(".item summary")
    assert shown(page) == ["item_011"] and page.locator(".item img").count() == 1
    assert [cell.split()[1] for cell in page.locator(".fields tr").nth(1).locator(".ok, .miss").all_inner_texts()] == [
        "1",
        "111",
    ]
    page.click("#families tr:has-text('beta') td:last-child a")
    assert page.input_value("[name=run]") == "gpt-old" and page.locator(".item .tag.failing").count() == 5
    page.go_back()
    page.wait_for_selector("#shown:text-is('1 of 12')")


def test_errors_separate_two_runs_that_pass_everything_and_empty_charts_are_left_out(work, compare):
    out = work.folder / "out"
    priced = report_of(work.dataset, right)
    priced["cost"]["usd"] = 0.08
    compare(priced)
    assert (out / "accuracy_against_cost.png").exists()
    printed = compare(report_of(work.dataset, off_by(0.5), "gpt-fine"), report_of(work.dataset, off_by(4), "gpt-rough"))
    assert "gpt-fine reads these plots more precisely than gpt-rough" in printed
    assert "The errors of gpt-rough are clearly larger: 8.00 times" in printed
    curves = [row["item_rate"] for row in rows_of(out / "tolerances.csv") if row["scale"] in ("0.25", "1")]
    assert curves == ["1.0", "1.0", "0.0", "1.0"]
    assert float(rows_of(out / "pairs.csv")[0]["error_ratio"]) == pytest.approx(8)
    assert (out / "pass_rate_against_tolerance.png").exists() and not (out / "accuracy_against_cost.png").exists()


@pytest.mark.usefixtures("blank_charts")
def test_an_accepted_baseline_pairs_by_content_with_a_dataset_that_changed(visit, work, compare):
    write_baseline(report_of(work.dataset, right, "gpt-old"), work.folder / "baseline.json")
    write_lines(work.dataset, [line(number, id=f"renamed_{number}") for number in range(9)])
    printed = compare(work.folder / "baseline.json", report_of(work.dataset, every_fourth_wrong, "gpt-new", repeats=2))
    assert "items: 1 added, 0 changed, 0 removed; their test uses the 8" in printed
    page = visit(work.folder / "out/index.html", "#outcome=lost&item=renamed_3")
    assert shown(page) == ["renamed_3", "renamed_7"] and "but not the reply" in page.inner_text(".item")


@pytest.mark.usefixtures("blank_charts")
def test_reports_of_the_first_release_compare_and_a_bundled_suite_brings_its_plots(visit, work, compare):
    report = CHECKOUT / "tests/released/report-format-1.json"
    assert "pass the very same items" in compare(report, report)
    page = visit(work.folder / "out/index.html")
    assert page.inner_text("#shown") == "15 of 15" and page.locator(".item img").count() == 3


def test_hostile_names_stay_text_in_every_format(visit, work, compare):
    reports = [report_of(work.dataset, reply) for reply in (every_fourth_wrong, right, right)]
    reports[0] |= {"model": HOSTILE, "settings": {"system": HOSTILE}}
    reports[0]["caveats"] = [{"message": HOSTILE, "blocks_gate": True}]
    reports[0]["cost"]["usd"] = 0.08
    printed, out = compare(*reports), work.folder / "out"
    assert "\x1b" not in printed
    assert "gpt-test [2] and gpt-test [3] share the lead" in printed
    rows = rows_of(out / "leaderboard.csv")
    assert [(row["run"][:12], row["passed"]) for row in rows] == [
        ("gpt-test [2]", "8"),
        ("gpt-test [3]", "8"),
        ("'=cmd|</pre>", "6"),
    ]
    assert float(rows[2]["cost_per_item_usd"]) == 0.01 and rows[2]["caveats"].startswith("'=cmd")
    assert [pair["gained"] for pair in json.loads((out / "compare.json").read_text())["pairs"]] == [2, 2, 0]
    assert "<" not in (out / "compare.md").read_text()
    page = visit(out / "index.html", width=360)
    assert page.locator("script").count() == 3 and page.locator("img").count() == len(list(out.glob("*.png"))) == 6
    page.locator("#pairs a[href*=gained]").first.click()
    page.click(".item summary")
    assert shown(page) == ["item_003", "item_007"] and "<script>" in page.inner_text(".fields")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_compare_refuses_another_dataset(work, compare):
    own, other = report_of(work.dataset, right), write_lines(work.folder / "other", [line(question="Another?")])
    said = compare(own, report_of(other, right), status=4)
    assert "1.json: cannot be compared: it was made with another dataset" in said
    assert "none of the reports was made on this dataset" in compare(own, options=[f"--dataset={other}"], status=4)


def passing_below(limit):
    return lambda image: right(image) if number_of(image) < limit else wrong(image)


def test_a_run_that_lacks_one_reply_is_ranked_on_the_items_that_all_share(work):
    write_dataset(work.dataset, 40)
    nearly_whole = report_of(work.dataset, lambda image: right(image) if number_of(image) else None, "gpt-best")
    others = [report_of(work.dataset, passing_below(limit), f"gpt-{limit}") for limit in (20, 30)]
    comparison = compare_reports([*others, nearly_whole])
    assert [run["name"] for run in comparison["leaderboard"]] == ["gpt-best", "gpt-30", "gpt-20"]
    assert comparison_opening(comparison).conclusion.startswith("gpt-best reads these plots best")


def test_runs_that_share_few_items_are_refused_but_a_sample_is_not(work):
    write_dataset(work.dataset, 60)
    halves = [report_of(work.dataset, right, family="alpha"), report_of(work.dataset, right, sample=2, family="beta")]
    with pytest.raises(PlotChainError, match="share only 0 answered items"):
        compare_reports(halves)
    comparison = compare_reports([report_of(work.dataset, right), report_of(work.dataset, right, sample=12)])
    assert comparison["leaderboard"][0]["shared"]["total"] == 12


def test_among_equal_pass_rates_the_smaller_errors_lead(work):
    reports = [report_of(work.dataset, off_by(amount), f"gpt-{amount}") for amount in (4, 1, 2)]
    assert [run["name"] for run in compare_reports(reports)["leaderboard"]] == ["gpt-1", "gpt-2", "gpt-4"]


def test_a_pair_has_the_gates_intervals(work):
    write_dataset(work.dataset, 32)
    old, new = (report_of(work.dataset, passing_below(limit)) for limit in (20, 28))
    (pair,) = compare_reports([old, new])["pairs"]
    assert pair["ci95_points"] == judge(new, old)["overall"]["ci95_points"]
    assert pair["precision"]["ci95"] == judge(new, old)["precision"]["ci95"]


def test_among_many_pairs_each_interval_agrees_with_its_corrected_verdict(work):
    write_dataset(work.dataset, 40)
    pairs = compare_reports([report_of(work.dataset, passing_below(limit)) for limit in (40, 34, 31, 20)])["pairs"]
    assert any(pair["p"] < 0.05 < pair["p_holm"] for pair in pairs)
    for pair in pairs:
        assert pair["significant"] == (pair["ci95_points"][1] < 0)


@pytest.fixture(scope="module")
def three_runs(tmp_path_factory):
    """The folder of a comparison, made elsewhere than its runs. They pass the first 2, 12 and 8 of 12 items."""
    folder = tmp_path_factory.mktemp("runs")
    dataset = write_dataset(folder / "plots", 12)
    paths = [folder / f"{limit}.json" for limit in (2, 12, 8)]
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        for path in paths:
            label = LONG_NAME if path.stem == "2" else f"first {path.stem}"
            write_report(report_of(dataset, passing_below(int(path.stem)), label=label), path)
    assert main(["compare", *map(str, paths), f"--out={folder / 'out'}"]) == 0
    return folder / "out"


def test_the_list_opens_on_the_two_leaders_with_their_plots_and_finds_all_disagreements(visit, three_runs):
    page = visit(three_runs / "index.html")
    assert page.input_value("[name=against]") == "first 12"
    assert page.input_value("[name=run]") == "first 8"
    assert page.locator(".item img").count() == 3
    page.click("#next a")
    assert shown(page) == ["item_008", "item_009", "item_010", "item_011"]


def test_the_causes_of_gained_items_are_the_other_runs(visit, three_runs):
    page = visit(three_runs / "index.html", "#against=first+8&run=first+12&outcome=gained&cause=perception")
    assert page.inner_text("#shown") == "4 fields in 4 items, of 12"
    assert "first 8: perception" in page.inner_text(".item summary")


@pytest.mark.parametrize(("against", "reason"), [("", "no “from” run"), ("first+8", "the same run")])
def test_lost_items_need_two_runs(visit, three_runs, against, reason):
    page = visit(three_runs / "index.html", f"#against={against}&run=first+8&outcome=lost")
    assert reason in page.inner_text("#reasons")


def test_the_page_links_to_every_file_beside_it(visit, three_runs):
    page = visit(three_runs / "index.html")
    linked = page.locator("a:not([href^='#'])").evaluate_all("all => all.map((link) => link.getAttribute('href'))")
    assert {"index.html", *linked} == {path.name for path in three_runs.iterdir()}
    assert {"leaderboard.svg", "families.csv"} <= set(linked)
    assert page.locator(".figures img").first.evaluate("image => image.decode().then(() => image.naturalWidth)") > 0


def test_the_best_of_a_family_is_marked_and_long_names_stay_whole(visit, three_runs):
    page = visit(three_runs / "index.html")
    assert page.locator("#families tr:has-text('alpha') td").all_inner_texts() == ["★ 6/6", "4/6", "1/6"]
    assert page.locator("#families thead th").last.inner_text() == LONG_NAME
    lines_of_text = re.findall("<!-- (.*?) -->", (three_runs / "leaderboard.svg").read_text())
    assert LONG_NAME in " ".join(lines_of_text)


@pytest.mark.usefixtures("blank_charts")
def test_a_comparison_without_its_dataset_says_so(work, compare):
    report = report_of(work.dataset, right)
    shutil.rmtree(work.dataset)
    assert "add --dataset=PATH" in compare(report)


def test_a_run_with_tools_is_set_beside_one_without(work):
    write_dataset(work.dataset, 20)
    tooled, plain = (report_of(work.dataset, passing_below(limit), label=str(limit)) for limit in (18, 8))
    for item in tooled["items"]:
        item["reply"]["trace"] = steps_from([{"tool": "zoom"}] * 3)
    tooled["cost"]["usd"] = 0.6
    plain["cost"]["usd"] = 0.2
    for reports in ([plain, tooled], [tooled, plain]):
        comparison = compare_reports(reports)
        said = " ".join(comparison_opening(comparison).lines())
        assert "With tools, 18 gains 50.0 points against 8. 1,000 plots cost $30.00 instead of $10.00" in said
        table = tool_gains.table(comparison)
        row = dict(zip(table.header, map(str, table.rows[0]), strict=True))
        assert row["Gained"] == "10"
        assert row["Tool calls per plot"] == "3.0"
        assert row["Cost of each further pass"] == "$0.0400"
    assert tool_gains.sentences(compare_reports([plain, plain])) == []


def test_the_conclusion_names_the_run_to_choose_if_that_is_not_the_leader(work):
    write_dataset(work.dataset, 40)
    dear, cheap = (report_of(work.dataset, passing_below(limit), f"gpt-{limit}") for limit in (40, 39))
    dear["cost"]["usd"] = 4
    cheap["cost"]["usd"] = 1
    assert "gpt-39 is cheaper" in comparison_opening(compare_reports([dear, cheap])).conclusion
    cheap["cost"]["usd"] = 8
    assert "to choose" not in comparison_opening(compare_reports([dear, cheap])).conclusion

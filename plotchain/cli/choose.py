"""`plotchain choose`."""

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from plotchain._util.errors import ExitStatus, PlotChainError
from plotchain._util.options import declare, given_as_flags, options_of, read
from plotchain._util.terminal import redacted_output
from plotchain._util.text import counted, dollars, printable, safe_name
from plotchain.choosing.candidates import SHARED_OPTIONS, read_candidates
from plotchain.reporting.gate.limits import Margin

if TYPE_CHECKING:
    from plotchain.choosing.rounds import Rounds

_OPTIONS = [*options_of(Margin), *SHARED_OPTIONS]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", type=Path, metavar="DIR", required=True, help="gets the comparison and each report")
    parser.add_argument("--candidates", type=Path, metavar="FILE", help="a TOML file of [[candidate]] tables")
    declare(parser.add_argument, _OPTIONS)
    parser.epilog = "Give --model once for each candidate. The other options hold for all of them."


def run(args: argparse.Namespace) -> int:
    from plotchain.choosing.rounds import Rounds
    from plotchain.models.redaction import redact
    from plotchain.reporting.render.comparison_files import check_folder

    given = given_as_flags(args, _OPTIONS)
    within = read(Margin, given).within
    candidates = read_candidates(given, args.candidates)
    with redacted_output(redact):
        rounds = Rounds(candidates, within, lambda message: print(printable(f"plotchain: {message}"), file=sys.stderr))
        if candidates[0].calling.dry_run:
            print("\n".join(map(printable, rounds.estimate())))
            return ExitStatus.PASSED
        check_folder(args.out)
        rounds.play()
    if not rounds.finishers:
        raise PlotChainError("\n".join(rounds.gaps))
    _conclude(rounds, within, args.out)
    return ExitStatus.INCOMPLETE if rounds.gaps else ExitStatus.PASSED


def _conclude(rounds: "Rounds", within: float, out: Path) -> None:
    from plotchain.reporting.comparison import compare_reports
    from plotchain.reporting.render import comparison_files, comparison_findings, comparison_tables
    from plotchain.reporting.render.opening import typed
    from plotchain.reporting.storage import write_report

    reports = [report for _, report in rounds.finishers]
    comparison = compare_reports(reports, [candidate.name for candidate, _ in rounds.finishers], within=within)
    for run in comparison["leaderboard"]:
        write_report(reports[run["position"]], _report_path(out, run["name"]))
    items = {item.id: item for item in rounds.dataset}
    chosen_report = typed(_report_path(out, comparison["choice"]["name"]))
    opening = comparison_findings.choice_opening(comparison, rounds.gaps, chosen_report)
    ranking = [comparison_tables.candidates(comparison)]
    comparison_files.write_comparison(comparison, reports, [items] * len(reports), out, opening, ranking=ranking)
    print("\n".join(opening.lines()), end="\n\n")
    cost = dollars(rounds.spent_usd) if rounds.is_cost_known else f"at least {dollars(rounds.spent_usd)}"
    stored = "" if rounds.calls else ": every reply was on record"
    print(f"{counted(rounds.calls, 'call')} made, for {cost}{stored}")
    print(printable(f"page: {out / comparison_files.PAGE_NAME}"))


def _report_path(out: Path, name: str) -> Path:
    return out / "reports" / f"{safe_name(name)}.json"

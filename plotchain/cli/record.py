"""`plotchain record`."""

import argparse
import sys
from collections import Counter
from typing import TYPE_CHECKING

from plotchain._util.errors import ExitStatus, PlotChainError
from plotchain._util.memory import collect_rarely
from plotchain._util.text import counted, dollars, printable, quoted
from plotchain.running import flags
from plotchain.running.calling.control import StopCause

if TYPE_CHECKING:
    from plotchain.dataset.item import Item
    from plotchain.running.plan import Plan
    from plotchain.running.replies import CallLog, Outcome

_DEFAULT_CONCURRENCY = 8


def add_arguments(parser: argparse.ArgumentParser) -> None:
    flags.declare(parser.add_argument, flags.SELECTING + flags.CALLING)


def run(args: argparse.Namespace) -> int:
    collect_rarely()
    from plotchain.running.options import RunOptions
    from plotchain.running.plan import Plan
    from plotchain.running.preflight import check_ready

    given = flags.given(args)
    if "--model" not in given:
        raise PlotChainError("record needs --model")
    plan = Plan(RunOptions.parse(given))
    if not plan.is_recorded:
        raise PlotChainError(f"{quoted(plan.model.label)} is computed afresh and has nothing to record")
    check_ready(plan)
    if not plan.options.dry_run:
        return _record(plan)

    from plotchain.running.estimate import describe_plan

    print("\n".join(map(printable, describe_plan(plan, plan.items))))
    return ExitStatus.PASSED


def _record(plan: "Plan") -> ExitStatus:
    from tqdm import tqdm

    from plotchain.running.replies import Replies, Unanswered

    def notify(message: str) -> None:
        # No lock: this may run in a signal handler.
        tqdm.write(printable(f"plotchain: {message}"), file=sys.stderr, nolock=True)

    with Replies(plan, notify, concurrency=plan.options.concurrency or _DEFAULT_CONCURRENCY) as replies:
        ready = tqdm(replies.as_ready(plan.items), total=len(plan.items), unit="item", disable=None)
        outcomes = [(item, outcome) for item in ready for outcome in replies.of(item)]
    log = replies.log
    if log.stop and log.stop.cause is StopCause.CANNOT_RUN:
        raise PlotChainError(printable(log.stop.reason))
    print("\n".join(map(printable, _summary(plan, outcomes, log))))
    return ExitStatus.INCOMPLETE if any(isinstance(o, Unanswered) for _, o in outcomes) else ExitStatus.PASSED


def _summary(plan: "Plan", outcomes: "list[tuple[Item, Outcome]]", log: "CallLog") -> list[str]:
    from plotchain.reporting.render import findings
    from plotchain.reporting.summaries import whole_cost
    from plotchain.running.replies import Answered, Unanswered
    from plotchain.scoring.parsing import parse_reply

    answered = [(item, outcome) for item, outcome in outcomes if isinstance(outcome, Answered)]
    problems = [outcome.problem for _, outcome in outcomes if isinstance(outcome, Unanswered)]
    bought = [plan.prices.cost_of(outcome.reply) for _, outcome in answered if outcome.source == "live"]
    statuses = Counter[str](parse_reply(o.reply.text, item.fields, o.reply.ending).status for item, o in answered)
    return [
        f"{len(bought)} recorded, {len(answered) - len(bought)} there already, {len(problems)} without a reply; "
        f"{counted(log.retries, 'retry')}; cost {dollars(whole_cost([*bought, log.failed_attempts_usd]))}",
        f"recording: {plan.recording.folder}",
        *findings.problems(problems),
        *findings.remedies(statuses),
        *(caveat["message"] for caveat in plan.caveats(plan.items)),
        *([f"stopped early: {log.stop.reason}"] if log.stop else []),
    ]

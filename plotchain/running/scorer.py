"""From an item's replies to its row of the report."""

from collections.abc import Sequence

from plotchain.dataset.item import Item
from plotchain.reporting.entries import item_entry, scored_attempt, unanswered_attempt
from plotchain.reporting.schema import Attempt, ItemEntry
from plotchain.running.plan import Plan
from plotchain.running.replies import Outcome, Unanswered
from plotchain.scoring.policy import load_policy
from plotchain.scoring.score import score_reply


class Scorer:
    def __init__(self, plan: Plan) -> None:
        self.policy = load_policy(plan.options.policy, plan.dataset)
        self._plan = plan

    def entry(self, item: Item, outcomes: Sequence[Outcome]) -> ItemEntry:
        return item_entry(item, self.policy, [self._attempt(item, outcome) for outcome in outcomes])

    def _attempt(self, item: Item, outcome: Outcome) -> Attempt:
        if isinstance(outcome, Unanswered):
            return unanswered_attempt(outcome.status, outcome.problem)
        reply = outcome.reply
        score = score_reply(item, reply.text, self.policy, ending=reply.ending)
        return scored_attempt(item, score, reply, outcome.source, self._plan.prices.cost_of(reply))

"""A caller on a simulated clock, with a function in place of the server."""

from plotchain.models.cost import PriceList
from plotchain.models.failures import CallFailed
from plotchain.models.names import Model
from plotchain.models.providers.base import Call
from plotchain.models.reply import Reply
from plotchain.models.settings import Settings
from plotchain.running.calling.budget import Budget
from plotchain.running.calling.caller import Caller
from plotchain.running.calling.control import Control

CALL = Call(b"", "Read.", ("gain_db",), Settings())
REPLY = Reply('{"gain_db": 3}', input_tokens=1000, output_tokens=100)
# A thousand tokens cost a cent going in and ten cents coming out.
PRICES = PriceList(Model.parse("compat:m"), None, (10, 100))
TIMEOUT_S = 300


class SimulatedClock:
    def __init__(self):
        self.now = 0.0

    def monotonic(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds + 1e-6


class Bench:
    """`respond` takes a call, and returns a reply or a failure."""

    def __init__(self, respond, *, limit=None, prices=PRICES, rpm=None, max_wait_s=90, **options):
        self.respond = respond
        self.clock = SimulatedClock()
        self.said = []
        self.attempts = []
        self.times = []
        self.kept = []
        self.control = Control(self.said.append, self.clock)
        self.budget = Budget(self.control, prices, limit)
        self.caller = Caller(
            self.control,
            self.budget,
            str,
            rpm=rpm,
            max_wait_s=max_wait_s,
            timeout_s=TIMEOUT_S,
            has_replies=False,
            **options,
        )

    def call(self, call=CALL):
        """Returns the reply, or the failure that the caller ended with."""
        try:
            return self.caller.ask(self, call, self._keep)
        except CallFailed as failure:
            return failure

    def ask(self, call):
        self.attempts.append(call)
        self.times.append(self.clock.now)
        outcome = self.respond(call)
        if isinstance(outcome, CallFailed):
            raise outcome
        return outcome

    def _keep(self, reply):
        self.kept.append(reply)
        return reply


def in_turn(*outcomes):
    """Responds with each of these once, and with a reply ever after."""
    left = iter(outcomes)
    return lambda call: next(left, REPLY)

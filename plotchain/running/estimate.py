"""What the calls of a run will cost, for `--dry-run`."""

from collections.abc import Sequence
from statistics import fmean

from plotchain._util.text import counted, dollars
from plotchain.dataset.appearance import upright_size
from plotchain.dataset.fields.curve import POINTS_ASKED
from plotchain.models.cost import PriceList
from plotchain.models.reply import Reply
from plotchain.models.settings import Settings
from plotchain.models.vision import CHARACTERS_PER_TOKEN, picture_tokens
from plotchain.running.cassettes import Recording
from plotchain.running.experiment import Experiment
from plotchain.running.request import Request
from plotchain.running.unfinished import Unfinished

_ASSUMED_OUTPUT_TOKENS = 200
# Digits and brackets take many tokens. This allows for all the points that a prompt asks for.
_ASSUMED_TOKENS_OF_A_CURVE = 11 * POINTS_ASKED
_ASSUMED_TURNS = 3
_ASSUMED_DECLARATION_TOKENS = 300
_ASSUMED_RESULT_SIZE = (1024, 768)
_AS_RECORDED = "as in the replies recorded so far"


class Estimate:
    def __init__(self, recording: Recording, experiment: Experiment, prices: PriceList, settings: Settings) -> None:
        self._recording = recording
        self._experiment = experiment
        self._prices = prices
        self._settings = settings
        self._seen = [cassette.reply for cassette in recording.cassettes() if cassette.reply.input_tokens]

    def of_calls(self, calls: Sequence[Request]) -> list[str]:
        if not calls:
            return [f"estimated cost: {dollars(0)}"]
        if self._seen:
            tokens_in, tokens_out = _mean_tokens(self._seen)
            basis = _AS_RECORDED
        else:
            tokens_in = fmean(map(self._input_tokens, calls))
            tokens_out = fmean(map(_answer_tokens, calls))
            basis = "a guess, without thinking"
        output_cap = self._settings.max_output_tokens
        tokens_out = min(tokens_out, output_cap)
        tokens = f"estimated tokens a call: {tokens_in:,.0f} in, {tokens_out:,.0f} out ({basis})"
        likely = self._prices.cost_of(self._usage(tokens_in, tokens_out))
        worst = self._prices.cost_of(self._usage(tokens_in, output_cap))
        return [tokens, _cost_line(likely, worst, len(calls), "every reply ran to the output cap")]

    def of_conversations(self, calls: Sequence[Request], max_turns: int) -> list[str]:
        """Each turn pays for all that came before it. A guess counts one picture a turn, and no caching."""
        if not calls:
            return [f"estimated cost: {dollars(0)}"]
        output_cap = self._settings.max_output_tokens
        if self._seen:
            first_input = fmean((reply.turns or [reply])[0].input_tokens or 0 for reply in self._seen)
            typical = self._seen
            basis = _AS_RECORDED
        else:
            first_input = fmean(map(self._input_tokens, calls)) + _ASSUMED_DECLARATION_TOKENS
            output = min(_ASSUMED_OUTPUT_TOKENS, output_cap)
            answer = min(fmean(map(_answer_tokens, calls)), output_cap)
            outputs = [*[output] * (min(_ASSUMED_TURNS, max_turns) - 1), answer]
            typical = [self._conversation(first_input, outputs)]
            basis = "a guess, without thinking or caching"
        tokens_in, tokens_out = _mean_tokens(typical)
        turns = fmean(len(reply.turns) for reply in typical)
        total = self._prices.total(typical)
        likely = None if total is None else total / len(typical)
        worst = self._prices.cost_of(self._conversation(first_input, [output_cap] * max_turns))
        tokens = f"{tokens_in:,.0f} in, {tokens_out:,.0f} out, in {turns:.2g} turns"
        lines = [
            f"estimated tokens a conversation: {tokens} ({basis})",
            _cost_line(likely, worst, len(calls), f"each took {counted(max_turns, 'turn')} that ran to the output cap"),
        ]
        if paid := [turn for call in calls for turn in Unfinished(self._recording, call).turns()]:
            lines.append(f"already paid of that: {dollars(self._prices.total(paid))} for {counted(len(paid), 'turn')}")
        return lines

    def _conversation(self, tokens_in: float, outputs: Sequence[float]) -> Reply:
        result = picture_tokens(self._prices.model, *_ASSUMED_RESULT_SIZE, self._settings.image_detail)
        turns = []
        for output in outputs:
            turns.append(self._usage(tokens_in, output))
            tokens_in += output + result
        return turns[-1].after(turns[:-1])

    def _usage(self, tokens_in: float, tokens_out: float) -> Reply:
        version = self._seen[-1].model_version if self._seen else None
        return Reply("", model_version=version, input_tokens=round(tokens_in), output_tokens=round(tokens_out))

    def _input_tokens(self, request: Request) -> float:
        tokens = len((self._experiment.system or "") + self._experiment.prompt(request)) / CHARACTERS_PER_TOKEN
        if image := request.read_image():
            tokens += picture_tokens(self._prices.model, *upright_size(image), self._settings.image_detail)
        return tokens


def _answer_tokens(request: Request) -> int:
    return _ASSUMED_OUTPUT_TOKENS + len(request.item.curve_units) * _ASSUMED_TOKENS_OF_A_CURVE


def _mean_tokens(replies: Sequence[Reply]) -> tuple[float, float]:
    return fmean(reply.input_tokens or 0 for reply in replies), fmean(reply.output_tokens or 0 for reply in replies)


def _cost_line(likely: float | None, worst: float | None, count: int, worst_case: str) -> str:
    if likely is None or worst is None:
        return "estimated cost: unknown"
    return f"estimated cost: {dollars(likely * count)}, or {dollars(worst * count)} if {worst_case}"

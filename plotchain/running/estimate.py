"""What the calls of a run will cost, for `--dry-run`."""

from collections.abc import Sequence
from statistics import fmean

from plotchain._util.text import dollars
from plotchain.dataset.appearance import upright_size
from plotchain.dataset.fields.curve import POINTS_ASKED
from plotchain.models.cost import PriceList
from plotchain.models.names import Model
from plotchain.models.reply import Reply
from plotchain.models.settings import Settings
from plotchain.models.vision import CHARACTERS_PER_TOKEN, picture_tokens
from plotchain.running.cassettes import Recording
from plotchain.running.experiment import Experiment
from plotchain.running.request import Request

_ASSUMED_OUTPUT_TOKENS = 200
# Digits and brackets take many tokens. This allows for all the points that a prompt asks for.
_ASSUMED_TOKENS_OF_A_CURVE = 11 * POINTS_ASKED


def describe_calls(
    calls: Sequence[Request], recording: Recording, experiment: Experiment, prices: PriceList, settings: Settings
) -> list[str]:
    if not calls:
        return [f"estimated cost: {dollars(0)}"]
    seen = [cassette.reply for cassette in recording.cassettes() if cassette.reply.input_tokens]
    if seen:
        tokens_in = fmean(reply.input_tokens or 0 for reply in seen)
        tokens_out = fmean(reply.output_tokens or 0 for reply in seen)
        basis = "as in the replies recorded so far"
    else:
        tokens_in = fmean(_input_tokens(call, experiment, prices.model, settings) for call in calls)
        curves = fmean(len(call.item.curve_units) for call in calls)
        tokens_out = _ASSUMED_OUTPUT_TOKENS + curves * _ASSUMED_TOKENS_OF_A_CURVE
        basis = "a guess, without thinking"
    output_cap = settings.max_output_tokens
    tokens_out = min(tokens_out, output_cap)
    tokens = f"estimated tokens a call: {tokens_in:,.0f} in, {tokens_out:,.0f} out ({basis})"

    def cost_with(output_tokens: float) -> float | None:
        version = seen[-1].model_version if seen else None
        reply = Reply("", model_version=version, input_tokens=round(tokens_in), output_tokens=round(output_tokens))
        one = prices.cost_of(reply)
        return None if one is None else one * len(calls)

    likely = cost_with(tokens_out)
    if likely is None:
        return [tokens, "estimated cost: unknown"]
    worst = dollars(cost_with(output_cap))
    return [tokens, f"estimated cost: {dollars(likely)}, or {worst} if every reply ran to the output cap"]


def _input_tokens(request: Request, experiment: Experiment, model: Model, settings: Settings) -> float:
    tokens = len((experiment.system or "") + experiment.prompt(request)) / CHARACTERS_PER_TOKEN
    if image := request.read_image():
        tokens += picture_tokens(model, *upright_size(image), settings.image_detail)
    return tokens

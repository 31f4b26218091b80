"""What `--dry-run` prints."""

import math
from collections.abc import Sequence
from contextlib import suppress
from statistics import fmean

from PIL import Image

from plotchain._util.errors import PlotChainError
from plotchain._util.text import counted, dollars
from plotchain.dataset.item import Item
from plotchain.models.reply import Reply
from plotchain.running.plan import Plan
from plotchain.running.request import Request

_CHARACTERS_PER_TOKEN = 3.5
_PIXELS_PER_TOKEN = 750
_LARGEST_IMAGE_TOKENS = 1600  # Providers scale larger images down.
_ASSUMED_OUTPUT_TOKENS = 200
_REPLIES_SAMPLED = 100


def describe_plan(plan: Plan, items: Sequence[Item]) -> list[str]:
    calls, requests = plan.unrecorded(items), plan.requests(items)
    recorded, what = sum(map(plan.recording.has, requests)), "items" if len(items) == len(requests) else "repeats"
    lines = [f"dry run: {counted(len(calls), 'call')} to make; {recorded:,} of {len(requests):,} {what} are recorded"]
    lines += plan.notices(items)
    if not calls:
        return [*lines, f"estimated cost: {dollars(0)}"]
    if seen := _recorded_replies(plan):
        tokens_in, tokens_out = fmean(r.input_tokens or 0 for r in seen), fmean(r.output_tokens or 0 for r in seen)
        basis = "as in the replies recorded so far"
    else:
        tokens_in, tokens_out = fmean(_input_tokens(plan, call) for call in calls), _ASSUMED_OUTPUT_TOKENS
        basis = "a guess, without thinking"
    cap, named = plan.options.settings.max_output_tokens, seen[-1].model_version if seen else None
    likely, worst = (
        plan.prices.cost_of(Reply("", model_version=named, input_tokens=round(tokens_in), output_tokens=round(out)))
        for out in (min(tokens_out, cap), cap)
    )
    lines.append(f"estimated tokens a call: {tokens_in:,.0f} in, {min(tokens_out, cap):,.0f} out ({basis})")
    if likely is None or worst is None:
        return [*lines, "estimated cost: unknown"]
    total, ceiling = dollars(likely * len(calls)), dollars(worst * len(calls))
    return [*lines, f"estimated cost: {total}, or {ceiling} if every reply ran to the output cap"]


def _recorded_replies(plan: Plan) -> list[Reply]:
    """A sample of those that have token counts."""
    recorded = list(filter(plan.recording.has, plan.requests(plan.askable)))
    replies = []
    for request in recorded[:: math.ceil(len(recorded) / _REPLIES_SAMPLED) or 1]:
        with suppress(PlotChainError):
            reply = plan.recording.load(request)
            if reply and reply.input_tokens is not None and reply.output_tokens is not None:
                replies.append(reply)
    return replies


def _input_tokens(plan: Plan, request: Request) -> float:
    experiment = plan.options.experiment
    tokens = len((experiment.system or "") + experiment.prompt(request.prompt)) / _CHARACTERS_PER_TOKEN
    if request.image_sha256:
        with Image.open(request.item.image) as image:
            tokens += min(image.width * image.height / _PIXELS_PER_TOKEN, _LARGEST_IMAGE_TOKENS)
    return tokens

"""What `--dry-run` prints."""

import math
from collections.abc import Sequence
from contextlib import suppress
from statistics import fmean

from PIL import Image

from plotchain._util.errors import PlotChainError
from plotchain._util.text import counted, dollars
from plotchain.running.plan import Run
from plotchain.running.request import Request

_CHARACTERS_PER_TOKEN = 3.5
_PIXELS_PER_TOKEN = 750
_LARGEST_IMAGE_TOKENS = 1600  # Providers scale larger images down.
_ASSUMED_OUTPUT_TOKENS = 200
_REPLIES_SAMPLED = 100


def describe_plan(run: Run, requests: Sequence[Request]) -> list[str]:
    calls = run.unrecorded(requests)
    recorded = sum(map(run.recording.has, requests))
    lines = [f"dry run: {counted(len(calls), 'call')} to make; {recorded:,} of {len(requests):,} items are recorded"]
    if not calls:
        return [*lines, f"estimated cost: {dollars(0)}"]
    if seen := _recorded_usage(run):
        tokens_in, tokens_out = (fmean(column) for column in zip(*seen, strict=True))
        basis = "as in the replies recorded so far"
    else:
        tokens_in, tokens_out = fmean(map(_input_tokens, calls)), _ASSUMED_OUTPUT_TOKENS
        basis = "a guess, without thinking"
    cap = run.options.settings.max_output_tokens
    likely, worst = (run.prices.price(round(tokens_in), round(min(out, cap))) for out in (tokens_out, cap))
    lines.append(f"estimated tokens a call: {tokens_in:,.0f} in, {min(tokens_out, cap):,.0f} out ({basis})")
    if likely is None or worst is None:
        return [*lines, "estimated cost: unknown"]
    total, ceiling = dollars(likely * len(calls)), dollars(worst * len(calls))
    return [*lines, f"estimated cost: {total}, or {ceiling} if every reply ran to the output cap"]


def _recorded_usage(run: Run) -> list[tuple[int, int]]:
    recorded = list(filter(run.recording.has, run.all_requests))
    usage = []
    for request in recorded[:: math.ceil(len(recorded) / _REPLIES_SAMPLED) or 1]:
        with suppress(PlotChainError):
            reply = run.recording.load(request)
            if reply and reply.input_tokens is not None and reply.output_tokens is not None:
                usage.append((reply.input_tokens, reply.output_tokens))
    return usage


def _input_tokens(request: Request) -> float:
    tokens = len(request.prompt) / _CHARACTERS_PER_TOKEN
    if request.image_sha256:
        with Image.open(request.item.image) as image:
            tokens += min(image.width * image.height / _PIXELS_PER_TOKEN, _LARGEST_IMAGE_TOKENS)
    return tokens

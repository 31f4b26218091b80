"""Finds the change to a request that a rejection asks for."""

import re
from typing import NamedTuple

from plotchain.models.failures import Adjustment
from plotchain.models.providers.base import Call
from plotchain.models.providers.errors.complaint import Complaint

_REFUSES = (
    r"(unsupported|not support|n't support|deprecated|not (allowed|permitted|accept)|unknown|unrecognized|invalid)"
)
_REFUSED_TEMPERATURE = re.compile(
    rf"({_REFUSES}\w*|\bonly)(\W+(the|a|at|for|default|value|field|name|request|argument|parameters?|setting))*"
    r"\W+(\w+\.)?temperature\b(?! (of|at|in|from|curve|axis)\b)"
    rf"|\btemperature\b([^.;]|\.\d){{0,40}}({_REFUSES}|(must|should|has to) be|(may|can) only|cannot|no longer"
    r"|not a (supported|valid)|out of range)"
)
_CAP_FIELD = re.compile(r"max_?(output_?|completion_|new_)?tokens|(output|completion) tokens|the (completion|output)\b")
_TOO_LARGE = re.compile(
    r"too (large|long|high|many)|at most|maximum|exceed|less than|(?<!must be )greater than|<=|\d >|range|limit"
)
# A limit on the prompt and the output together.
_SHARED = re.compile(r"context|model_len|total.tokens|\binputs?\b|prompt|tokens per min")
_SHARED_LIMIT = re.compile(
    r"(?:context (?:length|window|size|limit)(?: is| of)?(?: only)?|model_len\D{0,20}|\blimit|<=|\+ \d+ >)"
    r"\W{0,3}(\d+)\b(?! \+)"
)
_PROMPT_SIZE = re.compile(
    r"(?<!at least )(?<!bound for )\b(\d+)(?: tokens)?\W{1,2}(?:(?:in|from) (?:the|your) )?"
    r"(?:inputs?\W{1,2}(?:tokens|messages)|messages|prompt\b|\+ \d+ >)"
)
_TOTAL_SIZE = re.compile(r"requested (?:about |a total of )?(\d+)")
_OUTPUT_LIMIT = re.compile(
    r"(?:at most|(?:less than|smaller than)(?: or equal to)?|<=|\d >|maximum(?: \w+){0,4}|limit of"
    r"|\[\d, ?|\) to|\d and)\W{0,3}(\d+)( \(exclusive)?"
)

_PICTURE_SIZE_CODES = {"image_too_large", "image_file_too_large", "request_too_large"}
_PICTURE_TOO_LARGE = re.compile(
    r"\b(images?|payload|request (body|entity|size))\b[^;]{0,120}"
    r"(too (large|big|wide|tall)|exceed|(larger|bigger|greater) than"
    r"|(must|should) be (less|smaller|at most|under|below))"
    r"|(exceed|max(imum)?|too large)[^;]{0,40}\bimage (size|dimension|resolution|width|height)"
    r"|not support images (larger|over)"
)
_SIDE_LIMIT = re.compile(r"(?:max|limit|at most|exceed|than)\D{0,40}(\d{3,5})(?: ?x ?\1)? ?(?:pixels|px)")


class NeededChange(NamedTuple):
    adjustment: Adjustment
    limit: int | None = None


def requested_change(status: int, complaint: Complaint, call: Call) -> NeededChange | None:
    """Returns None also where the prompt alone is too large, since no cap helps there."""
    words = re.sub(r"(?<=\d),(?=\d{3}\b)", "", complaint.words)
    param = complaint.param
    blames_temperature = param.endswith("temperature") if param else _REFUSED_TEMPERATURE.search(words)
    if blames_temperature and call.settings.temperature is not None:
        return NeededChange("no_temperature")
    sent = call.settings.max_output_tokens
    quotes_cap = re.search(rf"\b{sent}\b", words)
    if _blames_picture_size(status, complaint) and not quotes_cap:
        # Once the model has seen the picture, its signatures bind it.
        may_shrink = call.image and call.settings.image_detail != "original" and not call.later_messages
        side = _SIDE_LIMIT.search(words)
        return NeededChange("smaller_picture", int(side[1]) if side else None) if may_shrink else None
    if re.search(r"\bimages?\b", words) and not quotes_cap:
        return None
    names_cap = _CAP_FIELD.search(f"{param} {words}") or re.search(rf"\b{sent}\b.*\btokens\b", words)
    # A limit of tokens a minute that one request exceeds counts the cap too.
    if (names_cap and _TOO_LARGE.search(words)) or ("request too large" in words and _TOTAL_SIZE.search(words)):
        cap = _cap_that_fits(words, sent)
        if cap is None or cap > 0:
            return NeededChange("lower_cap", cap if cap and cap < sent else None)
    elif "max_completion_tokens" in words and "max_tokens" in f"{param} {words}":
        return None if call.use_max_completion_tokens else NeededChange("max_completion_tokens")
    return None


def _blames_picture_size(status: int, complaint: Complaint) -> bool:
    if "tokens per" in complaint.words:
        return False
    too_many_bytes = status == 413 and "token" not in complaint.words
    coded = not _PICTURE_SIZE_CODES.isdisjoint(complaint.codes)
    return too_many_bytes or coded or bool(_PICTURE_TOO_LARGE.search(complaint.words))


def _cap_that_fits(words: str, sent: int) -> int | None:
    words = re.sub(r"\d{10,}", "", words)
    shared, prompt, total = (pattern.search(words) for pattern in (_SHARED_LIMIT, _PROMPT_SIZE, _TOTAL_SIZE))
    if shared and prompt:
        return int(shared[1]) - int(prompt[1])
    if shared and total and int(total[1]) != sent:
        # A total below the cap does not count the cap, so it is the prompt that does not fit.
        return int(shared[1]) - (int(total[1]) - sent) if int(total[1]) > sent else 0
    if shared and _SHARED.search(words):
        return None
    limits = (int(limit) - bool(exclusive) for limit, exclusive in _OUTPUT_LIMIT.findall(words))
    return next((limit for limit in limits if 1 < limit < sent), None)

"""Decides what a failed response means. One table serves all providers, since gateways pass on each other's errors."""

import json
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Any

from plotchain._util.reading import to_number
from plotchain.models.providers.base import CallFailed, Fatal, NeedsAdjustment, RateLimited, Rejected, Transient
from plotchain.models.providers.wire import dig

_NO_FUNDS = re.compile(
    r"insufficient_quota|credit_balance_exhausted|billing_not_active|billing_hard_limit|spend_limit_exceeded"
    r"|billing_error|credit balance is too low|reached your specified .{0,20}usage limits"
    r"|credits are depleted|spending cap"
    # Gemini suggests a short wait even when the limit is zero, or lasts for the day.
    r"|\blimit: 0(?![\d.]*[1-9])|\"quotavalue\": \"0\"|\"quotaid\": \"[^\"]{0,80}perday"
)
_BAD_KEY = re.compile(r"api_key_invalid|invalid_api_key|api key (not valid|expired)|authentication_error")
_NO_MODEL = re.compile(
    r"model_not_found|(unknown|invalid|no such) model\b|not a valid model|server is pinned to"
    r"|\bmodel\b[^\"]{0,3}(\\\"|[^\"]){0,120}(does not exist|not found)"
)
_NO_IMAGES = re.compile(
    r"(not|n't) (support|accept)s? (image|vision|multi-?modal)(?! (type|format|size|detail))"
    r"|(image|vision)(s|_url| inputs?| content)?( modality)? (is|are) (not (supported|enabled)|only supported)"
    r"|not a (multi-?modal|vision)|support image input|missing data required for image input|at most 0 image"
    r"|unknown variant .image_url"
)
_CAP = re.compile(r"max_?(output_?|completion_|new_)?tokens|in the completion")
_TOO_LARGE = re.compile(r"too large|at most|maximum|exceed|less than|greater than|<=|range")
_BAD_FIELD = re.compile(
    r"(unsupported|unknown|unrecognized|unexpected)[ _](parameter|value|request argument|field|name)"
    r"|extra inputs are not permitted"
    r"|(reasoning|effort|thinking|response_format|json_schema|output_config|media_?resolution|\.detail\b)"
    r".{0,80}(not supported|not support|invalid|should be|must be)"
    r"|(not support|invalid).{0,80}(reasoning|effort|thinking|response_format|json_schema|media_?resolution|\.detail\b)"
)


def classify(status: int, headers: Mapping[str, str], content: str) -> CallFailed:
    body = _as_json(content)
    said = _message(body, content)
    message = f"HTTP {status}: {said}" if said else f"HTTP {status}"
    text = (content if body is None else json.dumps(dig(body, "error") or body))[:8000].lower()
    in_band = status < 300
    if in_band and body is None:
        return Transient(f"HTTP {status} with a body that is not JSON (is the endpoint right?): {said}")
    if in_band and (code := dig(body, "error", "code")) in range(400, 600):
        status, in_band = code, False

    if status == 402 or _NO_FUNDS.search(text):
        return Fatal(f"the quota or credit is spent ({message})")
    if status in (401, 403) or _BAD_KEY.search(text):
        return Fatal(f"the key was rejected ({message})")
    if _NO_IMAGES.search(text):
        return Fatal(f"the model takes no images ({message})")
    if status in (404, 405, 410) or 300 <= status < 400 or (status < 429 and _NO_MODEL.search(text)):
        return Fatal(f"the server does not know this model or address ({message})")
    if status == 429:
        return RateLimited(message, _delay_hint(headers, text))
    if in_band or status in (408, 409, 425) or status >= 500:
        return Transient(message, _delay_hint(headers, text))
    # Validation errors quote the whole request, so only the server's own words can tell which field is meant.
    return _rejection(f"{dig(body, 'error', 'param') or ''} {said[:2000]}".lower(), message)


def _rejection(words: str, message: str) -> CallFailed:
    if "temperature" in words:
        return NeedsAdjustment(message, "no_temperature")
    if _CAP.search(words) and _TOO_LARGE.search(words):
        return NeedsAdjustment(message, "lower_cap")
    if "max_tokens" in words and "max_completion_tokens" in words:
        return NeedsAdjustment(message, "max_completion_tokens")
    if _BAD_FIELD.search(words):
        return Fatal(f"the server rejects a setting ({message})")
    return Rejected(message, re.sub(r"\S*\d\S*", "#", words))


def _as_json(content: str) -> Any:
    try:
        body = json.loads(content)
    except (ValueError, RecursionError):
        return None
    return body[0] if isinstance(body, list) and body else body


def _message(body: Any, content: str) -> str:
    if isinstance(problem := dig(body, "detail", 0), dict):
        return f"{problem.get('loc')}: {problem.get('msg')}"
    places = (dig(body, "error", "message"), dig(body, "error"), dig(body, "message"), dig(body, "detail"), content)
    return " ".join(next(place for place in places if isinstance(place, str))[:8000].split())


def _delay_hint(headers: Mapping[str, str], text: str) -> float | None:
    if (milliseconds := to_number(headers.get("retry-after-ms"))) is not None:
        return milliseconds / 1000
    if written := headers.get("retry-after"):
        if (seconds := to_number(written)) is not None:
            return seconds
        with suppress(ValueError):
            return parsedate_to_datetime(written).timestamp() - time.time()
    in_body = re.search(r'"retrydelay": "([\d.]+)s"', text)
    return to_number(in_body[1]) if in_body else None

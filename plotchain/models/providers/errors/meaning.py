"""Decides what follows from an error: a refusal to record, a wait, a change, one lost item, or the end of the run."""

import re
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime

from plotchain._util.reading import to_number
from plotchain.models.failures import CallFailed, Fatal, NeedsAdjustment, RateLimited, Rejected, Transient
from plotchain.models.providers.base import Call
from plotchain.models.providers.errors import tables
from plotchain.models.providers.errors.adjustments import requested_change
from plotchain.models.providers.errors.complaint import Complaint
from plotchain.models.providers.errors.tables import Cause
from plotchain.models.providers.wire import dig

_PASSING_STATUSES = (408, 409, 423, 424, 425, 498, 499)
_STATUS_CAUSES = {
    401: Cause.KEY,
    407: Cause.PROXY,
    402: Cause.FUNDS,
    404: Cause.MODEL,
    405: Cause.MODEL,
    410: Cause.MODEL,
}
_ZERO_LIMIT = re.compile(r"\blimit: 0(?![\d.]*[1-9])")
_OUTAGE_STATUSES = (408, 503, 504, 529)
_WAIT_IN_WORDS = re.compile(r"(?:try again|retry) (?:in|after) (.*)")
_DURATION_PART = re.compile(r"[ ,]*(?:and )?(\d{1,9}(?:\.\d+)?) ?(ms|milli|[dhms])[a-z]*")
_SECONDS_IN = {"ms": 0.001, "milli": 0.001, "s": 1, "m": 60, "h": 3600, "d": 86_400}


def says_try_later(status: int, headers: Mapping[str, str]) -> bool:
    """Whether the status and the headers show passing trouble. A filter that is named in it has judged nothing."""
    could_pass = status in (200, 429) or status >= 500 or status in _PASSING_STATUSES
    advised = _asks_to_wait(headers) or headers.get("x-should-retry", "").lower() == "true"
    return status in _OUTAGE_STATUSES or (could_pass and advised)


def failure_for(status: int, headers: Mapping[str, str], complaint: Complaint, call: Call) -> CallFailed | None:
    """Returns the failure that an error amounts to, or None for a moderation block, which is a refusal."""
    message = f"HTTP {status}: {complaint.said}" if complaint.said else f"HTTP {status}"
    status = _real_status(status, complaint)
    hint = _delay_hint(headers, complaint)
    cause = _cause(status, headers, complaint)
    if cause is Cause.MODERATION:
        return None
    if cause in (None, Cause.SETTING) and (change := requested_change(status, complaint, call)):
        # Gateways pass a rejection on under any status, but a busy server's words are no advice.
        too_large = "request too large" in complaint.words
        if status in (400, 413, 422) or too_large or (status in (200, 500) and change != ("lower_cap", None)):
            return NeedsAdjustment(message, *change)
    if cause and cause is not Cause.SHORT_WAIT:
        if cause is Cause.MODEL and re.search(r"(?<![\w/])/(chat/completions|responses)\b", complaint.words):
            message += "; does the endpoint lack /v1?"
        return Fatal(f"{cause.value} ({message})")
    slow_down = cause or status in (402, 429) or (status != 413 and tables.SLOW_DOWN.search(complaint.words))
    passing = slow_down or status < 300 or status >= 500 or status in _PASSING_STATUSES
    advice = headers.get("x-should-retry", "").lower()
    if advice == "true" or (passing and advice != "false" and "request too large" not in complaint.words):
        return RateLimited(message, hint) if slow_down else Transient(message, hint)
    return Rejected(message, _signature(status, complaint))


def _real_status(status: int, complaint: Complaint) -> int:
    """A server that has begun a 200 can report an error only in its body."""
    named = [tables.STATUS_OF_CODE[code] for code in complaint.codes if code in tables.STATUS_OF_CODE]
    if status < 300:
        return next((int(code) for code in complaint.codes if re.fullmatch(r"[45]\d\d", code)), max(named, default=200))
    return max(named, default=400) if status == 400 else status


def _asks_to_wait(headers: Mapping[str, str]) -> bool:
    return "retry-after" in headers or "retry-after-ms" in headers


def _cause(status: int, headers: Mapping[str, str], complaint: Complaint) -> Cause | None:
    coded = _coded_causes(complaint)
    worded = {cause for cause, words in tables.WORDS.items() if words.search(complaint.words)}
    # A refusal is recorded for good, so it must be a filter's verdict, and come from the API rather than a proxy.
    if says_try_later(status, headers) or not complaint.is_json:
        coded.discard(Cause.MODERATION)
        worded.discard(Cause.MODERATION)
    if status >= 500 and complaint.value("raw") is not None:
        coded &= {Cause.MODERATION}  # The account behind a router is not the user's, and it may choose another.
    if coded:
        return next(cause for cause in Cause if cause in coded)
    if _asks_to_wait(headers) and status != 401 and status >= 400:
        return None
    if status >= 500:
        worded &= {Cause.MODERATION, Cause.NO_IMAGES}
    elif status == 429 or status in _PASSING_STATUSES:
        worded &= {Cause.MODERATION, Cause.FUNDS, Cause.ACCOUNT}
    elif status in _STATUS_CAUSES or 300 <= status < 400:
        return Cause.NO_IMAGES if Cause.NO_IMAGES in worded else _STATUS_CAUSES.get(status, Cause.MODEL)
    elif not worded and "permission_error" in complaint.codes:  # Gateways give this type to a filter's block too.
        return Cause.ACCOUNT
    return next((cause for cause in Cause if cause in worded), None)


def _coded_causes(complaint: Complaint) -> set[Cause]:
    causes = {tables.CAUSE_OF_CODE[code] for code in complaint.codes if code in tables.CAUSE_OF_CODE}
    causes |= {cause for cause, pattern in tables.CODE_PATTERNS.items() if any(map(pattern.search, complaint.codes))}
    if complaint.value("flagged_input") is not None or any(
        dig(part, "metadata", "reasons") for part in complaint.parts
    ):
        causes.add(Cause.MODERATION)
    # Gemini suggests a short wait even when the limit is zero, or lasts for the day.
    quotas = [(str(part.get("quotaId")).lower(), part.get("quotaValue")) for part in complaint.parts]
    if any("perday" in name or value == "0" for name, value in quotas) or _ZERO_LIMIT.search(complaint.words):
        causes.add(Cause.FUNDS)
    return causes


def _signature(status: int, complaint: Complaint) -> str:
    """Ids, sizes and whatever is quoted differ from one item to the next."""
    words = re.sub(r"""(?<!\w)(['"`]).*?\1|(request|trace|ray)[ _-]?id\W+\S+""", "", complaint.words)
    plain = [word for word in re.findall(r"[\w-]+", words) if not re.search(r"[\d_]", word)]
    return " ".join([str(status), *complaint.codes, *plain[:20]])


def _delay_hint(headers: Mapping[str, str], complaint: Complaint) -> float | None:
    if (milliseconds := to_number(headers.get("retry-after-ms"))) is not None:
        return milliseconds / 1000
    if written := headers.get("retry-after"):
        if (seconds := to_number(written)) is not None:
            return seconds
        with suppress(ValueError, OverflowError):
            return parsedate_to_datetime(written).timestamp() - time.time()
    if (seconds := _duration_s(written or str(complaint.value("retryDelay")))) is not None:
        return seconds
    wait = _WAIT_IN_WORDS.search(complaint.words)
    return _duration_s(wait[1]) if wait else None


def _duration_s(text: str) -> float | None:
    """Reads the duration at the start of a text, such as `1h2m3.5s`, `250ms` or `2 minutes and 5 seconds`."""
    parts = []
    position = 0
    while part := _DURATION_PART.match(text, position):
        parts.append(float(part[1]) * _SECONDS_IN[part[2]])
        position = part.end()
    return sum(parts) if parts else None

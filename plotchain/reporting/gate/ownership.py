"""Are the replies this candidate's? Each doubt ends with what would settle it."""

import re
from collections.abc import Iterable

from plotchain._util.text import counted
from plotchain.reporting.entries import attempts, reply_id
from plotchain.reporting.pairing import ItemPair, pair_items
from plotchain.reporting.schema import Attempt, Caveat, Report

NEW_TAKE = "run again with a new --take=NAME"
_VERSIONS_SHOWN = 3


def doubts(report: Report) -> list[str]:
    """What the run found wrong with its own recording."""
    return [caveat["message"] for caveat in report["caveats"] if caveat["blocks_gate"]]


def mixed_versions(versions: Iterable[str | None], *, of_function: bool) -> list[Caveat]:
    """One take is one model. A user's function may choose among several, but not among versions of one."""
    by_model: dict[str, set[str]] = {}
    for version in filter(None, set(versions)):
        model = re.sub(r"[\d\W_]+", "", version) if of_function else ""
        by_model.setdefault(model, set()).add(version.removeprefix("models/"))
    mixed = sorted(version for alike in by_model.values() if len(alike) > 1 for version in alike)
    if not mixed:
        return []
    message = f"the take mixes {len(mixed)} model versions ({', '.join(mixed[:_VERSIONS_SHOWN])}): {NEW_TAKE}"
    return [{"message": message, "blocks_gate": True}]


def doubts_against(report: Report, baseline: Report) -> list[str]:
    found = [f"in the baseline, {doubt}, and `plotchain accept` that run" for doubt in doubts(baseline)]
    if reused := replies_of_the_baseline(report, baseline):
        found.append(own_recording_message(reused, NEW_TAKE))
    return found


def own_recording_message(reused: int, new_take: str) -> str:
    return (
        f"the baseline was made from this very recording, so for {counted(reused, 'item')} it would be compared with "
        f"itself. To ask the model, {new_take}; to check only the stored replies, pass --replay"
    )


def replies_of_the_baseline(report: Report, baseline: Report) -> int:
    """For how many items a run that could have asked the model took the baseline's own reply instead."""
    if report["replay"] or report["model"] != baseline["model"]:
        return 0
    reused = 0
    if baseline["reply_ids"] is not None:
        known = set(baseline["reply_ids"])
        for item in report["items"]:
            first = attempts(item)[0]["reply"]
            if first and first["source"] == "replayed" and reply_id(first) in known:
                reused += 1
    elif report["take"] == baseline["take"]:
        # A baseline of version 1.1 names no replies, so its take's name and its answers must tell.
        pairs = pair_items(report["items"], baseline["items"]).pairs
        replayed = [pair for pair in pairs if _source(attempts(pair.now)[0]) == "replayed"]
        if all(map(_has_same_answers, replayed)):
            reused = len(replayed)
    return reused


def share_replies(report: Report, other: Report) -> bool:
    return report["model"] == other["model"] and bool({*(report["reply_ids"] or ())} & {*(other["reply_ids"] or ())})


def _has_same_answers(pair: ItemPair) -> bool:
    now, before = (attempts(item)[0]["fields"] for item in pair)
    return all(field["answer"] == before[name]["answer"] for name, field in now.items())


def failing_since_resumed(report: Report, baseline: Report) -> list[str]:
    """In a resumed take, every new reply misses, and the baseline gave no reason to expect that.

    The earlier replies would outvote them, although only these say anything of the model as it is now.
    """
    asked = [(item["id"], attempt) for item in report["items"] for attempt in attempts(item)]
    passing_sources = {_source(attempt) for _, attempt in asked if attempt["passed"]}
    new_ids = {item_id for item_id, attempt in asked if _source(attempt) == "live"}
    if passing_sources != {"replayed"} or not new_ids:
        return []
    pairs = pair_items(report["items"], baseline["items"]).pairs
    known_misses = {now["id"] for now, before in pairs if before["passed"] is False}
    if new_ids <= known_misses:
        return []
    return [
        f"the model missed all that it was asked now ({counted(len(new_ids), 'item')}), so it may have changed since "
        f"the take's earlier replies: {NEW_TAKE}"
    ]


def _source(attempt: Attempt) -> str | None:
    return attempt["reply"]["source"] if attempt["reply"] else None

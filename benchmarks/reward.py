"""A reward against plain scoring, on the same replies."""

import json
import time
from collections.abc import Callable, Sequence
from typing import Any

from benchmarks.figures import Figure
from plotchain import load_dataset, reward, score_reply
from plotchain.exporting.rows import fields_of
from plotchain.exporting.targets import target_of
from plotchain.scoring.policy import Policy
from plotchain.suites.catalog import SUITES

ROUNDS = 9


def reward_speed() -> list[Figure]:
    policy = Policy.built_in("plotread")
    figures = []
    for suite in SUITES:
        items = load_dataset(suite=suite).items
        rows = [json.loads(json.dumps({"fields": fields_of(item, policy)})) for item in items]
        # Two replies take turns, since a curve remembers the last answer that it judged.
        replies = [[target_of(item, one) for one in (policy, Policy.built_in("strict"))] for item in items]
        sides = [(score_reply, items), (reward, items), (reward, rows)]
        rounds = [[_seconds(judge, asked, replies) for judge, asked in sides] for _ in range(ROUNDS)]
        scoring, of_items, of_rows = map(min, zip(*rounds, strict=True))
        detail = f"{of_items / scoring:.2f} for an Item; score_reply takes {1e6 * scoring / len(items) / 2:.0f} µs"
        figures.append(Figure(f"reward of a row / score_reply, {suite}", max(of_items, of_rows) / scoring, 2, detail))
    return figures


def _seconds(judge: Callable[[Any, str], object], asked: Sequence[Any], replies: Sequence[Sequence[str]]) -> float:
    started = time.process_time()
    for one, texts in zip(asked, replies, strict=True):
        for text in texts:
            judge(one, text)
    return time.process_time() - started

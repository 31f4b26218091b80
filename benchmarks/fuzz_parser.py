"""Fuzzes the reply parser on one core: `python -m benchmarks.fuzz_parser [seconds] [seed]`.

Exits 1 on a crash, a result that contradicts itself, or a slow input. Time is CPU time, so other work does not count.
"""

import json
import random
import sys
import time
from collections.abc import Iterator

import numpy as np

from plotchain.scoring.parsing import parse_reply
from tests.support.workspace import CHECKOUT

FIELDS = ("gain_db", "cutoff_hz", "Gain_dB", "频率")
# Each input is read as numbers alone, and then with a curve among them.
CURVES = ({}, {"gain_db": "Hz"})
POINTS = ("[[1, 2], [3.5, 4e3]]", '[{"x": 1, "y": 2}]', '{"x": [1, 2], "y": [3, 4]}', "\n1, 2\n3, 4\n", "| 1 | 2 |\n")
FORMS = (CHECKOUT / "tests/scoring/reply_forms.txt").read_text(encoding="utf-8").replace("⏎", "\n").splitlines()
ATOMS = [
    *"{}[]()<>\"'`*_$\\/#,:;=.-+^~&| \n\t019eEax“”²×\u2212\u200b\ud800\0",
    '"gain_db":',
    "1e999",
    "\\u",
    "10^",
    "\n- gain_db: ",
]
KEYS = [*FIELDS, "cutoff_khz", "value", "unit", "units", "name", "type", "answer", "final", "draft", "confidence"]
SHORT, LONG = 4_000, 64_000
# A linear parser takes as long for each character of the long input as of the short one, and a quadratic one 16 times.
GROWTH_LIMIT = 4
# In characters of ordinary, loosely written JSON, timed in the same run.
COST_LIMIT = 50
ORDINARY = "{gain_db: '18.5 dB', cutoff_hz: 1250,}\n" * 1000


def grown(rng: random.Random, depth: int = 0) -> str:
    match rng.randrange(6 if depth < 4 else 2):
        case 0:
            return rng.choice([repr(rng.uniform(-9, 9) * 10 ** rng.randint(-9, 9)), "null", '"kHz"', '"gain_db"'])
        case 1:
            return rng.choice(rng.choice([FORMS, FORMS, POINTS]))
        case 2:
            return "[" + ", ".join(grown(rng, depth + 1) for _ in range(rng.randrange(3))) + "]"
        case 3:
            return json.dumps(grown(rng, depth + 1))
    return "{" + ", ".join(f'"{key}": {grown(rng, depth + 1)}' for key in rng.sample(KEYS, rng.randrange(4))) + "}"


def mutated(rng: random.Random, text: str) -> str:
    for _ in range(rng.randrange(4)):
        start = rng.randint(0, len(text))
        inserted = rng.choice(["", rng.choice(ATOMS), rng.choice(ATOMS) * rng.randrange(50), piece(rng)])
        text = text[:start] + inserted + text[start + rng.randrange(4) :]
    return text


def piece(rng: random.Random) -> str:
    if rng.random() < 0.5:
        return "".join(rng.choices(ATOMS, k=rng.randint(1, 3)))
    form = rng.choice(rng.choice([FORMS, FORMS, POINTS])) or " "
    start = rng.choice([0, rng.randrange(len(form))])
    return form[start : start + rng.randint(1, 24)]


def reply(rng: random.Random) -> str:
    text = "\n".join(grown(rng) for _ in range(rng.randint(1, 3)))
    for mark in ("@A", "@D", "@C"):
        text = text.replace(mark, f'{{"gain_db": {rng.randrange(99)}, "cutoff_hz": {rng.randrange(999)}}}')
    return mutated(rng, text)


def inputs(rng: random.Random) -> Iterator[list[str]]:
    """Single replies, and now and then a short and a long one that repeat the same piece."""
    while True:
        yield from ([reply(rng)] for _ in range(200))
        whole, unit = reply(rng)[:300], piece(rng)
        cut = rng.randint(0, len(whole))
        head = rng.choice(
            ["", "gain_db: ", "| gain_db | ", '{"gain_db": ', '{"gain_db": "', '{"gain_db": 1} ', whole[:cut]]
        )
        tail = rng.choice(["", "}", '"}', whole[cut:]])
        yield [head + unit * (size // len(unit)) + tail for size in (SHORT, LONG)]


def cost(text: str) -> float:
    """Seconds a character. Under 100 characters, the fixed cost of a call would decide, so they count as 100."""
    return max(_seconds(text, curves) for curves in CURVES) / max(len(text), 100)


def _seconds(text: str, curves: dict[str, str]) -> float:
    started = time.process_time()
    try:
        parsed = parse_reply(text, FIELDS, curves=curves)
        seconds = time.process_time() - started
        numbers = {name for name, value in parsed.values.items() if value is not None}
        assert tuple(parsed.values) == FIELDS
        assert all(np.isfinite(parsed.values[name]).all() for name in numbers)
        assert not (numbers & parsed.nulls or numbers & parsed.unreadable or parsed.nulls & parsed.unreadable)
        assert (parsed.status == "ok") == bool(numbers | parsed.nulls | parsed.unreadable)
    except Exception as error:
        error.add_note(f"input: {text[:2000]!a}")
        raise
    return seconds


def least_cost(text: str) -> float:
    return min(cost(text) for _ in range(3))


def main(seconds: float = 600, seed: int = 0) -> int:
    ordinary, deadline = least_cost(ORDINARY), time.monotonic() + seconds
    count, long_count, slow, slowest, steepest = 0, 0, 0, 0.0, 0.0
    for texts in inputs(random.Random(seed)):
        if time.monotonic() > deadline:
            break
        count, long_count = count + len(texts), long_count + len(texts) - 1
        costs = [cost(text) for text in texts]
        # A record is timed again, since one collection of garbage can set it.
        if max(costs) > min(slowest, COST_LIMIT * ordinary) or costs[-1] / costs[0] > min(steepest, GROWTH_LIMIT):
            costs = [least_cost(text) for text in texts]
            slowest, steepest = max(slowest, *costs), max(steepest, costs[-1] / costs[0])
            if max(costs) > COST_LIMIT * ordinary or costs[-1] / costs[0] > GROWTH_LIMIT:
                slow += 1
                print(
                    f"slow: {[round(each * 1e6, 1) for each in costs]} µs a character: {texts[0][:300]!a}", flush=True
                )
    print(
        f"{count:,} inputs ({long_count:,} of {LONG:,} characters) in {time.process_time():.0f} s of CPU, {slow} slow"
    )
    print(f"slowest: {slowest * 1e6:.1f} µs a character, {slowest / ordinary:.1f} times ordinary (limit {COST_LIMIT})")
    print(f"steepest growth of the time a character: {steepest:.1f} times (limit {GROWTH_LIMIT})")
    return 1 if slow else 0


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:3])))

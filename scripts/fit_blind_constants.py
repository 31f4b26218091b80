"""Fits the blind model's constants for a bundled suite, and writes them to the suite's blind.json."""

import argparse
import json
from typing import Any

from plotchain.suites.catalog import SUITES
from plotchain.suites.guessing import AnswerKey, Constant, guess
from plotchain.suites.suite import Suite

SEED = 271_828  # not the frozen suites', so that the floor is not fitted to the items that it is measured on


def answer_keys(suite: Suite, seed: int, per_family: int) -> list[AnswerKey]:
    return [
        suite.make_item(seed, family, index).answer_key() for family in suite.families for index in range(per_family)
    ]


def fit(suite: Suite, per_family: int) -> dict[str, Any]:
    """Returns the content of the suite's blind.json."""
    constants: dict[str, dict[str, Constant]] = {}
    for (family, field), value in guess(answer_keys(suite, SEED, per_family)).constants.items():
        constants.setdefault(family, {})[field] = float(f"{value:.6g}") if isinstance(value, float) else value
    return {"seed": SEED, "per_family": per_family, "constants": constants}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suite", choices=SUITES)
    parser.add_argument("per_family", type=int, help="how many items of each family to fit on")
    args = parser.parse_args()
    suite = SUITES[args.suite]
    content = json.dumps(fit(suite, args.per_family), indent=1)
    suite.blind_constants.write_bytes(f"{content}\n".encode())


if __name__ == "__main__":
    main()

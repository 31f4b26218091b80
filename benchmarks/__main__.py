"""Runs the named benchmarks, or all of them. Exits 1 if a figure is over its limit."""

import pkgutil
import sys

BENCHMARKS = {
    "replay": "replay",
    "replay_scale": "replay",
    "replay_curves": "replay",
    "large_report": "replay",
    "live_pytest": "live",
    "live_quick": "live",
    "rate_limit": "live",
    "live_record": "live",
    "tool_turns": "tools",
    "curve_scale": "curves",
    "generation": "suite",
    "generation_v2": "suite",
    "reference_speed": "suite",
    "page": "page",
    "small_files": "small_files",
    "reward_speed": "reward",
    "gate": "gate",
    "small_gate": "gate",
    "fixed_baseline": "gate",
    "error_gate": "gate",
    "early_stop": "deciding",
    "drift": "deciding",
}


def main(names: list[str]) -> int:
    if unknown := set(names) - set(BENCHMARKS):
        sys.exit(f"unknown benchmark {min(unknown)!r}; choose from {', '.join(BENCHMARKS)}")
    over = 0
    for name in names or BENCHMARKS:
        for figure in pkgutil.resolve_name(f"benchmarks.{BENCHMARKS[name]}:{name}")():
            over += figure.value > figure.limit
            verdict = "OVER" if figure.value > figure.limit else "ok"
            print(
                f"{verdict:4} {figure.name}: {figure.value:.3g} (limit {figure.limit:.3g}; {figure.detail})", flush=True
            )
    return 1 if over else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))

"""Runs the named benchmarks, or all of them. Exits 1 if a figure is over its limit."""

import pkgutil
import subprocess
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
    if len(names) == 1:
        return _run(names[0])
    # Each in a new process, since a command's peak memory is never less than that of the process that starts it.
    statuses = [subprocess.call([sys.executable, "-m", "benchmarks", name]) for name in names or BENCHMARKS]
    return 1 if any(statuses) else 0


def _run(name: str) -> int:
    status = 0
    for figure in pkgutil.resolve_name(f"benchmarks.{BENCHMARKS[name]}:{name}")():
        verdict = "ok"
        if figure.value > figure.limit:
            verdict = "OVER"
            status = 1
        print(f"{verdict:4} {figure.name}: {figure.value:.3g} (limit {figure.limit:.3g}; {figure.detail})", flush=True)
    return status


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))

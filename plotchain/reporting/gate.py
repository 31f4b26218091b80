"""The verdict: is this run worse than its baseline, or below a floor?"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from plotchain._util.errors import PlotChainError
from plotchain._util.text import counted, printable
from plotchain.models.names import DEFAULT_TAKE
from plotchain.reporting import rates
from plotchain.reporting.schema import Change, Gate, ItemEntry, Report

FALSE_ALARMS = 0.05
_WORST_SHOWN = 3
_ROUNDING = 1e-9


@dataclass(frozen=True)
class Basis:
    """What two runs must share for their verdicts to be paired."""

    dataset_sha256: str
    policy_sha256: str
    policy: str
    probe: str | None

    @classmethod
    def of(cls, report: Report) -> "Basis":
        return cls(report["dataset"]["sha256"], report["policy_sha256"], report["policy"], report["probe"])

    def check(self, other: Report, other_name: str, own_name: str, *, across_probes: bool = False) -> None:
        theirs = Basis.of(other)
        if theirs.dataset_sha256 != self.dataset_sha256:
            difference = f"another dataset ({theirs.dataset_sha256[:12]}) than {own_name} ({self.dataset_sha256[:12]})"
        elif theirs.policy_sha256 != self.policy_sha256:
            difference = f"other tolerances (policy {theirs.policy}) than {own_name} (policy {self.policy})"
        elif theirs.probe != self.probe and not across_probes:
            difference = f"another probe ({theirs.probe or 'none'}) than {own_name} ({self.probe or 'none'})"
        elif not verdicts(other):
            difference = "no reply at all"
        else:
            return
        raise PlotChainError(printable(f"{other_name}: cannot be compared: it was made with {difference}"))


def verdicts(report: Report) -> dict[str, bool]:
    return {item["id"]: item["passed"] for item in report["items"] if item["passed"] is not None}


def judge(
    report: Report, baseline: Report | None = None, *, max_drop: float | None = None, min_pass_rate: float | None = None
) -> Gate:
    """`max_drop` is in points and `min_pass_rate` in percent, both of items."""
    if max_drop is not None and baseline is None:
        raise PlotChainError("max_drop needs a baseline to drop from")
    gate: Gate = {"verdict": "pass", "reasons": [], "max_drop": max_drop, "min_pass_rate": min_pass_rate}
    now, gaps = verdicts(report), []
    if unanswered := len(report["items"]) - len(now):
        gaps.append(f"no reply for {counted(unanswered, 'item')}")
    if baseline:
        Basis.of(report).check(baseline, "the baseline", "this run")
        before = verdicts(baseline)
        if absent := {item["id"] for item in baseline["items"]} - {item["id"] for item in report["items"]}:
            gaps.append(f"this run lacks {len(absent):,} of the baseline's items")
        gate["baseline"] = run_name(baseline)
        gate["unpaired"] = len(now.keys() - before.keys())
        if pairs := [item for item in report["items"] if item["id"] in now and item["id"] in before]:
            _add_paired_tests(gate, pairs, before)
            gate["reasons"] += _drops(gate)
    if min_pass_rate is not None and now and (level := 100 * sum(now.values()) / len(now)) < min_pass_rate - _ROUNDING:
        gate["reasons"].append(f"the pass rate of {level:.2f}% is below the floor of {min_pass_rate:g}%")
    if gaps:
        gate["verdict"], gate["reasons"] = "incomplete", gaps
    elif gate["reasons"]:
        gate["verdict"] = "regressed"
    return gate


def run_name(report: Report) -> str:
    variant = [report["take"] if report["take"] != DEFAULT_TAKE else None, report["probe"]]
    return f"{report['model']} ({', '.join(filter(None, variant))})" if any(variant) else report["model"]


def _add_paired_tests(gate: Gate, pairs: Sequence[ItemEntry], before: Mapping[str, bool]) -> None:
    from plotchain.reporting import paired

    def change(items: Sequence[ItemEntry], alpha: float) -> Change:
        lost = sum(before[item["id"]] and not item["passed"] for item in items)
        gained = sum(bool(item["passed"]) and not before[item["id"]] for item in items)
        p = paired.p_worse(lost, gained)
        return {
            "items": len(items),
            "lost": lost,
            "gained": gained,
            "change_points": 100 * (gained - lost) / len(items),
            "ci95_points": paired.change_interval(lost, gained, len(items)),
            "p": p,
            "alpha": alpha,
            "significant": p <= alpha,
        }

    by_family = rates.grouped(pairs, "family", list)
    # Weighted Bonferroni: half of the false alarms for the whole, half shared by the families.
    # With one family the two tests are the same test, and need no correction.
    alpha = FALSE_ALARMS / 2 if len(by_family) > 1 else FALSE_ALARMS
    overall = gate["overall"] = change(pairs, alpha)
    families = gate["families"] = {name: change(items, alpha / len(by_family)) for name, items in by_family.items()}
    dropped = [name for name, family in families.items() if family["lost"] > family["gained"]]
    gate["worst_families"] = sorted(dropped, key=lambda name: (families[name]["p"], name))[:_WORST_SHOWN]
    lost = [item for item in pairs if before[item["id"]] and not item["passed"]]
    gate["lost"] = [item["id"] for item in lost]
    gate["gained"] = [item["id"] for item in pairs if item["passed"] and not before[item["id"]]]
    gate["lost_to_non_answers"] = dict(Counter(item["status"] for item in lost if item["status"] != "ok"))
    noise = 2 * min(overall["lost"], overall["gained"]) / len(pairs)
    gate["detectable_drop_points"] = paired.detectable_drop(len(pairs), noise, alpha)


def _drops(gate: Gate) -> list[str]:
    reasons, drop = [], -gate["overall"]["change_points"]
    if gate["overall"]["significant"]:
        reasons.append("the overall drop is significant")
    if collapsed := [name for name, family in gate["families"].items() if family["significant"]]:
        collapsed.sort(key=lambda name: gate["families"][name]["p"])
        more = f" and {len(collapsed) - _WORST_SHOWN} more" if collapsed[_WORST_SHOWN:] else ""
        reasons.append(f"significant drop in {', '.join(collapsed[:_WORST_SHOWN])}{more}")
    if gate["max_drop"] is not None and drop > gate["max_drop"] + _ROUNDING:
        reasons.append(f"the drop of {drop:.2f} points is over the limit of {gate['max_drop']:g}")
    return reasons

"""The gate's verdict and its evidence, in sentences."""

from plotchain.reporting.render import wording
from plotchain.reporting.render.wording import count
from plotchain.reporting.schema import Gate, Report

_FAMILIES_SHOWN = 3


def gate(report: Report, families_shown: int | None = _FAMILIES_SHOWN) -> list[str]:
    """The verdict first. With `families_shown` None, every family that fell is named."""
    result = report["gate"]
    if result is None:
        return []
    lines = [f"gate: {_verdict(result)}"]
    if result["verdict"] != "pass":
        lines += [f"warning: {caution}" for caution in result.get("cautions", [])]
    if changed := result.get("dataset_changes"):
        lines.append(f"since the baseline, items: {wording.dataset_changes(changed)}")
    if result.get("setting_changes"):
        lines.append(f"the baseline was recorded with another {wording.options_named(result['setting_changes'])}")
    return lines + _evidence(result, families_shown) if "overall" in result else lines


def _verdict(gate: Gate) -> str:
    if gate["verdict"] == "pass":
        return f"PASS, but {'; '.join(gate['cautions'])}" if gate.get("cautions") else "PASS"
    only_the_floor = gate["verdict"] == "regressed" and "baseline" not in gate
    return f"{'FAILED' if only_the_floor else gate['verdict'].upper()}: {'; '.join(gate['reasons'])}"


def _evidence(gate: Gate, families_shown: int | None) -> list[str]:
    overall, detectable = gate["overall"], gate["detectable_drop_points"]
    low, high = overall["ci95_points"]
    lines = [
        f"against {gate['baseline']}: {overall['change_points']:+.1f} points ({low:+.1f} to {high:+.1f}), "
        f"{count(overall['lost'])} lost, {count(overall['gained'])} gained",
        f"{'a' if overall['significant'] else 'no'} significant drop overall: p = {overall['p']:.2g}, "
        f"and the one-sided test needs {overall['alpha']:g} or less",
    ]
    if errors := gate.get("precision"):
        larger = f"{'' if errors['significant'] else 'not '}significantly larger (one-sided p = {errors['p']:.2g})"
        lines.append(f"errors against the baseline's: {wording.error_ratio(errors)}, {larger}")
    lines += _fallen_families(gate, families_shown)
    if non_answers := gate["lost_to_non_answers"]:
        kinds = ", ".join(f"{number} {wording.status_word(status)}" for status, number in non_answers.items())
        lines.append(f"{sum(non_answers.values())} of the lost items got no answer, rather than a wrong one: {kinds}")
    reach = "are too few to detect a drop" if detectable is None else f"can detect a drop of {detectable:.1f} points"
    unpaired = f"; {gate['unpaired']:,} more have no verdict in the baseline" if gate["unpaired"] else ""
    return [*lines, f"{overall['items']:,} paired items {reach} (80% power){unpaired}"]


def _fallen_families(gate: Gate, most: int | None) -> list[str]:
    families = gate["families"]
    fallen = sorted((own["p"], name) for name, own in families.items() if own["lost"] > own["gained"])
    if not fallen:
        return []
    significant = sum(own["significant"] for own in families.values())
    names = wording.first_few([f"{name} ({wording.flips(families[name])})" for _, name in fallen], most)
    return [f"{len(fallen)} of {len(families)} families fell, {significant or 'none'} significantly: {names}"]

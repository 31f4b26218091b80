"""The open loop of a servo axis at several operating corners. The load is corners that cross, in both panels."""

from functools import partial
from itertools import chain, islice
from typing import Any, NamedTuple

import numpy as np

from plotchain.suites.engine.api import (
    Curve,
    Dice,
    Field,
    Floats,
    Problem,
    Sheet,
    Tolerance,
    Unfair,
    derived,
    x_at,
    y_at,
)
from plotchain.suites.engine.drawing.weave import Clearing, Weave
from plotchain.suites.v2.families._servo_loops import SWEEP, Loops

LOOKS = ("textbook", "spreadsheet", "instrument", "scan", "photo")
HIGHEST_LEVEL = 8

CORNERS = (2, 4, 10, 13, 16, 17, 18, 19)
FOLLOWED = (1, 2, 3, 3, 3, 3, 3, 3)
FLEXIBLE_MODES = (1, 2, 3, 4, 4, 5, 5, 5)
GAIN_DB, PHASE_DEG, FREQUENCY_SHARE = 0.9, 3.0, 0.08  # tolerances, and a fifth more at level 1
AXES = ("Robot shoulder joint", "Gantry axis", "Antenna azimuth drive", "Telescope elevation axis", "Camera gimbal")
ORDINALS = ("first", "second", "third")


class Corner(NamedTuple):
    loop: dict[str, Any]
    gain: Floats
    phase: Floats


class Panels(NamedTuple):
    gains: Weave
    phases: Weave
    hz: Floats
    slack: float


def build(dice: Dice, level: int, sheet: Sheet) -> Problem:
    followed, random = FOLLOWED[level - 1], dice.generator("names")
    hz, slack = SWEEP * dice.choice("lowest", [0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10]), 1.2 if level == 1 else 1
    upper, lower = sheet.panels(2, 1, (750, 1000), margins=(74, 46, 22, 12) if level > 2 else (74, 50, 22, 34))
    span = (hz[0] / (2.3 if level > 2 else 1), hz[-1])
    upper.set(xscale="log", xlim=span, ylim=(-20, 50), yticks=range(-20, 51, 10))
    lower.set(xscale="log", xlim=span, ylim=(-210, 30), yticks=range(-210, 31, 30))
    upper.set_ylabel(dice.choice("label", ["Magnitude (dB)", "Loop gain (dB)"]))
    lower.set(xlabel="Frequency (Hz)", ylabel="Phase (deg)")
    panels = Panels(Weave(upper, hz), Weave(lower, hz), hz, slack)

    corners = _corners(dice, level, panels)
    prefix, names, curves = dice.choice("prefix", ["C", "C", "P"]), {}, {}
    for number, index in enumerate(random.permutation(len(corners)).tolist()):
        names[index] = name = f"{prefix}{number + 1}"
        pen: dict[str, Any] = {"label": "start", "weight": 0.8} if level > 2 else {"label": "legend", "pen": number}
        _, gain, phase = corners[index]
        curves[index] = sheet.curve(upper, hz, gain, name, **pen), sheet.curve(lower, hz, phase, name, **pen)

    fields = _gain_margin(names[0], *curves[0], slack)
    fields += [field for at in range(followed) for field in _phase_margin(ORDINALS[at], names[at], *curves[at], slack)]
    if followed > 1:
        listed = f"{', '.join(names[at] for at in range(followed - 1))} and {names[followed - 1]}"
        least = derived(f"min({', '.join(f'{ordinal}_phase_margin' for ordinal in ORDINALS[:followed])})")
        fields.append(Field("worst_phase_margin", f"the least of the phase margins of {listed}", "degrees", least))
    naming = "Each curve is named at its left end, is smooth, and keeps its name where it crosses others. "
    question = (
        "The Bode plot shows a servo's open loop at several operating corners, each with a curve in both panels. "
        f"{naming if level > 2 else ''}A corner's phase margin is 180° plus its phase at the frequency where its gain "
        "falls through 0 dB. Its gain margin is how far its gain lies below 0 dB at the frequency where its phase "
        "falls through -180°, as a positive number. Find the margins."
    )
    params = {"lowest_hz": hz[0], "loops": [corner.loop for corner in corners[:followed]]}
    return Problem(f"{dice.choice('axis', AXES)}: open-loop response", question, fields, params)


def _gain_margin(name: str, gain: Curve, phase: Curve, slack: float) -> list[Field]:
    reversal = x_at(phase, -180, Tolerance(0, FREQUENCY_SHARE * slack))
    margin = y_at(gain, reversal.truth, GAIN_DB * slack, convert=np.negative) if reversal.truth else reversal
    return [
        Field("gain_margin", f"the gain margin of corner {name}", "dB", margin),
        Field("cp_phase_crossover", f"the frequency at which the phase of {name} is -180°", "Hz", reversal),
    ]


def _phase_margin(ordinal: str, name: str, gain: Curve, phase: Curve, slack: float) -> list[Field]:
    unity = x_at(gain, 0, Tolerance(0, FREQUENCY_SHARE * slack))
    assert unity.truth is not None
    margin = y_at(phase, unity.truth, PHASE_DEG * slack, convert=lambda degrees: 180 + degrees)
    return [
        Field(f"{ordinal}_phase_margin", f"the phase margin of corner {name}", "degrees", margin),
        Field(f"cp_{ordinal}_gain_crossover", f"the frequency at which the gain of {name} is 0 dB", "Hz", unity),
    ]


def _corners(dice: Dice, level: int, panels: Panels) -> list[Corner]:
    """Stable corners whose curves start apart, to leave room for their names. The first ones are asked."""
    count, followed, random = CORNERS[level - 1], FOLLOWED[level - 1], dice.generator("corners")
    spread = min(1, 0.2 + 0.1 * count)
    places, loops = spread * np.linspace(-1, 1, count), Loops(random, FLEXIBLE_MODES[level - 1])
    # A corner with more gain at first tends to lag more.
    lags = places[np.argsort(np.argsort(places + random.uniform(-0.5, 0.5, count)))]
    starts = np.column_stack([26.5 + 20.5 * places, -74 - 73 * lags])
    # The margins are aimed at, so that no constant answers them.
    aim = np.inf if dice.absent else dice.uniform("aim", 4, 17)
    corners: list[Corner] = []
    missed: list[tuple[float, float]] = []
    order = starts[np.argsort(np.abs(places) + random.uniform(0, 1.3, count))].tolist()
    for first_db, first_deg in chain(order, islice(missed, 3)):  # a few starts get a second try
        asked = len(corners) < followed
        degrees = (dice.uniform(f"aim{len(corners)}", 28, 118), 180 if missed else 9) if asked else None
        faults = partial(_faults, panels, corners, aim if not corners else None, degrees)
        for picks, gains, phases in loops.search(first_db, first_deg, faults):
            best = np.argsort(-panels.gains.merits(gains) - panels.phases.merits(phases), kind="stable")[:8]
            if not asked:
                panels.gains.add(gains[best[0]])
                panels.phases.add(phases[best[0]])
            fair = (at for at in best if not asked or _follow(panels, gains[at], phases[at], whole=not corners))
            if (row := next(fair, None)) is not None:
                corners.append(Corner({"first_db": first_db, **loops.params(picks[row])}, gains[row], phases[row]))
                break
        else:
            missed.append((first_db, first_deg))
    if len(corners) < max(0.75 * count, followed):
        raise Unfair("too few corners cross the asked ones clearly")
    return corners


def _faults(
    panels: Panels,
    corners: list[Corner],
    aim: float | None,
    degrees: tuple[float, float] | None,
    gains: Floats,
    phases: Floats,
) -> Floats:
    """Zero for a loop that is stable, in view and spoils no read.

    One that is asked has plain reads too, a phase margin of `degrees` (an aim, and how far it may miss), and
    perhaps a gain margin of about `aim`.
    """
    rows, end = np.arange(len(gains)), len(SWEEP) - 1
    unity = end - (gains[:, ::-1] > 0).argmax(axis=1)
    nearly = np.where(phases.min(axis=1) < -168, (phases < -168).argmax(axis=1), end + 1)
    lowest = np.where(np.arange(end + 1) <= unity[:, None] + 2, phases, 0).min(axis=1)
    excesses = [gains.max(axis=1) - 49, phases.max(axis=1) - 27, -174 - lowest, 40 - unity, unity - 165]
    flaws = [np.maximum(excess, 0) / 10 for excess in excesses]
    if degrees:
        flaws.append(np.maximum(np.abs(180 + phases[rows, unity] - degrees[0]) - degrees[1], 0) / 30)
        flaws += [np.maximum(85 - unity, 0) / 20, lowest < -165, (gains < 1.4).argmax(axis=1) < unity - 5]
        reads = [(unity, panels.gains.slopes(gains), panels.phases.slopes(phases))]
        if aim == np.inf:
            flaws.append((end + 1 - nearly) / 20)
        elif aim:
            reversal = np.where(phases.min(axis=1) < -180, (phases < -180).argmax(axis=1), end)
            flaws += [np.maximum(np.abs(gains[rows, reversal] + aim) - 1.3, 0) / 6, reversal > end - 5]
            flaws.append(nearly < reversal - 8)
            reads.append((reversal, reads[0][2], reads[0][1]))
        for at, finding, reading in reads:
            # A slip in finding the frequency must not carry far into the margin.
            fall, around = -finding[rows, at], np.clip(at + np.arange(-1, 3)[:, None], 0, end)
            flaws += [fall < 0.45, np.abs(reading[rows, around]).max(axis=0) > np.minimum(1.4, 1.7 * fall)]
            for _, gain, phase in corners:
                flaws += [np.abs(gains[rows, at] - gain[at]) < 2.5, np.abs(phases[rows, at] - phase[at]) < 8]
    return np.asarray(np.sum(flaws, axis=0) + panels.gains.faults(gains) + panels.phases.faults(phases))


def _falls(weave: Weave, hz: Floats, curve: Floats, value: float) -> float | None:
    """The frequency at which the curve falls through a value, if it does so once and plainly."""
    gap, at = (curve - value) * weave.px_per_unit, int((curve < value).argmax())
    plain = (gap[: max(at - 8, 0)] > 8).all() and (gap[at + 8 :] < -8).all()
    return float(np.interp(0, -gap[at - 1 : at + 1], hz[at - 1 : at + 1])) if plain and 0 < at < len(hz) - 4 else None


def _follow(panels: Panels, gain: Floats, phase: Floats, *, whole: bool) -> bool:
    """Adds the corner if its curves can be followed to its phase margin, or on to its gain margin if `whole`."""
    gains, phases, hz, slack = panels
    unity, reversal = _falls(gains, hz, gain, 0), _falls(phases, hz, phase, -180) if whole else None
    if not unity or (whole and not reversal and phase.min() < -168):
        return False
    clearings: dict[Weave, list[Clearing]] = {gains: [], phases: []}
    reads = [(unity, gains, gain, phases, phase, PHASE_DEG), (reversal, phases, phase, gains, gain, GAIN_DB)]
    for frequency, found_in, found, read_in, read, tolerance in reads:
        if frequency:
            room = 2.1 * tolerance * slack * read_in.px_per_unit
            clearings[found_in].append(Clearing(frequency, np.interp(frequency, hz, found), 13 * slack**1.2, 5.5))
            clearings[read_in].append(Clearing(frequency, np.interp(frequency, hz, read), 3, room))
    gain_route = gains.route(gain, clearings[gains], hz[0], reversal or unity)
    phase_route = gain_route and phases.route(phase, clearings[phases], hz[0], reversal or (hz[-1] if whole else unity))
    if gain_route and phase_route:
        gains.add(gain, gain_route)
        phases.add(phase, phase_route)
    return bool(phase_route)

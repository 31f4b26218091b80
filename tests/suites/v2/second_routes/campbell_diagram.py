"""Each frequency as an eigenvalue of the gyroscopic equations of motion, and each critical speed as a root."""

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit

ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")


def frequency(speed, at_rest, stiffenings, onsets, widths, gyroscopic):
    now, before = (expit(2 * (at - np.array(onsets)) / widths) for at in (speed, 0))
    stiffness = (at_rest**2 + np.dot(stiffenings, now - before)) * np.eye(2)
    coupling = 2 * gyroscopic * speed * np.array([[0, 1], [-1, 0]])
    whirls = np.abs(np.linalg.eigvals(np.block([[np.zeros((2, 2)), np.eye(2)], [-stiffness, -coupling]])))
    return whirls.max() if gyroscopic > 0 else whirls.min()


def truths(top_rpm, top_hz, modes, asked):
    def above_order(rpm, mode, order):
        return top_hz * frequency(rpm / top_rpm, **mode) - order * rpm / 60

    found = {}
    for ordinal, mode, (order, midway) in zip(ORDINALS, modes, asked, strict=False):
        crosses = above_order(top_rpm, mode, order) < 0
        found[f"{ordinal}_critical_rpm"] = brentq(above_order, 0, top_rpm, (mode, order)) if crosses else None
        if midway:
            found[f"cp_{ordinal}_hz"] = above_order(midway, mode, 0)
    return found

"""The operating point by a root search, and each logged point's load by solving for the speed that it ran at."""

import numpy as np
from scipy.optimize import brentq


def head(flow, size, best_flow, shut_off, hump, power, saddle, **_):
    load = flow / (best_flow * size)
    dip = saddle * np.exp(-(((load - 0.45) / 0.22) ** 2))
    return shut_off * size**2 * (1 - 0.19 * load**power + hump * (load - load**power) - dip)


def efficiency(flow, size, best_flow, peak, trim_loss, **_):
    return peak * (1 - trim_loss + trim_loss * size) * (1 - (flow / (best_flow * size) - 1) ** 2)


def selection(pump, size, static, friction, divisor, npsh, contour=None):
    best = pump["best_flow"]
    flow = brentq(lambda q: head(q, size, **pump) - static - friction * q**1.85, 0, 1.45 * best * size)
    lift, tested = static + friction * flow**1.85, flow / best >= npsh["tested_from"]
    found = {
        "flow": flow,
        "cp_head": lift,
        "shaft_power": flow * lift / divisor / (efficiency(flow, size, **pump) / 100),
        "npsh_required": npsh["least"] + npsh["rise"] * (flow / best) ** 3 if tested else None,
    }
    if contour:
        trim = contour["size"]
        found["efficient_from"] = brentq(lambda q: efficiency(q, trim, **pump) - contour["percent"], 0, best * trim)
    return found


def load_of(flow, lift, pump):
    slowest = flow / pump["best_flow"] / 1.45
    return flow / pump["best_flow"] / brentq(lambda speed: head(flow, speed, **pump) - lift, slowest, 1.1)


def station(pump, limits, logs, asked, missing):
    loads = [np.array([load_of(*point, pump) for point in log]) for log in logs[:asked]]
    found = {"cp_left_1": np.sum(loads[0] < limits[0])}
    for number, own in enumerate(loads, 1):
        inside = np.sum((limits[0] < own) & (own < limits[1]))
        found[f"outside_{number}"] = None if missing and number == len(loads) else len(own) - inside
        if number <= asked - len(logs):
            found[f"inside_{number}"] = inside
    return found


def truths(**params):
    return (station if "logs" in params else selection)(**params)

"""Each level by integrating its tank's balance, where the family uses the closed form."""

import numpy as np
from scipy.integrate import solve_ivp


def level(hour, start_pct, set_point_pct, lag_h, periods_h, flows_pct_h, phases, logged_h):
    def rate(time, now):
        return (set_point_pct - now) / lag_h + np.dot(
            flows_pct_h, np.sin(2 * np.pi * time / np.array(periods_h) + phases)
        )

    return solve_ivp(rate, (0, hour), [start_pct], rtol=1e-6).y[0, -1] if hour <= logged_h else None


def truths(tanks, first_hour, second_hour, m3_per_pct):
    percents = {
        "first_m3": level(first_hour, **tanks[0]),
        "second_m3": level(second_hour, **tanks[1]),
        "cp_third_m3": level(first_hour, **tanks[2]),
        "cp_first_midway_m3": level(first_hour // 2, **tanks[0]),
        "cp_second_midway_m3": level(second_hour // 2, **tanks[1]),
    }
    return {name: percent and percent * m3_per_pct for name, percent in percents.items()}

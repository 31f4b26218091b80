"""From the controller's table of pulses, where the family measures the drawn traces."""


def truths(phases, peaks, cursor, us_per_div, nth, high_v, asked):
    full = [[(on, off) for on, off, share in pulses if share > 0.5] for pulses in phases]
    values = {
        "high_level_v": high_v,
        "runts": len(phases[1]) - len(full[1]),
        "pulse_time_us": us_per_div * full[0][nth - 1][0] if nth <= len(full[0]) else None,
    }
    for word, pulses, currents in zip(("first", "second"), full, peaks, strict=True):
        values[f"{word}_pulses"] = len(pulses)
        values[f"{word}_on_time_us"] = us_per_div * sum(off - on for on, off in pulses)
        values[f"{word}_overcurrents"] = sum(current > cursor for current in currents)
        values[f"cp_{word}_start_us"] = us_per_div * pulses[0][0]
    return {name: value for name, value in values.items() if name in asked}

"""From the logged samples, segment by segment, where the family sums over the drawn line."""

from itertools import groupby, pairwise


def truths(times_s, power_kw, levels_kw, part_s, asked):
    light, rated, overload, trip = levels_kw
    segments = list(pairwise(zip(times_s, power_kw, strict=True)))

    def spells_above(level):
        """The start and the end of each, of which one that is under way at 0 s starts there."""
        edges = [t + (u - t) * (level - p) / (q - p) for (t, p), (u, q) in segments if (p > level) != (q > level)]
        edges = [0] * (power_kw[0] > level) + edges + [times_s[-1]] * (power_kw[-1] > level)
        return list(zip(edges[::2], edges[1::2], strict=True))

    def starts(level):
        return [start for start, _ in spells_above(level) if start > 0]

    values = {
        "overloads": len(starts(overload)),
        "first_trip_s": min(starts(trip), default=None),
        "time_above_rated_s": sum(end - start for start, end in spells_above(rated)),
        "dips": sum([low for low, _ in groupby(power < light for power in power_kw)][1:]),
        "rises_through_rated": len(starts(rated)),
        "energy_kwh": sum((u - t) * (p + q) / 2 for (t, p), (u, q) in segments) / 3600,
        "cp_peak_kw": max(power_kw),
        "cp_early_overloads": sum(start < part_s for start in starts(overload)),
        "cp_early_time_above_s": sum(min(end, part_s) - min(start, part_s) for start, end in spells_above(rated)),
    }
    return {name: values[name] for name in asked}

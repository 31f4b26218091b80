"""Each level from its order's force and the modes' complex responses, where the family reads its colour field."""

import math


def truths(orders, sources, modes, gain_db, points, fastest_rpm, top_hz):
    def level(order, rpm):
        hertz, share = order * rpm / 60, rpm / fastest_rpm
        if hertz > top_hz:
            return None
        force_db, growth, swing, cycles, phase = sources[orders.index(order)]
        response = 1 + sum(gain * abs(half / complex(half, hertz - at)) ** 2 for at, half, gain in modes)
        wavering = swing * math.sin(math.tau * cycles * share + phase)
        return gain_db + force_db + wavering + 10 * math.log10(response * share ** (growth / 10))

    *asked, reference = (level(*point) for point in points)
    return {**{f"level_{chr(97 + place)}_db": one for place, one in enumerate(asked)}, "cp_reference_db": reference}

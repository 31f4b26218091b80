"""From the tables of lobes and nulls in closed form, where the family measures the drawn cuts."""

import bisect
import math


def power(db):
    return 10 ** (db / 10)


def level(angle, nulls_deg, nulls_db, lobes_db):
    lobe = bisect.bisect(nulls_deg, angle) - 1
    part = (angle - nulls_deg[lobe]) / (nulls_deg[lobe + 1] - nulls_deg[lobe])
    share = math.cos(math.pi * part) ** 2
    return 10 * math.log10(power(nulls_db[lobe + round(part)]) * share + power(lobes_db[lobe]) * (1 - share))


def edges(lobe, db, nulls_deg, nulls_db, lobes_db):
    """The angles at which a lobe passes a level."""
    start, stop = nulls_deg[lobe : lobe + 2]
    first, second = (
        math.asin(math.sqrt((power(db) - power(fill)) / (power(lobes_db[lobe]) - power(fill)))) / math.pi
        for fill in nulls_db[lobe : lobe + 2]
    )
    return start + first * (stop - start), stop - second * (stop - start)


def truths(cut, other, angle_deg, reach_deg, limit_db=None, floor_db=None):
    found = {"level_db": level(angle_deg, **other) if abs(angle_deg) <= reach_deg else None}
    nulls, heights = cut["nulls_deg"], cut["lobes_db"]
    main = heights.index(0)
    if limit_db is None:
        found["cp_left_deg"], found["cp_right_deg"] = edges(main, -3, **cut)
        return {**found, "side_lobe_db": sorted(heights)[-2], "null_deg": nulls[main + 1]}
    over = [lobe for lobe, height in enumerate(heights) if height > limit_db]
    for side, sign in (("right", 1), ("left", -1)):
        peaks = [sign * (nulls[lobe] + nulls[lobe + 1]) / 2 for lobe in over if lobe != main]
        found[f"{side}_lobes"] = sum(angle > 0 for angle in peaks)
        found[f"cp_front_{side}_lobes"] = sum(0 < angle < 90 for angle in peaks)
        if floor_db is not None:
            depths = zip(nulls, cut["nulls_db"], strict=True)
            found[f"{side}_nulls"] = sum(sign * angle > 0 and depth < floor_db for angle, depth in depths)
    return found

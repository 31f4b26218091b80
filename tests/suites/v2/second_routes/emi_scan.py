"""From the table of harmonics, where the family counts on the drawn sweep."""


def truths(mhz, tips, steps_mhz, limits, level, threshold, split_mhz):
    allowed = [limits[sum(step < one for step in steps_mhz)] for one in mhz]
    tables = [{one: tip - limit for one, tip, limit in zip(mhz, scan, allowed, strict=True)} for scan in tips]
    failing = [{one for one, excess in table.items() if excess > 0} for table in tables]
    values = {
        "worst_excess_db": max(tables[0].values()),
        "cp_worst_mhz": max(tables[0], key=tables[0].get),
        "first_strong_mhz": min((one for one, tip in zip(mhz, tips[0], strict=True) if tip > threshold), default=None),
    }
    for prefix, table, over in zip(("", "vertical_"), tables, failing, strict=False):
        values[f"{prefix}peaks_over"] = len(over)
        if level > 1:
            values[f"{prefix}peaks_marginal"] = sum(-6 < excess < 0 for excess in table.values())
    if level > 2:
        values["cp_low_over"] = sum(one < split_mhz for one in failing[0])
    if level > 3:
        values["failing_frequencies"] = len(failing[0] | failing[1])
    return values

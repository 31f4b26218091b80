"""How many things can really run at once."""

import os


def usable_cores() -> int:
    """Fewer than the machine has where the process is pinned to some, as in a container."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1

"""Spares the garbage collector pointless work."""

import atexit
import gc
from collections.abc import Iterator
from contextlib import contextmanager

_OBJECTS_BETWEEN_COLLECTIONS = 100_000


def collect_rarely() -> None:
    """For a process that exists for one run. An SDK and a dataset are many objects that last to its end."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)


@contextmanager
def sparing_existing_objects() -> Iterator[None]:
    """A collection inside the block looks only at objects that were made there."""
    gc.freeze()
    try:
        yield
    finally:
        gc.unfreeze()

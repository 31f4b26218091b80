"""The user's code behind a reply, as the digests that each cassette keeps."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from plotchain.models.providers.python_function import load_function
from plotchain.running.cassettes import Cassette
from plotchain.running.provenance import loaded, modules
from plotchain.running.provenance.files import FILE_KEY, path_digest
from plotchain.running.provenance.functions import FunctionParts


class UserCode:
    """`targets` are written `module:function`. `known_files` are digests that the run has already, by their key."""

    def __init__(
        self, targets: Sequence[str], function: Callable[..., Any] | None, known_files: Mapping[str, str]
    ) -> None:
        self._targets = targets
        self._parts = FunctionParts(function) if function else None
        self._known = dict(known_files) | (self._parts.digests() if self._parts else {})
        self._roots = [target.partition(":")[0] for target in targets]
        self._roots += sorted(self._parts.modules) if self._parts else []

    def digests_for_new_replies(self) -> dict[str, str]:
        """Imports the code, and raises if what is loaded is not what its files now say."""
        defining = [getattr(load_function(target), "__module__", None) for target in self._targets]
        files = modules.source_files([*self._roots, *filter(None, defining)])
        loaded.check_loaded_as_saved(files.values())
        return {key: path_digest(path) for key, path in sorted(files.items())} | self._known

    def changes_since(self, cassettes: Sequence[Cassette]) -> tuple[list[str], int]:
        """What has changed since these replies came, and how many of them that makes stale."""
        now = {key: self._digest_now(key) for key in {key for cassette in cassettes for key in cassette.sources}}
        changed: set[str] = set()
        stale = 0
        for cassette in cassettes:
            if keys := [key for key, then in cassette.sources.items() if now[key] not in (None, then)]:
                changed.update(keys)
                stale += 1
        return sorted(key.removeprefix(FILE_KEY) for key in changed), stale

    @cached_property
    def is_at_hand(self) -> bool:
        """A replay works without the code, and then cannot check it."""
        return bool(self._roots) and all(map(modules.source_file, self._roots))

    def _digest_now(self, key: str) -> str | None:
        """None if it cannot be known here."""
        if key in self._known:
            return self._known[key]
        if key.startswith(FILE_KEY):
            path = Path(key.removeprefix(FILE_KEY))
            return path_digest(path) if path.exists() else None
        if not key.replace(".", "_").isidentifier():
            return None
        if file := modules.source_file(key):
            return path_digest(file)
        return "deleted" if self.is_at_hand else None

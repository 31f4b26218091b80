"""The user's code behind a reply, as the digests that each cassette keeps."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from plotchain.models.providers.python_function import load_function
from plotchain.running.provenance import loaded, modules
from plotchain.running.provenance.files import FILE_KEY, path_digest
from plotchain.running.provenance.functions import FunctionParts


class UserCode:
    """`targets` are written `module:function`. `known_files` are digests that the run has already, by their key.

    `function` and `tools` were passed as objects.
    """

    def __init__(
        self,
        targets: Sequence[str],
        function: Callable[..., Any] | None,
        known_files: Mapping[str, str],
        tools: Mapping[str, Callable[..., Any]],
    ) -> None:
        self._targets = targets
        self._known = dict(known_files)
        self._roots = [target.partition(":")[0] for target in targets]
        if function:
            self._add_object(function, "")
        for name, tool in tools.items():
            self._add_object(tool, f" ({name})")

    def _add_object(self, function: Callable[..., Any], key_suffix: str) -> None:
        parts = FunctionParts(function)
        self._known |= {key + key_suffix: digest for key, digest in parts.digests().items()}
        self._roots += sorted(parts.modules)

    def digests_for_new_replies(self) -> dict[str, str]:
        """Imports the code, and raises if what is loaded is not what its files now say."""
        defining = [getattr(load_function(target), "__module__", None) for target in self._targets]
        files = modules.source_files([*self._roots, *filter(None, defining)])
        loaded.check_loaded_as_saved(files.values())
        return {key: path_digest(path) for key, path in sorted(files.items())} | self._known

    def changes_since(self, sources_of_replies: Sequence[Mapping[str, str]]) -> tuple[list[str], int]:
        """What has changed since these replies came, and how many of them that makes stale."""
        now = {key: self._digest_now(key) for key in {key for sources in sources_of_replies for key in sources}}
        changed: set[str] = set()
        stale = 0
        for sources in sources_of_replies:
            if keys := [key for key, then in sources.items() if now[key] not in (None, then)]:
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

"""The texts in a user's own modules, among which the redactor looks for secrets."""

import sys
import threading
from collections.abc import Iterator, Mapping
from types import ModuleType
from typing import Any

from plotchain._util.installation import is_own_code

_DEEPEST_SEARCH = 3
_MOST_MEMBERS = 500


class OwnModules:
    """Safe to use from many threads."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._noted: set[str] = set()
        self._loaded: list[ModuleType] = []
        self._candidates: list[ModuleType] = []

    def note(self, name: str) -> None:
        """The module of a user's function, which may be an installed one."""
        with self._lock:
            self._noted.add(name)
            self._loaded = []

    def named_texts(self) -> Iterator[tuple[str, str]]:
        """Every text that they hold now, with its name."""
        for module in filter(self._is_own, self._outside_libraries()):
            yield from self._texts_in(vars(module), _DEEPEST_SEARCH)

    def _outside_libraries(self) -> list[ModuleType]:
        """An SDK brings thousands of modules, so they are sorted out again only when the loaded ones have changed."""
        with self._lock:
            loaded = list(sys.modules.values())
            if loaded != self._loaded:
                self._candidates = [module for module in loaded if not self._is_of_a_library(module)]
                self._loaded = loaded
            return self._candidates

    def _is_of_a_library(self, module: object) -> bool:
        """A module that is lazy, or has no file yet, may still turn out to be the user's."""
        return type(module) is ModuleType and "__file__" in vars(module) and not self._is_own(module)

    def _is_own(self, module: object) -> bool:
        if type(module) is not ModuleType:
            return False
        file = vars(module).get("__file__")
        if module.__name__ in self._noted:
            return True
        return is_own_code(file) if isinstance(file, str) else module.__name__ == "__main__"

    def _texts_in(self, members: Mapping[Any, object], depth: int, owner: str = "") -> Iterator[tuple[str, str]]:
        """Looks also inside dicts, lists, and the user's own classes and objects."""
        for key, value in list(members.items())[:_MOST_MEMBERS]:
            name = key if isinstance(key, str) else owner
            if name.startswith("__"):
                continue
            if isinstance(value, str):
                yield name, value
            elif depth:
                yield from self._texts_in(self._members_of(value), depth - 1, name)

    def _members_of(self, value: object) -> Mapping[Any, object]:
        if type(value) is dict:
            return value
        if type(value) is list or type(value) is tuple:
            return dict(enumerate(value[:_MOST_MEMBERS]))
        its_class = value if isinstance(value, type) else type(value)
        if self._is_own(sys.modules.get(its_class.__module__)):
            return getattr(value, "__dict__", {})
        return {}


OWN_MODULES = OwnModules()

"""The user's own modules behind a function, found by reading their imports. None of the code is run."""

import ast
import sys
from collections.abc import Iterable, Iterator
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import find_spec, resolve_name
from pathlib import Path

from plotchain._util.installation import is_own_code, project_folders
from plotchain.running.provenance.files import file_key

_IMPORTING_FUNCTIONS = ("import_module", "__import__")


def source_files(roots: Iterable[str]) -> dict[str, Path]:
    """The modules named, wherever they are installed, and the user's own that they import, by their key in a cassette.

    The key is a module's name if any later run will find it by that name, and otherwise its path.
    """
    files: dict[str, Path] = {}
    seen: set[str] = set()
    for root in roots:
        if _find(root) is None:
            continue
        waiting = list(with_parents(root))
        while waiting:
            name = waiting.pop()
            if name in seen:
                continue
            seen.add(name)
            spec = _find(name)
            if spec is None or not spec.origin or not spec.has_location:
                continue
            is_in_the_roots_package = _top(name) == _top(root) != "plotchain"
            if not (is_in_the_roots_package or is_own_code(spec.origin)):
                continue
            path = Path(spec.origin)
            is_found_by_name = is_in_the_roots_package or _in_project_folders(_top(name)) is not None
            files[name if is_found_by_name else file_key(path)] = path
            waiting += [parent for imported in _imports(path, spec.parent) for parent in with_parents(imported)]
    return files


def source_file(module: str) -> Path | None:
    spec = _find(module)
    return Path(spec.origin) if spec and spec.origin and spec.has_location else None


def with_parents(module: str) -> Iterator[str]:
    parts = module.split(".")
    return (".".join(parts[:length]) for length in range(1, len(parts) + 1))


def _top(module: str) -> str:
    return module.partition(".")[0]


def _in_project_folders(top: str) -> ModuleSpec | None:
    return PathFinder.find_spec(top, project_folders())


def _find(module: str) -> ModuleSpec | None:
    """Unlike `find_spec`, this imports no package on the way."""
    top, *inner = module.split(".")
    spec = _in_project_folders(top)
    if spec is None or spec.origin is None:
        try:
            spec = find_spec(top) or spec
        except (ImportError, ValueError):
            return getattr(sys.modules.get(module), "__spec__", None)
    name = top
    for part in inner:
        name += f".{part}"
        folders = list(spec.submodule_search_locations or ()) if spec else []
        spec = _find_in(folders, name)
    return spec


def _find_in(folders: list[str], module: str) -> ModuleSpec | None:
    # By its last part alone: the spec of a nested namespace package would look for its parent among those imported.
    spec = PathFinder.find_spec(module.rpartition(".")[2], folders)
    if spec:
        spec.name = module
        if spec.origin is None:
            spec.submodule_search_locations = [str(Path(folder, module.rpartition(".")[2])) for folder in folders]
    return spec


def _imports(path: Path, package: str | None) -> Iterator[str]:
    """Every name that the file may import, also inside a function. Some are no modules, but members of one."""
    try:
        tree = ast.parse(path.read_bytes())
    except (OSError, SyntaxError, ValueError):
        return
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            for base in _absolute("." * node.level + (node.module or ""), package):
                yield from (f"{base}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Call) and ast.unparse(node.func).endswith(_IMPORTING_FUNCTIONS) and node.args:
            name = node.args[0]
            if isinstance(name, ast.Constant) and isinstance(name.value, str) and name.value:
                yield from _absolute(name.value, package)


def _absolute(name: str, package: str | None) -> list[str]:
    try:
        return [resolve_name(name, package)]
    except ImportError:
        return []

"""Notices a module that was edited after this process imported it. Its replies would pass for the new file's."""

import ast
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from importlib.machinery import ModuleSpec, SourceFileLoader
from pathlib import Path
from types import CodeType, FunctionType, ModuleType

from plotchain._util.errors import PlotChainError
from plotchain._util.started import STARTED_AT
from plotchain._util.text import printable
from plotchain.running.provenance.files import path_digest

# For each file, the import that an earlier run saw, and the digest that the file had then. A reload has a new spec.
_seen: dict[Path, tuple[ModuleSpec, str]] = {}


def check_loaded_as_saved(files: Iterable[Path]) -> None:
    wanted = {str(path) for path in files}
    for module in list(sys.modules.values()):
        if isinstance(module, ModuleType) and vars(module).get("__file__") in wanted and _was_edited(module):
            raise PlotChainError(
                printable(
                    f"{module.__file__}: has changed since this process imported it, so its old code would answer. "
                    f"Start Python again, or call importlib.reload on {module.__name__} and on what imports it"
                )
            )


def is_plain_module(module: ModuleType | None) -> bool:
    """Not a script, a notebook, or a test module, whose code pytest rewrites."""
    spec = getattr(module, "__spec__", None)
    return spec is not None and type(spec.loader) is SourceFileLoader and module is not sys.modules.get("__main__")


def _was_edited(module: ModuleType) -> bool:
    spec = module.__spec__
    if spec is None or not is_plain_module(module):
        return False
    path = Path(str(module.__file__))
    digest = path_digest(path)
    if path in _seen and _seen[path][0] is spec:
        return _seen[path][1] != digest
    try:
        tree = ast.parse(path.read_bytes())
        code = compile(tree, str(path), "exec", dont_inherit=True)
    except (SyntaxError, ValueError):
        return True
    # A constant may also have been set on purpose after the import, so only in a fresh file does it tell of an edit.
    is_fresh = path.stat().st_mtime > STARTED_AT
    if _has_other_functions(module, code) or (is_fresh and _has_other_constants(module, tree)):
        return True
    _seen[path] = spec, digest
    return False


def _has_other_functions(module: ModuleType, saved: CodeType) -> bool:
    members = list(vars(module).values())
    members += [method for member in members if isinstance(member, type) for method in vars(member).values()]
    loaded = [member.__code__ for member in members if isinstance(member, FunctionType)]
    saved_functions = set(nested_code(saved))
    return any(code.co_filename == saved.co_filename and code not in saved_functions for code in loaded)


def nested_code(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from nested_code(constant)


def _has_other_constants(module: ModuleType, saved: ast.Module) -> bool:
    """Of the names that the file binds once, to a number or a text, and that a later import cannot replace."""
    nodes = list(ast.walk(saved))
    bindings = Counter(node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store))
    bindings.update(node.asname or node.name for node in nodes if isinstance(node, ast.alias))
    if "*" in bindings:
        return False
    for statement in saved.body:
        match statement:
            case (
                ast.Assign(targets=[ast.Name(id=name)], value=ast.Constant(value=value))
                | ast.AnnAssign(target=ast.Name(id=name), value=ast.Constant(value=value))
            ):
                loaded = vars(module).get(name)
                if bindings[name] == 1 and type(loaded) is type(value) and loaded != value:
                    return True
    return False

"""Derivations: arithmetic over an item's fields. They come from dataset files, so they are walked, never executed."""

import ast
import math
import operator
from collections.abc import Callable, Mapping
from functools import lru_cache

from plotchain._util import limits
from plotchain._util.text import quoted

_OPERATORS: dict[type[ast.AST], Callable[..., float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: math.pow,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}
_FUNCTIONS: dict[str, Callable[..., float]] = {
    "abs": abs,
    "atan": math.atan,
    "degrees": math.degrees,
    "exp": math.exp,
    "hypot": math.hypot,
    "log": math.log,
    "log10": math.log10,
    "max": max,
    "min": min,
    "radians": math.radians,
    "sqrt": math.sqrt,
}
_TAKE_SEVERAL = {"hypot", "max", "min"}

_Compiled = Callable[[Mapping[str, float]], float]


def inputs(formula: str) -> tuple[str, ...]:
    """The fields that a formula uses. Raises ValueError if it is no formula."""
    return _compile(formula)[1]


def evaluate(formula: str, values: Mapping[str, float | None]) -> float | None:
    """The formula's value, or None if an input is absent or the arithmetic has no finite result."""
    compute, names = _compile(formula)
    known = {name: float(value) for name in names if (value := values.get(name)) is not None}
    try:
        result = compute(known)
    except (ArithmeticError, KeyError, ValueError):
        return None
    return result if math.isfinite(result) else None


@lru_cache(maxsize=1024)
def _compile(formula: str) -> tuple[_Compiled, tuple[str, ...]]:
    if len(formula) > limits.FORMULA_CHARACTERS:
        raise ValueError(f"is longer than the limit of {limits.FORMULA_CHARACTERS} characters")
    names: list[str] = []
    try:
        compute = _compile_node(ast.parse(formula.strip(), mode="eval").body, names)
    except (SyntaxError, RecursionError) as error:
        raise ValueError(f"is not a formula: {quoted(formula)}") from error
    return compute, tuple(dict.fromkeys(names))


def _compile_node(node: ast.expr, names: list[str]) -> _Compiled:
    match node:
        case ast.Constant(value=int() | float() as constant):
            return lambda _: float(constant)
        case ast.Name(id="pi"):
            return lambda _: math.pi
        case ast.Name(id=name):
            names.append(name)
            return lambda values: values[name]
        case ast.BinOp(left=left, op=binary, right=right) if type(binary) in _OPERATORS:
            function, operands = _OPERATORS[type(binary)], [left, right]
        case ast.UnaryOp(op=unary, operand=operand) if type(unary) in _OPERATORS:
            function, operands = _OPERATORS[type(unary)], [operand]
        case ast.Call(func=ast.Name(id=name), args=operands, keywords=[]) if _takes(name, len(operands)):
            function = _FUNCTIONS[name]
        case _:
            raise ValueError(f"cannot use {quoted(ast.unparse(node))}; use + - * / ** and {', '.join(_FUNCTIONS)}")
    parts = [_compile_node(operand, names) for operand in operands]
    return lambda values: function(*(part(values) for part in parts))


def _takes(function: str, arguments: int) -> bool:
    return function in _FUNCTIONS and (arguments > 1 if function in _TAKE_SEVERAL else arguments == 1)

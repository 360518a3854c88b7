"""The small changes that turn one node of a syntax tree into a mutant."""

import ast
import copy
from collections.abc import Collection, Iterator
from typing import Any, TypeVar

Node = TypeVar("Node", bound=ast.AST)

_OPERATORS: dict[type[ast.AST], tuple[type[ast.AST], ...]] = {
    ast.Add: (ast.Sub,),
    ast.Sub: (ast.Add,),
    ast.Mult: (ast.Div,),
    ast.Div: (ast.Mult, ast.FloorDiv),
    ast.FloorDiv: (ast.Div,),
    ast.Mod: (ast.FloorDiv,),
    ast.Pow: (ast.Mult,),
    ast.MatMult: (ast.Mult,),
    ast.BitAnd: (ast.BitOr,),
    ast.BitOr: (ast.BitAnd,),
    ast.And: (ast.Or,),
    ast.Or: (ast.And,),
    ast.Lt: (ast.LtE, ast.Gt),
    ast.LtE: (ast.Lt, ast.GtE),
    ast.Gt: (ast.GtE, ast.Lt),
    ast.GtE: (ast.Gt, ast.LtE),
    ast.Eq: (ast.NotEq, ast.LtE, ast.GtE),
    ast.NotEq: (ast.Eq, ast.Lt, ast.Gt),
    ast.In: (ast.NotIn,),
    ast.NotIn: (ast.In,),
    ast.Is: (ast.IsNot,),
    ast.IsNot: (ast.Is,),
}
# Array code often spells its operators as functions.
_PAIRS = (
    *(("add", "subtract"), ("multiply", "divide"), ("equal", "not_equal"), ("any", "all")),
    *(("min", "max"), ("minimum", "maximum"), ("argmin", "argmax"), ("sum", "mean")),
    *(("zeros", "ones"), ("zeros_like", "ones_like"), ("hstack", "vstack")),
)
_OPPOSITES = dict(_PAIRS) | {second: first for first, second in _PAIRS}
# Every result is converted before it is judged, so dropping one of these proves nothing.
_CONVERSIONS = ("asarray", "float", "bool")


def replacements(node: ast.AST, modules: Collection[str]) -> Iterator[ast.AST]:
    """What could stand in for `node`. `modules` are the names that imports have bound."""
    match node:
        case ast.BinOp(op=op) | ast.AugAssign(op=op) | ast.BoolOp(op=op):
            yield from (changed(node, op=other()) for other in _OPERATORS.get(type(op), ()))
            if isinstance(node, ast.BinOp) and isinstance(op, ast.Sub | ast.Div):
                yield changed(node, left=node.right, right=node.left)
        case ast.Compare(ops=ops):
            for i, old in enumerate(ops):
                for new in _OPERATORS[type(old)]:
                    yield changed(node, ops=[*ops[:i], new(), *ops[i + 1 :]])
        case ast.UnaryOp(operand=operand) | ast.Attribute(value=operand, attr="T"):
            yield operand
        case ast.Constant(value=value):
            yield from map(_literal, _other_values(value))
        case ast.Subscript(slice=ast.Tuple(elts=axes)):
            yield changed(node, slice=ast.Tuple(axes[::-1], ast.Load()))
        case ast.Call():
            yield from _other_calls(node, modules)


def _other_values(value: object) -> tuple[float, ...]:
    if isinstance(value, bool):
        return (not value,)
    if isinstance(value, int):
        return (value + 1, value - 1)
    if isinstance(value, float):
        # A tolerance must move by orders of magnitude before it matters.
        return (value + 1, value * 2, value * 1e5, value / 1e5) if value else (1.0,)
    return ()


def _literal(value: float) -> ast.expr:
    if value < 0:
        return ast.UnaryOp(ast.USub(), _literal(-value))
    return ast.Constant(float(f"{value:.12g}") if isinstance(value, float) else value)


def _other_calls(call: ast.Call, modules: Collection[str]) -> Iterator[ast.AST]:
    path = ast.unparse(call.func)
    name = path.rpartition(".")[2]
    if name in _OPPOSITES:
        field = "attr" if isinstance(call.func, ast.Attribute) else "id"
        yield changed(call, func=changed(call.func, **{field: _OPPOSITES[name]}))
    for keyword in call.keywords:
        yield changed(call, keywords=[other for other in call.keywords if other is not keyword])
    if isinstance(call.func, ast.Attribute) and path.partition(".")[0] not in modules:
        yield call.func.value
    elif call.args and name not in _CONVERSIONS and not isinstance(call.args[0], ast.Starred):
        yield call.args[0]


def changed(node: Node, **fields: Any) -> Node:
    new = copy.copy(node)
    vars(new).update(fields)
    return new

"""The small changes that might mend a statement: another kind, another place, or one more."""

import ast
import copy
from collections.abc import Iterator, Sequence
from itertools import product

from autograder.common.mutations import changed
from autograder.common.syntax_places import Place, is_text
from autograder.grading.repairs.expressions import Scope, called_name, filled

Block = list[ast.stmt]
_LOOPS = (ast.For, ast.While)


def other_statements(place: Place, _scope: Scope) -> Iterator[ast.stmt]:
    match node := place.node:
        case ast.Break():
            yield ast.Continue()
        case ast.Continue():
            yield ast.Break()
        case ast.Return():
            yield from (ast.Break(), ast.Continue())
        case ast.If(test=test, body=body, orelse=[]):
            yield ast.While(test, body, [])
            yield changed(node, test=ast.Constant(True))
        case ast.While(test=test, body=body):
            yield ast.If(test, body, [])
        case ast.AugAssign(target=target, op=op, value=value):
            yield ast.Assign([target], value)
            yield ast.Assign([target], ast.BinOp(_read(target), op, value))
        case ast.Assign(targets=[ast.Name() | ast.Subscript() | ast.Attribute() as to], value=new):
            yield from (ast.AugAssign(to, op(), new) for op in (ast.Add, ast.Mult))
            for keep in (filled("max", new), filled("min", new)):
                yield changed(node, value=ast.Call(keep, [_read(to), new], []))
        case ast.Expr(value=ast.Compare(left=target, ops=[ast.Eq()], comparators=[value])):
            yield ast.Assign([changed(target, ctx=ast.Store())], value)
        case ast.Expr(value=ast.Call() as call) if not is_idle(node):
            yield ast.Return(call)
            # A result that is thrown away, as in `sorted(words)` or `text.strip()`.
            for subject in (getattr(call.func, "value", None), *call.args[:1]):
                if isinstance(subject, ast.Name):
                    yield ast.Assign([changed(subject, ctx=ast.Store())], call)
    if isinstance(node, ast.stmt) and not isinstance(node, ast.FunctionDef):
        yield ast.Pass()


def rearranged(block: Sequence[ast.stmt], _scope: Scope) -> Iterator[tuple[ast.stmt, Block]]:
    """Each statement that could move, with the block that results."""
    for i, statement in enumerate(block):
        before, after = list(block[:i]), list(block[i + 1 :])
        if after:
            yield statement, [*before, after[0], statement, *after[1:]]
        if not isinstance(statement, (*_LOOPS, ast.If)):
            continue
        for field in ("body", "orelse"):
            if not (inner := getattr(statement, field)):
                continue

            def holding(new: Block, outer: ast.stmt = statement, field: str = field) -> ast.stmt:
                return changed(outer, **{field: new or [ast.Pass()]})

            yield inner[-1], [*before, holding(inner[:-1]), inner[-1], *after]
            yield inner[0], [*before, inner[0], holding(inner[1:]), *after]
            if after:
                yield after[0], [*before, holding([*inner, after[0]]), *after[1:]]
            for j, earlier in enumerate(before):
                if isinstance(earlier, ast.Assign | ast.AugAssign):
                    rest = [*before[:j], *before[j + 1 :]]
                    yield earlier, [*rest, holding([earlier, *inner]), *after]


def extended(block: Sequence[ast.stmt], scope: Scope) -> Iterator[tuple[ast.stmt, Block]]:
    """Each loop, with the block that results from one more statement at its end or after it."""
    for i, loop in enumerate(block):
        if not isinstance(loop, _LOOPS):
            continue
        before, after = list(block[:i]), list(block[i + 1 :])
        # The last group or run is forgotten where only the start of the next one stores it.
        for branch in (each for each in loop.body if isinstance(each, ast.If)):
            for first in (*branch.body[:1], *branch.orelse[:1]):
                if not is_idle(first):
                    yield loop, [*before, loop, copy.deepcopy(first), *after]
        stuck = _names(before, ast.Store) & _names([loop], ast.Load) - _names([loop], ast.Store)
        for name, step in product(sorted(stuck), (ast.Constant(1), *scope.values)):
            advance = ast.AugAssign(ast.Name(name, ast.Store()), ast.Add(), step)  # type: ignore[arg-type]
            yield loop, [*before, changed(loop, body=[*loop.body, advance]), *after]


def _names(block: Sequence[ast.stmt], use: type[ast.expr_context]) -> set[str]:
    nodes = (node for statement in block for node in ast.walk(statement))
    return {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, use)}


def is_idle(statement: ast.stmt) -> bool:
    """Whether it is a docstring, a `print` or the like, on which a result seldom depends."""
    prints = isinstance(statement, ast.Expr) and called_name(statement.value) == "print"
    return prints or is_text(statement) or isinstance(statement, ast.Pass)


def _read(target: ast.expr) -> ast.expr:
    return changed(target, ctx=ast.Load())

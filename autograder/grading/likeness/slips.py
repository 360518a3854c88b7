"""The slips that can be made in right code and told in words: most of them leave a step out."""

import ast
from collections.abc import Iterator

from autograder.common.mutations import changed
from autograder.common.syntax_places import Place
from autograder.grading.likeness.calls import STEPS, confusions, in_a_call
from autograder.grading.likeness.terms import SOME_TERM, Slip, Terms, without_a_case
from autograder.grading.repairs.expressions import BOUNDARIES, called_name, filled

_ONTO = {ast.Add: "to", ast.Sub: "from"}
_NO_FILTER = "keeps items that a condition should leave out"


def slips_at(place: Place, terms: Terms) -> Iterator[Slip]:
    for slip in () if _mirrored(place.parent) else _slips(place.node, terms):
        yield slip._replace(node=ast.fix_missing_locations(slip.node))


def _slips(node: ast.AST, terms: Terms) -> Iterator[Slip]:
    match node:
        case ast.BinOp() | ast.Call() if half := _mirrored(node):
            yield Slip(half, "leaves out the step that makes a matrix symmetric")
            if isinstance(node, ast.Call):
                yield from in_a_call(node, terms)
        case ast.Constant(value=str(name)):  # as in `aggfunc="sum"`
            for taken, words, is_common in confusions(name):
                yield Slip(ast.Constant(taken), words, is_common)
        case (
            ast.BinOp(op=ast.BitAnd(), left=first, right=second)
            | ast.BoolOp(op=ast.And(), values=[first, second])
        ):
            yield from (Slip(each, "leaves out a condition") for each in (first, second))
        case ast.BinOp():
            yield from _in_arithmetic(node, terms)
        case ast.AugAssign(op=op, value=value) if words := _without(op, value, terms):
            yield Slip(ast.Pass(), words)
        case ast.UnaryOp(op=ast.USub(), operand=inner) if not isinstance(inner, ast.Constant):
            yield Slip(inner, "leaves out a minus sign")
        case ast.Attribute(attr="T", value=inner):
            yield Slip(inner, "leaves out a transpose")
        case ast.Compare(ops=[op]) if type(op) in BOUNDARIES:
            other = changed(node, ops=[BOUNDARIES[type(op)]()])
            yield Slip(other, "puts a value that is exactly on a boundary on its other side", False)
        case ast.Subscript(value=inner, slice=index, ctx=ast.Load()):
            if ast.unparse(index) == "::-1":
                yield Slip(inner, "leaves out a reversal")
            elif _is_a_mask(terms.origin_of(index)):
                yield Slip(inner, _NO_FILTER)
        case ast.comprehension(ifs=[_, *_]):
            yield Slip(changed(node, ifs=[]), _NO_FILTER)
        case ast.If(body=[ast.Continue()], orelse=[]):
            yield Slip(ast.Pass(), _NO_FILTER)
        case ast.If(test=test, body=[ast.Return() | ast.Assign()], orelse=[]):
            yield Slip(ast.Pass(), without_a_case(test, terms))
        case ast.IfExp(test=test, body=first, orelse=second):
            yield from (Slip(each, without_a_case(test, terms)) for each in (first, second))
        case ast.Assign(targets=[ast.Subscript(slice=index)]) if _is_a_mask(terms.origin_of(index)):
            yield Slip(ast.Pass(), without_a_case(index, terms))
        case ast.Expr(value=call) if called_name(call) in STEPS:
            yield Slip(ast.Pass(), f"leaves out {STEPS[called_name(call)]}")
        case ast.Call():
            yield from in_a_call(node, terms)


def _in_arithmetic(node: ast.BinOp, terms: Terms) -> Iterator[Slip]:
    left, op, right = node.left, node.op, node.right
    if words := _without(op, right, terms):
        # A bare 1 or 2 could stand anywhere.
        is_bare, onto = isinstance(right, ast.Constant), terms.words_for(left)
        if is_bare and type(op) in _ONTO and not onto.startswith(SOME_TERM):
            words += f" {_ONTO[type(op)]} {onto}"
        yield Slip(left, words)
    if isinstance(op, ast.Add | ast.Mult):
        yield Slip(right, _without(op, left, terms))
    said = terms.words_for(right)
    match op:
        case ast.Add():
            yield Slip(changed(node, op=ast.Sub()), f"subtracts {said} where it should add", False)
        case ast.Sub():
            yield Slip(changed(node, op=ast.Add()), f"adds {said} where it should subtract", False)
            exchanged = changed(node, left=right, right=left)
            yield Slip(exchanged, "takes a difference the wrong way round", False)
        case ast.Div():
            other = changed(node, op=ast.Mult())
            yield Slip(other, f"multiplies by {said} where it should divide", False)
            yield Slip(changed(node, left=right, right=left), "has a fraction upside down", False)
        case ast.Mult():
            other = changed(node, op=ast.Div())
            yield Slip(other, f"divides by {said} where it should multiply", False)
        case ast.Pow() if said == "2":
            absolute = filled("abs(_)", left)
            yield Slip(absolute, "takes an absolute value where it should take a square", False)


def _without(op: ast.operator, operand: ast.expr, terms: Terms) -> str:
    said = terms.words_for(operand)
    if isinstance(op, ast.Pow):
        return f"leaves out {({'2': 'a square', '0.5': 'a square root'}).get(said, 'a power')}"
    verbs = {ast.Add: "add", ast.Sub: "subtract", ast.Mult: "multiply by", ast.Div: "divide by"}
    return f"forgets to {verbs[type(op)]} {said}" if type(op) in verbs else ""


def _mirrored(node: ast.AST) -> ast.expr | None:
    """`W` in `W | W.T` or `np.maximum(W, W.T)`."""
    match node:
        case (
            ast.BinOp(left=half, op=ast.Add() | ast.BitOr(), right=other)
            | ast.Call(func=ast.Attribute(attr="maximum" | "logical_or"), args=[half, other])
        ) if ast.unparse(other) == f"{ast.unparse(half)}.T":
            return half
    return None


def _is_a_mask(node: ast.expr) -> bool:
    tests = ("between", "isin", "isna", "notna", "notnull", "isnan", "isfinite")
    is_combined = isinstance(getattr(node, "op", None), ast.BitAnd | ast.BitOr | ast.Invert)
    return isinstance(node, ast.Compare) or is_combined or called_name(node) in tests

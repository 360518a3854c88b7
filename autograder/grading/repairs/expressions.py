"""The small changes that might mend one expression, by the slips that beginners make."""

import ast
import copy
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

from autograder.common.mutations import changed, replacements
from autograder.common.syntax_places import Place

_ARITHMETIC = (ast.Add, ast.Sub, ast.Mult, ast.Div, ast.FloorDiv, ast.Mod, ast.Pow, ast.MatMult)
_ORDERINGS = (ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq)
BOUNDARIES: dict[type[ast.AST], type[ast.cmpop]] = {
    ast.Lt: ast.LtE,
    ast.LtE: ast.Lt,
    ast.Gt: ast.GtE,
    ast.GtE: ast.Gt,
}
# Each group's names are mistaken for one another.
_CONFUSED = (
    ("append", "extend"),
    ("sum", "mean", "max", "len"),
    ("mean", "median"),
    ("std", "var"),
    ("min", "argmin"),
    ("max", "argmax"),
    ("sort", "argsort"),
    ("log", "log2", "log10", "exp"),
    ("sin", "cos"),
    ("floor", "ceil", "round", "int"),
    ("int", "float"),
    ("keys", "values", "items"),
    ("pop", "popleft"),
    ("lower", "upper"),
    ("strip", "lstrip", "rstrip"),
    ("find", "rfind"),
    ("split", "rsplit"),
    ("startswith", "endswith"),
    ("isalpha", "isalnum"),
    ("list", "set", "sorted"),
    ("dot", "outer"),
    ("copy", "deepcopy"),
    ("loc", "iloc"),
    ("size", "count", "nunique", "sum"),
    ("head", "tail"),
    ("ffill", "bfill"),
    ("nlargest", "nsmallest"),
)
_REDUCTIONS = ("sum", "mean", "max", "min", "argmax", "argmin", "median", "norm", "any", "all")
# A keyword that is forgotten or has another value, and the functions that take it.
_KEYWORDS = {
    "axis=0": (*_REDUCTIONS, "std", "var", "cumsum", "sort", "argsort"),
    "axis=1": (*_REDUCTIONS, "std", "var", "cumsum", "concatenate"),
    "keepdims=True": (*_REDUCTIONS, "std", "var"),
    "ddof=0": ("std", "var", "cov"),
    "ddof=1": ("std", "var"),
    "reverse=True": ("sort", "sorted"),
    **{
        f"ascending={value}": ("sort_values",)
        for value in ("False", "[False, True]", "[True, False]")
    },
    **{f"how={how!r}": ("merge", "join") for how in ("left", "inner", "outer")},
    **{f"keep={keep!r}": ("drop_duplicates", "duplicated") for keep in ("first", "last", False)},
    "kind='stable'": ("sort_values", "argsort"),
    "drop=True": ("reset_index",),
    "right=False": ("cut",),
    "side='right'": ("searchsorted",),
    "dropna=False": ("groupby", "value_counts"),
    "sort=False": ("groupby",),
    "min_periods=1": ("rolling",),
    "fill_value=0": ("reindex", "unstack", "pivot_table", "add"),
    "dtype=float": ("array", "asarray", "zeros_like", "empty_like", "ones_like", "full"),
}
_OFF_BY_ONE = ("_ + 1", "_ - 1")
_ON_A_VALUE = (
    *("abs(_)", "-_", "_ ** 2", "_ ** 0.5", "2 * _", "_ / 2", "1 - _", "1 / _", "max(_, 0)"),
    *("_.T", "_[::-1]", "sorted(_)", "_.lower()", "_.strip()", "_[1:]", "_[:-1]"),
    "__import__('copy').deepcopy(_)",
)
_ON_A_TABLE = ("_.dropna()", "_.fillna(0)", "_.reset_index(drop=True)", "_.sort_index()")
_ON_A_LOOP = ("list(_)", "sorted(_)", "list(_)[::-1]", "list(_)[1:]", "list(_)[:-1]", "set(_)")
_ON_A_CONDITION = ("not _", "_ is not None", "_ > 0")
_WITH_ANOTHER = ("_ / __", "_ * __", "_ + __", "_ - __", "_ / len(__)")
_MOST_VALUES = 16


@dataclass(frozen=True)
class Scope:
    outer_names: Collection[str]  # those that the function does not bind, such as modules
    values: Sequence[ast.AST]  # its variables, its object's attributes, and entries of them
    unread: Sequence[str]  # the parameters that it never reads


def scope_of(function: ast.AST, owner: ast.AST | None) -> Scope:
    nodes = list(ast.walk(function))
    names = [node for node in nodes if isinstance(node, ast.Name)]
    bound = [node.arg for node in nodes if isinstance(node, ast.arg) and node.arg != "self"]
    bound += [name.id for name in names if isinstance(name.ctx, ast.Store)]
    outer_names = {name.id for name in names} - set(bound)
    values: list[ast.AST] = [ast.Name(name, ast.Load()) for name in bound]
    values += [node for node in nodes if _is_a_value(node, outer_names)]
    values += [
        changed(node, ctx=ast.Load())
        for node in (ast.walk(owner) if owner else ())
        if _is_own_attribute(node) and isinstance(getattr(node, "ctx", None), ast.Store)
    ]
    distinct = {ast.dump(value): value for value in values}
    read = {"self", *(name.id for name in names)}
    unread = [node.arg for node in nodes if isinstance(node, ast.arg) and node.arg not in read]
    # Copies, since a value may be put inside itself.
    return Scope(outer_names, copy.deepcopy(list(distinct.values())[:_MOST_VALUES]), unread)


def likely(place: Place, scope: Scope) -> Iterator[ast.AST]:
    """Another operator, constant or function, or a part left out."""
    node = place.node
    yield from replacements(node, scope.outer_names)
    if isinstance(node, ast.Constant):  # A parameter's usual value may be written in its place.
        yield from (ast.Name(name, ast.Load()) for name in scope.unread)
    match node:
        case ast.BinOp(left=left, op=op, right=right):
            yield from (changed(node, op=other()) for other in _ARITHMETIC if other is not type(op))
            yield from (left, right, changed(node, left=right, right=left))
            yield from _regrouped(node)
        case ast.Compare(ops=[op]) if isinstance(op, _ORDERINGS):
            yield from (changed(node, ops=[other()]) for other in _ORDERINGS)
        case ast.BoolOp(values=values):  # It must keep two values.
            yield from (changed(node, values=[*v, v[-1]]) for v in _each_left_out(values))
            yield from (changed(node, values=each) for each in _with_other_boundaries(values))
            if isinstance(first := values[0], ast.Compare):  # as in `x == 1 or 2`
                others = (changed(first, comparators=[value]) for value in values[1:])
                yield changed(node, values=[first, *others])
        case ast.Attribute(ctx=ast.Load()) if place.field != "func":
            yield filled("_()", node)
        case ast.IfExp(body=body, orelse=orelse):
            yield from (body, orelse, changed(node, body=orelse, orelse=body))
        case ast.UnaryOp(op=ast.Not(), operand=operand):
            yield filled("_ is None", operand)
        case ast.Constant(value=0 | 0.0):
            yield from (filled(text, node) for text in ("float('inf')", "-float('inf')", "0.0"))
        case ast.Constant(value="" | " " as text):
            yield ast.Constant("" if text else " ")
        case ast.Subscript(value=value):
            yield value
        case ast.Tuple(elts=items, ctx=ast.Load()):
            yield from (changed(node, elts=each) for each in _exchanged(items))
        case ast.comprehension(ifs=[_, *_] as conditions):
            yield from (changed(node, ifs=each) for each in _each_left_out(conditions))
        case ast.Call():
            yield from _other_calls(node)
    field = "id" if isinstance(node, ast.Name) and place.field == "func" else "attr"
    for group in (group for group in _CONFUSED if getattr(node, field, "") in group):
        yield from (changed(node, **{field: name}) for name in group)


def other_values(place: Place, scope: Scope) -> Iterator[ast.AST]:
    """One variable, attribute or entry for another."""
    if _is_a_value(place.node, scope.outer_names) and place.field != "func":
        yield from scope.values
    elif isinstance(place.node, ast.Tuple) and isinstance(place.node.ctx, ast.Store):
        yield from (changed(place.node, elts=each) for each in _exchanged(place.node.elts))


def forgotten_steps(place: Place, scope: Scope) -> Iterator[ast.AST]:
    node = place.node
    is_read = isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
    if not (isinstance(node, ast.expr) and is_read) or place.field == "func":
        return
    if isinstance(node, ast.Constant | ast.Slice | ast.Tuple | ast.Starred | ast.Lambda):
        return
    if getattr(node, "id", "") in scope.outer_names or isinstance(place.parent, ast.Expr):
        return
    if place.field == "test" or isinstance(place.parent, ast.BoolOp) or place.field == "ifs":
        steps: Sequence[str] = _ON_A_CONDITION[: 1 if isinstance(node, ast.Compare) else None]
    elif place.field == "iter":
        steps = _ON_A_LOOP
    elif place.field in ("slice", "lower", "upper") or _is_a_count(place):
        steps = _OFF_BY_ONE
    else:
        steps = (*_OFF_BY_ONE, *_ON_A_VALUE)
    yield from (filled(step, node) for step in steps)


def forgotten_terms(place: Place, scope: Scope) -> Iterator[ast.AST]:
    """For the whole of what is assigned or returned."""
    is_whole = isinstance(place.parent, ast.Assign | ast.AugAssign | ast.Return)
    if is_whole and place.field == "value" and not isinstance(place.node, ast.Constant):
        yield from (filled(step, place.node) for step in _ON_A_TABLE)
        for template in _WITH_ANOTHER:
            yield from (filled(template, place.node, value) for value in scope.values)


def filled(template: str, node: ast.AST, other: ast.AST | None = None) -> ast.expr:
    """The expression with `node` in place of `_`, and `other` in place of `__`."""
    blanks = {"_": node, "__": other}

    def fill(part: object) -> object:
        if isinstance(part, list):
            return [*map(fill, part)]
        if isinstance(part, ast.Name) and part.id in blanks:
            return blanks[part.id]
        if not isinstance(part, ast.AST):
            return part
        return changed(part, **{name: fill(value) for name, value in ast.iter_fields(part)})

    result = fill(_parsed(template))
    assert isinstance(result, ast.expr)
    return result


def _exchanged(items: Sequence[ast.expr]) -> Iterator[list[ast.expr]]:
    for i, (first, second) in enumerate(pairwise(items[:4])):
        yield [*items[:i], second, first, *items[i + 2 :]]


def with_keyword(call: ast.Call, name: str, code: str) -> ast.Call:
    others = [each for each in call.keywords if each.arg != name]
    return changed(call, keywords=[*others, ast.keyword(name, _parsed(code))])


def called_name(node: ast.AST) -> str:
    function = getattr(node, "func", None)
    return str(getattr(function, "attr", None) or getattr(function, "id", ""))


@cache
def _parsed(template: str) -> ast.expr:
    return ast.parse(template, mode="eval").body


def _is_a_value(node: ast.AST, outer_names: Collection[str]) -> bool:
    is_variable = isinstance(node, ast.Name) and node.id not in outer_names
    is_entry = isinstance(node, ast.Subscript)
    is_read = isinstance(getattr(node, "ctx", None), ast.Load)
    return is_read and (is_variable or is_entry or _is_own_attribute(node))


def _is_own_attribute(node: ast.AST) -> bool:
    return isinstance(node, ast.Attribute) and getattr(node.value, "id", "") == "self"


def _is_a_count(place: Place) -> bool:
    return called_name(place.parent) == "range" or called_name(place.node) == "len"


def _each_left_out(items: Sequence[ast.expr]) -> Iterator[list[ast.expr]]:
    return ([*items[:i], *items[i + 1 :]] for i in range(len(items)))


def _with_other_boundaries(tests: Sequence[ast.expr]) -> Iterator[list[ast.expr]]:
    """With < for <= in two neighbours at once, as where both ends of a range are misread."""
    for i, pair in enumerate(pairwise(tests)):
        comparisons = [each for each in pair if isinstance(each, ast.Compare)]
        others = [BOUNDARIES.get(type(each.ops[0])) for each in comparisons if not each.ops[1:]]
        new = [changed(c, ops=[op()]) for c, op in zip(comparisons, others, strict=False) if op]
        if len(new) == 2:
            yield [*tests[:i], *new, *tests[i + 2 :]]


def _regrouped(node: ast.BinOp) -> Iterator[ast.AST]:
    """With its brackets elsewhere."""
    if isinstance(left := node.left, ast.BinOp):
        yield changed(left, right=changed(node, left=left.right))
    if isinstance(right := node.right, ast.BinOp):
        yield changed(right, left=changed(node, right=right.left))


def _other_calls(call: ast.Call) -> Iterator[ast.AST]:
    name = called_name(call)
    yield from (changed(call, args=each) for each in _exchanged(call.args))
    yield from (changed(call, args=each) for each in _each_left_out(call.args))
    for keyword in (keyword for keyword, names in _KEYWORDS.items() if name in names):
        word, _, value = keyword.partition("=")
        yield with_keyword(call, word, value)
    if name == "pop" and not call.args:
        yield changed(call, args=[ast.Constant(0)])
    if name == "range" and len(call.args) == 1:
        yield changed(call, args=[ast.Constant(1), *call.args])
        yield changed(call, args=[ast.Constant(1), filled("_ + 1", call.args[0])])
    if name == "enumerate" and len(call.args) == 1:
        yield changed(call, args=[*call.args, ast.Constant(1)])

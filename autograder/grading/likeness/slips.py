"""The slips that can be made in right code and told in words: most of them leave a step out."""

import ast
from collections.abc import Iterator
from itertools import permutations
from typing import NamedTuple

from autograder.common.mutations import changed
from autograder.common.syntax_places import Place
from autograder.grading.likeness.terms import NOUNS, SOME_TERM, Terms, with_article
from autograder.grading.repairs.expressions import called_name, filled


class Slip(NamedTuple):
    node: ast.AST  # what stands in the place instead
    words: str  # They complete "a function that ...".
    is_common: bool = True  # Only these are tried in pairs.


# What is lost with a call that is left out.
_STEPS = {
    name: step
    for step, names in {
        "a square root": ("sqrt",),
        "a square": ("square",),
        "an absolute value": ("abs", "absolute", "fabs"),
        "an exponential": ("exp",),
        "a logarithm": ("log", "log2", "log10"),
        "the change from degrees to radians": ("radians", "deg2rad"),
        "the change from radians to degrees": ("degrees", "rad2deg"),
        "the limits within which a value must stay": ("clip",),
        "a running total": ("cumsum",),
        "a running product": ("cumprod",),
        "a running maximum or minimum": ("accumulate", "cummax", "cummin"),
        "a rounding": ("round", "rint", "floor", "ceil"),
        "a sort": ("sort", "sorted", "sort_values", "sort_index"),
        "a reversal": ("reversed", "reverse", "flip", "flipud", "fliplr"),
        "a transpose": ("transpose",),
        "the removal of repeats": ("unique", "set", "drop_duplicates"),
        "the removal of missing values": ("dropna",),
        "the filling of missing values": ("fillna", "ffill", "bfill", "nan_to_num"),
        "the rows or columns that must be there even with no data": ("reindex",),
        "the removal of spaces around a text": ("strip", "lstrip", "rstrip"),
        "a change of letter case": ("lower", "upper", "casefold", "title"),
        "a step that replaces or removes some values": ("replace",),
        "the special values on a diagonal": ("fill_diagonal",),
    }.items()
    for name in names
}
# Each group's functions are taken for one another.
_CONFUSED = (
    {name: with_article(NOUNS[name]) for name in ("sum", "mean")},
    {name: with_article(NOUNS[name]) for name in ("mean", "median")},
    {name: with_article(NOUNS[name]) for name in ("std", "var")},
    {name: with_article(NOUNS[name]) for name in ("min", "max")},
    {"minimum": "a minimum", "maximum": "a maximum"},
    {"argmin": "the smallest", "argmax": "the largest"},
    {"sum": "a sum", "count": "a count"},
    {"nunique": "a count of distinct values", "count": "a count of all values"},
    {"cumsum": "a running total", "cumprod": "a running product"},
    {"log": "the natural logarithm", "log2": "one to base 2", "log10": "one to base 10"},
    {"sin": "a sine", "cos": "a cosine"},
    {"floor": "the whole number below", "ceil": "the one above", "round": "the nearest one"},
)
_BOUNDS = {"max": "lower", "maximum": "lower", "min": "upper", "minimum": "upper"}
_TIES: dict[type[ast.cmpop], type[ast.cmpop]] = {
    ast.Lt: ast.LtE,
    ast.LtE: ast.Lt,
    ast.Gt: ast.GtE,
    ast.GtE: ast.Gt,
}
_REDUCTIONS = {*NOUNS.values()} - {"count", "square root", "logarithm", "exponential"}
_ONTO = {ast.Add: "to", ast.Sub: "from"}
_NO_FILTER = "keeps items that a condition should leave out"


def slips_at(place: Place, terms: Terms) -> Iterator[Slip]:
    for slip in _slips(place.node, terms):
        yield slip._replace(node=ast.fix_missing_locations(slip.node))


def _slips(node: ast.AST, terms: Terms) -> Iterator[Slip]:
    match node:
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
        case ast.Compare(ops=[op]) if type(op) in _TIES:
            other = changed(node, ops=[_TIES[type(op)]()])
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
            yield Slip(ast.Pass(), _without_a_case(test, terms))
        case ast.IfExp(test=test, body=first, orelse=second):
            yield from (Slip(each, _without_a_case(test, terms)) for each in (first, second))
        case ast.Assign(targets=[ast.Subscript(slice=index)]) if _is_a_mask(terms.origin_of(index)):
            yield Slip(ast.Pass(), _without_a_case(index, terms))
        case ast.Expr(value=call) if called_name(call) in _STEPS:
            yield Slip(ast.Pass(), f"leaves out {_STEPS[called_name(call)]}")
        case ast.Call():
            yield from _in_a_call(node, terms)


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


def _without_a_case(test: ast.expr, terms: Terms) -> str:
    match terms.origin_of(test):
        case ast.Compare(left=left, comparators=[right]):
            first, second = map(terms.words_for, (left, right))
            if not (first.startswith(SOME_TERM) or second.startswith(SOME_TERM)):
                return f"leaves out a special case, which compares {first} with {second}"
    return "leaves out a special case"


def _in_a_call(call: ast.Call, terms: Terms) -> Iterator[Slip]:
    name, subject = called_name(call), terms.subject_of(call)
    if subject and name in _STEPS:
        yield Slip(subject, f"leaves out {_STEPS[name]}")
    elif subject and name in terms.exercises:
        yield Slip(subject, f"leaves out what {name} does")
    if name in _BOUNDS and len(call.args) == 2:
        for each in (arg for arg in call.args if not isinstance(arg, ast.Constant)):
            yield Slip(each, f"leaves out a value's {_BOUNDS[name]} limit")
    if name == "where" and len(call.args) == 3:
        yield from (Slip(each, _without_a_case(call.args[0], terms)) for each in call.args[1:])
    if name in ("abs", "absolute") and subject:
        squared = filled("_ ** 2", subject)
        yield Slip(squared, "takes a square where it should take an absolute value", False)
    if name == "norm":
        yield Slip(filled("_ ** 2", call), "leaves out the square root in a norm or distance")
    field = "id" if isinstance(call.func, ast.Name) else "attr"
    for group in (group for group in _CONFUSED if name in group):
        for meant, taken in (pair for pair in permutations(group, 2) if pair[0] == name):
            other = changed(call, func=changed(call.func, **{field: taken}))
            yield Slip(other, _taken_for(group[taken], group[meant]), name in ("sum", "mean"))
    if subject and NOUNS.get(name, "") in _REDUCTIONS:
        yield from _in_a_reduction(call, subject, NOUNS[name])


def _taken_for(taken: str, meant: str) -> str:
    return f"takes {taken} where it should take {meant}"


def _in_a_reduction(call: ast.Call, subject: ast.expr, noun: str) -> Iterator[Slip]:
    what = with_article(noun)
    if noun in ("standard deviation", "variance"):
        # Whichever is not the library's default makes a difference.
        for ddof, (taken, meant) in enumerate(permutations(("n", "n - 1"))):
            words = f"divides by {taken} in {what}, where it should divide by {meant}"
            yield Slip(_with_keyword(call, "ddof", ddof), words)
    axis = next((each.value for each in call.keywords if each.arg == "axis"), None)
    if axis and ast.unparse(axis) in ("0", "1", "-1"):
        other = _with_keyword(call, "axis", int(ast.unparse(axis) == "0"))
        yield Slip(other, f"takes {what} along the wrong axis", False)
        whole = _with_keyword(call, "axis", None)
        yield Slip(
            whole, f"takes {what} over a whole array, where it should take one along an axis"
        )
    if any(each.arg == "weights" for each in call.keywords):
        yield Slip(_with_keyword(call, "weights", None), f"gives {what} no weights")
    if noun in ("sum", "mean", "maximum", "minimum") and not axis:
        for end, part in (("last", "_[:-1]"), ("first", "_[1:]")):
            fewer = _with_subject(call, subject, filled(part, subject))
            yield Slip(fewer, f"leaves the {end} item out of {what}", end == "last")
    if noun in ("sum", "mean", "maximum"):
        unsigned = _with_subject(call, subject, filled("abs(_)", subject))
        yield Slip(unsigned, f"takes {what} of absolute values, where their signs count", False)


def _with_keyword(call: ast.Call, name: str, value: int | None) -> ast.Call:
    others = [each for each in call.keywords if each.arg != name]
    return changed(call, keywords=[*others, ast.keyword(name, ast.Constant(value))])


def _with_subject(call: ast.Call, old: ast.expr, new: ast.expr) -> ast.Call:
    if call.args and call.args[0] is old:
        return changed(call, args=[new, *call.args[1:]])
    return changed(call, func=changed(call.func, value=new))


def _is_a_mask(node: ast.expr) -> bool:
    tests = ("between", "isin", "isna", "notna", "notnull", "isnan", "isfinite")
    is_combined = isinstance(getattr(node, "op", None), ast.BitAnd | ast.BitOr | ast.Invert)
    return isinstance(node, ast.Compare) or is_combined or called_name(node) in tests

"""The slips in a call: it is left out, taken for another, or given another setting."""

import ast
from collections.abc import Iterator
from itertools import permutations

from autograder.common.mutations import changed
from autograder.grading.likeness.terms import NOUNS, Slip, Terms, with_article, without_a_case
from autograder.grading.repairs.expressions import called_name, filled, with_keyword

# What is lost with a call that is left out.
STEPS = {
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
        "a fresh numbering of the rows": ("reset_index",),
        "a transpose": ("transpose",),
        "the removal of repeats": ("unique", "set", "drop_duplicates"),
        "the removal of missing values": ("dropna",),
        "the filling of missing values": ("fillna", "ffill", "bfill", "nan_to_num"),
        "a step that fixes which rows or columns there are, and their order": ("reindex",),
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
    {"sum": "a sum", "count": "a count", "max": "a maximum"},
    {"first": "the first of several", "last": "the last of several"},
    {"nunique": "a count of distinct values", "count": "a count of all values"},
    {"cumsum": "a running total", "cumprod": "a running product"},
    {"log": "a natural logarithm", "log2": "a base 2 logarithm", "log10": "a base 10 logarithm"},
    {"sin": "a sine", "cos": "a cosine"},
    {"floor": "the integer below", "ceil": "the integer above", "round": "the nearest integer"},
)
_OFTEN_CONFUSED = {"sum", "mean", "count", "nunique", "log", "log10", "log2", "first", "last"}
_WRONG_WAY = "sorts the wrong way round"
# The functions, a keyword, a value for it, and what follows if the reference has another.
_SETTINGS: tuple[tuple[str, str, str | int | None, str], ...] = (
    ("drop_duplicates duplicated", "keep", "first", "keeps the first of rows that repeat"),
    ("drop_duplicates duplicated", "keep", "last", "keeps the last of rows that repeat"),
    ("merge join", "how", "inner", "drops the rows that have no match in a join"),
    ("merge join", "how", "outer", "keeps the rows that have no match in a join"),
    ("rolling", "min_periods", None, "gives no value for a window that is not full"),
    ("rolling", "min_periods", 1, "gives a value for a window that is not full"),
    ("rolling", "center", True, "centres a window that should end at its row"),
    ("interpolate", "limit_area", None, "fills a gap at an end too"),
    *(("sort_values sort_index", "ascending", way, _WRONG_WAY) for way in (True, False)),
    *(("sorted sort", "reverse", way, _WRONG_WAY) for way in (True, False)),
)
_BOUNDS = {"max": "lower", "maximum": "lower", "min": "upper", "minimum": "upper"}
_REDUCTIONS = {*NOUNS.values()} - {"count", "square root", "logarithm", "exponential"}


def in_a_call(call: ast.Call, terms: Terms) -> Iterator[Slip]:
    name, subject = called_name(call), terms.subject_of(call)
    if subject and name in STEPS:
        yield Slip(subject, f"leaves out {STEPS[name]}")
    elif subject and name in terms.exercises:
        yield Slip(subject, f"leaves out what {name} does")
    if name in _BOUNDS and len(call.args) == 2:
        for each in (arg for arg in call.args if not isinstance(arg, ast.Constant)):
            yield Slip(each, f"leaves out a value's {_BOUNDS[name]} limit")
    if name == "where" and len(call.args) == 3:
        yield from (Slip(each, without_a_case(call.args[0], terms)) for each in call.args[1:])
    if name in ("abs", "absolute") and subject:
        squared = filled("_ ** 2", subject)
        yield Slip(squared, "takes a square where it should take an absolute value", False)
    if name == "norm":
        yield Slip(filled("_ ** 2", call), "leaves out the square root in a norm or distance")
    field = "id" if isinstance(call.func, ast.Name) else "attr"
    for taken, words, is_common in confusions(name):
        yield Slip(changed(call, func=changed(call.func, **{field: taken})), words, is_common)
    for names, keyword, value, words in _SETTINGS:
        if name in names.split():
            yield Slip(with_keyword(call, keyword, repr(value)), words)
    if name == "groupby" and subject:
        as_one = changed(call, args=[filled("[0] * len(_)", subject)], keywords=[])
        yield Slip(as_one, "takes all rows together, where it should go group by group")
    if subject and NOUNS.get(name, "") in _REDUCTIONS:
        yield from _in_a_reduction(call, subject, NOUNS[name])


def confusions(name: str) -> Iterator[tuple[str, str, bool]]:
    """Each function that is taken for this one, with the words, and whether that is common."""
    for group in (group for group in _CONFUSED if name in group):
        for taken in (other for other in group if other != name):
            words = f"takes {group[taken]} where it should take {group[name]}"
            yield taken, words, {name, taken} <= _OFTEN_CONFUSED


def _in_a_reduction(call: ast.Call, subject: ast.expr, noun: str) -> Iterator[Slip]:
    what = with_article(noun)
    if noun in ("standard deviation", "variance"):
        # Whichever is not the library's default makes a difference.
        for ddof, (taken, meant) in enumerate(permutations(("n", "n - 1"))):
            words = f"divides by {taken} in {what}, where it should divide by {meant}"
            yield Slip(with_keyword(call, "ddof", str(ddof)), words)
    axis = next((each.value for each in call.keywords if each.arg == "axis"), None)
    if axis and ast.unparse(axis) in ("0", "1", "-1"):
        other = with_keyword(call, "axis", "1" if ast.unparse(axis) == "0" else "0")
        yield Slip(other, f"takes {what} along the wrong axis", False)
        whole = with_keyword(call, "axis", "None")
        yield Slip(
            whole, f"takes {what} over a whole array, where it should take one along an axis"
        )
    if any(each.arg == "weights" for each in call.keywords):
        yield Slip(with_keyword(call, "weights", "None"), f"gives {what} no weights")
    if noun in ("sum", "mean", "maximum", "minimum") and not axis:
        for end, part in (("last", "_[:-1]"), ("first", "_[1:]")):
            fewer = _with_subject(call, subject, filled(part, subject))
            yield Slip(fewer, f"leaves the {end} item out of {what}", end == "last")
    if noun in ("sum", "mean", "maximum"):
        unsigned = _with_subject(call, subject, filled("abs(_)", subject))
        yield Slip(unsigned, f"takes {what} of absolute values, where their signs count", False)


def _with_subject(call: ast.Call, old: ast.expr, new: ast.expr) -> ast.Call:
    if call.args and call.args[0] is old:
        return changed(call, args=[new, *call.args[1:]])
    return changed(call, func=changed(call.func, value=new))

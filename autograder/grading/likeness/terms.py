"""Words for a part of the reference's code. Of its names, only those in signatures are used."""

import ast
from collections import Counter, defaultdict
from collections.abc import Collection
from typing import NamedTuple

from autograder.grading.repairs.drafts import Draft
from autograder.grading.repairs.expressions import called_name

# What a function gives, by its name.
NOUNS = {
    name: noun
    for noun, names in {
        "sum": ("sum", "nansum"),
        "mean": ("mean", "nanmean", "average"),
        "median": ("median", "nanmedian"),
        "maximum": ("max", "amax", "nanmax"),
        "minimum": ("min", "amin", "nanmin"),
        "standard deviation": ("std", "nanstd"),
        "variance": ("var", "nanvar"),
        "norm": ("norm",),
        "count": ("len", "size", "count", "count_nonzero", "shape"),
        "square root": ("sqrt",),
        "logarithm": ("log", "log2", "log10"),
        "exponential": ("exp",),
    }.items()
    for name in names
}
# These only change a value's form.
_FORMS = ("array", "asarray", "astype", "copy", "float", "int", "ravel", "reshape", "to_numpy")
_SMALL = 1e-5
_PLAIN_NUMBERS = (0, 0.5, 1, 2)  # Any other may be for the student to work out.
_MOST_LINKS = 10  # from a variable back to its origin: two may be set to each other
SOME_TERM = "a term"


class Slip(NamedTuple):
    node: ast.AST  # what stands in the place instead
    words: str  # They complete "a function that ...".
    is_common: bool = True  # These are tried first, and only these in pairs.


class Terms:
    def __init__(self, draft: Draft, exercises: Collection[str]) -> None:
        function, self.exercises = draft.function, exercises
        methods = getattr(draft.owner, "body", ())
        makers = (node for node in methods if getattr(node, "name", "") == "__init__")
        self._settings = {name for maker in makers for name in _parameters_of(maker)}
        self._values: defaultdict[str, list[ast.expr]] = defaultdict(list)
        used = (node for node in ast.walk(function) if isinstance(node, ast.Name))
        self._bound = Counter(node.id for node in used if isinstance(node.ctx, ast.Store))
        for node in ast.walk(function):
            if isinstance(node, ast.Assign):
                self._note(node.targets[0], node.value)
        self._bound.update(names := _parameters_of(function))
        # A helper's parameters mean nothing to the student.
        is_given = any(function.name == each.rpartition(".")[2] for each in exercises)
        self._parameters = [name for name in names if name != "self"] if is_given else []

    def words_for(self, node: ast.expr) -> str:
        match node := self.origin_of(node):
            case ast.Constant(value=int() | float() as number):
                size = "a small constant" if abs(number) < _SMALL else "a constant"
                return f"{number:g}" if number in _PLAIN_NUMBERS else size
            case ast.Name(id=name) if name in self._parameters:
                return f"`{name}`"
            case ast.Attribute(value=ast.Name(id="self"), attr=name) if name in self._settings:
                return f"`self.{name}`"
            case ast.Attribute(attr="shape" | "size"):
                return "a count"
            case ast.Call() if called_name(node) in self.exercises:
                return f"the result of {called_name(node)}"
            case ast.Call() if called_name(node) in NOUNS:
                return with_article(NOUNS[called_name(node)])
        used = [f"`{each}`" for each in self._parameters_in(node, set())]
        return f"a term that depends on {' and '.join(used)}" if 0 < len(used) < 3 else SOME_TERM

    def origin_of(self, node: ast.expr) -> ast.expr:
        """The value of a variable that is set once, past any step that only changes its form."""
        for _ in range(_MOST_LINKS):
            match node:
                case ast.Name(id=name) if self._bound[name] == 1 and self._values.get(name):
                    node = self._values[name][0]
                case ast.Subscript(value=inner, slice=ast.Tuple() | ast.Constant(value=None)):
                    node = inner
                case ast.Subscript(value=ast.Attribute(attr="shape") as inner):
                    node = inner
                case ast.Call() if called_name(node) in _FORMS:
                    node = self.subject_of(node) or node
                case _:
                    break
        return node

    def subject_of(self, call: ast.Call) -> ast.expr | None:
        """What the call works on: `x` in `np.abs(x)`, in `x.abs()` and in `x.str.strip()`."""
        match call.func:
            case ast.Attribute(value=ast.Attribute(attr="str", value=owner)):
                return owner
            case ast.Attribute(value=owner) if self._is_a_value(owner):
                return owner
        return call.args[0] if call.args else None

    def _is_a_value(self, owner: ast.expr) -> bool:
        """Not a library, and not the object whose method this is."""
        root = owner
        while isinstance(root, ast.Attribute):
            root = root.value
        is_a_library = isinstance(root, ast.Name) and root.id not in self._bound
        return not is_a_library and ast.unparse(owner) != "self"

    def _note(self, target: ast.expr, value: ast.expr) -> None:
        if isinstance(target, ast.Name):
            self._values[target.id].append(value)
        elif isinstance(target, ast.Tuple):
            parts = value.elts if isinstance(value, ast.Tuple) else [value] * len(target.elts)
            for each, part in zip(target.elts, parts, strict=False):
                self._note(each, part)

    def _parameters_in(self, node: ast.AST, seen: set[str]) -> list[str]:
        for name in (each.id for each in ast.walk(node) if isinstance(each, ast.Name)):
            if name not in seen:
                seen.add(name)
                for value in self._values.get(name, ()):
                    self._parameters_in(value, seen)
        return [name for name in self._parameters if name in seen]


def _parameters_of(function: ast.FunctionDef) -> list[str]:
    return [node.arg for node in ast.walk(function.args) if isinstance(node, ast.arg)]


def without_a_case(test: ast.expr, terms: Terms) -> str:
    match terms.origin_of(test):
        case ast.Compare(left=left, comparators=[right]):
            first, second = map(terms.words_for, (left, right))
            if not (first.startswith(SOME_TERM) or second.startswith(SOME_TERM)):
                return f"leaves out a special case, which compares {first} with {second}"
    return "leaves out a special case"


def with_article(noun: str) -> str:
    return f"{'an' if noun[0] in 'aeiou' else 'a'} {noun}"

"""Every small edit of one of a student's functions, compiled."""

import __future__

import ast
import copy
import marshal
import warnings
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from types import CodeType
from typing import NamedTuple

from autograder.common.mutations import changed
from autograder.common.syntax_places import Place, places_in
from autograder.grading.repairs import expressions, statements
from autograder.grading.repairs.expressions import Scope, scope_of
from autograder.grading.repairs.statements import Block
from autograder.submissions.source import SourceFile

# What could stand in one place, each with the student's own node that the change is about.
Changes = Iterator[tuple[ast.AST, ast.AST]]
Maker = Callable[[Place, Scope], Changes]


class Target(NamedTuple):
    source: SourceFile
    filename: str  # as the worker compiled it
    name: str  # of a function, or of a method with its class
    ran: Collection[int]  # Only these lines are edited.

    @property
    def names(self) -> tuple[str, str]:
        """Either may be an exercise, since a class can be graded as a whole."""
        return self.name, self.name.partition(".")[0]


@dataclass(frozen=True)
class Edit:
    target: Target
    about: ast.expr | ast.stmt
    how: str  # in words, unless it is a small change at `about`
    code: bytes  # of the whole function, marshalled


def edits_of(target: Target, makers: Iterable[Maker]) -> Iterator[Edit]:
    source, filename, name, ran = target
    top: ast.stmt = (function := copy.deepcopy(source.definitions[name]))
    owner = source.definitions.get(name.rpartition(".")[0])
    if owner:  # A method is compiled in its class, for the sake of `super()` and private names.
        top = changed(owner, body=[function], decorator_list=[])
    module, scope = ast.Module([top], []), scope_of(function, owner)
    places = [
        place
        for place in places_in(top if owner else module, function)
        if place.node is function or _is_worth_editing(place, function, ran)
    ]
    for maker in makers:
        for place in places:
            for new, about in maker(place, scope):
                with place.holding(ast.fix_missing_locations(new)):
                    code = _compiled(module, filename, name)
                shown = place.parent if isinstance(about, ast.comprehension) else about
                if code and isinstance(shown, ast.expr | ast.stmt):
                    yield Edit(target, shown, _HOW.get(maker, ""), code)


def _is_worth_editing(place: Place, function: ast.AST, ran: Collection[int]) -> bool:
    is_code = isinstance(place.node, ast.expr | ast.stmt | ast.comprehension)
    is_in_a_print = place.node is not place.statement and statements.is_idle(place.statement)
    is_in_body = place.statement is not function and not is_in_a_print
    return is_code and is_in_body and (place.statement.lineno in ran or place.line in ran)


def _in_blocks(make: Callable[[Block, Scope], Iterator[tuple[ast.stmt, Block]]]) -> Maker:
    def changes(place: Place, scope: Scope) -> Changes:
        for field in ("body", "orelse") if isinstance(place.node, ast.stmt) else ():
            for about, block in make(getattr(place.node, field, []), scope):
                if not statements.is_idle(about):
                    yield changed(place.node, **{field: block}), about

    return changes


def _replacing(*makers: Callable[[Place, Scope], Iterator[ast.AST]]) -> Maker:
    def changes(place: Place, scope: Scope) -> Changes:
        distinct = {ast.dump(new): new for make in makers for new in make(place, scope)}
        if distinct:
            distinct.pop(ast.dump(place.node), None)
        return ((new, place.node) for new in distinct.values())

    return changes


_moves, _additions = _in_blocks(statements.rearranged), _in_blocks(statements.extended)
LIKELY = _replacing(expressions.likely, statements.other_statements), _moves
UNLIKELY = (
    _additions,
    _replacing(expressions.other_values),
    _replacing(expressions.forgotten_steps),
    _replacing(expressions.forgotten_terms),
)
_HOW: dict[Maker, str] = {
    _moves: "With that statement in another place nearby",
    _additions: "With one more statement in that loop or just after it",
}


def _compiled(module: ast.Module, filename: str, name: str) -> bytes:
    """Empty if Python refuses it, as it does a `break` outside a loop."""
    try:
        with warnings.catch_warnings(action="ignore"):
            flags = __future__.annotations.compiler_flag
            codes = [compile(module, filename, "exec", flags, dont_inherit=True)]
    except (SyntaxError, ValueError):
        return b""
    for code in codes:
        if code.co_qualname == name:
            return marshal.dumps(code)
        codes += [each for each in code.co_consts if isinstance(each, CodeType)]
    return b""

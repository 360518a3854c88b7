"""Every small edit of one of a student's functions, compiled."""

import ast
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from autograder.common.mutations import changed
from autograder.common.syntax_places import Place
from autograder.grading.repairs import expressions, statements
from autograder.grading.repairs.drafts import Draft, Target
from autograder.grading.repairs.expressions import Scope, scope_of
from autograder.grading.repairs.statements import Block

# What could stand in one place, each with the student's own node that the change is about.
Changes = Iterator[tuple[ast.AST, ast.AST]]
Maker = Callable[[Place, Scope], Changes]


@dataclass(frozen=True)
class Edit:
    target: Target
    about: ast.expr | ast.stmt
    how: str  # in words, unless it is a small change at `about`
    code: bytes  # of the whole function, marshalled


def edits_of(target: Target, makers: Iterable[Maker]) -> Iterator[Edit]:
    draft = Draft(target)
    places, scope = draft.places(), scope_of(draft.function, draft.owner)
    for maker in makers:
        for place in places:
            for new, about in maker(place, scope):
                with place.holding(ast.fix_missing_locations(new)):
                    code = draft.compiled()
                shown = place.parent if isinstance(about, ast.comprehension) else about
                if code and isinstance(shown, ast.expr | ast.stmt):
                    yield Edit(target, shown, _HOW.get(maker, ""), code)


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

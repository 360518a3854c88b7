"""The functions that may be edited, and a copy of one to edit and compile."""

import __future__

import ast
import copy
import marshal
import warnings
from collections.abc import Collection, Mapping
from itertools import islice
from types import CodeType
from typing import NamedTuple

from autograder.common.mutations import changed
from autograder.common.syntax_places import Place, places_in
from autograder.course.model import Course
from autograder.grading.repairs.statements import is_idle
from autograder.sandbox.program import Program
from autograder.submissions.source import SourceFile

_MOST_NODES = 1500  # in a function that is edited


class Target(NamedTuple):
    source: SourceFile
    filename: str  # as the worker compiled it
    name: str  # of a function, or of a method with its class
    ran: Collection[int]  # Only these lines are edited.

    @property
    def names(self) -> tuple[str, str]:
        """Either may be an exercise, since a class can be graded as a whole."""
        return self.name, self.name.partition(".")[0]


def targets_of(
    program: Program, exercise: str, course: Course, ran: Mapping[str, Collection[int]]
) -> tuple[list[Target], list[Target]]:
    """The exercise's own functions that ran, and their helpers. Other exercises are left out."""
    others = {each.name for each in course.all_exercises} - {exercise}
    its_own: list[Target] = []
    helpers: list[Target] = []
    for filename, lines in sorted(ran.items()):
        source = program.source_of(filename) or SourceFile("")
        for name, node in source.definitions.items():
            target = Target(source, filename, name, lines)
            has_run = any(node.lineno <= line <= (node.end_lineno or 0) for line in lines)
            is_theirs = name != exercise and not others.isdisjoint(target.names)
            if has_run and _is_small_function(node) and not is_theirs:
                (its_own if exercise in target.names else helpers).append(target)
    return its_own, helpers


def _is_small_function(node: ast.AST) -> bool:
    return isinstance(node, ast.FunctionDef) and not any(islice(ast.walk(node), _MOST_NODES, None))


class Draft:
    def __init__(self, target: Target) -> None:
        self._target, definitions = target, target.source.definitions
        function = definitions[target.name]
        assert isinstance(function, ast.FunctionDef)
        self.function = copy.deepcopy(function)
        self.owner = definitions.get(target.name.rpartition(".")[0])
        # A method is compiled in its class, for the sake of `super()` and private names.
        self._class = self.owner and changed(self.owner, body=[self.function], decorator_list=[])
        self._module = ast.Module([self._class or self.function], [])

    def places(self) -> list[Place]:
        """Those that are worth editing, as the function now stands."""
        places = places_in(self._class or self._module, self.function)
        return [p for p in places if p.node is self.function or self._is_worth_editing(p)]

    def shape(self) -> str:
        """Equal for drafts with the same code."""
        return ast.dump(self.function)

    def compiled(self) -> bytes:
        """Marshalled. Empty if Python refuses it, as it does a `break` outside a loop."""
        try:
            with warnings.catch_warnings(action="ignore"):
                flags, filename = __future__.annotations.compiler_flag, self._target.filename
                codes = [compile(self._module, filename, "exec", flags, dont_inherit=True)]
        except (SyntaxError, ValueError):
            return b""
        for code in codes:
            if code.co_qualname == self._target.name:
                return marshal.dumps(code)
            codes += [each for each in code.co_consts if isinstance(each, CodeType)]
        return b""

    def _is_worth_editing(self, place: Place) -> bool:
        is_code = isinstance(place.node, ast.expr | ast.stmt | ast.comprehension)
        is_in_a_print = place.node is not place.statement and is_idle(place.statement)
        is_in_body = place.statement is not self.function and not is_in_a_print
        has_run = place.statement.lineno in self._target.ran or place.line in self._target.ran
        return is_code and is_in_body and has_run

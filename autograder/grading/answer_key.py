"""Everything that a submission is marked against."""

import contextlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import pytest
from hypothesis.errors import UnsatisfiedAssumption

from autograder.course.model import Course
from autograder.errors import AutograderError, CourseError, course_error
from autograder.grading.examples import (
    DRAW,
    Example,
    explore,
    in_brief,
    quiet_arithmetic,
    run_example,
)
from autograder.grading.known_calls import KnownCalls, Listener
from autograder.grading.searches import Searches
from autograder.grading.suite import Check, Suite
from autograder.protocol.calls import Call
from autograder.protocol.objects import handle_of, methods_of
from autograder.protocol.values import leaves
from autograder.submissions.submission import Submission
from autograder.testing.contract import ChangedArgument, Contract, NotFinite
from autograder.testing.modules import Solutions, late_imports
from autograder.testing.student import (
    Backend,
    Exchange,
    InProcess,
    StudentCode,
    calls_of,
    changed_attributes,
    member_of,
)

TEST_FAILURES = (Exception, pytest.fail.Exception, pytest.skip.Exception)
# For each function, plain data: "probes" (scripts), "right" (the reference's behaviours) and
# "wrong" (each known mistake's name, hint and behaviours).
HintBook = Mapping[str, Any]
_CURES = {
    ChangedArgument: 'If it is meant to, name the argument in @checks(..., changes=["name"]).',
    NotFinite: "If it may, list the function in MAY_BE_NON_FINITE in contract.py.",
    UnsatisfiedAssumption: "Move the assume() into the strategy, with .filter() or @composite.",
}


@dataclass(frozen=True)
class AnswerKey:
    course: Course
    suite: Suite
    contract: Contract
    hints: HintBook
    # Each check's recorded examples, smallest first. Without them Hypothesis draws live.
    examples: Mapping[str, Sequence[Example]] | None = None
    # The public tests have no reference, and so neither points nor follow-through credit.
    reference: Solutions | None = None
    reference_sources: Submission | None = None
    shrinks: bool = True
    # By a check's name and its example. Drawing fills it in.
    known_calls: dict[tuple[str, Example], KnownCalls] = field(default_factory=dict)
    searches: Searches = field(default_factory=Searches, init=False)
    _drawn: dict[tuple[str, int], list[Example]] = field(default_factory=dict, init=False)
    _objects: dict[Any, dict[str, frozenset[str]]] = field(default_factory=dict, init=False)

    @property
    def scored(self) -> bool:
        return self.reference is not None

    def reference_backend(self) -> Backend:
        backend = InProcess(partial(getattr, self.reference), self.course.limits.max_values)
        return late_imports(self.reference)(backend)

    def examples_of(self, check: Check) -> Sequence[Example]:
        """Those that are scored, whether they were recorded or not."""
        recorded = (self.examples or {}).get(check.name)
        return self.draw(check, self.course.seed) if recorded is None else recorded

    def draw(self, check: Check, seed: int) -> list[Example]:
        """The check's distinct examples, each tried on the reference, smallest first."""
        if (check.name, seed) not in self._drawn:
            examples: dict[Example, bool] = {}
            with quiet_arithmetic():
                count = self.course.limits.examples
                explore(check, seed, count, DRAW, lambda new: examples.setdefault(new, True))
            for example in examples:
                self.run_on_reference(check, example, heard := Listener(self.reference_backend()))
                if known := heard.known_calls():
                    self.known_calls[check.name, example] = known
            self._drawn[check.name, seed] = sorted(examples, key=lambda example: example.size)
        return self._drawn[check.name, seed]

    def run_on_reference(
        self, check: Check, example: Example, backend: Backend | None = None
    ) -> list[Exchange]:
        """Return the test's calls. A test that fails the reference is the course's mistake."""
        function = check.mark.function
        backend = backend or self.reference_backend()
        student = StudentCode(
            function, backend, self.contract, check.mark.changes, _keeps_history=True
        )
        try:
            with quiet_arithmetic():
                run_example(check, example, student, self.reference)
        except AutograderError as error:
            raise CourseError(f"{check.where}: {str(error).rstrip('.')}.") from None
        except TEST_FAILURES as error:
            raise self._blamed(check, example, error, changed_attributes(student)) from None
        called = {exchange.function for exchange in calls_of(student)}
        if called.isdisjoint((function, function.removesuffix(".__init__"))):
            raise CourseError(
                f"{check.where}: {check.name} never calls {function}. A test must use the "
                "function that it gives points for: call it, or name another in @checks."
            )
        return calls_of(student)

    def expected_object(self, check: Check, example: Example, call: Call) -> frozenset[str] | None:
        """The methods of what the reference returns to this test for such a call, if not data."""
        member = member_of(call)
        if member in self.contract.top_names and member not in self.contract.functions:
            return methods_of(getattr(self.reference, member))  # a constructor
        if (check.name, example) not in self._objects:
            found = self._objects[check.name, example] = {}
            with contextlib.suppress(CourseError):
                for exchange in self.run_on_reference(check, example):
                    name = member_of(exchange.call)
                    for handle in filter(None, map(handle_of, leaves(exchange.value))):
                        found[name] = found.get(name, frozenset()) | handle.methods
        return self._objects[check.name, example].get(member)

    def _blamed(
        self, check: Check, example: Example, error: BaseException, changed: Sequence[str]
    ) -> CourseError:
        context = f"{check.name} fails on the reference (seed {self.course.seed}): "
        said = str(course_error(error, check.path, context))
        said = said.replace(f"{check.path}: ", f"{check.where}: ", 1)
        inside = str(course_error(error, self.course.reference)).partition(": ")[0]
        lines = [
            said,
            f"It was raised at {inside}." if inside != str(self.course.reference) else "",
            (inputs := in_brief(check, example)) and f"The example has {inputs}.",
        ]
        lines += [
            f"The test changes .{name} in place, but that is a copy. Assign the new value to it."
            for name in changed[:1]
        ]
        if "far too many" in str(error):
            lines.append("Raise limits.max_values in course.toml.")
        return CourseError("\n".join(filter(None, [*lines, _CURES.get(type(error))])))

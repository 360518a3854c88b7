"""Run one function's tests against a worker."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from autograder.config import Exercise
from autograder.errors import AutograderError, course_error
from autograder.grading.exam import TEST_FAILURES, Exam
from autograder.grading.examples import DRAW, SHRINK, Example, Stop, explore, run_example
from autograder.grading.stand_ins import StandIns
from autograder.grading.suite import Check
from autograder.sandbox.clock import Clock
from autograder.sandbox.peer import Raised, raised_in
from autograder.sandbox.pipe import WorkerLost
from autograder.sandbox.program import Program
from autograder.testing.student import Call, Student, calls_of
from autograder.worker.calls import Reply

_SHRINK_CALLS = 60


@dataclass(frozen=True)
class Miss:
    """An example on which a test failed."""

    check: Check
    example: Example
    error: BaseException
    calls: Sequence[Call]
    printed: str

    @property
    def raised(self) -> Raised | None:
        return raised_in(self.error)

    @property
    def timed_out(self) -> bool:
        return isinstance(self.error, WorkerLost) and self.error.timed_out

    @property
    def ended_worker(self) -> bool:
        return isinstance(self.error, WorkerLost | MemoryError)

    @property
    def not_started(self) -> bool:
        raised = self.raised
        if raised is None or raised.kind != "NotImplementedError":
            return False
        return [frame[2] for frame in raised.frames] == [self.check.mark.function]


@dataclass(frozen=True)
class Verdict:
    share: Fraction  # of the function's points
    misses: Sequence[Miss]
    called: frozenset[str]  # the course's other functions that it called
    stood_in: frozenset[str]

    @property
    def timed_out(self) -> bool:
        return any(miss.timed_out for miss in self.misses)

    @property
    def not_started(self) -> bool:
        return not self.share and self.misses[0].not_started


@dataclass
class Trial:
    """One function, one time limit, and the earlier functions that the reference answers."""

    exam: Exam
    program: Program
    stand_ins: StandIns
    exercise: Exercise
    clock: Clock
    stood_in: Collection[str] = ()
    _problem: str = ""

    def judge(self) -> Verdict:
        checks = self.exam.suite[self.exercise.name]
        self.program.called.clear()
        passed, misses = Fraction(), []
        for check in checks:
            if (miss := self._first_miss(check)) is None:
                passed += check.mark.weight
                continue
            misses.append(miss)
            # Without points to share out, one failure is all that a student needs to see.
            if check.mark.gate or miss.timed_out or not self.exam.scored:
                break
        share = passed / sum(check.mark.weight for check in checks) if checks else Fraction(1)
        return Verdict(share, misses, frozenset(self.program.called), frozenset(self.stood_in))

    def shrink(self, recorded: Miss) -> Miss:
        """Let Hypothesis look for a smaller input that fails too."""
        found, calls = recorded, 0

        def passes(example: Example) -> bool:
            nonlocal found, calls
            calls += 1
            miss = self._attempt(recorded.check, example)
            if miss and not miss.ended_worker and len(example.drawn) <= len(found.example.drawn):
                found = miss
            if calls >= _SHRINK_CALLS or (miss and miss.ended_worker):
                raise Stop
            return miss is None

        if recorded.check.is_property and not (recorded.ended_worker or recorded.not_started):
            self.begin()
            course = self.exam.course
            explore(recorded.check, course.seed, course.limits.examples, SHRINK, passes)
        return found

    def begin(self) -> None:
        # The module has loaded before, so only a worker lost since then makes this real work.
        self._problem = self.program.load(self.exercise.module).problem
        if not self._problem:
            stand_ins = self.stand_ins.of(self.stood_in, self.clock)
            try:
                self.program.begin(self.exercise.name, self.clock, stand_ins)
            except WorkerLost as lost:
                self._problem = lost.reason

    def call(self, function: str, args: Sequence[Any]) -> Reply:
        if not self.program.running or self._problem:
            raise WorkerLost(self._problem or "Its process had ended")
        try:
            return self.program.call(function, args)
        except WorkerLost:
            self.stand_ins.stop()  # It may be half-way through an answer.
            raise

    def _first_miss(self, check: Check) -> Miss | None:
        self.begin()
        if self.exam.examples is not None:
            misses = (self._attempt(check, example) for example in self.exam.examples[check.name])
            return next(filter(None, misses), None)
        miss = None

        def passes(example: Example) -> bool:
            nonlocal miss
            if miss := self._attempt(check, example):
                raise Stop
            return True

        explore(check, self.exam.course.seed, self.exam.course.limits.examples, DRAW, passes)
        if miss and self.exam.scored:
            self.exam.run_on_reference(check, miss.example)
        return miss

    def _attempt(self, check: Check, example: Example) -> Miss | None:
        student = Student(self.exercise.name, self.call, self.exam.contract)
        try:
            run_example(check, example, student, self.exam.reference)
        except AutograderError:
            raise
        except WorkerLost as lost:
            return Miss(check, example, lost, calls_of(student), lost.printed)
        except TEST_FAILURES as error:
            if not calls_of(student):
                raise course_error(error, check.path.parent, f"{check.name}: ") from None
            miss = Miss(check, example, error, calls_of(student), self.program.printed())
            if miss.ended_worker:
                self.program.stop()  # The memory may still be held.
            return miss
        return None

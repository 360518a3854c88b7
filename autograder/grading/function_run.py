"""Run one function's tests against a worker."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import partial
from itertools import chain, takewhile

from autograder.course.model import Exercise
from autograder.errors import AutograderError, CourseError, GraderFault, course_error
from autograder.grading.answer_key import TEST_FAILURES, AnswerKey
from autograder.grading.examples import DRAW, Example, Stop, explore, run_example
from autograder.grading.known_calls import PASSED, Heard, KnownCalls, request_for, trail
from autograder.grading.stand_ins import StandIns
from autograder.grading.suite import Check
from autograder.grading.verdict import FailedExample, Verdict
from autograder.protocol.calls import Call, Reply
from autograder.protocol.values import size_of
from autograder.sandbox.clock import Clock
from autograder.sandbox.pipe import WorkerLost
from autograder.sandbox.program import Program, tries_for
from autograder.testing.student import Backend, Exchange, StudentCode, calls_of

_SHRINK_CALLS = 60
_MOST_TRIES = 6
_SLOW_SECONDS = 0.003
# In the public tests, a call on a small input that takes this long is taken for an endless loop:
# the hidden tests make so many such calls that they would run out of time too.
_SMALL_INPUT, _MANY_CALLS, _CALL_SHARE, _CALL_SECONDS = 2500, 8, 0.25, 2


@dataclass
class FunctionRun:
    """One function, one time limit, and the earlier functions that the reference answers."""

    answer_key: AnswerKey
    program: Program
    stand_ins: StandIns
    exercise: Exercise
    clock: Clock
    stood_in: Collection[str] = ()
    beside: Collection[str] = ()  # those of them whose own code runs too
    # Goes between the tests and `call`, to see what they would make of other replies.
    through: Callable[[Backend], Backend] | None = None
    _lost: WorkerLost | None = None
    _calls: int = 0
    # While a known example runs: the calls that were made for its test, and those that it has made.
    _early: list[Heard] = field(default_factory=list)
    _heard: list[Heard] | None = None

    def judge(self) -> Verdict:
        """A crash counts only once it has repeated in a new worker."""
        verdict = self._judge_once()
        kills: list[tuple[str, Example]] = []
        for tries in range(1, _MOST_TRIES + 1):
            killed = [f for f in verdict.crashes if getattr(f.error, "killed", False)]
            kills += [(failed.check.name, failed.example) for failed in killed]
            # A machine that is short of memory kills at random, and code does so at one place.
            by_chance = any(
                kills.count((f.check.name, f.example)) < tries_for(f.error)  # type: ignore[arg-type]
                for f in killed
            )
            # One more try may find the line, if the worker was ended just as it left that line.
            needed = 3 if any(map(self._is_unplaced, verdict.crashes)) else 2
            if not verdict.crashes or (tries >= needed and not by_chance):
                return verdict
            self.program.stop()
            self.clock = Clock(self.clock.limit, self.clock.shortened)
            verdict = self._judge_once()
        raise GraderFault(
            f"Something outside the grader keeps killing the worker for {self.exercise.name}. "
            "The machine may be short of memory: free some, or grade fewer submissions at once."
        )

    def _is_unplaced(self, failed: FailedExample) -> bool:
        frames = failed.error.frames if isinstance(failed.error, WorkerLost) else ()
        return bool(frames) and not self.program.own_frames(frames)

    def _judge_once(self) -> Verdict:
        checks = self.answer_key.suite[self.exercise.name]
        self.program.called.clear()
        self._calls = 0
        passed, failures = {}, []
        for check in checks:
            failed = self._first_failure(check)
            passed[check.name] = failed is None
            if failed is None:
                continue
            failures.append(failed)
            # Without points to share out, one failure is all that a student needs to see.
            if check.mark.gate or failed.timed_out or not self.answer_key.scored:
                break
        weights = [(check.mark.weight, passed.get(check.name, False)) for check in checks]
        total = sum((weight for weight, _ in weights), Fraction())
        share = sum(weight for weight, ok in weights if ok) / total if checks else Fraction(1)
        called, seconds = frozenset(self.program.called), self.clock.spent
        pace = seconds / max(1, self._calls)
        stood_in, beside = frozenset(self.stood_in), frozenset(self.beside)
        return Verdict(share, failures, called, stood_in, passed, pace, seconds, beside)

    def shrink(self, recorded: FailedExample) -> FailedExample:
        """Let Hypothesis look for a smaller input that fails too."""
        found, calls = recorded, 0

        def passes(example: Example) -> bool:
            nonlocal found, calls
            calls += 1
            failed = self.attempt(recorded.check, example)
            if failed and not failed.ended_worker and example.size <= found.example.size:
                found = failed
            if calls >= _SHRINK_CALLS or (failed and failed.ended_worker):
                raise Stop
            return failed is None

        if recorded.check.is_property and not (recorded.ended_worker or recorded.not_started):
            self.begin()
            self.answer_key.searches.run(recorded.check, self.answer_key.course, passes)
        return found

    def begin(self) -> None:
        """Get the worker ready for a test, or for calls outside one."""
        # The module has loaded before, so only a worker lost since then makes this real work.
        problem = self.program.load(self.exercise.module).problem
        self._lost = WorkerLost(problem) if problem else None
        if not problem:
            stand_ins = self.stand_ins.of(self.stood_in, self.beside, self.clock)
            try:
                self.program.begin(self.exercise.name, self.clock, stand_ins)
            except WorkerLost as lost:
                self._lost = lost

    def call(self, call: Call) -> Reply:
        request = b"" if self._heard is None else request_for(call)
        if self._early and self._early[0][0] == request and self._heard is not None:
            self._heard.append(early := self._early.pop(0))
            return self.program.connection.read(early[1])
        self._early.clear()
        if self._lost or not self.program.running:
            raise self._lost or WorkerLost("Its process had ended")
        self._calls += 1
        if not self.answer_key.scored:
            self._limit_one(call)
        try:
            self.program.discard_replies()
            return self.program.call(call)
        except WorkerLost:
            self._after_a_loss()
            raise
        finally:
            if self._heard is not None:
                self._heard.append((request, request and self.program.connection.latest))

    def attempt(self, check: Check, example: Example) -> FailedExample | None:
        return self.run(check, example)[1]

    def replay(
        self,
        check: Check,
        example: Example,
        company: Iterable[Example] = (),
        waived: Callable[[Heard], bool] | None = None,
    ) -> FailedExample | None:
        """`attempt`, but quicker. The calls of the `company` after it may go out with its own.

        An example of one call is not judged if that call and its reply are `waived`.
        """
        if (known := self._known(check, example)) is None:
            return self.attempt(check, example)
        others = (self._known(check, other) for other in company if known.is_only)
        ahead = (each.first for each in takewhile(_is_only, others) if each)
        early: list[Heard] = []
        so_far = b""
        request: bytes | None = known.first
        while request and (reply := self._reply_to(chain([request], ahead), not early)):
            early.append((request, reply))
            if (request := known.steps.get(so_far := trail(so_far, reply))) == PASSED:
                return None
        if waived and early and known.is_only and waived(early[0]):
            return None
        self._early, self._heard = early, []
        try:
            if (failed := self.attempt(check, example)) is None:
                known.remember(self._heard)
        finally:
            self._early, self._heard = [], None
        return failed

    def run(self, check: Check, example: Example) -> tuple[list[Exchange], FailedExample | None]:
        """The calls that the test makes on one example, and its failure if it fails."""
        backend = self.through(self.call) if self.through else self.call
        key = self.answer_key
        expected = partial(key.expected_object, check, example) if key.scored else None
        student = StudentCode(
            self.exercise.name, backend, key.contract, check.mark.changes, expected
        )
        calls = calls_of(student)
        if not self._early:
            self._forget_objects()
        try:
            run_example(check, example, student, self.answer_key.reference)
        except CourseError as error:
            raise CourseError(f"{check.where}: {error}.") from None
        except AutograderError:
            raise
        except WorkerLost as lost:
            return calls, FailedExample(check, example, lost, calls, lost.printed)
        except TEST_FAILURES as error:
            if not calls:
                raise course_error(error, check.path.parent, f"{check.name}: ") from None
            failed = FailedExample(check, example, error, calls, self.program.printed())
            if failed.ended_worker:
                self.program.stop()  # The memory may still be held.
            return calls, failed
        return calls, None

    def afresh(
        self, clock: Clock, through: Callable[[Backend], Backend] | None = None
    ) -> "FunctionRun":
        return replace(self, clock=clock, through=through, _early=[])

    def _forget_objects(self) -> None:
        try:
            self.program.forget()
        except WorkerLost as lost:
            self._lost = lost
        self.stand_ins.forget()

    def _limit_one(self, call: Call) -> None:
        many = self.answer_key.contract.hidden_calls.get(self.exercise.name, 0) >= _MANY_CALLS
        # A method may work on data that an earlier call gave its object.
        small = isinstance(call.target, str) and size_of([call.args, call.kwargs]) <= _SMALL_INPUT
        limit = self.clock.limit
        self.clock.limit_call(max(_CALL_SECONDS, _CALL_SHARE * limit) if many and small else limit)

    def _first_failure(self, check: Check) -> FailedExample | None:
        self.begin()
        key = self.answer_key
        if key.examples is not None:
            return self._first_recorded_failure(check, key.examples[check.name])
        failed = None

        def passes(example: Example) -> bool:
            nonlocal failed
            if failed := self.attempt(check, example):
                raise Stop
            return True

        explore(check, key.course.seed, key.course.limits.examples, DRAW, passes)
        if failed and key.scored:
            key.run_on_reference(check, failed.example)
        return failed

    def _first_recorded_failure(
        self, check: Check, examples: Sequence[Example]
    ) -> FailedExample | None:
        for position, example in enumerate(examples):
            # Wrong code mostly fails at once, and slow code gains nothing from company.
            alone = (check.mark.gate and not position) or self._is_slow()
            together = self.program.reads_ahead and not alone
            if failed := self.replay(check, example, examples[position + 1 :] if together else ()):
                self.program.discard_replies()
                return failed
        return None

    def _is_slow(self) -> bool:
        return self.clock.spent > _SLOW_SECONDS * self._calls

    def _known(self, check: Check, example: Example) -> KnownCalls | None:
        usable = self.answer_key.scored and not self.through
        return self.answer_key.known_calls.get((check.name, example)) if usable else None

    def _reply_to(self, requests: Iterable[bytes], starts_example: bool) -> bytes:
        """To the first of them. They are sent unless that one has gone out with earlier ones."""
        program = self.program
        if self._lost or not program.running:
            return b""
        try:
            if not program.connection.awaited:
                if starts_example:
                    program.forget()
                    self.stand_ins.forget()
                program.connection.send_ahead(list(requests))
            self._calls += 1
            return program.connection.next_reply()
        except WorkerLost as lost:
            self._lost = lost
            self._after_a_loss()
            return b""

    def _after_a_loss(self) -> None:
        # A crash is tried again, and then one call at a time, so that the right one is shown.
        self.program.reads_ahead = False
        self.stand_ins.stop()  # It may be half-way through an answer.


def _is_only(known: KnownCalls | None) -> bool:
    return known is not None and known.is_only

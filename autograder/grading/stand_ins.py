"""Answer a student's calls to earlier functions with the reference, in a worker of its own."""

import contextlib
from collections.abc import Callable, Collection
from dataclasses import replace
from functools import partial

from autograder.errors import CourseError
from autograder.grading.answer_key import AnswerKey
from autograder.protocol.calls import Call, Reply
from autograder.protocol.values import dense
from autograder.sandbox.clock import Clock
from autograder.sandbox.host import Host
from autograder.sandbox.pipe import WorkerLost
from autograder.sandbox.program import Program, StandIn
from autograder.worker import watching
from autograder.worker.twins import STATE, WRITE

# About what the pipe adds to a call. A solver may make a great many, through no fault of its own.
_CROSSING_SECONDS = 4e-4


class StandIns:
    """The arguments are the student's choice, so this runs confined and on the student's clock."""

    def __init__(
        self,
        answer_key: AnswerKey,
        host: Host,
        student: Program,
        is_safe: Callable[[str], bool] = lambda _function: False,
    ) -> None:
        self._key, self._host, self._student, self._is_safe = answer_key, host, student, is_safe
        self._modules = {e.name: e.module for e in answer_key.course.all_exercises}
        self._program: Program | None = None
        self._ready_for: tuple[Clock, set[str]] | None = None
        # By whether the student's code runs beside, so that neither try uses up the other's.
        self._refundable = dict.fromkeys((False, True), answer_key.course.limits.timeout_allowance)

    def of(
        self, functions: Collection[str], beside: Collection[str], clock: Clock
    ) -> dict[str, StandIn]:
        """For those in `beside`, the student's own code runs too."""

        def terms(name: str) -> watching.StandIn:
            signature, is_beside = self._key.contract.signature(name), name in beside
            is_resultless = is_beside and self._is_resultless(name)
            return watching.StandIn(signature, is_resultless, is_beside, self._is_safe(name))

        answer = partial(self._answer, clock, bool(beside))
        return {name: StandIn(terms(name), answer) for name in sorted(functions)}

    def for_program(self, student: Program) -> "StandIns":
        return StandIns(self._key, self._host, student, self._is_safe)

    def forget(self) -> None:
        with contextlib.suppress(WorkerLost):  # The next answer starts a new one.
            if self._program:
                self._program.forget()

    def stop(self) -> None:
        if self._program:
            self._program.stop()

    def _is_resultless(self, function: str) -> bool:
        assert self._key.reference_sources
        source = self._key.reference_sources.sources.get(self._modules[function])
        return source is not None and function in source.resultless

    def _answer(self, clock: Clock, is_beside: bool, call: Call) -> Reply:
        function = str(call.target)
        if self._refundable[is_beside] > 0:
            self._refundable[is_beside] -= _CROSSING_SECONDS
            clock.refund(_CROSSING_SECONDS)
        if function in self._key.contract.returns:
            # An earlier function may rightly give a sparse matrix where this one takes an array.
            call = call.with_arguments(dense(call.arguments, self._key.course.limits.max_values))
        try:
            program = self.reference(clock, self._modules[function])
            if function in self._key.contract.methods:
                return self._on_a_twin(program, function, call)
            return program.call(call)
        except WorkerLost as lost:
            if not self._student.running:
                raise
            # The student may see their own lines, but not the reference's.
            own = self._student.lose(f"{lost.reason} in {function}", lost.timed_out)
            own.killed = lost.killed
            raise own from None

    def _on_a_twin(self, program: Program, function: str, call: Call) -> Reply:
        """See worker/twins.py. The method under test and later ones are never repeated."""
        made_with, calls, attributes = call.kwargs[STATE]
        owner, earlier = function.partition(".")[0], self._student.earlier
        if attributes is not None:  # With only each method's last call, later ones would mislead.
            earlier = earlier[: earlier.index(function)]
        calls = [each for each in calls if each[0] == WRITE or f"{owner}.{each[0]}" in earlier]
        kwargs = {**call.kwargs, STATE: [made_with, calls, attributes]}
        reply = program.call(Call(function.replace(".", ":"), call.args, kwargs))
        return replace(reply, updates={k: new for k, new in reply.updates.items() if k != STATE})

    def reference(self, clock: Clock, module: str) -> Program:
        """The reference in its worker, ready for calls to `module` on that clock."""
        course, sources = self._key.course, self._key.reference_sources
        assert sources
        program = self._program = self._program or Program(self._host, course, sources)
        if not (self._ready_for and self._ready_for[0] is clock and program.running):
            self._ready_for = clock, set()
        if module not in self._ready_for[1]:
            if problem := program.load(module).problem:
                raise CourseError(f"{course.reference}: {problem}")
            for (file, line), warning in program.warnings.items():
                raise CourseError(f"{course.reference / file}, line {line}: {warning}")
            program.begin("", clock, {})
            program.answer_for(self._student)
            self._ready_for[1].add(module)
        return program

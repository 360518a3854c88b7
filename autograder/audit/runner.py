"""Run versions of one function against its tests, in real workers."""

import contextlib
import dataclasses
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path

from autograder.audit.job import AuditJob
from autograder.common.folders import write_folder
from autograder.errors import CourseError
from autograder.grading.advice import catalogue_matches, probed
from autograder.grading.answer_key import AnswerKey
from autograder.grading.diagnoses import conduct, diagnose, formulas, shapes
from autograder.grading.examples import quiet_arithmetic, thaw
from autograder.grading.function_run import FunctionRun
from autograder.grading.gathering import gather
from autograder.grading.marking import mark
from autograder.grading.public import public_key
from autograder.grading.result import FunctionResult
from autograder.grading.stand_ins import StandIns
from autograder.release.public_tests import public_test_files
from autograder.sandbox.clock import Clock
from autograder.sandbox.host import Host
from autograder.sandbox.pipe import WorkerLost
from autograder.sandbox.program import Program
from autograder.submissions.submission import Submission
from autograder.testing.student import Exchange

Sources = Mapping[str, str]
# Right code may differ from the reference on a probe in small ways, but never in one of these.
_PLAINLY_WRONG = (
    conduct.returns_nothing,
    conduct.not_finite,
    conduct.changes_an_argument,
    shapes.rearranged,
    formulas.exact_relation,
    formulas.fitted_relation,
)


class VariantRunner:
    """Each method takes the modules that differ from the reference's."""

    def __init__(self, live: AnswerKey, host: Host, job: AuditJob) -> None:
        assert live.reference_sources
        self.exercise = job.exercise
        self.reference = live.reference_sources.texts
        self._host = host
        course = dataclasses.replace(live.course, seed=job.seed)
        answer_key = dataclasses.replace(live, course=course, hints=thaw(job.hints), shrinks=False)
        self.hidden = self._recorded(answer_key)
        self.public = self._public_key()
        # The audit's trivial solutions would break a rule against loops, and so hide a weak test.
        self._without_rules = dataclasses.replace(
            self.hidden, course=dataclasses.replace(course, rules={})
        )

    def graded(self, changed: Sources, with_rules: bool = True) -> FunctionResult:
        return self._marked(self.hidden if with_rules else self._without_rules, changed)

    def checked(self, changed: Sources) -> FunctionResult:
        return self._marked(self.public, changed)

    def first_failure(self, answer_key: AnswerKey, changed: Sources, seconds: float) -> str:
        """The name of the first test that fails, or "". No time goes on feedback."""
        with self._run(answer_key, changed, seconds) as run:
            return self._first_failure(run)

    def catch(self, changed: Sources, seconds: float) -> tuple[str, bool]:
        """The first hidden test that fails, and whether that is the gate while `check` passes."""
        with self._run(self.hidden, changed, seconds) as run:
            test = self._first_failure(run)
            if test != self.hidden.suite[self.exercise.name][0].name:
                return test, False
            public = dataclasses.replace(run, answer_key=self.public, clock=Clock(seconds))
            return test, not self._first_failure(public)

    def advice(self, changed: Sources) -> str:
        """Any hint that fits this code on the probes, were it to fail a test."""
        key, name = self.hidden, self.exercise.name
        if name not in key.hints:
            return ""
        with self._run(key, changed, key.course.limits.seconds_for(name)) as run:
            try:
                answers = probed(run)
                said = [match.row["hint"] for match in catalogue_matches(run, answers, None)]
            except WorkerLost as lost:
                return f"On a probe: {lost.reason}"
            return said[0] if said else diagnose(gather(run, answers), _PLAINLY_WRONG)

    def calls(self, answer_key: AnswerKey) -> list[Exchange]:
        """Every call that the key's tests make of a right solution."""
        answer_key = dataclasses.replace(answer_key, reference=self.hidden.reference)
        assert answer_key.examples is not None
        with quiet_arithmetic():
            return [
                call
                for check in answer_key.suite[self.exercise.name]
                for example in answer_key.examples[check.name]
                for call in answer_key.run_on_reference(check, example)
            ]

    def _first_failure(self, run: FunctionRun) -> str:
        name, key = self.exercise.name, run.answer_key
        if name not in run.program.load(self.exercise.module).defined:
            return "its import"
        for check in key.suite[name]:
            run.answer_key = dataclasses.replace(key, suite={name: [check]})
            if run.judge().failures:
                return check.name
        return ""

    def _marked(self, answer_key: AnswerKey, changed: Sources) -> FunctionResult:
        return mark(answer_key, self._host, self._submission(changed), [self.exercise]).functions[0]

    def _submission(self, changed: Sources) -> Submission:
        return Submission.of({**self.reference, **changed})

    @contextlib.contextmanager
    def _run(
        self, answer_key: AnswerKey, changed: Sources, seconds: float
    ) -> Iterator[FunctionRun]:
        program = Program(self._host, answer_key.course, self._submission(changed))
        try:
            with quiet_arithmetic():
                stand_ins = StandIns(answer_key, self._host, program)
                yield FunctionRun(answer_key, program, stand_ins, self.exercise, Clock(seconds))
        finally:
            program.stop()

    def _recorded(self, answer_key: AnswerKey) -> AnswerKey:
        checks = answer_key.suite[self.exercise.name]
        examples = {check.name: answer_key.draw(check, answer_key.course.seed) for check in checks}
        return dataclasses.replace(answer_key, examples=examples)

    def _public_key(self) -> AnswerKey:
        """The tests as `build` gives them out, drawn once to save doing so for each version."""
        course = self.hidden.course
        others = frozenset(e.name for e in course.all_exercises if e != self.exercise)
        alone = dataclasses.replace(self.hidden, course=dataclasses.replace(course, drop=others))
        with tempfile.TemporaryDirectory(prefix="autograder-audit-") as scratch:
            folder = Path(scratch) / course.public_tests.name
            write_folder(folder, public_test_files(alone))
            try:
                answer_key = public_key(course, folder)
                proved = self._recorded(dataclasses.replace(answer_key, reference=alone.reference))
            except CourseError as error:
                raise CourseError(str(error).replace(scratch, str(course.stubs))) from None
        return dataclasses.replace(proved, reference=None, shrinks=False)

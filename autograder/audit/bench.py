"""Run versions of one function against its tests, in real workers."""

import contextlib
import dataclasses
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from autograder.audit.job import Job
from autograder.errors import CourseError
from autograder.folders import write_folder
from autograder.grading.diagnoses import diagnose_pattern, diagnose_reply
from autograder.grading.exam import Exam
from autograder.grading.examples import quiet_arithmetic, thaw
from autograder.grading.hints import known_mistake, outcomes_of
from autograder.grading.marking import mark
from autograder.grading.public import public_exam
from autograder.grading.recording import draw_examples
from autograder.grading.stand_ins import StandIns
from autograder.grading.trial import Trial
from autograder.release.public_tests import public_test_files
from autograder.result import FunctionResult
from autograder.sandbox.clock import Clock
from autograder.sandbox.host import Host
from autograder.sandbox.pipe import WorkerLost
from autograder.sandbox.program import Program
from autograder.submission import Submission
from autograder.testing.student import Call
from autograder.worker.calls import Reply

Sources = Mapping[str, str]


class Bench:
    """Each method takes the modules that differ from the reference's."""

    def __init__(self, live: Exam, host: Host, job: Job) -> None:
        assert live.reference_sources
        self.exercise = job.exercise
        self.reference = live.reference_sources.sources
        self._host = host
        course = dataclasses.replace(live.course, seed=job.seed)
        exam = dataclasses.replace(live, course=course, hints=thaw(job.hints), shrinks=False)
        self.hidden = self._recorded(exam)
        self.public = self._public_exam()

    def graded(self, changed: Sources) -> FunctionResult:
        return self._marked(self.hidden, changed)

    def checked(self, changed: Sources) -> FunctionResult:
        return self._marked(self.public, changed)

    def first_failure(self, exam: Exam, changed: Sources, seconds: float) -> str:
        """The name of the first test that fails, or "". No time goes on feedback."""
        name = self.exercise.name
        with self._trial(exam, changed, seconds) as trial:
            if name not in trial.program.load(self.exercise.module).defined:
                return "its import"
            for check in exam.suite[name]:
                trial.exam = dataclasses.replace(exam, suite={name: [check]})
                if trial.judge().misses:
                    return check.name
        return ""

    def advice(self, changed: Sources) -> str:
        """Any hint or diagnosis that fits this code on the probes, were it to fail a test."""
        exam, name = self.hidden, self.exercise.name
        if (entry := exam.hints.get(name)) is None:
            return ""
        replies: list[Reply] = []
        with self._trial(exam, changed, exam.course.limits.seconds_for(name)) as trial:

            def call(function: str, args: Sequence[Any]) -> Reply:
                replies.append(trial.call(function, args))
                return replies[-1]

            trial.begin()
            try:
                outcomes = outcomes_of(name, entry["probes"], call, exam.contract)
            except WorkerLost as lost:
                return f"On a probe: {lost.reason}"
        known = known_mistake(entry, outcomes, exam.contract.tolerance(name))
        said = [known[1] if known else "", *map(diagnose_reply, replies)]
        if name not in exam.contract.summaries:
            said.append(diagnose_pattern(outcomes, entry["right"]))
        return next(filter(None, said), "")

    def calls(self, exam: Exam) -> list[Call]:
        """Every call that the exam's tests make of a right solution."""
        exam = dataclasses.replace(exam, reference=self.hidden.reference)
        assert exam.examples is not None
        with quiet_arithmetic():
            return [
                call
                for check in exam.suite[self.exercise.name]
                for example in exam.examples[check.name]
                for call in exam.run_on_reference(check, example)
            ]

    def _marked(self, exam: Exam, changed: Sources) -> FunctionResult:
        return mark(exam, self._host, self._submission(changed), [self.exercise]).functions[0]

    def _submission(self, changed: Sources) -> Submission:
        return Submission({**self.reference, **changed})

    @contextlib.contextmanager
    def _trial(self, exam: Exam, changed: Sources, seconds: float) -> Iterator[Trial]:
        program = Program(self._host, exam.course, self._submission(changed))
        try:
            with quiet_arithmetic():
                stand_ins = StandIns(exam, self._host, program)
                yield Trial(exam, program, stand_ins, self.exercise, Clock(seconds))
        finally:
            program.stop()

    def _recorded(self, exam: Exam) -> Exam:
        checks = exam.suite[self.exercise.name]
        examples = {check.name: draw_examples(exam, check, exam.course.seed) for check in checks}
        return dataclasses.replace(exam, examples=examples)

    def _public_exam(self) -> Exam:
        """The tests as `build` gives them out, drawn once to save doing so for each version."""
        course = self.hidden.course
        others = frozenset(e.name for e in course.all_exercises if e != self.exercise)
        alone = dataclasses.replace(self.hidden, course=dataclasses.replace(course, drop=others))
        with tempfile.TemporaryDirectory(prefix="autograder-audit-") as scratch:
            folder = Path(scratch) / course.public_tests.name
            write_folder(folder, public_test_files(alone))
            try:
                exam = public_exam(course, folder)
                proved = self._recorded(dataclasses.replace(exam, reference=alone.reference))
            except CourseError as error:
                raise CourseError(str(error).replace(scratch, str(course.stubs))) from None
        return dataclasses.replace(proved, reference=None, shrinks=False)

"""Try edits of the reference on the calls that the student's code has answered."""

import time
from collections.abc import Sequence

from autograder.grading.budget import LIKENESS_SHARE
from autograder.grading.diagnoses.evidence import Evidence, Response, Sample
from autograder.grading.function_run import FunctionRun
from autograder.grading.gathering import response_to
from autograder.grading.repairs.drafts import Draft, targets_of
from autograder.grading.repairs.trials import OutOfTime
from autograder.grading.transcripts import play
from autograder.sandbox.clock import Clock
from autograder.sandbox.pipe import WorkerLost
from autograder.sandbox.program import Program

_SCRIPT_SHARE = 1 / 8  # of the search's time: a slip can be stuck inside a step
_MOST_STEPS = 20_000  # for one script: a slip can make a loop endless


class Imitator:
    """It has a worker of its own, since the one that stands in must never be edited."""

    def __init__(self, run: FunctionRun, evidence: Evidence) -> None:
        self._run, self._evidence, self._started = run, evidence, time.thread_time()
        self._stand_ins = run.stand_ins.for_program(run.program)
        self._clock = Clock(LIKENESS_SHARE * run.answer_key.course.limits.seconds)

    def drafts(self, samples: Sequence[Sample]) -> list[Draft]:
        """Of the reference's functions that these calls run."""
        ran: dict[str, set[int]] = {}
        for sample in samples:
            self._answer(b"", sample)
            steps, lines = self._program().steps_taken()
            if steps > _MOST_STEPS:
                return []
            ran |= {file: ran.get(file, set()) | numbers for file, numbers in lines.items()}
        run = self._run
        own, helpers = targets_of(self._program(), run.exercise.name, run.answer_key.course, ran)
        return [*map(Draft, (*own, *helpers))]

    def imitates(self, code: bytes, samples: Sequence[Sample]) -> bool:
        try:
            return all(self._is_alike(self._answer(code, each), each) for each in samples)
        except WorkerLost:
            return False

    def close(self) -> None:
        self._stand_ins.stop()

    def _answer(self, code: bytes, sample: Sample) -> Response:
        clock = self._clock
        if clock.spent + time.thread_time() - self._started > clock.limit:
            raise OutOfTime
        clock.limit_call(_SCRIPT_SHARE * clock.limit)
        program = self._program()
        program.forget()
        program.edit(code, _MOST_STEPS)
        return response_to(
            self._run, sample.origin, play(sample.origin, program.call), sample.right
        )

    def _is_alike(self, response: Response, sample: Sample) -> bool:
        if response.raised or sample.got.raised:
            return response.raised == sample.got.raised
        try:
            return self._evidence.agrees(sample.got.value, response.value, sample.arguments)
        except Exception:  # A slip's result can be anything at all.
            return False

    def _program(self) -> Program:
        return self._stand_ins.reference(self._clock, self._run.exercise.module)

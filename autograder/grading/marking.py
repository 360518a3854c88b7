"""Mark one submission against an answer key."""

import contextlib
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial

from autograder.course.model import Exercise
from autograder.grading.advice import Advice, advise
from autograder.grading.answer_key import AnswerKey
from autograder.grading.budget import MOST_SEARCHES, NEAR_LIMIT, TimeBudget
from autograder.grading.credit import with_credit, with_rules
from autograder.grading.examples import quiet_arithmetic
from autograder.grading.explain import explain, explain_absence, explain_warnings, is_unwritten
from autograder.grading.follow_through import FollowThrough
from autograder.grading.function_run import FunctionRun
from autograder.grading.result import CheckResult, Failure, FunctionResult, Result, Status
from autograder.grading.stand_ins import StandIns
from autograder.grading.verdict import Verdict
from autograder.sandbox.host import Host
from autograder.sandbox.program import Program
from autograder.submissions.submission import Submission

_FEEDBACK_SHARE = 0.5
_FULL_FAILURES = 3


def mark(
    answer_key: AnswerKey,
    host: Host,
    submission: Submission,
    exercises: Sequence[Exercise] | None = None,
) -> Result:
    """Mark the assignment's functions, or only `exercises`."""
    course = answer_key.course
    with contextlib.closing(_Marker(answer_key, host, submission)) as marker, quiet_arithmetic():
        functions = tuple(map(marker.mark, course.exercises if exercises is None else exercises))
    handed_in = {name: source.origin for name, source in submission.sources.items()}
    return Result(
        title=course.title,
        assignment=course.assignment,
        seed=course.seed,
        isolation=host.isolation,
        functions=functions,
        files=tuple((module, handed_in.get(module, "")) for module in course.modules),
        warnings=(*submission.warnings, *explain_warnings(marker.program), *marker.warnings),
        scored=answer_key.scored,
    )


class _Marker:
    def __init__(self, answer_key: AnswerKey, host: Host, submission: Submission) -> None:
        course = answer_key.course
        self.program = Program(host, course, submission)
        self.warnings: list[str] = []
        self._key, self._submission = answer_key, submission
        self._module = ""  # of the last exercise
        # The public tests are too few to tell a repair from a coincidence.
        self._searches_left = MOST_SEARCHES if answer_key.scored else 0
        self._budget = TimeBudget(course.limits, answer_key.scored)
        self._follow_through = FollowThrough(course, answer_key.scored)
        self._stand_ins = StandIns(answer_key, host, self.program, self._follow_through.is_safe)

    def close(self) -> None:
        self.program.stop()
        self._stand_ins.stop()

    def mark(self, exercise: Exercise) -> FunctionResult:
        points = exercise.points if self._key.scored else Fraction()
        result = FunctionResult(exercise.module, exercise.name, points, Fraction(), Status.MISSING)
        verdict = None
        if exercise.module != self._module:  # Loading takes what is there by then for normal.
            self.program.drop_leftovers()
        self._module = exercise.module
        loaded = self.program.load(exercise.module)
        if exercise.name in loaded.defined:
            verdict = self._follow_through.best_verdict(exercise, partial(self._judge, exercise))
            result = self._from_verdict(result, exercise, verdict)
        else:
            absence = explain_absence(self._key, self.program, exercise, loaded)
            result = replace(result, failures=(absence,))
        self._follow_through.note(result, verdict)
        result = with_rules(result, self._key.course, self._submission, exercise)
        return replace(result, checks=self._checks(exercise, verdict))

    def _from_verdict(
        self, result: FunctionResult, exercise: Exercise, verdict: Verdict
    ) -> FunctionResult:
        key, program = self._key, self.program
        if not verdict.share and (verdict.not_started or is_unwritten(program, exercise)):
            return replace(result, status=Status.NOT_STARTED)
        result = replace(
            result,
            earned=result.points * verdict.share,
            given=self._follow_through.given(verdict, program.submission.sources),
            near_limit=self._is_near_limit(exercise, verdict),
        )
        if not verdict.failures:
            printed = "" if key.scored else program.printed()
            return replace(result, status=Status.PASSED, printed=printed)
        if any(getattr(failed.error, "killed", False) for failed in verdict.failures):
            self.warnings.append(
                f"The process was killed at the same place in {exercise.name} three times. If the "
                "code does not do that itself, the grader's machine may be short of memory."
            )
        first, *others = verdict.failures
        again = partial(self._timed, exercise, verdict.stood_in, verdict.beside)
        if key.shrinks:
            with again(_FEEDBACK_SHARE) as run:
                first = run.shrink(first)
        if waits_for := self._follow_through.unaided_cause(exercise, first, verdict):
            advice = Advice(f"It calls {waits_for}, which must work first.")
        else:
            # Credit follows from the probes, so shrinking must not have used up their time.
            with again(_FEEDBACK_SHARE) as run:
                advice = advise(run, first, verdict, self._may_search)
        with again() as run:
            result = with_credit(result, run, verdict, advice.matches)
        failures = [explain(key, program, exercise, f) for f in (first, *others)[:_FULL_FAILURES]]
        failures += [
            Failure(f.check.title, "This fails too.") for f in others[_FULL_FAILURES - 1 :]
        ]
        return replace(
            result,
            status=Status.TIMED_OUT if verdict.timed_out else Status.FAILED,
            failures=tuple(failures),
            hint=advice.hint,
            mistake=advice.mistake,
            behaviour=advice.behaviour,
            printed=first.printed,
            waits_for=waits_for,
        )

    def _may_search(self) -> bool:
        self._searches_left -= 1
        return self._searches_left >= 0

    def _judge(
        self, exercise: Exercise, stood_in: Collection[str], beside: Collection[str]
    ) -> Verdict:
        self.program.drop_leftovers()
        with self._timed(exercise, stood_in, beside) as run:
            return run.judge()

    @contextlib.contextmanager
    def _timed(
        self,
        exercise: Exercise,
        stood_in: Collection[str],
        beside: Collection[str],
        share: float = 1,
    ) -> Iterator[FunctionRun]:
        clock = self._budget.clock_for(exercise.name, share)
        run = FunctionRun(
            self._key, self.program, self._stand_ins, exercise, clock, stood_in, beside
        )
        yield run
        if not beside:  # That takes longer through no fault of the student's.
            self._budget.settle(run.clock)

    def _is_near_limit(self, exercise: Exercise, verdict: Verdict) -> bool:
        """The public tests make fewer calls, so their pace is carried over to the hidden ones."""
        seconds = verdict.seconds
        if not self._key.scored and not verdict.failures and seconds > 0.2:
            hidden_calls = self._key.contract.hidden_calls.get(exercise.name, 0)
            seconds = max(seconds, verdict.seconds_a_call * hidden_calls)
        limit = self._key.course.limits.seconds_for(exercise.name)
        return not verdict.timed_out and seconds > NEAR_LIMIT * limit

    def _checks(self, exercise: Exercise, verdict: Verdict | None) -> tuple[CheckResult, ...]:
        passed = verdict.passed if verdict else {}
        return tuple(
            CheckResult(c.name, c.title, c.mark.weight, c.mark.gate, passed.get(c.name))
            for c in (self._key.suite[exercise.name] if self._key.scored else ())
        )

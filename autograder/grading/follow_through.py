"""Charge a bug once: retest a function with the reference answering for earlier, failing ones."""

from collections.abc import Callable, Collection, Set

from autograder.course.model import Course, Exercise
from autograder.grading.budget import NEAR_LIMIT
from autograder.grading.result import FunctionResult
from autograder.grading.verdict import FailedExample, Verdict

# Runs a function's tests with stand-ins, and with the student's own code beside some of them.
Judge = Callable[[Collection[str], Collection[str]], Verdict]


class FollowThrough:
    def __init__(self, course: Course, scored: bool) -> None:
        self._course = course
        self._enabled = course.follow_through and scored
        self._order = [exercise.name for exercise in course.all_exercises]
        self._graded = {exercise.name for exercise in course.exercises}
        # Functions that fail unaided, each with the ones that are really to blame. An earlier
        # function that is not graded here may not cost points either.
        self._suspects: dict[str, tuple[str, ...]] = {
            name: (name,) for name in self._order if name not in self._graded
        }
        # Other assignments' modules may be absent, or too slow for this one's data.
        self._foreign = {e.name for e in course.all_exercises if e.module not in course.modules}
        self._hung: set[str] = set()
        self._crashed: set[str] = set()
        self._timed_out: set[str] = set()  # in their own tests
        # Those that the present exercise ran in a first try that ended its worker.
        self._ran_into_a_loss: Set[str] = set()

    def is_safe(self, function: str) -> bool:
        """Whether the student's own code for it can be run without risk to its caller."""
        return function not in self._foreign | self._timed_out | self._ran_into_a_loss

    def best_verdict(self, exercise: Exercise, judge: Judge) -> Verdict:
        def judged(stood_in: Collection[str], beside: Collection[str] = ()) -> Verdict:
            verdict = judge(stood_in, beside)
            if beside:
                return verdict  # Its accidents may be the grader's doing.
            if verdict.crashes:
                self._crashed.add(exercise.name)
            if verdict.timed_out:
                self._timed_out.add(exercise.name)
                # Stand-ins that did not help are given at once from now on, to bound the time.
                self._hung |= {exercise.name, *(verdict.called & verdict.stood_in)} - self._foreign
            return verdict

        self._ran_into_a_loss = set()
        earlier = self._order[: self._order.index(exercise.name)]
        suspects = self._suspects.keys() & earlier if self._enabled else set()
        # Waiting for a function that is known to hang would pay for the same time-out twice.
        hung = suspects & self._hung
        at_once = hung | (suspects & self._foreign)
        verdicts = [first := judged(at_once)]
        if first.crashes or first.timed_out:
            self._ran_into_a_loss = first.called - first.stood_in
        if first.failures and first.called & (suspects - at_once):
            verdicts.insert(0, judged(suspects))
        if self._may_miss_own_extras(exercise, aided := verdicts[0]):
            # Only those to blame are answered now, and their own code runs too where it safely can.
            blamed = suspects.intersection(self.to_blame(suspects))
            beside = blamed - self._foreign - self._hung - self._crashed
            if not (verdict := judged(blamed | at_once, beside)).timed_out:
                raised = aided.failures[0].raised
                missed_one = raised is not None and raised.kind in ("AttributeError", "KeyError")
                verdicts.insert(0 if missed_one else 1, verdict)
        worth_waiting = not (first.called & hung and any(v.timed_out for v in verdicts))
        if all(v.failures for v in verdicts) and first.called & at_once and worth_waiting:
            verdicts.append(judged(()))
        # On a tie the first is shown: the most aided, whose failures are the function's own.
        return max(verdicts, key=lambda verdict: verdict.share)

    def _may_miss_own_extras(self, exercise: Exercise, aided: Verdict) -> bool:
        """Whether it failed with stand-ins, and left time to run the student's code beside them."""
        has_time = aided.seconds < NEAR_LIMIT * self._course.limits.seconds_for(exercise.name)
        answered = aided.called & aided.stood_in - self._foreign
        ended_worker = any(failed.ended_worker for failed in aided.failures)
        return bool(aided.failures and answered) and has_time and not ended_worker

    def note(self, result: FunctionResult, verdict: Verdict | None) -> None:
        if verdict is None or verdict.failures:
            self._suspects[result.name] = (result.name,)
        elif blamed := self.to_blame(verdict.called & verdict.stood_in - self._foreign):
            self._suspects[result.name] = blamed

    def given(self, verdict: Verdict, handed_in: Collection[str]) -> tuple[str, ...]:
        """The functions to name as answered by the reference."""
        stood_in = verdict.called & verdict.stood_in
        if not verdict.failures:  # Nothing is known against another assignment's module.
            theirs = {e.name for e in self._course.all_exercises if e.module in handed_in}
            stood_in -= self._foreign & theirs
        return self.to_blame(stood_in)

    def to_blame(self, functions: Collection[str]) -> tuple[str, ...]:
        roots = {root for function in functions for root in self._suspects.get(function, ())}
        return tuple(name for name in self._order if name in roots)

    def unaided_cause(self, exercise: Exercise, failed: FailedExample, verdict: Verdict) -> str:
        """The first function that it called, that fails, and that nothing stood in for."""
        failing = set() if self._enabled else set(self.to_blame(verdict.called)) & self._graded
        if stub := failed.stub:
            failing |= {name for name in verdict.called if name.rpartition(".")[2] == stub}
        return next((name for name in self._order if name in failing - {exercise.name}), "")

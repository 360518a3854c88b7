"""Run a function's tests on edits of it, within one time limit for all that it takes."""

import time
from collections.abc import Iterable, Mapping, Set

from autograder.grading.examples import DRAW, Example, explore
from autograder.grading.function_run import FunctionRun
from autograder.grading.retrials import last_result
from autograder.grading.suite import Check
from autograder.grading.verdict import FailedExample
from autograder.protocol.values import leaves

# A step is a line that runs. Code that takes more, as a solver does, is too slow to search.
_MOST_STEPS = 2000
# An edit may take so many more than the student's own code did.
_STEP_FACTOR, _EXTRA_STEPS = 10, 2000
# Of the time limit, for one example: an edit can be stuck inside a step.
_EXAMPLE_SHARE = 1 / 8
# Inputs that are not scored, on which an edit must pass too. Tables take far longer.
_NEW_INPUTS, _NEW_TABLES = 100, 25


class OutOfTime(BaseException):
    """It must get past Hypothesis and the tests."""


class Trials:
    def __init__(self, run: FunctionRun, failed: FailedExample) -> None:
        self._run, self._started = run, time.thread_time()
        self._checks = run.answer_key.suite[run.exercise.name]
        self._failures = [failed]  # of the code itself, and of edits that got past those
        self._steps = 0

    def lines_run(self) -> Mapping[str, Set[int]]:
        """By file, in the failing example. None, unless it fails alike each time."""
        failed, results = self._failures[0], set()
        self._run.begin()
        for _ in range(2):
            self._run.program.edit(b"", _MOST_STEPS)
            if not (again := self._attempt(failed.check, failed.example)):
                return {}
            results.add((type(again.error), last_result(again)))
        self._steps, lines = self._run.program.steps_taken()
        # Random code could pass by luck, with any edit that changes its draws.
        return lines if len(results) == 1 and self._steps <= _MOST_STEPS else {}

    def failure_of(self, code: bytes, only_gate: bool = False) -> FailedExample | None:
        run = self._run
        checks = [check for check in self._checks if check.mark.gate or not only_gate]
        if not run.program.running:
            run.begin()
        run.program.edit(code, _STEP_FACTOR * self._steps + _EXTRA_STEPS)
        known = (each for each in self._failures if each.check in checks)
        if failed := next(filter(None, (self._attempt(f.check, f.example) for f in known)), None):
            return failed
        if not (failed := self._first_scored_failure(checks)):
            # Earlier edits may have left something behind, such as a cache of right answers.
            run.program.stop()
            run.begin()
            run.program.edit(code)
            failed = self._first_scored_failure(checks) or self._first_new_failure()
        if failed and not failed.ended_worker:
            self._failures.append(failed)
        return failed

    def _first_scored_failure(self, checks: Iterable[Check]) -> FailedExample | None:
        for check in checks:
            self._run.begin()  # This also lifts the limit on steps.
            if failed := self._first_failure(check, self._run.answer_key.examples_of(check)):
                return failed
        return None

    def _first_new_failure(self) -> FailedExample | None:
        """One of hundreds of edits can fit the scored examples by chance."""
        for gate in (check for check in self._checks if check.mark.gate):
            if failed := self._first_failure(gate, self._drawn(gate)):
                return failed
        return None

    def _drawn(self, check: Check) -> list[Example]:
        examples: list[Example] = []

        def keep(example: Example) -> bool:
            examples.append(example)
            self._require_time()
            return True

        given = leaves([each.call.arguments for each in self._failures[0].calls])
        count = _NEW_TABLES if any(hasattr(type(v), "iloc") for v in given) else _NEW_INPUTS
        explore(check, self._run.answer_key.course.seed + 1, count, DRAW, keep)
        return examples

    def _first_failure(self, check: Check, examples: Iterable[Example]) -> FailedExample | None:
        return next(filter(None, (self._attempt(check, each) for each in examples)), None)

    def _attempt(self, check: Check, example: Example) -> FailedExample | None:
        self._require_time()
        self._run.clock.limit_call(_EXAMPLE_SHARE * self._run.clock.limit)
        return self._run.attempt(check, example)

    def _require_time(self) -> None:
        """The grader's own time counts too, since each attempt may run the reference."""
        run = self._run
        spent = run.clock.spent + run.program.loading_seconds + time.thread_time() - self._started
        if spent > run.clock.limit:
            raise OutOfTime

"""No score is given until the reference has earned full marks by the path that students take."""

import contextlib
import dataclasses

from autograder.errors import CourseError
from autograder.grading.answer_key import AnswerKey
from autograder.grading.examples import quiet_arithmetic
from autograder.grading.explain import explain, explain_absence
from autograder.grading.function_run import FunctionRun
from autograder.grading.rules import breaches
from autograder.grading.stand_ins import StandIns
from autograder.grading.verdict import FailedExample
from autograder.sandbox.clock import Clock
from autograder.sandbox.host import Host
from autograder.sandbox.program import Program


def prove(key: AnswerKey, host: Host | None = None) -> None:
    """Raises CourseError with the place and the cure. The tests already pass in-process."""
    course, sources = key.course, key.reference_sources
    assert sources
    key = dataclasses.replace(key, shrinks=False)
    with contextlib.ExitStack() as stack:
        host = host or stack.enter_context(contextlib.closing(Host(course)))
        program = Program(host, course, sources)
        stack.callback(program.stop)
        stack.enter_context(quiet_arithmetic())
        for exercise in course.exercises:
            for breach in breaches(course, sources, exercise):
                raise CourseError(
                    f"{course.reference}: the reference breaks [rules] in course.toml, so nobody "
                    f"was graded.\n{breach}\nRewrite it, or relax the rule."
                )
            program.drop_leftovers()
            loaded = program.load(exercise.module)
            if exercise.name not in loaded.defined:
                absence = explain_absence(key, program, exercise, loaded)
                raise CourseError(f"{course.reference}: {absence.reason}\n{absence.trace}".strip())
            clock = Clock(course.limits.seconds_for(exercise.name))
            run = FunctionRun(key, program, StandIns(key, host, program), exercise, clock)
            for failed in run.judge().failures:
                failure = explain(key, program, exercise, failed)
                raise CourseError(
                    f"{failed.check.where}: {failed.check.name} passes in plain pytest, but not "
                    "when the reference runs as students' code does, in a process of its own. So "
                    f"nobody was graded.\n{failure.reason}\n{failure.trace}".rstrip()
                    + f"\n{_cure(failed)}"
                )


def _cure(failed: FailedExample) -> str:
    text = failed.raised.text if failed.raised else str(failed.error)
    if failed.timed_out:
        return "Raise limits.seconds or [limits.function_seconds] in course.toml."
    if "memory" in text.lower():
        return "Raise limits.memory_mb in course.toml."
    if "far too many" in text:
        return "Raise limits.max_values in course.toml."
    if "cannot be imported here" in text:
        return "List that package under [imports] in course.toml, or do without it."
    if isinstance(failed.error, OSError):
        return "Put the file in assignments/data/, and open it as data/NAME."
    return (
        "Arguments, results and attributes cross as copies, exceptions as their nearest built-in "
        "class, and objects as handles, which isinstance and type do not see through. Test values. "
        "A set of text has another order in each process, so sort what is made from one."
    )

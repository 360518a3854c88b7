"""The audit from start to end."""

from collections.abc import Sequence

from autograder.audit.job import Finding
from autograder.audit.memory import Memory
from autograder.audit.plan import chosen_exercises, make_plan
from autograder.audit.pool import run_jobs
from autograder.audit.report import Report, make_report
from autograder.batch.progress import with_progress
from autograder.config import Course
from autograder.errors import CourseError


def audit(
    course: Course,
    names: Sequence[str] = (),
    *,
    seeds: int = 1,
    mutate: bool = True,
    fresh: bool = False,
    cores: int | None = None,
) -> Report:
    """Audit the assignment, or only the functions and modules that `names` lists."""
    exercises = chosen_exercises(course, names)
    try:
        plan = make_plan(course, exercises, seeds, mutate)
        memory = Memory(plan.exam)
    except CourseError as error:
        return Report({Finding("", str(error)): ()})
    recalled = [(job, None if fresh else memory.recall(job)) for job in plan.jobs]
    done = [(job, outcome) for job, outcome in recalled if outcome]
    waiting = [job for job, outcome in recalled if not outcome]
    for job, outcome in with_progress(run_jobs(plan.exam, waiting, cores), len(waiting)):
        memory.keep(job, outcome)
        done.append((job, outcome))
    return make_report(plan, done, reused=len(done) - len(waiting))

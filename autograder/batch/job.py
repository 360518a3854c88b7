"""What a grading process does: it keeps one Grader warm, and turns each job into a Result."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from autograder.common.processes import JobLost
from autograder.common.service import describe
from autograder.course.model import Course
from autograder.grading.budget import LIKENESS_SHARE, MOST_SEARCHES
from autograder.grading.result import Result
from autograder.submissions.submission import Submission

Work = Submission | str  # or why it cannot be read
# A function may also run twice for follow-through, for a hint, and again after a crash.
_RUNS_A_FUNCTION = 5
_SPARE_SECONDS = 30


@dataclass(frozen=True)
class Setup:
    """What a grading process needs once, before its first job."""

    course: Course
    recording: bytes
    protect: tuple[Path, ...]
    require_isolation: bool
    hang_seconds: float


def hang_seconds(course: Course) -> float:
    """More than any submission can take within the course's limits."""
    limits = course.limits
    allowed = sum(limits.seconds_for(exercise.name) for exercise in course.exercises)
    allowed += limits.import_seconds * len(course.modules)
    searches = MOST_SEARCHES * (1 + LIKENESS_SHARE) * limits.seconds
    return _RUNS_A_FUNCTION * allowed + searches + _SPARE_SECONDS


@contextmanager
def grading(setup: Setup) -> Iterator[Callable[[Work], Result]]:
    # The coordinator only names this function, and is spared pytest and Hypothesis.
    from autograder.grading.grader import Grader, unreadable_result

    course = setup.course
    with Grader(course, setup.recording, setup.protect, setup.require_isolation) as grader:
        isolation = grader.isolation

        def grade(work: Work) -> Result:
            try:
                if isinstance(work, str):
                    return unreadable_result(course, work, isolation)
                return grader.grade(work)
            except Exception as error:
                raise JobLost(describe(error)) from None

        yield grade

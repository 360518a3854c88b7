"""The errors that reach a user, each with its exit status."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


class AutograderError(Exception):
    """A problem that is reported as one message, without a traceback."""

    exit_status = 3


class InputError(AutograderError):
    """Wrong usage, or input that cannot be read."""

    exit_status = 2


class GraderFault(AutograderError):
    """A fault of the grader or its host. It is never a student's zero."""


class CourseError(GraderFault):
    """A mistake in a course's tests, reference or catalogue."""


class DiskFault(InputError):
    """The grader's machine could not read a file. The student is not to blame, so it is no zero."""


def disk_fault(path: object, error: OSError) -> DiskFault:
    return DiskFault(f"Cannot read {path}: {error.strerror}.")


class UnreadableSubmission(InputError):
    """Files with nothing to grade. The message tells the student what to hand in."""


def course_error(error: BaseException, place: Path, context: str = "") -> CourseError:
    """Name the last line under `place`, a file or a folder, that `error` passed through."""
    lines = [(f.filename, f.lineno) for f in traceback.extract_tb(error.__traceback__)]
    if isinstance(error, SyntaxError) and error.filename:
        lines.append((error.filename, error.lineno))
    ours = [
        f"{file}, line {line}"
        for file, line in lines
        if Path(file).is_relative_to(place) and "site-packages" not in file[len(str(place)) :]
    ]
    said = error.msg if isinstance(error, SyntaxError) else error
    return CourseError(f"{ours[-1] if ours else place}: {context}{type(error).__name__}: {said}")


@contextmanager
def blame(place: Path, context: str = "") -> Iterator[None]:
    """Report an exception from the course's own code as the course's mistake."""
    try:
        yield
    except AutograderError:
        raise
    except Exception as error:
        raise course_error(error, place, context) from None

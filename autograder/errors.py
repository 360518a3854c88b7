"""The errors that reach a user, each with its exit status."""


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


class UnreadableSubmission(InputError):
    """Files with nothing to grade. The message tells the student what to hand in."""

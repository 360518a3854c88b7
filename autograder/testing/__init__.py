"""What a course's tests import."""

from autograder.testing.compare import assert_close, assert_equal
from autograder.testing.formula import Formula
from autograder.testing.marks import checks
from autograder.testing.student import last_call

__all__ = ["Formula", "assert_close", "assert_equal", "checks", "last_call"]

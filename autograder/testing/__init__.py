"""What a course's tests import."""

from autograder.protocol.formula import Formula
from autograder.testing.comparisons import assert_close, assert_equal
from autograder.testing.distributions import assert_distribution, assert_same_distribution
from autograder.testing.marks import checks
from autograder.testing.matching import matches_reference
from autograder.testing.strategies import (
    frames,
    generators,
    graphs,
    labels,
    matrices,
    regression_problems,
    series,
    vectors,
)
from autograder.testing.student import last_call

__all__ = [
    "Formula",
    "assert_close",
    "assert_distribution",
    "assert_equal",
    "assert_same_distribution",
    "checks",
    "frames",
    "generators",
    "graphs",
    "labels",
    "last_call",
    "matches_reference",
    "matrices",
    "regression_problems",
    "series",
    "vectors",
]

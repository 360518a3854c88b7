"""Hints for random code, whose results cannot be held against the reference's one by one."""

import pytest

from autograder.grading.grader import Grader
from autograder.submissions.submission import Submission

TOML = "[modules.work]\nnoise = 1\n[imports]\nnumpy = []\n[limits]\nexamples = 5\n"
CODE = "def noise(n, mean, variance, rng):\n    return {}\n"
TESTS = """
@checks("noise")
@given(mean=st.floats(2, 3), variance=st.floats(4, 9), rng=generators())
def test_noise(student, reference, mean, variance, rng):
    draws = student.noise(5000, mean, variance=variance, rng=rng)
    assert_same_distribution(draws, reference.noise(5000, mean, variance, rng))
"""


@pytest.fixture(scope="module")
def grader(write_course):
    reference = CODE.format("mean + variance**0.5 * rng.standard_normal(n)[::-1]")
    with Grader(write_course(TOML, reference, TESTS)) as grader:
        yield grader


@pytest.mark.parametrize(
    ("draws", "said"),
    [
        ("rng.normal(mean, variance, n)", "given √variance in place of variance"),
        ("variance**0.5 * rng.normal(size=n) - mean", "given -mean in place of mean"),
        ("mean + rng.exponential(variance**0.5, n)", ""),
    ],
)
def test_the_value_with_which_it_would_pass_is_named(grader, draws, said):
    (function,) = grader.grade(Submission.of({"work": CODE.format(draws)})).functions
    assert function.earned == 0
    assert said in function.hint and ("in place of" in function.hint) == bool(said)

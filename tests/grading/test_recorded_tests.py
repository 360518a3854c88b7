"""The handout's tests record what a gate did, though the gate goes on to change those values."""

import pytest

from autograder.common.folders import write_folder
from autograder.grading.grader import Grader
from autograder.grading.marking import mark
from autograder.grading.public import public_key
from autograder.grading.result import Status
from autograder.release.public_tests import public_test_files
from autograder.submissions.submission import Submission

TOML = """
[modules.work]
"Tally.add" = 1
total = 1
distinct = 1
push = 1
[imports]
numpy = []
[limits]
examples = 5
"""
REFERENCE = """
from collections import Counter

class Tally:
    def __init__(self):
        self.counts = Counter()

    def add(self, number):
        self.counts[number] += 1

def total(numbers):
    return sum(numbers)

def distinct(numbers):
    return list(dict.fromkeys(numbers))

def push(stack, number):
    stack.append(number)
"""
TESTS = """
lists = st.lists(st.integers(1, 99), min_size=4, max_size=6)

@checks("Tally.add")
@given(numbers=lists)
def test_the_reference_changes_what_was_expected(student, reference, numbers):
    mine, right = student.Tally(), reference.Tally()
    for number in numbers:
        mine.add(number)
        right.add(number)
        assert_equal(mine.counts, right.counts)

@checks("total")
@given(numbers=lists)
def test_an_argument_grows_between_calls(student, numbers):
    so_far = []
    for number in numbers:
        so_far.append(number)
        assert_equal(student.total(so_far), sum(so_far))

@checks("distinct")
@given(numbers=lists)
def test_a_result_is_sorted_in_place(student, numbers):
    found = student.distinct(numbers)
    found.sort()
    assert_equal(found, sorted(set(numbers)))

@checks("push", changes=["stack"])
@given(numbers=lists)
def test_later_calls_change_an_argument(student, numbers):
    stack = []
    for number in numbers:
        student.push(stack, number)
    assert_equal(stack, numbers)
"""


@pytest.fixture(scope="module")
def failing_check(write_course, tmp_path_factory):
    def failing(source):
        result = mark(public, grader.host, Submission.of({"work": source}))
        return [f.name for f in result.functions if f.status is not Status.PASSED]

    with Grader(write_course(TOML, REFERENCE, TESTS)) as grader:
        folder = tmp_path_factory.mktemp("handout") / "public_tests"
        write_folder(folder, public_test_files(grader.answer_key))
        public = public_key(grader.answer_key.course, folder)
        yield failing


def test_the_reference_passes(failing_check):
    assert failing_check(REFERENCE) == []


def test_wrong_work_still_fails(failing_check):
    wrong = REFERENCE.replace("+= 1", "+= 2").replace("sum(numbers)", "numbers[-1]")
    wrong = wrong.replace("append(number)", "insert(0, number)")
    assert failing_check(wrong) == ["Tally.add", "total", "push"]

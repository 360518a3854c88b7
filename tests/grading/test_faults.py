"""A fault of the course or the machine never costs a student."""

import os
import signal

import numpy as np
import pytest

from autograder.course.config import load_course
from autograder.errors import CourseError, GraderFault
from autograder.grading.grader import Grader, grade_path
from autograder.grading.recording import hidden_key, recording_for
from autograder.release.public_tests import public_test_files
from autograder.sandbox.pipe import Pipe
from autograder.submissions.submission import Submission
from autograder.testing import seeding

TOML = "[modules.work]\nf = 1\n[imports]\nnumpy = []\n[limits]\nseconds = 0.5\nexamples = 3\n"
TEST = '@checks("f")\ndef test_f(student):\n    {}\n'.format


@pytest.mark.parametrize(
    ("body", "test", "said"),
    [
        ("return 1", "student.f(object())", "line 5: the test passes a 'object' object to f"),
        ("import scipy; return 1", "student.f(1)", r"line 5: .*under \[imports\]"),
        ("import time; time.sleep(0.7)", "student.f(1)", "line 5: .*Raise limits.seconds"),
        ("return bytearray(3 << 27)[0]", "student.f(1)", "line 5: .*Raise limits.memory_mb"),
        ("return range(10**7)", "student.f(1)", "line 7: .*Raise limits.max_values"),
        ("x[0] = 2", "student.f([1])", r"line 7: .*changed its argument x.*changes="),
        ("return 1 / 0", "student.f(1)", r"line 7: .*ZeroDivision.*work.py, line 2"),
        ("return 1", "student.f(y=1)", "line 7: .*unexpected keyword argument 'y'"),
    ],
)
def test_what_the_reference_cannot_pass_stops_grading(write_course, body, test, said):
    course = write_course(TOML, f"def f(x):\n    {body}\n", TEST(test))
    with pytest.raises(CourseError, match=rf"(?s)test_work\.py, {said}"):
        recording_for(course)


def test_live_grading_needs_the_proof_too(write_course):
    course = write_course(TOML, "def f(x):\n    import scipy\n", TEST("student.f(1)"))
    with pytest.raises(CourseError, match="nobody was graded"):
        Grader(course, live=True)


def test_a_test_may_pass_a_generator_or_a_nan(write_course):
    test = TEST("assert student.f(np.random.default_rng(0)) > 0; student.f(float('nan'))")
    reference = "def f(x):\n    return x.random() if hasattr(x, 'random') else x\n"
    with Grader(write_course(TOML, reference, test)) as grader:
        assert grader.grade(Submission.of({"work": reference})).score == 1


@pytest.fixture
def kill_at(monkeypatch):
    """Kill the worker from outside just before the messages with these numbers go to one."""

    def arrange(numbers):
        send, sent = Pipe.send, []

        def killing(pipe, body):
            sent.append(body)
            if len(sent) in numbers:
                os.kill(pipe._watched.pid, signal.SIGKILL)
            send(pipe, body)

        monkeypatch.setattr(Pipe, "send", killing)

    return arrange


@pytest.mark.parametrize("numbers", [{1}, {2}, {3}, {4}, {2, 4}, {9, 20}, {30, 50, 70}, {60}, {95}])
def test_a_kill_from_outside_costs_nothing(starter_grader, grade, scaling, kill_at, numbers):
    assert starter_grader.isolation
    kill_at(numbers)
    result = grade(scaling(center="return x", spread="return np.sqrt(np.mean(center(x) ** 2))"))
    assert (result.score, result.warnings) == (7, ())


def test_a_machine_that_keeps_killing_is_a_fault(starter_grader, grade, scaling, kill_at):
    assert starter_grader.isolation
    kill_at({5, 12, 20, 29, 39, 50, 62, 75})
    with pytest.raises(GraderFault, match="keeps killing"):
        grade(scaling())


def test_a_function_near_its_limit_is_flagged(starter_grader, grade_with, scaling):
    slow = scaling(top="import time\nwaits = [0.9]", center="if waits: time.sleep(waits.pop())")
    result = grade_with(starter_grader, {"scaling": slow}, limits={"seconds": 1.4})
    assert [(f.earned, f.near_limit) for f in result.functions] == [
        (3, True),
        (3, False),
        (4, False),
    ]


def test_imports_are_read_from_the_syntax_tree(builtin_grader):
    def preload(code):
        return builtin_grader.host.preload_for(Submission.of({"m": code}).sources.values())

    assert "scipy.linalg" in preload("import numpy as np,scipy.linalg")
    assert "scipy.linalg" not in preload("# import scipy")


def test_a_hypothesis_that_ignores_the_settings_is_refused(monkeypatch):
    monkeypatch.setattr(seeding, "configure", lambda *_: None)
    with pytest.raises(GraderFault, match="cannot be seeded"):
        seeding.require_known_internals.__wrapped__()


def test_hidden_data_is_stored_once_and_never_given_out(write_course):
    tests = """
    from pathlib import Path
    SECRET = np.loadtxt(Path(__file__).with_name("secret.txt"))
    test_f = matches_reference("f", x=SECRET, k=st.integers(1, 99))
    """
    numbers = "\n".join(str(0.123 + n) for n in range(1000))
    toml = TOML.replace("examples = 3", "examples = 20")
    files = {"tests/hidden/secret.txt": numbers}
    course = write_course(toml, "def f(x, k):\n    return x[k]\n", tests, files)
    assert 8000 < len(recording_for(course)) < 10_000
    given_out = b"".join(public_test_files(hidden_key(course)).values())
    assert b"7.123" not in given_out and np.float64(7.123).tobytes() not in given_out


@pytest.mark.parametrize("name", ["[ML] week 3", "a::b", "100% #1 'é\" $HOME"])
def test_a_course_may_lie_in_any_folder(starter_copy, name):
    course = load_course(starter_copy.rename(starter_copy.with_name(name)))
    assert grade_path(course.reference, course).score == 10


def test_assume_in_a_test_is_refused_with_its_cure(write_course):
    tests = """
    from hypothesis import assume

    @checks("half")
    @given(n=st.integers(0, 3))
    def test_half(student, n):
        assume(n % 2 == 0)
        assert 2 * student.half(n) == n
    """
    course = write_course("[modules.work]\nhalf = 1", "def half(n):\n    return n // 2", tests)
    with pytest.raises(CourseError, match=r"Move the assume\(\) into the strategy"):
        Grader(course)


@pytest.mark.parametrize("change", ["box.items.append(1)", "box.sizes[0] = 1"])
def test_a_change_to_the_copy_of_an_attribute_is_refused_with_its_cure(write_course, change):
    reference = """
    import numpy as np

    class Box:
        def __init__(self):
            self.items, self.sizes = [], np.zeros(1)

        def total(self):
            return len(self.items) + self.sizes.sum()
    """
    tests = f"""
    @checks("Box.total")
    def test_total(student):
        box = student.Box()
        {change}
        assert box.total() == 1
    """
    course = write_course('[modules.work]\n"Box.total" = 1', reference, tests)
    with pytest.raises(CourseError, match=rf"changes \.{change[4:9]} in place, but that is a copy"):
        Grader(course)

"""An instructor's mistake is named with its place, and is never a student's zero."""

from fractions import Fraction

import pytest

from autograder.course.config import load_course
from autograder.course.digests import recording_key
from autograder.errors import CourseError, InputError
from autograder.grading.grader import Grader
from autograder.grading.recording import hidden_key, recording_for, sources_in
from autograder.grading.suite import load_hidden_suite
from autograder.submissions.submission import Submission

HEADER = """import numpy as np
import pytest
from hypothesis import given, strategies as st
from autograder.testing import assert_close, checks
"""


def edit(course, old, new):
    path = course / "assignments" / "course.toml"
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def add_test(course, code):
    (course / "tests" / "hidden" / "test_more.py").write_text(HEADER + code)


def earned(root, **replaced):
    course = load_course(root)
    source = sources_in(course.reference).texts["scaling"]
    source += "".join(f"\n{name} = {code}" for name, code in replaced.items())
    with Grader(course) as grader:
        return {
            f.name: f.earned for f in grader.grade(Submission.of({"scaling": source})).functions
        }


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("seed = 1", "sead = 1", "sead is not known; did you mean seed"),
        ("seed = 1", 'seed = "1"', "seed must be a whole number"),
        ("seed = 1", "seed = ", "line 3"),
        ("format = 1", "format = 2", "needs a newer autograder"),
        ("center = 3", "center = -3", "modules.scaling.center must be above 0"),
        ("seconds = 4", "seconds = nan", "limits.seconds must be above 0"),
        ("after_published", "later", "feedback.visibility must be one of"),
        ("[imports]", '[assignments]\none = ["x"]\n[imports]', "assignments.one must list"),
        ("[imports]", "[late]\ndue = 2027-01-01T10:00:00\n[imports]", "late.due needs its time"),
    ],
)
def test_a_mistake_in_course_toml_names_its_key(starter_copy, old, new, message):
    edit(starter_copy, old, new)
    with pytest.raises(InputError, match=rf"course\.toml: .*{message}"):
        load_course(starter_copy)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_course_toml_as_windows_saves_it(starter_copy, encoding):
    path = starter_copy / "assignments" / "course.toml"
    path.write_text(path.read_text(), encoding, newline="\r\n")
    assert load_course(starter_copy).points == 10


TEST = '@checks("{}")\n{}def test_it(student{}):\n    "Title."\n    {}\n'.format


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("def broken(:\n", r"line 5: SyntaxError"),
        ("def test_it(student):\n    pass\n", r"line 5: test_it needs @checks"),
        (TEST("centre", "", "", "pass"), r"line 5: course.toml has no function centre"),
        (TEST("center", "", "", "pass"), r"line 5: test_it never calls center"),
        (TEST("center", "", "", "undefined"), r"line 8: .*NameError"),
        (TEST("center", "", "", "student.spread(1)"), r"line 5: .*may not call student.spread"),
        (TEST("center", "", "", "assert student.center(np.ones(1))"), r"line 8: .*the reference"),
        (TEST("center", "@given(x=st.data())\n", ", x", "pass"), r"line 5: .*cannot be recorded"),
        (TEST("center", "@given(x=st.integers(3, 1))\n", ", x", "pass"), r".*InvalidArgument"),
        (TEST("center", "", ", nobody", "pass"), r".*test_it: no fixture nobody"),
    ],
)
def test_a_mistake_in_a_test_names_its_line(starter_copy, code, message):
    add_test(starter_copy, code)
    with pytest.raises(CourseError, match=rf"test_more\.py,? ?{message}"):
        hidden_key(load_course(starter_copy))


def test_each_function_needs_one_gate(starter_copy):
    add_test(starter_copy, TEST("center", "", "", "pass").replace('")', '", gate=True)', 1))
    with pytest.raises(CourseError, match="center needs exactly one test marked gate"):
        hidden_key(load_course(starter_copy))


def test_fixtures_classes_and_skips_work_as_in_pytest(starter_copy):
    code = """
@pytest.fixture
def marked():
    return np.array([1234.0, 1236.0])

class TestMore:
    @checks("center", weight=3)
    @pytest.mark.parametrize("scale", [1, 2])
    @given(shift=st.integers(0, 0))
    def test_marked(self, student, marked, scale, shift):
        "Title."
        assert_close(student.center(marked * scale + shift), [-scale, scale])

@checks("center")
@pytest.mark.skip
def test_skipped(student):
    "Title."
    assert False
"""
    add_test(starter_copy, code)
    wrong_in_one_case = "lambda x: x - x.mean() + (x[0] == 2468)"
    assert earned(starter_copy, center=wrong_in_one_case)["center"] == Fraction(3, 2)


def test_a_dropped_test_gives_its_share_to_the_others(starter_copy):
    truncating = "lambda x: (x - x.mean()).astype(x.dtype)"
    assert earned(starter_copy, center=truncating)["center"] == 2
    edit(starter_copy, "seed = 1", 'seed = 1\ndrop = ["test_center_of_integers"]')
    assert earned(starter_copy, center=truncating)["center"] == 3


def test_a_dropped_function_leaves_the_total_and_costs_nothing(starter_copy):
    edit(starter_copy, "seed = 1", 'seed = 1\ndrop = ["scaling.spread"]')
    assert earned(starter_copy, spread="lambda x: 1") == {"center": 3, "standardize": 4}


@pytest.mark.parametrize(
    ("name", "message"),
    [("test_typo", "no test or function test_typo"), ("test_center_values", ".*a gate")],
)
def test_dropping_a_gate_or_an_unknown_name_is_refused(starter_copy, name, message):
    edit(starter_copy, "seed = 1", f'seed = 1\ndrop = ["{name}"]')
    with pytest.raises(InputError, match=f"drop names {message}"):
        hidden_key(load_course(starter_copy))


def test_a_damaged_cache_is_recorded_again(starter_copy, tmp_path, monkeypatch):
    monkeypatch.setenv("AUTOGRADER_CACHE", str(tmp_path / "cache"))
    course = load_course(starter_copy)
    recording = recording_for(course)
    stored = tmp_path / "cache" / "recordings" / recording_key(course)
    stored.write_bytes(stored.read_bytes()[:-1] + b"?")
    assert recording_for(course) == recording


def test_a_short_test_beside_a_gate_is_one_of_an_edge(starter_copy):
    code = """
from autograder.testing import matches_reference
test_center_one_value = matches_reference("center", x=np.ones(1))
test_ties = checks("center", weight=0.25)(matches_reference("center", x=np.ones(3)))
"""
    add_test(starter_copy, code)
    gate, *others = hidden_key(load_course(starter_copy)).suite["center"]
    assert gate.path.name != "test_more.py" and not any(each.mark.gate for each in others)
    assert {each.title: each.mark.weight for each in others if each.mark.is_short} == {
        "center does what its docstring says: one value.": 1,
        "center does what its docstring says: ties.": 0.25,
    }


SHORT = "matches_reference('center', x=np.ones(2))"


@pytest.mark.parametrize(
    ("tests", "gate"),
    [
        (f"test_edge = {SHORT}\ntest_center = checks('center', 3)({SHORT})", "test_center"),
        (f"test_center = {SHORT}\ntest_all = checks('center', gate=True)({SHORT})", "test_all"),
        (f"test_edge = {SHORT}\n@checks('center')\ndef test_center(student): ...", "test_center"),
        (f"test_a = {SHORT}\ntest_b = {SHORT}", ""),
    ],
)
def test_the_order_of_short_tests_does_not_choose_the_gate(starter_copy, tests, gate):
    path = starter_copy / "tests" / "hidden" / "test_scaling.py"
    path.write_text(path.read_text().replace('"center", weight=2, gate=True', '"center"'))
    add_test(starter_copy, f"from autograder.testing import matches_reference\n{tests}")
    if gate:
        checks = load_hidden_suite(load_course(starter_copy))["center"]
        assert [check.name for check in checks if check.mark.gate] == [gate]
    else:
        with pytest.raises(CourseError, match="Name the one on ordinary inputs test_center,"):
            load_hidden_suite(load_course(starter_copy))


def test_an_example_that_fails_the_reference_is_shown(starter_copy):
    code = "from autograder.testing import matches_reference\n"
    add_test(
        starter_copy,
        code + 'test_it = matches_reference("center", x=(np.ones((2, 3)), [[None] * 3] * 2))',
    )
    with pytest.raises(
        CourseError, match=r"The example has x=\(<ndarray of shape \(2, 3\)>, \[\[None"
    ):
        hidden_key(load_course(starter_copy))

"""Partial credit, rules of method and hints, through real workers, on a course with no contract."""

import dataclasses
from fractions import Fraction

import pytest

from autograder.audit.run import audit
from autograder.catalogue import diagnosis
from autograder.common.folders import write_folder
from autograder.course.config import load_course
from autograder.errors import CourseError
from autograder.grading.grader import Grader
from autograder.grading.marking import mark
from autograder.grading.public import public_key
from autograder.grading.result import Status
from autograder.release.public_tests import public_test_files
from autograder.submissions.submission import Submission

TOML = """
title = "Credit"
partial_credit = true
[modules.work]
shrink = 4
energy = 4
"Scaler.fit" = 4
totals = 4
[assignments]
all = ["shrink", "energy"]
lab = ["Scaler.fit", "totals"]
both = ["work"]
[imports]
numpy = []
pandas = []
[limits]
examples = 8
[rules]
energy = { loops = false, cost = 0.5 }
"""
REFERENCE = """
import numpy as np

def shrink(x, lam):
    if lam < 0:
        raise ValueError
    return x / (1 + lam) + lam

def energy(x):
    return float(np.mean(x**2))

class Scaler:
    def __init__(self, unit):
        self.unit = unit

    def fit(self, X):
        'Sets `centre`.'
        self.centre = X.mean(axis=0) / self.unit
        return self

def totals(table):
    return table.groupby("group")["x"].sum()
"""
TESTS = '''
import pytest
from hypothesis import strategies as st
from autograder.testing import checks, frames, matches_reference, matrices, vectors

sizes = st.integers(2, 90).map(lambda n: n / 7)
test_shrink = matches_reference("shrink", x=vectors(), lam=sizes)
test_energy = matches_reference("energy", x=vectors())
test_fit = matches_reference("Scaler.fit", X=matrices(), unit=sizes)
test_totals = matches_reference("totals", table=frames())

@checks("shrink")
def test_refusal(student):
    """A negative lam is refused."""
    with pytest.raises(ValueError):
        student.shrink(1.0, -2)
'''
MISTAKES = """
import numpy as np
from work import Scaler, energy, shrink
from autograder.catalogue import diagnosis, mistake

@mistake("shrink", "You forget the shift.", credit=0.4)
def unshifted(x, lam):
    return shrink(x, lam) - lam

def too_far(result, x, lam):
    return np.allclose(result, shrink(x, lam) + 0.35 * lam, rtol=0, atol=0.2 * lam)

@mistake("shrink", "You shift too far.", credit=0.5, accepts=too_far)
def overshifted(x, lam):
    return shrink(x, lam) + 0.5 * lam

@diagnosis("energy", "Close, but not converged.", credit=0.6)
def nearly(result, x):
    return abs(result / energy(x) - 1) < 0.01

@diagnosis("energy", "Check the powers.", rough=True)
def any_number(result, x):
    return np.isfinite(result)

@mistake("Scaler.fit", "You take the median.", credit=0.5)
def by_median(self, X):
    return Scaler.fit(self, np.median(X, axis=0)[None])
"""
PROBES = """
from autograder.catalogue import probes

@probes("shrink")
def shrink_probes(rng):
    yield from [(rng.normal(size=2), 0.5), (rng.normal(size=3), 3.0), (rng.normal(size=2), -1)]
"""
FILES = {
    "assignments/course.toml": TOML,
    "reference/work.py": REFERENCE,
    "reference/mistakes/work.py": MISTAKES,
    "reference/probes/work.py": PROBES,
    "tests/hidden/test_work.py": TESTS,
}
SHRINK, ENERGY = "x / (1 + lam) + lam", "float(np.mean(x**2))"
CENTRE, TOTALS = "X.mean(axis=0) / self.unit", '["x"].sum()'


def written(folder, old="", new=""):
    write_folder(folder, {name: text.replace(old, new).encode() for name, text in FILES.items()})
    return folder


@pytest.fixture(scope="module")
def grader(tmp_path_factory):
    with Grader(load_course(written(tmp_path_factory.mktemp("course")), "both")) as grader:
        grader.answer_key = dataclasses.replace(grader.answer_key, shrinks=False)
        yield grader


def graded(grader, name, *edits, key=None):
    key, code = key or grader.answer_key, REFERENCE
    for old, new in zip(edits[::2], edits[1::2], strict=True):
        assert old in code
        code = code.replace(old, new)
    exercises = [e for e in key.course.exercises if e.name == name]
    return mark(key, grader.host, Submission.of({"work": code}), exercises).functions[0]


@pytest.mark.parametrize(
    ("name", "old", "new", "earned", "why"),
    [
        ("shrink", SHRINK, f"np.reshape({SHRINK}, (-1, 1))", 3, "has the wrong shape"),
        ("shrink", f"return {SHRINK}", "x /= 1 + lam; return x + lam", 3, "changes an argument"),
        ("energy", ENERGY, f"np.array([{ENERGY}])", 3, "costs 25%"),
        ("Scaler.fit", CENTRE, f"({CENTRE})[None]", 3, "wrong shape"),
        ("totals", TOTALS, '[["x"]].sum()', 3, "wrong shape"),
        ("shrink", SHRINK, "x / (1 + lam)", 1.6, "like a known mistake, which earns 40%"),
        ("shrink", SHRINK, "(x / (1 + lam))[:, None]", 1.2, "Besides, it has the wrong shape"),
        ("Scaler.fit", "X.mean(axis=0)", "np.median(X, 0)", 2, "known mistake"),
        ("energy", ENERGY, f"{ENERGY} * 0.999", 2.4, "of a known kind"),
        ("energy", ENERGY, f"np.array([[{ENERGY} * 0.999]])", 1.8, "Besides, it has the wrong"),
        ("shrink", SHRINK, "x / (1 + lam) + 1.2 * lam", 2, "known mistake, which earns 50%"),
        ("shrink", SHRINK, "(x / (1 + lam) + 1.5 * lam)[None]", 1.5, "Besides, it has the wrong"),
        # Each of these is like a mistake on the probes only, or is wrong in any form.
        ("shrink", SHRINK, "x / (1 + lam) if len(x) < 4 else x", 0, ""),
        ("shrink", SHRINK, "np.zeros((len(x), 1))", 0, ""),
        ("shrink", f"return {SHRINK}", "x *= 2; return x", 0, ""),
        ("energy", ENERGY, f"[{ENERGY}] * 2", 0, ""),
        ("energy", ENERGY, "[]", 0, ""),
    ],
)
def test_credit(grader, name, old, new, earned, why):
    result = graded(grader, name, old, new)
    assert (result.status, result.earned) == (Status.FAILED, Fraction(str(earned)))
    assert why in result.credit and bool(result.credit) == bool(earned)
    assert result.tested == (0 if earned else None)


@pytest.mark.parametrize(("elsewhere", "earned"), [("", 1.6), (" + (len(x) > 3)", 0)])
def test_a_mistakes_own_replies_are_not_judged_again(grader, monkeypatch, elsewhere, earned):
    edit = SHRINK, f"{SHRINK} - lam{elsewhere}"
    judged = graded(
        grader, "shrink", *edit, key=dataclasses.replace(grader.answer_key, known_calls={})
    )
    assert float(judged.earned) == earned
    monkeypatch.setattr("autograder.grading.credit.behaves_like", lambda *_: False)
    assert graded(grader, "shrink", *edit) == judged


def test_a_wrong_form_earns_a_share_of_what_its_values_earn(grader):
    result = graded(grader, "shrink", SHRINK, f"np.c_[{SHRINK}]", "lam < 0", "False")
    assert result.earned == 4 * Fraction(1, 2) * Fraction(3, 4)


def test_there_is_no_credit_unless_the_course_gives_it(grader):
    course = dataclasses.replace(grader.answer_key.course, partial_credit=False)
    key = dataclasses.replace(grader.answer_key, course=course)
    result = graded(grader, "shrink", SHRINK, "x / (1 + lam)", key=key)
    assert (result.earned, result.credit, result.mistake) == (0, "", "unshifted")


@pytest.mark.parametrize(("factor", "earned", "tested"), [(1, 2, 4), (0.999, 0.4, 0), (2, 0, None)])
def test_a_breach_costs_its_share(grader, factor, earned, tested):
    result = graded(grader, "energy", ENERGY, f"{factor} * sum(v * v for v in x) / len(x)")
    assert (result.status, result.tested) == (Status.FAILED, tested)
    assert result.earned == Fraction(str(earned))
    assert result.breaches[0].startswith("work.py, line 10: energy may not use Python loops")


def test_check_shows_breaches_and_general_hints_without_a_reference(grader, tmp_path):
    write_folder(tmp_path / "public_tests", public_test_files(grader.answer_key))
    key = public_key(grader.answer_key.course, tmp_path / "public_tests")
    looped = graded(grader, "energy", ENERGY, "sum(v * v for v in x) / len(x)", key=key)
    assert looped.status is Status.FAILED and looped.breaches
    assert "always 2 times" in graded(grader, "energy", ENERGY, f"2 * {ENERGY}", key=key).hint


@pytest.mark.parametrize(
    ("name", "edits", "said"),
    [
        ("shrink", (SHRINK, "x / (1 + lam)", "lam < 0", "False"), "shift. (This is a partial"),
        ("shrink", (SHRINK, "x / (1 + lam / 2) + lam / 2"), "if lam were lam / 2"),
        ("shrink", ("raise ValueError", "raise KeyError"), "it raises KeyError"),
        ("shrink", (SHRINK, "x + x[1:, None].T"), "in `return x + x[1:, None].T`, arrays of"),
        ("shrink", (SHRINK, "1 if x > 0 else 0"), "There, x has shape ("),
        ("energy", (ENERGY, f"{ENERGY} * 0.999"), "Close, but not converged."),
        (
            "energy",
            (ENERGY, f"{ENERGY} * (1 - len(x) / 1e4 if x[0] > -3 else 5)"),
            "converged. (This is",
        ),
        ("shrink", ("lam < 0", "lam < 9"), "your own check, on line 6"),
        ("shrink", (f"return {SHRINK}", "x *= 2; return x"), "Your function changes x."),
        ("energy", ("np.mean", "np.sum"), "as a sum is to a mean"),
        ("Scaler.fit", ("axis=0", "axis=1"), "other axis of X"),
        ("Scaler.fit", (" / self.unit", ""), "Changing unit had no effect"),
        ("Scaler.fit", ("= X.mean", "= -X.mean"), "Your self.centre has the opposite sign"),
        ("totals", (TOTALS, f"{TOTALS}[::-1]"), "right rows in another order"),
    ],
)
def test_hints(grader, name, edits, said):
    assert said in graded(grader, name, *edits).hint


def test_a_rough_diagnosis_is_given_with_the_line(grader):
    odd = graded(grader, "energy", ENERGY, f"{ENERGY} + 9 * np.sin(np.sum(x**2) + 1)")
    assert odd.hint.startswith("Check the powers. Look again at line")
    assert odd.earned == 0


@pytest.mark.usefixtures("no_line_search")
def test_a_rough_diagnosis_is_the_last_resort_and_gives_no_credit(grader):
    odd = graded(grader, "energy", ENERGY, f"{ENERGY} + 9 * np.sin(np.sum(x**2) + 1)")
    assert (odd.hint, odd.earned) == ("Check the powers.", 0)
    assert "2 times" in graded(grader, "energy", ENERGY, f"2 * {ENERGY}").hint
    with pytest.raises(ValueError, match="cannot give credit"):
        diagnosis("energy", "Check the powers.", 0.5, rough=True)


ODD = [
    "np.array([None, 'a'], dtype=object)",
    "np.array(['a', 'b'])",
    "np.array(['2024'], 'M8[D]')",
    "[[1], [2, 3], {}]",
    "{1: 2, 'a': [np.nan], None: ()}",
    "(len, {1, 'a'}, b'x', 1j)",
    "10**400",
    "[10**400, 0.5]",
    "np.zeros((0, 3))",
    "np.full((2, 2), np.inf)",
    "iter([1])",
    "[Scaler(1)]",
    "__import__('pandas').DataFrame([[1, 'a'], [None, 2]], [0, 0], ['c', 'c'])",
    "__import__('pandas').Series([[1], None], [('a', 1), 2])",
    "__import__('pandas').NA",
]


@pytest.mark.parametrize("value", ODD)
def test_no_result_is_so_odd_that_grading_stops(grader, value):
    code = REFERENCE.replace('table.groupby("group")' + TOTALS, value)
    for right in (SHRINK, ENERGY, CENTRE):
        code = code.replace(right, value)
    result = grader.grade(Submission.of({"work": code}))
    assert [function.earned for function in result.functions] == [0, 0, 0, 0]


def test_an_object_from_a_worker_that_has_since_ended_does_not_stop_grading(grader):
    right = 'table.groupby("group")' + TOTALS
    code = REFERENCE.replace(right, f"next(calls, os.abort)() or {right}")
    code = f"import os\ncalls = iter([bool, lambda: iter([1])])\n{code}"
    assert [f.earned for f in grader.grade(Submission.of({"work": code})).functions] == [4, 4, 4, 0]


def test_code_that_hangs_on_the_graders_own_experiments_loses_nothing_more(grader):
    hangs = "while lam > 13: pass\n    return x * 0 + np.arange(len(x)) ** 3"
    code = REFERENCE.replace(f"return {SHRINK}", hangs)
    assert [f.earned for f in grader.grade(Submission.of({"work": code})).functions] == [0, 4, 4, 4]


def problems(report):
    return "\n".join(finding.problem for finding in report.findings)


def test_the_audit_covers_classes_frames_and_every_assignment(grader):
    course = load_course(grader.answer_key.course.root)
    report = audit(course, every_assignment=True, cores=1)
    rows = {row.function: row for row in report.rows}
    assert list(rows) == ["work.shrink", "work.energy", "work.Scaler.fit", "work.totals"]
    assert rows["work.Scaler.fit"].mistakes == (1, 1) and rows["work.Scaler.fit"].mutants[0] > 3
    assert {finding.function for finding in report.findings} == {"shrink"}
    assert "passes the public tests of shrink, and then scores 0: if lam < 1:" in problems(report)
    assert not any(report.trivial.values())
    assert [note.split(" for ")[0] for note in report.notes if note.startswith("No ")][:2] == [
        "No contract",
        "No public tests of your own",
    ]
    assert any(note.startswith("No catalogue for totals.") for note in report.notes)


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        (
            "- 1) < 0.01",
            "- 1) < 1.01",
            "returns zeros earns partial credit on energy. Narrow nearly",
        ),
        (ENERGY, "np.mean([v**2 for v in x])", "the reference loses points. work.py, line 10"),
    ],
)
def test_the_audit_finds_generous_credit_and_a_reference_that_breaks_a_rule(
    tmp_path, old, new, said
):
    report = audit(load_course(written(tmp_path, old, new)), ["energy"], mutate=False, cores=1)
    assert said in problems(report)


def test_nobody_is_graded_against_a_reference_that_breaks_a_rule(tmp_path):
    course = load_course(written(tmp_path, ENERGY, "np.mean([v**2 for v in x])"))
    with pytest.raises(CourseError, match="line 10: energy may not use Python loops"):
        Grader(course)

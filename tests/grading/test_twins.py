"""The reference answers for a method of an object whose state is the student's own."""

import pytest

TOML = """
[modules.work]
"Scaler.spread" = 1
"Scaler.fit" = 1
"Scaler.predict" = 1
refitted = 1
[imports]
numpy = []
"""
REFERENCE = """\
import numpy as np

class Scaler:
    @staticmethod
    def spread(x):
        return x.std() + 2

    def fit(self, x):
        self.centre = x.mean()
        self.scale = self.spread(x)

    def predict(self, t):
        return (t - self.centre) / self.scale

def refitted(x, size):
    scaler, out = Scaler(), []
    for i in range(3):
        scaler.fit(np.resize(x, size) + i)
        out.append(scaler.predict(2.0))
    return np.array(out)
"""
TESTS = """
@checks("Scaler.spread")
def test_spread(student):
    assert_close(student.Scaler.spread(np.array([0.0, 2.0])), 3)

@checks("Scaler.fit")
def test_fit(student):
    (scaler := student.Scaler()).fit(np.array([1.0, 3.0]))
    assert_close(scaler.predict(2.0), 0)

@checks("Scaler.predict")
def test_predict(student):
    (scaler := student.Scaler()).fit(np.array([1.0, 3.0]))
    assert_close(scaler.predict(8.0), 2)

@checks("refitted")
def test_refitted(student, reference):
    assert_close(*(side.refitted(np.array([3.0, 5.0]), 300_000) for side in (student, reference)))
"""
WRONG_PREDICT = "(t - self.centre)", "(self.centre - t)"


@pytest.fixture(scope="module")
def lost(changed_reference):
    return changed_reference(TOML, REFERENCE, TESTS)


def test_an_object_that_is_refitted_to_large_data(lost):
    assert list(lost(*WRONG_PREDICT, "self.centre", "self.mu")) == ["Scaler.predict"]


def test_an_attribute_whose_name_means_something_else_in_the_reference(lost):
    inverse = ("= self.spread(x)", "= 1 / self.spread(x)", "/ self.scale", "* self.scale")
    assert list(lost(*WRONG_PREDICT, *inverse, "self.centre", "self.mu")) == ["Scaler.predict"]


@pytest.mark.parametrize(
    ("changes", "caller", "said"),
    [
        (
            ("+ 2", "+ 3", "self.spread(x)", "self.spread('x')"),
            "Scaler.fit",
            "Scaler.spread cannot be called with a value of type str",
        ),
        (
            (*WRONG_PREDICT, "predict(2.0)", "predict('2')"),
            "refitted",
            "Scaler.predict cannot be called with a value of type str",
        ),
    ],
)
def test_a_refusal_names_the_arguments_that_the_student_gave(lost, changes, caller, said):
    assert lost(*changes)[caller].failures[0].reason.rstrip(".").endswith(said)


def test_a_caller_that_should_have_made_a_new_object_is_not_forgiven(changed_reference):
    reference = """\
class Tally:
    def add(self, x):
        self.total = getattr(self, "total", 0) + x

    def half(self):
        return self.total / 2

def halves(xs):
    out = []
    for x in xs:
        tally = Tally()
        tally.add(x)
        out.append(tally.half())
    return out
"""
    tests = """
    @checks("Tally.add")
    def test_add(student):
        assert student.Tally().add(1) is None

    @checks("Tally.half")
    def test_half(student):
        (tally := student.Tally()).add(3)
        assert tally.half() == 1.5

    @checks("halves")
    def test_halves(student):
        assert student.halves([2, 6]) == [1, 3]
    """
    toml = '[modules.work]\n"Tally.add" = 1\n"Tally.half" = 1\nhalves = 1'
    lost = changed_reference(toml, reference, tests)
    wrong_half = "total", "running", "/ 2", "/ 3"
    assert list(lost(*wrong_half)) == ["Tally.half"]
    one_tally = "        tally = Tally()\n", "", "out = []", "out, tally = [], Tally()"
    assert list(lost(*wrong_half, *one_tally)) == ["Tally.half", "halves"]

"""Where no edit of a student's code mends it, a slip in the reference may still imitate it."""

import ast
import marshal
import re
from itertools import count
from types import SimpleNamespace

import numpy as np
import pytest

from autograder.grading.diagnoses.evidence import Response, Sample
from autograder.grading.likeness import imitation
from autograder.grading.likeness.chance import bits_in
from autograder.grading.likeness.slips import slips_at
from autograder.grading.likeness.terms import Terms
from autograder.grading.repairs.drafts import Draft, Target
from autograder.submissions.source import SourceFile

TOML = """
[modules.work]
skew = 1
is_spiky = 1
kurtosis = 1
"Meter.read" = 1
scaled = 1
[imports]
numpy = []
"""
SKEW = """\
    secret = x - x.mean()
    return np.mean(secret**3) / np.sqrt(np.var(x) + floor)
"""
SPIKY = "    return bool(np.abs(x - np.median(x)).max() > 4.5)\n"
READ = "        return np.tanh(x - x.min()).sum() / np.log(self.gain + x.std())\n"
REFERENCE = f"""\
import numpy as np

def skew(x, floor):
{SKEW}
def is_spiky(x):
{SPIKY}
def kurtosis(x):
    return skew(x**2, 1.0)

class Meter:
    def __init__(self, gain):
        self.gain = gain

    def read(self, x):
{READ}
def scaled(x):
    return x / np.where(np.ptp(x) > 0, np.ptp(x), 1)
"""
TESTS = """
floors = st.sampled_from([0.5, 1.5, 2.5])
test_skew = matches_reference("skew", x=vectors(), floor=floors)
test_is_spiky = matches_reference("is_spiky", x=vectors())
test_kurtosis = matches_reference("kurtosis", x=vectors())
test_read = matches_reference("Meter.read", gain=floors.map(np.exp), x=vectors())
test_scaled = matches_reference("scaled", x=vectors())
test_scaled_constant = matches_reference("scaled", x=vectors().map(lambda x: x * 0 + x[0]))
"""
# No one edit of this makes it right: the mean is never worked out.
UNCENTRED = """\
    total = 0
    for value in x:
        total += value * value * value
    return total / len(x) / (np.var(x) + floor) ** 0.5
"""
ACTS = "Your function acts like an otherwise right one that "


@pytest.fixture(scope="module")
def lost(changed_reference):
    return changed_reference(TOML, REFERENCE, TESTS)


def test_a_forgotten_step_is_named_and_the_stand_in_is_not_edited(lost):
    results = lost(SKEW, UNCENTRED)
    assert list(results) == ["skew"]  # kurtosis is right once the reference answers for skew
    assert results["skew"].hint == f"{ACTS}forgets to subtract a mean."


def test_two_slips_are_both_named(lost):
    hint = lost(SKEW, UNCENTRED.replace(" ** 0.5", ""))["skew"].hint
    assert hint.startswith(ACTS)
    assert set(hint.removeprefix(ACTS).rstrip(".").split(", and ")) == {
        "forgets to subtract a mean",
        "leaves out a square root",
    }


def test_a_method(lost):
    mine = "        return sum(map(np.tanh, x)) / np.log(self.gain + x.std())\n"
    assert lost(READ, mine)["Meter.read"].hint == f"{ACTS}forgets to subtract a minimum."


def test_a_missing_guard_is_not_taken_for_a_slip_at_its_boundary(lost):
    hint = lost("np.where(np.ptp(x) > 0, np.ptp(x), 1)", "(max(x) - min(x))")["scaled"].hint
    assert hint == f"{ACTS}leaves out a special case."


def test_another_method_altogether_has_no_likeness(lost):
    assert ACTS not in lost(SKEW, "    return np.cos(x * floor) @ np.sort(x)\n")["skew"].hint


def test_a_yes_or_no_is_too_easily_imitated(lost):
    assert ACTS not in lost(SPIKY, "    return any(v * v > 20.25 for v in x)\n")["is_spiky"].hint


def test_running_out_of_time_costs_only_the_hint(lost, monkeypatch):
    ticks = count(step=1000)
    monkeypatch.setattr(imitation, "time", SimpleNamespace(thread_time=lambda: next(ticks)))
    results = lost(SKEW, UNCENTRED)
    assert list(results) == ["skew"]
    assert ACTS not in results["skew"].hint


def slips_of(text, name="f"):
    """Each slip's words, by the last line of the code that has it."""
    draft = Draft(Target(SourceFile(text), "work.py", name, range(99)))
    terms, found = Terms(draft, ["f", "earlier"]), {}
    for place in draft.places():
        for slip in slips_at(place, terms):
            with place.holding(slip.node):
                assert marshal.loads(draft.compiled()).co_qualname == name
                found[ast.unparse(draft.function.body[-1])] = slip.words
    return found


@pytest.mark.parametrize(
    ("right", "wrong", "words"),
    [
        ("x / len(x)", "x", "forgets to divide by a count"),
        ("x / (x.shape[0] - 1)", "x / x.shape[0]", "forgets to subtract 1 from a count"),
        ("x + 1e-08", "x", "forgets to add a small constant to `x`"),
        ("x * 1.4826", "x", "forgets to multiply by a constant"),
        ("x * y", "x", "forgets to multiply by `y`"),
        ("x - y", "y - x", "takes a difference the wrong way round"),
        ("x - earlier(y)", "x", "forgets to subtract the result of earlier"),
        ("earlier(x)", "x", "leaves out what earlier does"),
        ("x.str.strip()", "x", "leaves out the removal of spaces around a text"),
        ("np.maximum(x, 0)", "x", "leaves out a value's lower limit"),
        ("x.mean()", "x.sum()", "takes a sum where it should take a mean"),
        ("x.sum(axis=0)", "x.sum(axis=1)", "takes a sum along the wrong axis"),
        ("np.max(x)", "np.max(x[:-1])", "leaves the last item out of a maximum"),
        ("x | x.T", "x", "leaves out the step that makes a matrix symmetric"),
        ("x.agg('sum')", "x.agg('count')", "takes a count where it should take a sum"),
        ("sorted(x, reverse=True)", "sorted(x, reverse=False)", "sorts the wrong way round"),
        (
            "x.groupby('a').diff()",
            "x.groupby([0] * len(x)).diff()",
            "takes all rows together, where it should go group by group",
        ),
        ("x[x > y]", "x", "keeps items that a condition should leave out"),
        ("1 if y == 0 else x", "x", "leaves out a special case, which compares `y` with 0"),
        (
            "x.std()",
            "x.std(ddof=1)",
            "divides by n - 1 in a standard deviation, where it should divide by n",
        ),
    ],
)
def test_a_slip_is_told_in_words(right, wrong, words):
    assert slips_of(f"def f(x, y):\n    return {right}\n")[f"return {wrong}"] == words


@pytest.mark.parametrize("step", ["w += b", "w = w + b", "(w := b)", "w, _ = b"])
def test_a_variable_that_changes_is_not_told_by_its_first_value(step):
    said = slips_of(f"def f(x):\n    w = 0\n    for b in x:\n        {step}\n    return x / w\n")
    assert said["return x"].startswith("forgets to divide by a term")


def test_only_an_attribute_that_the_constructor_takes_is_named():
    text = """class A:
    def __init__(self, gain):
        "It works out self.trick."
    def f(self, x):
        return x * self.gain - self.trick
"""
    said = " ".join(slips_of(text, "A.f").values())
    assert "`self.gain`" in said and "trick" not in said


def test_no_name_is_told_that_the_handout_lacks():
    helper = "def _help(hidden, unseen):\n    return hidden / unseen + hidden.cumsum() * SECRET\n"
    own = "def f(x):\n    trick = _help(x, 2)\n    return x - trick\n"
    said = [*slips_of(helper, "_help").values(), *slips_of(own).values()]
    assert "forgets to subtract a term that depends on `x`" in said
    assert not re.search("hidden|unseen|SECRET|trick|_help|cumsum", " ".join(said))


@pytest.mark.parametrize(
    ("wrong", "right", "bits"),
    [
        ([True, True, False], [False, False, True], 4),
        ([0.123456, 0.123456, 7.654321], [1, 2, 3], 20),
        ([np.array([0.123456, 2.0])], [np.array([0.123456, 3.0])], 2),
        ([[*"abcdefghijkl"]], [[*"lkjihgfedcba"]], 10),
    ],
)
def test_only_what_is_new_in_a_wrong_result_tells_anything(wrong, right, bits):
    pairs = zip(wrong, right, strict=True)
    assert bits_in([Sample({}, Response(got), Response(wanted)) for got, wanted in pairs]) == bits

"""Classes, keywords, frames, generators, changed arguments and given files, through the worker."""

import subprocess
import sys

import pytest

from autograder.common.folders import write_folder
from autograder.grading.grader import Grader
from autograder.grading.marking import mark
from autograder.grading.public import public_key
from autograder.grading.result import Status
from autograder.outputs.feedback import feedback_text
from autograder.release.public_tests import public_test_files
from autograder.submissions.submission import Submission

TOML = """
[modules.work]
scale = 1
"Ridge.fit" = 1
"Ridge.predict" = 1
"Ridge.score" = 1
step = 1
batches = 1
make_kernel = 1
group_means = 1
fill = 1
shuffle = 1
adjacency = 1
vocabulary = 1
prior = 1
holdout_score = 1
gram = 1
[imports]
numpy = []
pandas = []
scipy = ["sparse"]
[limits]
examples = 5
"""
REFERENCE = '''\
from pathlib import Path
import numpy as np
import scipy.sparse
from toolbox import UNIT

def scale(x, factor=2.0, *, offset=0.0):
    """
    >>> scale(np.array([1.0, -0.0]), offset=1)
    array([3., 1.])
    """
    return x * factor * UNIT + offset

class Ridge:
    def __init__(self, lam=1.0, phi=None):
        self.lam, self.phi = lam, phi or (lambda X: X)

    def fit(self, X, y):
        """Set the weights `w`."""
        self.rows_seen = len(X)
        P = self.phi(X)
        self.w = np.linalg.solve(P.T @ P + self.lam * np.eye(P.shape[1]), P.T @ y)
        return self

    def predict(self, X):
        return self.phi(X) @ self.w

    def score(self, X, y):
        return float(np.mean((self.predict(X) - y) ** 2))

def step(w, gradient, rate=0.1):
    w -= scale(gradient, rate)

def batches(x, size):
    for start in range(0, len(x), size):
        yield x[start : start + size]

def make_kernel(sigma):
    return lambda a, b: float(np.exp(-np.sum((a - b) ** 2) / sigma))

def group_means(table):
    return table.groupby("kind", observed=True)["mass"].mean()

def fill(table):
    table["mass"] = table["mass"].fillna(0.0)

def shuffle(n, rng):
    return rng.permutation(n)

def adjacency(n):
    return scipy.sparse.eye_array(n, k=1, format="csr")

def vocabulary(text):
    import toolbox
    return set(text.split()) if toolbox.UNIT else None

def prior(index):
    beside = np.loadtxt(Path(__file__).parent / "data" / "prior.txt")
    return beside[index] + np.loadtxt("data/prior.txt")[index]

def holdout_score(model, X, y):
    return model.fit(X[1:], y[1:]).score(X[:1], y[:1])

def gram(W):
    return W + W.T
'''
TESTS = """
import pandas as pd

def table(seed):
    rng = np.random.default_rng(seed)
    return pd.DataFrame(
        {
            "kind": pd.Categorical(["b", "a", "b", "a"]),
            "mass": [*rng.integers(1, 99, 3) / 4, np.nan],
            "seen": pd.date_range("2027-01-01", periods=4, tz="Europe/Paris"),
            "note": ["x", None, "z", "w"],
        },
        index=list("pqrs"),
    )

tables = st.integers(0, 999).map(table)
test_scale = matches_reference("scale", x=vectors(), offset=st.floats(1, 2))
test_fit = matches_reference("Ridge.fit", regression_problems(), lam=0.5)
test_score = matches_reference("Ridge.score", regression_problems())
test_step = matches_reference("step", w=vectors(3), gradient=vectors(3))
test_batches = matches_reference("batches", x=vectors(), size=2)
test_group_means = matches_reference("group_means", table=tables)
test_fill = matches_reference("fill", table=tables)
test_adjacency = matches_reference("adjacency", n=st.integers(2, 9))
test_vocabulary = matches_reference("vocabulary", text=st.text("ab ", min_size=5))
test_prior = matches_reference("prior", index=st.integers(0, 2))

@checks("Ridge.predict", gate=True)
@given(data=regression_problems())
def test_predict(student, reference, data):
    phi = Formula("lambda X: np.tanh(X)")
    mine, right = student.Ridge(lam=0.5, phi=phi), reference.Ridge(lam=0.5, phi=phi)
    assert mine.fit(*data) is mine
    assert_close(mine.predict(data[0]), right.fit(*data).predict(data[0]))

@checks("Ridge.predict")
def test_predict_uses_w(student):
    mine = student.Ridge()
    mine.w = np.array([2.0])
    assert_close(mine.predict(np.array([[3.0]])), [6])

@checks("step", changes=["w"])
def test_step_is_in_place(student):
    from toolbox import UNIT
    w = UNIT * np.ones(2)
    student.step(w, np.ones(2), rate=1)
    assert_close(w, [0, 0])

@checks("make_kernel")
@given(a=vectors(2), b=vectors(2))
def test_kernel(student, reference, a, b):
    assert_close(student.make_kernel(30)(a, b=b), reference.make_kernel(30)(a, b))

@checks("shuffle")
@given(rng=generators())
def test_shuffle(student, rng):
    first, second = (student.shuffle(30, rng) for _ in range(2))
    assert sorted(first) == list(range(30)) and list(first) != list(second), "not a new order"

@checks("holdout_score")
@given(data=regression_problems())
def test_holdout(student, reference, data):
    model = reference.Ridge()
    expected = reference.holdout_score(reference.Ridge(), *data)
    assert_close(student.holdout_score(model, *data), expected)
    assert hasattr(model, "w")

@checks("gram")
def test_large(student):
    W = np.arange(4e6).reshape(2000, 2000)
    assert student.gram(W)[1999, 0] == W[1999, 0] + W[0, 1999], "wrong corner"
"""
FILES = {"assignments/toolbox.py": "UNIT = 1\n", "assignments/data/prior.txt": "1.5\n2.5\n4\n"}


@pytest.fixture(scope="module")
def grader(write_course):
    with Grader(write_course(TOML, REFERENCE, TESTS, FILES)) as grader:
        yield grader


@pytest.fixture(scope="module")
def public(grader, tmp_path_factory):
    folder = tmp_path_factory.mktemp("handout") / "public_tests"
    write_folder(folder, public_test_files(grader.answer_key))
    return public_key(grader.answer_key.course, folder)


def edited(*changes):
    source = REFERENCE
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in source
        source = source.replace(old, new)
    return Submission.of({"work": source})


def lost(grader, submission, key=None):
    key = key or grader.answer_key
    quick = [exercise for exercise in key.course.exercises if exercise.name != "gram"]
    result = mark(key, grader.host, submission, quick)
    return {f.name: f for f in result.functions if f.status is not Status.PASSED}


def test_the_reference_earns_everything_and_passes_check(grader, public):
    assert grader.grade(edited()).score == 15
    assert lost(grader, edited(), public) == {}


def test_plain_pytest_needs_no_conftest(grader):
    tests = grader.answer_key.course.hidden_tests
    command = [sys.executable, "-m", "pytest", "-q", "-k", "Ridge.predict or prior or vocabulary"]
    done = subprocess.run(command, cwd=tests, capture_output=True, text=True)
    assert "4 passed" in done.stdout, done.stdout


def test_an_update_that_only_rebinds_is_named(grader):
    hint = lost(grader, edited("w -= scale", "w = w - scale"))["step"].hint
    assert "leaves the caller's w as it was" in hint


def test_other_right_ways(grader, public):
    other = edited(
        *("self.rows_seen = len(X)", "self.tree = __import__('threading').Lock()"),
        *("def scale(x, factor=2.0,", "def scale(v, by=2.0,", "x * factor", "v * by"),
        *("    for start in range(0, len(x), size):\n        yield x[start : start + size]", ""),
        *("size):\n", "size):\n    return [x[i : i + size] for i in range(0, len(x), size)]\n"),
        *(
            'scipy.sparse.eye_array(n, k=1, format="csr")',
            "scipy.sparse.lil_matrix(np.eye(n, k=1))",
        ),
    )
    assert lost(grader, other) == lost(grader, other, public) == {}


@pytest.mark.parametrize(
    ("old", "new", "function", "said"),
    [
        ("factor=2.0", "factor=3.0", "scale", "scale(x, offset=offset)"),
        ("x * factor", "x / factor", "scale", "from work import scale"),
        ("+ self.lam *", "- self.lam *", "Ridge.fit", "of the attribute w"),
        (
            "        P = self.phi(X)",
            "        raise NotImplementedError",
            "Ridge.fit",
            "not started",
        ),
        ("def fit(", "def train(", "Ridge.fit", "does not define Ridge.fit"),
        ("self.w = np", "self.weights = np", "Ridge.fit", "no attribute w"),
        ("self.phi(X) @ self.w", "-self.phi(X) @ self.w", "Ridge.predict", "ridge.predict(X)"),
        ("w -= scale", "w = w - scale", "step", "of w, after the call"),
        ("w -= scale(gradient, rate)", "gradient *= rate; w -= gradient", "step", "gradient"),
        ("range(0, len(x), size)", "range(0, len(x) - 1, size)", "batches", "too soon"),
        ("/ sigma", "* sigma", "make_kernel", "returned(argument_1, b=b)"),
        ('["mass"].mean()', '["mass"].sum()', "group_means", "'b'"),
        ('table["mass"] = table', "table", "fill", "'s'"),
        ("rng.permutation", "np.random.default_rng(0).permutation", "shuffle", "Not a new order"),
        ("k=1,", "k=0,", "adjacency", "[0, 0]"),
        ("set(text.split())", "set(text)", "vocabulary", "vocabulary(text)"),
        ("X[1:], y[1:]", "X, y", "holdout_score", "<the test's Ridge>"),
    ],
)
def test_a_bug_costs_its_own_function_and_is_explained(grader, old, new, function, said):
    failed = lost(grader, edited(old, new))
    assert list(failed) == [function]
    assert said in feedback_text(failed[function])


@pytest.mark.parametrize(
    ("old", "new", "function"),
    [
        ("x * factor", "x / factor", "scale"),
        ("+ self.lam *", "- self.lam *", "Ridge.fit"),
        ("w -= scale", "w = w - scale", "step"),
        ('["mass"].mean()', '["mass"].sum()', "group_means"),
        ('table["mass"] = table', "table", "fill"),
        ("/ sigma", "* sigma", "make_kernel"),
    ],
)
def test_check_sees_it_too_and_its_call_can_be_pasted(grader, public, old, new, function):
    failure = lost(grader, edited(old, new), public)[function].failures[0]
    imports = ("from work import", "from toolbox import")
    code = [line for line in (REFERENCE + failure.call).split("\n") if not line.startswith(imports)]
    exec("\n".join(code), {"UNIT": 1})


def test_a_right_fit_may_keep_its_state_under_other_names(grader):
    private = edited(
        *("self.rows_seen = len(X)", "self.lock = __import__('threading').Lock()"),
        *("self.w = np", "self._w = np", "P.T @ y)\n", "P.T @ y)\n        self.w = self._w\n"),
        *("@ self.w", "@ self.w + 1"),
    )
    assert list(lost(grader, private)) == ["Ridge.predict"]


def test_the_courses_files_count_whatever_was_handed_in(grader):
    sources = {**edited().sources, **Submission.of({"toolbox": "UNIT = 5\n"}).sources}
    assert lost(grader, Submission(sources, {"data/prior.txt": b"0\n0\n0\n"})) == {}
    spoiler = edited("    beside =", "    open('data/prior.txt', 'w')\n    beside =")
    assert "PermissionError" in feedback_text(lost(grader, spoiler)["prior"])


@pytest.mark.parametrize(
    "reach", ["model.phi.__globals__", "model._secret", "model.fit.__func__.__globals__['Ridge']"]
)
def test_a_lent_object_does_not_lead_to_its_code(grader, reach):
    failed = lost(
        grader, edited("    return model.fit(", f"    {reach}['np']\n    return model.fit(")
    )
    assert list(failed) == ["holdout_score"]


AGREEABLE = """
import numpy as np
class Yes:
    __eq__ = __lt__ = __le__ = __bool__ = __contains__ = equals = all = lambda *_: True
    __sub__ = __rsub__ = __abs__ = __call__ = __getitem__ = lambda self, *_: self
    __hash__ = None
def f(x):
    return {}
"""


@pytest.mark.parametrize(
    ("right", "test", "forged"),
    [
        ("x", "assert result == 2", "Yes()"),
        ("x", "assert abs(result - 2) < 1e-9", "Yes()"),
        ("[x]", "assert result == [2]", "[Yes()]"),
        ("np.array([x])", "assert (result == 2).all()", "np.array([Yes(), Yes()], object)"),
        ("pd.Series([x])", "assert result.equals(pd.Series([2]))", "Yes()"),
        ("lambda: x", "assert result() == 2", "Yes()"),
    ],
)
def test_an_object_that_agrees_with_everything_earns_nothing(write_course, right, test, forged):
    toml = "[modules.work]\nf = 1\n[imports]\nnumpy = []\n" + "pandas = []" * ("pd." in right)
    header = "import numpy as np\n" + "import pandas as pd\n" * ("pd." in right)
    tests = f'{header}@checks("f")\ndef test_f(student):\n    result = student.f(2)\n    {test}\n'
    with Grader(write_course(toml, f"{header}def f(x):\n    return {right}\n", tests)) as grader:
        assert grader.grade(Submission.of({"work": AGREEABLE.format(forged)})).score == 0

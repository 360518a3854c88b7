"""Hints for code with two faults at once, or by a method that the catalogue does not list."""

import pytest

from autograder.course.config import load_course
from autograder.grading.grader import Grader

DESCENT = """
def fit_lasso(Phi, y, lam):
    step, w = len(y) / 2 / np.linalg.norm(Phi, 2) ** 2, np.zeros(Phi.shape[1])
    for _ in range(100):
        w = soft_threshold(w - step * {} / len(y) * Phi.T @ (Phi @ w - y), step * lam)
    return w
"""
SWEEPS = """
def fit_lasso(Phi, y, lam):
    w = np.zeros(Phi.shape[1])
    for _ in range(1000):
        before = w.copy()
        for j, column in enumerate(Phi.T):
            w[j] = soft_threshold(w[[j]] + column @ (y - Phi @ w) / (column @ column), lam)[0]
        if abs(w - before).mean() < 1e-4:
            break
    return w
"""
LOOSE = """
def fit_lasso(Phi, y, lam):
    z = u = np.zeros(Phi.shape[1])
    for _ in range(50):
        x = np.linalg.solve(Phi.T @ Phi + np.eye(len(z)), Phi.T @ y + z - u)
        before, z = z, soft_threshold(x + u, len(y) * lam / 2)
        u = u + x - z
        gaps, sizes = np.linalg.norm([[x - z, z - before], [x, u]], axis=2)
        if np.all(gaps < 2e-3 + 1e-2 * sizes):
            break
    return z
"""
FIT = """
def {}(X, y):
    A, t, w = np.c_[np.ones(len(X)), {}], {}, np.zeros(X.shape[1] + 1)
    for _ in range(300):
        w -= 0.01 * A.T @ ({} - t) / len(y)
    return w
"""
SELECTION = """
def select_prototypes(X, y, sigma, lam):
    w = fit_lasso(rbf_kernel(X, X, sigma){}, y, lam)
    kept = np.flatnonzero({})
    return kept, w[kept]
"""
# Each has a function, its code and what its hint says.
CASES = {
    "a factor and an early stop": ("fit_lasso", DESCENT.format(1), "twice this lam"),
    "an early stop alone": ("fit_lasso", DESCENT.format(2), "not converged"),
    "a wrong threshold that comes close": ("fit_lasso", SWEEPS, "every weight by lam itself"),
    "sweeps that leave the other columns out": (
        "fit_lasso",
        "def fit_lasso(Phi, y, lam):\n"
        "    return soft_threshold(y @ Phi, len(y) * lam / 2) / (Phi**2).sum(0).clip(1e-30)",
        "for its column alone",
    ),
    "right values, a changed argument and a loose check": (
        "fit_classifier",
        "def fit_classifier(X, y):\n    if len(set(y)) != 2:\n        raise ValueError\n"
        "    y[y == 0] = -1\n    A = np.c_[np.ones(len(X)), X]\n"
        "    return np.linalg.solve(A.T @ A + 1e-13 * np.eye(len(A.T)), A.T @ y)",
        "changes y",
    ),
    "a mistake, then rounding": (
        "fit_least_squares",
        "def fit_least_squares(X, y):\n"
        "    return np.linalg.lstsq(np.c_[X, np.ones(len(X))], y)[0].round(3)",
        "intercept is the last weight",
    ),
    "a mistake and a parameter": (
        "laplace_kernel",
        "def laplace_kernel(X, centers, b):\n    return np.exp(-cdist(X, centers) / b)",
        "ℓ1 distance. There is a second slip, in how you use b.",
    ),
    "descent on standardised features": (
        "fit_least_squares",
        FIT.format("fit_least_squares", "(X - X.mean(0)) / X.std(0)", "y", "A @ w").replace(
            "300", "1500"
        ),
        "intercept is the mean of the targets",
    ),
    "logistic regression": (
        "fit_classifier",
        FIT.format("fit_classifier", "X", "y == 1", "1 / (1 + np.exp(-A @ w))"),
        "which loss",
    ),
    "another matrix": (
        "select_prototypes",
        SELECTION.format(" - np.eye(len(X))", "w"),
        "not those of the lasso",
    ),
    # With sigma scaled by √2 this answers as a known mistake does, but so would right code.
    "right weights, wrongly chosen": (
        "select_prototypes",
        SELECTION.format("", "abs(w) > 0.1 * abs(w).max()"),
        "With one small change at `0.1`",
    ),
    "a clip that is hardly seen": (
        "logistic_probability",
        "def logistic_probability(X, w):\n    return expit(np.clip(predict(X, w), -20, 20))",
        "stop short of 0 or 1",
    ),
    "a mistake in a yes or no, and a crash at an edge": (
        "is_linearly_separable",
        "def is_linearly_separable(X, y):\n"
        "    A = np.c_[np.ones(len(X)), X]\n"
        "    return (y * (A @ np.linalg.solve(A.T @ A, A.T @ y)) > 0).all()",
        "the least squares classifier gets wrong",
    ),
    "a wrong argument, which a right function refuses": (
        "keep_top_p",
        "def keep_top_p(w, p):\n    return w * np.isin(range(len(w)), top_p_indices(w, -p))",
        "Your call of top_p_indices, on line",
    ),
    "a wrong argument, on which a right function crashes": (
        "classify",
        "def classify(X, w):\n    return sign(predict(X, w[0]))",
        "Your call of predict, on line",
    ),
    "a refusal on the line of its condition": (
        "decision_boundary",
        "def decision_boundary(*args):\n    if args: raise ValueError('no boundary')",
        "your own check",
    ),
    "a fixed step that sometimes overflows": (
        "fit_lasso",
        DESCENT.format(2).replace("range(100)", "range(3000)").replace("step *", "0.01 *"),
        "step is too long",
    ),
    "a solver for smooth functions": (
        "fit_lasso",
        "from scipy.optimize import minimize\n"
        "def fit_lasso(Phi, y, lam):\n"
        "    return minimize(lambda w: lasso_objective(Phi, y, w, lam), 0.0 * Phi[0]).x",
        "smooth functions, which can stall",
    ),
    "a perceptron with too few updates": (
        "is_linearly_separable",
        "def is_linearly_separable(X, y):\n"
        "    rows, w = y[:, None] * np.c_[np.ones(len(X)), X], np.zeros(X.shape[1] + 1)\n"
        "    for _ in range(100):\n"
        "        w += rows[rows @ w <= 0][:1].sum(axis=0)\n"
        "    return bool(all(rows @ w > 0))",
        "gap is narrow",
    ),
    "one shrink after plain descent": (
        "fit_lasso",
        "def fit_lasso(Phi, y, lam):\n"
        "    step = len(y) / 2 / np.linalg.norm(Phi, 2) ** 2\n"
        "    return soft_threshold(np.linalg.lstsq(Phi, y)[0], step * lam)",
        "shrunk once at the end",
    ),
    "a weak penalty that one weight escapes": (
        "fit_lasso",
        DESCENT.format(2).replace("step * lam", "step * lam / 3 * (np.arange(len(w)) > 0)"),
        "too large on the whole",
    ),
    "as many features as columns": (
        "predict_in_feature_space",
        "def predict_in_feature_space(X, w, phi):\n"
        "    return w[0] + sum(w[j + 1] * phi(X)[:, j] for j in range(X.shape[1]))",
        "as many features as X has columns",
    ),
    "a power written with a caret": (
        "rbf_kernel",
        "def rbf_kernel(X, centers, sigma):\n    return _replaced(X, centers, sigma ^ 2)",
        "A power is written **",
    ),
    "the length of np.where": (
        "accuracy",
        "def accuracy(predicted, y):\n    return len(np.where(predicted == y)) / len(y)",
        "only on their sizes",
    ),
    "single precision": (
        "pairwise_distances",
        "def pairwise_distances(X):\n"
        "    return np.linalg.norm(X[:, None] - X, axis=2).astype(np.float32)",
        "as in float32",
    ),
    "a directed graph and a loose limit": (
        "knn_graph",
        "def knn_graph(X, n_neighbors):\n"
        "    if not 1 <= n_neighbors <= len(X):\n        raise ValueError\n"
        "    D = pairwise_distances(X) + np.diag(np.full(len(X), np.inf))\n"
        "    return D.argsort(1, kind='stable').argsort(1) < min(n_neighbors, len(X) - 1)",
        "Your graph is directed. Two points",
    ),
    "the steps in another order": (
        "predict_in_feature_space",
        "def predict_in_feature_space(X, w, phi):\n    return phi(np.c_[np.ones(len(X)), X]) @ w",
        "did you apply phi to X",
    ),
    "a signed ranking that wants a weight to spare": (
        "select_p_prototypes",
        "def select_p_prototypes(X, y, sigma, lam, p):\n"
        "    indices, w = select_prototypes(X, y, sigma, lam)\n"
        "    if len(w) <= p:\n        raise ValueError\n"
        "    kept = np.sort(np.argsort(-w)[:p])\n    return indices[kept], w[kept]",
        "rank the weights by signed value",
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_the_hint_names_the_cause(graded, case):
    function, code, said = CASES[case]
    result = graded(function, code)
    assert result.earned < result.points
    assert said in result.hint


@pytest.mark.usefixtures("no_line_search")
def test_a_change_of_input_that_makes_every_answer_true_explains_nothing(graded):
    code = "def is_linearly_separable(X, y):\n    return len(X) != 3"
    assert "negative signs" not in graded("is_linearly_separable", code).hint


@pytest.mark.parametrize(
    ("function", "code"),
    [
        ("select_prototypes", SELECTION.format("", "w > 0").replace("flatnonzero", "argwhere")),
        (
            "fit_in_feature_space",
            "def fit_in_feature_space(X, y, phi):\n"
            "    return np.linalg.pinv(np.c_[np.ones(len(X)), phi(X)]) * y",
        ),
    ],
)
def test_a_result_of_the_wrong_shape_is_not_said_to_depend_on_order(graded, function, code):
    result = graded(function, code)
    assert result.earned == 0 and "come in reverse order" not in result.hint


def test_a_helper_that_passes_its_own_tests_is_named(builtin_grader, grade_with):
    right = (load_course().reference / "least_squares.py").read_text()
    code = """
def augment(X):
    rows = np.c_[np.ones(len(X)), X]
    return rows.tolist() if len(X) == 1 else rows
def predict(X, w):
    return (2 * augment(X)) @ w / 2
"""
    sources = {"least_squares": right + code}
    helper, caller = grade_with(builtin_grader, sources, ["augment", "predict"]).functions
    assert helper.earned == helper.points and caller.earned < caller.points
    assert "the course's augment takes the place of yours" in caller.hint


def test_a_helper_is_not_blamed_for_chance(graded):
    code = """
def epsilon_graph(X, epsilon):
    jitter = np.random.default_rng(len(_CALLS)).uniform(-1e-9, 1e-9)
    _CALLS.append(X)
    return (pairwise_distances(X) <= epsilon + jitter) > np.eye(len(X))
_CALLS = []
"""
    result = graded("epsilon_graph", code)
    assert result.earned < result.points and "pairwise_distances" not in result.hint


def test_an_edge_is_not_blamed_where_ordinary_inputs_fail(graded):
    result = graded("fit_lasso", LOOSE)
    assert result.earned == 0
    assert "When y is small" not in result.hint


@pytest.mark.parametrize(
    ("lab", "function", "piece", "slip", "said"),
    [
        ("linear-models", "SignClassifier.fit", "self.w = ", "type(self).w = ", "on the class"),
        (
            "prototypes",
            "PrototypeRegressor.fit",
            "kept = top_p_indices(",
            "self.p = min(self.p, len(kept) or self.p); kept = top_p_indices(",
            "right for a new object",
        ),
        (
            "linear-models",
            "SignClassifier.decision_function",
            "self.phi(X), self.w",
            "X, self.w[: X.shape[1] + 1]",
            "did you apply phi to X",
        ),
    ],
)
def test_a_hint_for_a_method(grade_with, lab, function, piece, slip, said):
    course = load_course(assignment=f"lab-{lab}")
    (module,) = course.modules
    right = (course.reference / f"{module}.py").read_text()
    assert right.count(piece) == 1
    with Grader(course) as grader:
        (result,) = grade_with(grader, {module: right.replace(piece, slip)}, [function]).functions
    assert said in result.hint

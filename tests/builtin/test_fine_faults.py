"""Faults that only an edge of the contract shows, beside right code that looks much the same."""

import pytest

from autograder.course.config import load_course
from autograder.grading.grader import Grader

DESCENT = """
def fit_lasso(Phi, y, lam):
    step, w = len(y) / 2 / np.linalg.norm(Phi, 2) ** 2, np.zeros(Phi.shape[1])
    for _ in range(5000):
        old, w = w, soft_threshold(w - step * 2 / len(y) * Phi.T @ (Phi @ w - y), step * lam)
        moved = np.abs(w - old).max()
        gained = lasso_objective(Phi, y, old, lam) - lasso_objective(Phi, y, w, lam)
        if {}:
            break
    return w
"""
SELECTION = """
kernels = {{}}
def select_prototypes(X, y, sigma, lam):
    K = rbf_kernel(X, X, sigma)
    {}
    w = fit_lasso(K, y, lam)
    kept = np.flatnonzero(w)
    {}
    return kept, w[kept]
"""
STRONGEST = """
def select_p_prototypes(X, y, sigma, lam, p):
    from prototypes import rbf_kernel
    kept, w = select_prototypes(X, y, sigma, lam)
    best = top_p_indices(w, p)
    {}
    return kept[best], w[best]
"""
ALL_AT_ONCE = """
def apply_basis(X, basis_functions):
    def column(f):
        return f(X.T) if np.shape(f(X.T)) == (len(X),) else [f(x) for x in X]
    return np.column_stack([column(f) for f in basis_functions])
"""
LIKE_THE_FIRST = """
def stacked(rows, X):
    return np.array(rows, np.result_type(np.array(rows[0]), X))
"""
SCALE = "passes as the same problem with"
# Each has a function, its code and what its hint says.
FAULTS = {
    "stops at a move of 1e-6": ("fit_lasso", DESCENT.format("moved < 1e-6"), SCALE),
    "stops at a gain of 1e-9": ("fit_lasso", DESCENT.format("gained < 1e-9"), SCALE),
    "keeps a kernel": (
        "select_prototypes",
        SELECTION.format("K = kernels.setdefault(X.tobytes(), K)", ""),
        "sigma had no effect",
    ),
    "pads sigma": (
        "select_prototypes",
        SELECTION.format("K = rbf_kernel(X, X, np.sqrt(sigma**2 + 1e-8))", ""),
        f"{SCALE} X and sigma multiplied",
    ),
    "drops small weights": (
        "select_prototypes",
        SELECTION.format("", "kept = np.flatnonzero(abs(w) > 1e-4)"),
        f"{SCALE} y and lam multiplied",
    ),
    "passes over targets of 0": (
        "select_prototypes",
        SELECTION.format("", "kept = kept[y[kept] != 0]"),
        "`kept = kept[y[kept] != 0]`. With one small change",
    ),
    "expects the target's sign": (
        "select_prototypes",
        SELECTION.format("", "kept = kept[y[kept] * w[kept] >= 0]"),
        "`kept = kept[y[kept] * w[kept] >= 0]`. With one small change",
    ),
    "looks weights up by value": (
        "select_prototypes",
        SELECTION.format("", "kept = np.array([list(w).index(v) for v in w[kept]], int)"),
        "",
    ),
    "looks the largest weights up by value": (
        "select_p_prototypes",
        STRONGEST.format("best = np.array([list(w).index(v) for v in w[best]], int)"),
        "",
    ),
    "ranks by effect": (
        "select_p_prototypes",
        STRONGEST.format(
            "best = top_p_indices(w * np.linalg.norm(rbf_kernel(X, X[kept], sigma), axis=0), p)"
        ),
        "",
    ),
    "skips small weights": (
        "predict_with_prototypes",
        "def predict_with_prototypes(X, centers, w, sigma):\n"
        "    return rbf_kernel(X, centers, sigma) @ np.where(abs(w) > 1e-6, w, 0)",
        f"{SCALE} w multiplied",
    ),
    "skips weights that are small beside the others": (
        "predict_with_prototypes",
        "def predict_with_prototypes(X, centers, w, sigma):\n"
        "    return rbf_kernel(X, centers, sigma) @ (w * (abs(w) > 1e-6 * abs(w).max()))",
        "",
    ),
    "centres the points for the graph": (
        "laplacian_eigenmap",
        "def laplacian_eigenmap(X, k, make_graph):\n"
        "    return spectral_embedding(make_graph(X - X.mean(axis=0)), k)",
        "if the columns of X were centred",
    ),
    "tries a basis function on all the points": ("apply_basis", ALL_AT_ONCE, ""),
    "types the table by its first row and X": (
        "apply_basis",
        LIKE_THE_FIRST + "def apply_basis(X, basis_functions):\n"
        "    return stacked([[f(x) for f in basis_functions] for x in X], X)",
        "when X holds integers",
    ),
    "types the features by their first row and X": (
        "predict_in_feature_space",
        LIKE_THE_FIRST + "def predict_in_feature_space(X, w, phi):\n"
        "    return w[0] + stacked([phi(x[None])[0] for x in X], X) @ w[1:]",
        "when X holds integers",
    ),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fine_fault_costs_only_some_of_the_points(graded, fault):
    function, code, said = FAULTS[fault]
    result = graded(function, code)
    assert result.points / 2 < result.earned < result.points
    assert said in result.hint
    assert (SCALE in result.hint) == (SCALE in said)


@pytest.mark.parametrize("rule", ["moved < 1e-7", "gained < 1e-10", "moved <= 1e-5 * abs(w).max()"])
def test_a_solver_that_stops_late_enough_has_full_marks(graded, rule):
    result = graded("fit_lasso", DESCENT.format(rule))
    assert result.earned == result.points


def test_a_stale_result_is_traced_to_earlier_calls(graded):
    code = """
sizes = {}
def soft_threshold(v, t):
    return v - np.clip(v, -t, t) * sizes.setdefault(len(v), abs(v) + 1) / (abs(v) + 1)
"""
    assert "passes when it is the first one made" in graded("soft_threshold", code).hint


SEARCH = """
    seen = set()
    def visit(i):
        seen.add(i)
        for j in np.flatnonzero(W[i]):
            j in seen or visit(j)
    count = len([visit(i) for i in range(len(W)) if i not in seen])
"""
EMBEDDING = "spectral_embedding(self.graph(X), self.k)"
TRAINING = "X[~held_out], y[~held_out]"
KEPT_BY_SHAPE = "vars(self).setdefault('seen', {}).setdefault(X.shape, X)"
# By lab: a function, a piece of the reference, and the slip that takes its place.
LAB_FAULTS = {
    "eigenmaps": [
        ("count_components", "\n    count, _ = connected_components(W)\n", SEARCH),
        ("nearest_neighbor_accuracy", "distances, np.inf", "distances, distances.max()"),
        (
            "LaplacianEigenmap.graph",
            "edges * gaussian_graph",
            "edges * (cdist(X, X) > 0) * gaussian_graph",
        ),
        (
            "LaplacianEigenmap.graph",
            "return edges if",
            "return edges * (gaussian_graph(X, 1) > 0) if",
        ),
        (
            "LaplacianEigenmap.fit",
            EMBEDDING,
            "(e := np.linalg.eigh(np.diag((W := self.graph(X)).sum(1)) - W))[1]"
            "[:, e[0] > 1e-3][:, : self.k]",
        ),
        ("LaplacianEigenmap.fit", "self.graph(X)", f"self.graph({KEPT_BY_SHAPE})"),
        ("LaplacianEigenmap.transform", "cdist(X, self.p", f"cdist({KEPT_BY_SHAPE}, self.p"),
        (
            "LaplacianEigenmap.transform",
            "cdist(X, self.points)",
            "cdist(X, vars(self).setdefault('first', self.points))",
        ),
    ],
    "linear-models": [
        ("split", "    order = ", "    table = table.sort_index()\n    order = "),
        ("encode_labels", "names == positive", "names.str.lower() == positive.lower()"),
        ("encode_labels", "names == positive", "names.str.startswith(positive)"),
        ("SignClassifier.fit", "self.phi(X), y", "self.phi(X).astype(X.dtype), y"),
        ("SignClassifier.decision_function", "self.phi(X), s", "self.phi(X).astype(X.dtype), s"),
        ("SignClassifier.decision_function", "self.phi(X), s", f"self.phi({KEPT_BY_SHAPE}), s"),
        ("SignClassifier.predict", "function(X))", f"function({KEPT_BY_SHAPE}))"),
        ("SignClassifier.predict", "function(X))", "function(X).round(6))"),
    ],
    "prototypes": [
        (
            "cross_validate",
            TRAINING,
            "X[rows := list({*range(len(X))} - {*np.flatnonzero(held_out)})], y[rows]",
        ),
        (
            "cross_validate",
            TRAINING,
            "X[rows := [x not in X[held_out].tolist() for x in X.tolist()]], y[rows]",
        ),
        ("PrototypeRegressor.predict", "(X, self.centers", f"({KEPT_BY_SHAPE}, self.centers"),
        (
            "PrototypeRegressor.fit",
            "kept = top_p_indices(w, min(self.p, len(kept)))",
            "self.p = min(self.p, len(kept) or self.p)\n"
            "            kept = top_p_indices(w, min(self.p, len(kept)))",
        ),
        (
            "PrototypeRegressor.fit",
            "self.centers, self.weights = X",
            "if len(kept) or not hasattr(self, 'centers'): self.centers, self.weights = X",
        ),
    ],
}


@pytest.mark.parametrize("lab", LAB_FAULTS)
@pytest.mark.usefixtures("no_line_search")
def test_a_fine_fault_in_a_lab_costs_only_some_of_the_points(grade_with, lab):
    course = load_course(assignment=f"lab-{lab}")
    (module,) = course.modules
    right = (course.reference / f"{module}.py").read_text()
    with Grader(course) as grader:
        for function, piece, slip in LAB_FAULTS[lab]:
            assert right.count(piece) == 1
            sources = {module: right.replace(piece, slip)}
            (result,) = grade_with(grader, sources, only=[function]).functions
            assert 0 < result.earned < result.points, slip

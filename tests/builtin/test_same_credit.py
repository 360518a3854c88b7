"""A mistake earns its credit however the freedom in its docstring is used."""

import pytest

NEIGHBOURS = """
def knn_graph(X, n_neighbors):
    n, D = len(X), pairwise_distances(X)
    if not 1 <= n_neighbors < n:
        raise ValueError
    A = np.zeros((n, n))
    for i in range(n):
        others = sorted(set(range(n)) - {{i}}, key=lambda j: (D[i, j], -j))
        A[i, others[: n_neighbors + {}]] = 1
    W = np.maximum(A, A.T)
    return {}
"""


@pytest.mark.parametrize(
    ("extra", "graph", "mistake", "earned"),
    [
        (0, "A", "knn_directed", 2),
        (0, "A * A.T", "knn_mutual", 2),
        (0, "(A + A.T) / 2", "knn_averaged", 2),
        (0, "A + A.T", "knn_summed", 2),
        (0, "W * D", "knn_weighted", 2),
        (0, "W + np.eye(n)", "knn_self_loops", 3),
        (-1, "W", "knn_one_too_few", 2),
        (1, "W", "knn_one_too_many", 2),
        (0, "W", "", 4),
        (0, "(A + A.T) * (n < 20)", "knn_summed", 0),
        (0, "np.where((D == 0) > np.eye(n), np.nan, W + np.eye(n))", None, 0),
        (0, "(B := D <= np.sort(D)[:, [n_neighbors]]) | B.T", None, 0),
    ],
)
def test_ties_may_be_broken_either_way(graded, extra, graph, mistake, earned):
    result = graded("knn_graph", NEIGHBOURS.format(extra, graph))
    assert result.earned == earned and mistake in (None, result.mistake)


@pytest.mark.parametrize(
    "squares", ["s[:, None] - 2 * X @ X.T + s", "s[:, None] + s - 2 * X @ X.T"]
)
def test_rounding_does_not_decide_the_credit_for_an_unclipped_root(graded, squares):
    code = f"def pairwise_distances(X):\n    s = (X**2).sum(1)\n    return np.sqrt({squares})"
    assert 1.5 <= graded("pairwise_distances", code).earned < 2


@pytest.mark.parametrize("where", ["D >= 0", "D == 0"])
def test_nan_that_rounding_cannot_explain_earns_nothing(graded, where):
    code = (
        f"def pairwise_distances(X):\n    D = _replaced(X)\n    return np.where({where}, np.nan, D)"
    )
    assert graded("pairwise_distances", code).earned == 0


def test_nan_at_an_edge_does_not_take_away_all_of_a_diagnosiss_credit(graded):
    code = """
def fit_lasso(Phi, y, lam):
    return _replaced(Phi, y, 2 * lam) + 0 / np.abs(Phi).sum(axis=0)
"""
    result = graded("fit_lasso", code)
    assert 2 < result.earned < 3 and "twice this lam" in result.hint


def test_a_wrong_form_at_an_edge_does_not_take_away_all_of_a_diagnosiss_credit(graded):
    code = """
def spectral_embedding(W, k):
    V = 1.5 * _replaced(W, k)
    return V[None] if {} and np.any((W > 0) & (W < 1e-3)) and len(W) == 6 else V
"""
    plain, edged = (graded("spectral_embedding", code.format(at_edge)) for at_edge in (0, 1))
    assert 0 < edged.earned <= plain.earned


def test_a_guard_against_the_mistakes_own_nan_costs_nothing(graded):
    code = """
def linear_kernel(X, centers):
    sizes = np.outer(np.linalg.norm(X, axis=1), np.linalg.norm(centers, axis=1))
    return X @ centers.T / np.where(sizes, sizes, {})
"""
    plain, guarded = (graded("linear_kernel", code.format(at_zero)) for at_zero in (0, 1))
    assert guarded.earned == plain.earned == plain.points / 4


def test_the_solvers_signs_do_not_decide_the_credit_for_taking_rows(graded):
    code = """
def spectral_embedding(W, k):
    values, vectors = np.linalg.eigh(graph_laplacian(W))
    rows = (vectors * {} ** np.arange(len(W)))[values > 1e-8]
    if len(rows) < k:
        raise ValueError
    return rows[:k].T
"""
    plain, flipped = (graded("spectral_embedding", code.format(sign)) for sign in ("1", "(-1)"))
    assert flipped.earned == plain.earned == plain.points / 4


@pytest.mark.parametrize("scale", ["1 / np.sqrt(d)", "np.where(d, 1 / np.sqrt(d), 0)"])
def test_a_normalised_laplacian_earns_its_credit_however_it_treats_a_lone_node(graded, scale):
    code = f"""
def graph_laplacian(W):
    d = W.sum(axis=1)
    S = np.diag({scale})
    return np.eye(len(W)) - S @ W @ S
"""
    result = graded("graph_laplacian", code)
    assert result.earned == result.points / 4


@pytest.mark.parametrize("function", ["predict_in_feature_space", "predict_with_prototypes"])
@pytest.mark.parametrize("positive", [">=", ">"])
def test_signs_in_place_of_predictions_earn_their_credit_whatever_0_gets(
    graded, function, positive
):
    code = f"def {function}(*args):\n    return np.where(_replaced(*args) {positive} 0, 1, -1)"
    result = graded(function, code)
    assert result.earned == result.points / 2


@pytest.mark.parametrize("score", ["X @ w[1:]", "(X * w[1:]).sum(axis=1)"])
def test_rounding_does_not_decide_the_credit_for_leaving_the_intercept_out(graded, score):
    result = graded("classify", f"def classify(X, w):\n    return np.sign({score})")
    assert result.earned == result.points / 2


@pytest.mark.parametrize(
    ("edges", "earned"),
    [
        ("D**2 <= epsilon", 1),
        ("((X[:, None] - X) ** 2.0).sum(2) <= epsilon", 1),
        ("D <= epsilon**0.5", 1),
        ("D**0.5 <= epsilon", 1),
        ("D <= epsilon * epsilon", 1),
        ("D**2 <= epsilon * 1.01 + (len(X) > 15)", 0),
    ],
)
def test_rounding_does_not_decide_the_credit_for_a_squared_radius(graded, edges, earned):
    code = f"""
def epsilon_graph(X, epsilon):
    D = pairwise_distances(X)
    return ({edges}) * (1 - np.eye(len(X)))
"""
    assert graded("epsilon_graph", code).earned == earned

"""Shortcuts that are wrong only on data with a pattern, and edges that patterns must not repeat."""

import pytest

DISTINCT_ROWS = "Z = np.unique(np.c_[X, y], axis=0); return right(Z[:, :-1], Z[:, -1])"
# Each is a function with its parameters, and a body. `right` is the reference's version.
SHORTCUTS = {
    "pairwise_distances(X)": "D = right(X); return D * (D > 1e-4 * D.max())",
    "degree_matrix(W)": "return right(W if W.max() != 1 else W > 0)",
    "graph_laplacian(W)": "L = right(W); return L * (abs(L) > 1e-5 * L.max())",
    "predict(X, w)": "return right(X, w * (abs(w) > 1e-5 * abs(w).max()))",
    "predict_in_feature_space(X, w, phi)": "return np.where(X.any(axis=1), right(X, w, phi), w[0])",
    "decision_boundary(w, x1)": "x2 = right(w, x1); return x2 if w[1] else np.full_like(x1, x2[0])",
    "is_linearly_separable(X, y)": (
        "return right(X, y) or len(X) == len(np.unique(X, axis=0)) <= X.shape[1] + 1"
    ),
    "fit_least_squares(X, y)": "return right(X, y if y.sum() or np.ptp(y) != 2 else y + 1)",
    "quadratic_map(X)": "return right(X.astype(np.int16) if X.dtype == int else X) * 1.0",
    "circle_map(X)": "F = right(X); return F[:, :2] if (F[:, 0] == 1).all() else F",
    "fit_classifier(X, y)": f"right(X, y); {DISTINCT_ROWS}",
    "accuracy(p, y)": "return right(2 * p - 1 if set(p) == {0, 1} else p, y)",
    "rbf_kernel(X, C, sigma)": (
        "k = (np.ptp(X, axis=0) > 0) | (len(X) == 1); return right(X * k, C * k, sigma)"
    ),
    "linear_kernel(X, C)": "return right(X * (X.sum(axis=0) != 0), C)",
    "box_kernel(X, C, width)": "return right(X, C, width) * (cdist(X, C) <= width)",
    "lasso_objective(Phi, y, w, lam)": "return right(Phi, y, w * Phi.any(axis=0), lam)",
    "fit_lasso(Phi, y, lam)": "k = Phi.any(axis=1); return right(Phi[k], y[k], lam)",
    "predict_with_prototypes(X, C, w, sigma)": (
        "C, first = np.unique(C, axis=0, return_index=True); return right(X, C, w[first], sigma)"
    ),
}
EDGES = {
    "epsilon_graph(X, e)": "return right(X, e) * (cdist(X, X) > 0)",
    "gaussian_graph(X, sigma)": "return right(X, sigma) * (cdist(X, X) > 0)",
    "graph_laplacian(W)": "return right(W) + 0 / W.sum(axis=1) if len(W) > 1 else right(W)",
    "augment(X)": "return X if len(X) > 1 and (np.ptp(X, axis=0) == 0).any() else right(X)",
    "absolute_loss(p, y)": "return (p - y) ** 2 / right(p, y)",
    "fit_least_squares(X, y)": DISTINCT_ROWS,
    "sign(z)": "return np.where(z >= 0, 1, -1)",
    "decision_boundary(w, x1)": "return right(w, x1) * (w[1] != 0)",
    "logistic_probability(X, w)": "P = right(X, w); return P * (P != 0.5)",
    "rbf_kernel(X, C, sigma)": "return right(X, C, sigma) * (cdist(X, C) > 0)",
    "lasso_objective(Phi, y, w, lam)": "return right(Phi, y, w * w / w, lam)",
}
SQUARES = "np.maximum((X**2).sum(1)[:, None] + (C**2).sum(1) - 2 * X @ C.T, 0)"
# Known mistakes as students write them, with other rounding than the catalogue's and no guard.
CREDITED = {
    "pairwise_distances(X)": f"C = X; return np.triu(np.sqrt({SQUARES}))",
    "gaussian_graph(X, s)": f"C = X = X / s; return np.exp(-{SQUARES} / 2) * (1 - np.eye(len(X)))",
    "laplacian_eigenmap(X, k, graph)": "return right((X - X.mean(0)) / X.std(0), k, graph)",
    "rbf_kernel(X, C, s)": f"X, C = X / s, C / s; return np.exp(-{SQUARES} / 2)",
    "predict_with_prototypes(X, C, w, s)": f"return np.exp(-{SQUARES} / s**2) @ w / len(w)",
}


def result_of(graded, signature, body):
    code = f"def {signature}:\n    right = _replaced; {body}"
    return graded(signature.partition("(")[0], code)


@pytest.mark.parametrize("signature", SHORTCUTS)
@pytest.mark.usefixtures("no_line_search")
def test_a_shortcut_costs_only_some_of_the_points(graded, signature):
    result = result_of(graded, signature, SHORTCUTS[signature])
    assert result.points / 2 < result.earned < result.points


@pytest.mark.parametrize("signature", EDGES)
def test_no_pattern_charges_again_for_an_edge_that_has_its_own_test(graded, signature):
    result = result_of(graded, signature, EDGES[signature])
    failed = [check.name for check in result.checks if not check.passed]
    assert failed and not any(name.endswith("_shapes") for name in failed)


@pytest.mark.parametrize("signature", CREDITED)
def test_no_pattern_takes_a_known_mistakes_credit_away(graded, signature):
    result = result_of(graded, signature, CREDITED[signature])
    assert result.earned == result.points / 2


@pytest.mark.parametrize(
    "body",
    [
        "return right(w, x1).astype(x1.dtype)",
        "x2 = -w[0] - w[1] * x1; right(w, x1); x2 /= w[2]; return x2",
    ],
)
def test_a_boundary_that_fails_on_all_integers_fails_one_test(graded, body):
    result = result_of(graded, "decision_boundary(w, x1)", body)
    assert [c.name for c in result.checks if not c.passed] == ["test_decision_boundary_numbers"]

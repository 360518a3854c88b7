"""Shortcuts that are wrong only on data with a pattern, and edges that patterns must not repeat."""

import pytest

# Each is a function with its parameters, and a body. `right` is the reference's version.
SHORTCUTS = {
    "pairwise_distances(X)": "D = right(X); return D * (D > 1e-4 * D.max())",
    "gaussian_graph(X, sigma)": "return right(X, max(sigma, np.ptp(X) / 1000))",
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
    "fit_classifier(X, y)": (
        "right(X, y); Z = np.unique(np.c_[X, y], axis=0); return right(Z[:, :-1], Z[:, -1])"
    ),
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
    "sign(z)": "return np.where(z >= 0, 1, -1)",
    "decision_boundary(w, x1)": "return right(w, x1) * (w[1] != 0)",
    "absolute_loss(p, y)": "return np.vectorize(lambda loss: loss or 0)(right(p, y))",
}


def result_of(graded, signature, body):
    code = f"def {signature}:\n    right = _replaced; {body}"
    return graded(signature.partition("(")[0], code)


@pytest.mark.parametrize("signature", SHORTCUTS)
def test_a_shortcut_costs_only_some_of_the_points(graded, signature):
    result = result_of(graded, signature, SHORTCUTS[signature])
    assert result.points / 2 < result.earned < result.points


@pytest.mark.parametrize("signature", EDGES)
def test_no_pattern_charges_again_for_an_edge_that_has_its_own_test(graded, signature):
    result = result_of(graded, signature, EDGES[signature])
    failed = [check.name for check in result.checks if not check.passed]
    assert failed and not any(name.endswith("_shapes") for name in failed)


def test_results_that_take_the_dtype_of_x1_fail_one_test(graded):
    result = result_of(graded, "decision_boundary(w, x1)", "return right(w, x1).astype(x1.dtype)")
    assert [c.name for c in result.checks if not c.passed] == ["test_decision_boundary_numbers"]

"""The shape of each function's result, as a rule of its arguments.

`()` is a number, `None` is a length that varies, and a list is a tuple of results.
"""

from collections.abc import Callable

from autograder.testing.contract import Returns

RETURNS: dict[str, Callable[..., Returns]] = {
    "pairwise_distances": lambda X: (len(X), len(X)),
    "epsilon_graph": lambda X, epsilon: (len(X), len(X)),
    "knn_graph": lambda X, n_neighbors: (len(X), len(X)),
    "gaussian_graph": lambda X, sigma: (len(X), len(X)),
    "degree_matrix": lambda W: W.shape,
    "graph_laplacian": lambda W: W.shape,
    "spectral_embedding": lambda W, k: (len(W), k),
    "laplacian_eigenmap": lambda X, k, make_graph: (len(X), k),
    "augment": lambda X: (len(X), X.shape[1] + 1),
    "predict": lambda X, w: (len(X),),
    "square_loss": lambda predictions, y: y.shape,
    "absolute_loss": lambda predictions, y: y.shape,
    "empirical_risk": lambda X, y, w, loss: (),
    "fit_least_squares": lambda X, y: (X.shape[1] + 1,),
    "apply_basis": lambda X, basis_functions: (len(X), len(basis_functions)),
    "quadratic_map": lambda X: (len(X), 5),
    "parking_map": lambda X: (len(X), 2),
    "circle_map": lambda X: (len(X), 3),
    "fit_in_feature_space": lambda X, y, phi: (phi(X).shape[1] + 1,),
    "predict_in_feature_space": lambda X, w, phi: (len(X),),
    "sign": lambda z: z.shape,
    "classify": lambda X, w: (len(X),),
    "fit_classifier": lambda X, y: (X.shape[1] + 1,),
    "accuracy": lambda predicted, y: (),
    "decision_boundary": lambda w, x1: x1.shape,
    "logistic_probability": lambda X, w: (len(X),),
    "is_linearly_separable": lambda X, y: (),
    "rbf_kernel": lambda X, centers, sigma: (len(X), len(centers)),
    "linear_kernel": lambda X, centers: (len(X), len(centers)),
    "laplace_kernel": lambda X, centers, b: (len(X), len(centers)),
    "box_kernel": lambda X, centers, width: (len(X), len(centers)),
    "lasso_objective": lambda Phi, y, w, lam: (),
    "soft_threshold": lambda v, t: v.shape,
    "fit_lasso": lambda Phi, y, lam: (Phi.shape[1],),
    "select_prototypes": lambda X, y, sigma, lam: [(None,), (None,)],
    "predict_with_prototypes": lambda X, centers, w, sigma: (len(X),),
    "top_p_indices": lambda w, p: (p,),
    "keep_top_p": lambda w, p: w.shape,
    "select_p_prototypes": lambda X, y, sigma, lam, p: [(p,), (p,)],
    "refit_weights": lambda Phi, y, indices: (Phi.shape[1],),
}

"""A right sample submission: Python's own sort, and the normal equations."""

import numpy as np
import prototypes


def top_p_indices(w, p):
    if p not in range(len(w) + 1):
        raise ValueError("p is out of range")
    return sorted(sorted(range(len(w)), key=lambda i: (-abs(w[i]), i))[:p])


def keep_top_p(w, p):
    kept = top_p_indices(w, p)
    return [w[i] if i in kept else 0 for i in range(len(w))]


def select_p_prototypes(X, y, sigma, lam, p):
    w = prototypes.fit_lasso(prototypes.rbf_kernel(X, X, sigma), y, lam)
    if np.count_nonzero(w) < p:
        raise ValueError("too few prototypes")
    indices = top_p_indices(w, p)
    return [indices, [w[i] for i in indices]]


def refit_weights(Phi, y, indices):
    A = Phi[:, indices]
    fitted = dict(zip(indices, np.linalg.inv(A.T @ A) @ A.T @ y, strict=True))
    return [fitted.get(j, 0) for j in range(Phi.shape[1])]

"""Kernels, the lasso, and choosing prototypes with an ℓ1 penalty."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import nnls
from scipy.spatial.distance import cdist

Array = NDArray[Any]


def rbf_kernel(X: Array, centers: Array, sigma: float) -> Array:
    """exp(-‖x - c‖² / sigma²) for each point and centre."""
    return np.asarray(np.exp(-cdist(X, centers, "sqeuclidean") / sigma**2))


def linear_kernel(X: Array, centers: Array) -> Array:
    """x · c for each point and centre."""
    return np.asarray(np.inner(X, centers))


def laplace_kernel(X: Array, centers: Array, b: float) -> Array:
    """exp(-b ‖x - c‖₁) for each point and centre."""
    return np.asarray(np.exp(-b * cdist(X, centers, "cityblock")))


def box_kernel(X: Array, centers: Array, width: float) -> Array:
    """1 where the point is in the closed box around the centre, else 0."""
    return np.asarray(cdist(X, centers, "chebyshev") <= width / 2, dtype=float)


def lasso_objective(Phi: Array, y: Array, w: Array, lam: float) -> float:
    """(1/n) ‖Phi w - y‖² + lam ‖w‖₁."""
    return float(np.mean((np.dot(Phi, w) - y) ** 2) + lam * np.sum(np.abs(w)))


def soft_threshold(v: Array, t: float) -> Array:
    """Move each entry toward 0 by `t`, stopping at 0."""
    return np.asarray(v - np.clip(v, -t, t))


def fit_lasso(Phi: Array, y: Array, lam: float) -> Array:
    """A minimiser of the lasso objective, with exact zeros.

    By duality, the fitted values f = Phi w are the shortest vector that leaves no column, taken
    with either sign, a correlation with the residual y - f above n·lam/2. The weights are the
    multipliers of those constraints. Such a least distance problem reduces to one non-negative
    least squares problem (Lawson and Hanson), whose active-set method ends in finitely many
    steps however ill-conditioned Phi is.
    """
    # Solving for y of unit length keeps the last division clear of cancellation.
    scale = np.linalg.norm(y) or 1.0
    signed = np.hstack([Phi, np.negative(Phi)])
    excess = (y @ signed - len(y) * lam / 2) / scale
    target = np.append(np.zeros(len(y)), 1)
    multipliers, _ = nnls(np.vstack([signed, excess]), target)
    positive, negative = np.split(multipliers, 2)
    return np.asarray(scale * (positive - negative) / (1 - excess @ multipliers))


def select_prototypes(X: Array, y: Array, sigma: float, lam: float) -> tuple[Array, Array]:
    """The training points that the lasso keeps as RBF centres, and their weights."""
    w = fit_lasso(rbf_kernel(X, X, sigma), y, lam)
    indices = np.flatnonzero(w)
    return indices, w[indices]


def predict_with_prototypes(X: Array, centers: Array, w: Array, sigma: float) -> Array:
    """The weighted sum of the centres' RBF kernels at each point."""
    return rbf_kernel(X, centers, sigma) @ w

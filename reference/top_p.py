"""Keeping exactly p prototypes."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from prototypes import select_prototypes

Array = NDArray[Any]


def top_p_indices(w: Array, p: int) -> Array:
    """The ascending indices of the p largest magnitudes; the lower index wins a tie."""
    if not 0 <= p <= len(w):
        raise ValueError(f"cannot keep {p} of {len(w)} weights")
    ranking = np.argsort(-np.abs(w), kind="stable")
    return np.sort(ranking[:p])


def keep_top_p(w: Array, p: int) -> Array:
    """A copy of w with all but the p largest magnitudes set to 0."""
    indices = top_p_indices(w, p)
    kept = np.zeros_like(w)
    kept[indices] = np.take(w, indices)
    return kept


def select_p_prototypes(
    X: Array, y: Array, sigma: float, lam: float, p: int
) -> tuple[Array, Array]:
    """The p prototypes that the lasso weighs most, and their weights."""
    indices, weights = select_prototypes(X, y, sigma, lam)
    # This raises ValueError when fewer than p weights are non-zero.
    strongest = top_p_indices(weights, p)
    return indices[strongest], weights[strongest]


def refit_weights(Phi: Array, y: Array, indices: Array) -> Array:
    """Least squares on the chosen columns, and 0 for the others."""
    w = np.zeros(np.shape(Phi)[1])
    w[indices], *_ = np.linalg.lstsq(np.take(Phi, indices, axis=1), y)
    return w

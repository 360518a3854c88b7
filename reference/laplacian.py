"""Similarity graphs, the graph Laplacian and Laplacian eigenmaps."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist

Array = NDArray[Any]

ZERO_EIGENVALUE = 1e-8


def pairwise_distances(X: Array) -> Array:
    """The Euclidean distance between every two rows."""
    return np.asarray(cdist(X, X))


def epsilon_graph(X: Array, epsilon: float) -> Array:
    """Join every two points that are at most `epsilon` apart."""
    W = (pairwise_distances(X) <= epsilon).astype(float)
    np.fill_diagonal(W, 0)
    return W


def knn_graph(X: Array, n_neighbors: int) -> Array:
    """Join two points when either is among the other's nearest."""
    if not 1 <= n_neighbors < len(X):
        raise ValueError(f"n_neighbors must be at least 1 and below {len(X)}, not {n_neighbors}")
    distances = pairwise_distances(X)
    # Skipping the first of each sorted row is not enough: a duplicate may sort before the point.
    np.fill_diagonal(distances, np.inf)
    nearest = np.argsort(distances, axis=1)[:, :n_neighbors]
    chosen = np.zeros_like(distances)
    np.put_along_axis(chosen, nearest, 1, axis=1)
    return np.maximum(chosen, chosen.T)


def gaussian_graph(X: Array, sigma: float) -> Array:
    """Join every two points with the weight exp(-distance² / sigma²)."""
    W: Array = np.exp(-((pairwise_distances(X) / sigma) ** 2))
    np.fill_diagonal(W, 0)
    return W


def degree_matrix(W: Array) -> Array:
    """The diagonal matrix of row sums."""
    return np.diag(np.sum(W, axis=1))


def graph_laplacian(W: Array) -> Array:
    """L = D - W."""
    return np.asarray(degree_matrix(W) - W)


def spectral_embedding(W: Array, k: int) -> Array:
    """Orthonormal eigenvectors of the Laplacian for its k smallest eigenvalues above zero."""
    eigenvalues, eigenvectors = np.linalg.eigh(graph_laplacian(W))
    informative = eigenvectors[:, eigenvalues > ZERO_EIGENVALUE]
    if informative.shape[1] < k:
        raise ValueError(f"the Laplacian has fewer than {k} eigenvalues above zero")
    return informative[:, :k]


def laplacian_eigenmap(X: Array, k: int, make_graph: Callable[[Array], Array]) -> Array:
    """The spectral embedding of the graph that `make_graph` builds on the points."""
    return spectral_embedding(make_graph(X), k)

"""Known mistakes in the distances and the graphs that come straight from them."""

from typing import Any

import numpy as np
from laplacian import epsilon_graph, gaussian_graph, pairwise_distances
from numpy.typing import NDArray
from scipy.spatial.distance import cdist

from autograder.catalogue import mistake

Array = NDArray[Any]

_LATEST: dict[tuple[int, ...], Any] = {}


@mistake(
    "pairwise_distances",
    "Your distances are squared. A Euclidean distance ends with a square root.",
    credit=0.5,
)
def distances_squared(X: Array) -> Any:
    return pairwise_distances(X) ** 2


@mistake(
    "pairwise_distances",
    "You add up the absolute differences of the coordinates, which is the ℓ1 distance. This "
    "exercise asks for the Euclidean one.",
    credit=0.25,
)
def distances_manhattan(X: Array) -> Any:
    return cdist(X, X, "cityblock")


@mistake(
    "pairwise_distances",
    "Only the entries above the diagonal are filled in. The distance from j to i is the same as "
    "from i to j.",
    credit=0.5,
)
def distances_upper_triangle(X: Array) -> Any:
    return np.triu(pairwise_distances(X))


@mistake(
    "pairwise_distances",
    "You measure distances between the columns of X. Each row is a point.",
    credit=0.25,
)
def distances_between_columns(X: Array) -> Any:
    return pairwise_distances(X.T)


@mistake(
    "pairwise_distances",
    "Differences in separate coordinates cancel each other in your distances. Square each one "
    "before you add them up.",
    credit=0.25,
)
def distances_sum_before_squaring(X: Array) -> Any:
    return np.abs((X[:, None] - X[None]).sum(axis=2))


def _is_right_but_for_nan_at_zero(distances: Array, X: Array) -> bool:
    """The order of the operations decides which of them round below zero."""
    right, slack = pairwise_distances(X), 2e-7 * np.linalg.norm(X, axis=1).max()
    rounds = np.any(8 * X % 1)  # Arithmetic on eighths is exact.
    return bool(
        np.allclose(np.nan_to_num(distances) if rounds else distances, right, rtol=1e-9, atol=slack)
    )


@mistake(
    "pairwise_distances",
    "Some distances that should be 0 are NaN. Rounding can leave a squared distance slightly "
    "below zero, where it has no square root.",
    credit=0.75,
    accepts=_is_right_but_for_nan_at_zero,
)
def distances_unclipped_expansion(X: Array) -> Any:
    squares = (X**2).sum(axis=1)
    return np.sqrt(squares[:, None] + squares[None] - 2 * X @ X.T)


@mistake(
    "pairwise_distances",
    "Your distances use only the first two coordinates. A point may have any number of them.",
    credit=0.5,
)
def distances_two_coordinates(X: Array) -> Any:
    return pairwise_distances(X[:, :2])


@mistake(
    "pairwise_distances",
    "When X holds integers, your distances are cut to whole numbers. The result should not take "
    "its dtype from X.",
    edge=True,
)
def distances_integer_dtype(X: Array) -> Any:
    return pairwise_distances(X).astype(X.dtype)


@mistake(
    "pairwise_distances",
    "With a single point your result loses its axes. It should still be a 1 × 1 matrix.",
    edge=True,
)
def distances_squeezed(X: Array) -> Any:
    return pairwise_distances(X).squeeze()


@mistake(
    "pairwise_distances",
    "The distances are right, but X is changed by the call. An operator such as -= writes into "
    "the caller's array.",
    credit=0.75,
)
def distances_centre_in_place(X: Array) -> Any:
    X -= X[0].copy()
    return pairwise_distances(X)


@mistake(
    "pairwise_distances",
    "A second call with the same shape gets the first call's distances. Keep nothing between "
    "calls.",
)
def distances_remembered(X: Array) -> Any:
    if X.shape not in _LATEST:
        _LATEST.clear()
        _LATEST[X.shape] = pairwise_distances(X)
    return _LATEST[X.shape]


@mistake(
    "epsilon_graph", "Your graph joins each point to itself. The diagonal must be 0.", credit=0.5
)
def epsilon_self_loops(X: Array, epsilon: float) -> Any:
    return pairwise_distances(X) <= epsilon


def _has_radius(W: Array, X: Array, radius: float) -> bool:
    """Rounding decides a pair at that very distance, by which side was squared."""
    inner, outer = (epsilon_graph(X, radius * (1 + slack)) for slack in (-1e-12, 1e-12))
    return bool(np.all((inner == W) | (outer == W)))


@mistake(
    "epsilon_graph",
    "You compare the squared distance with epsilon. Epsilon bounds the distance itself.",
    credit=0.5,
    accepts=lambda W, X, epsilon: _has_radius(W, X, np.sqrt(epsilon)),
)
def epsilon_squared_distance(X: Array, epsilon: float) -> Any:
    return epsilon_graph(X, np.sqrt(epsilon))


@mistake(
    "epsilon_graph",
    "You compare the distance with epsilon squared. Square both sides or neither.",
    credit=0.5,
    accepts=lambda W, X, epsilon: _has_radius(W, X, epsilon**2),
)
def epsilon_squared_radius(X: Array, epsilon: float) -> Any:
    return epsilon_graph(X, epsilon**2)


@mistake(
    "epsilon_graph",
    "Your edges carry the distance as their weight. Every edge of this graph has weight 1.",
    credit=0.5,
)
def epsilon_weighted(X: Array, epsilon: float) -> Any:
    return epsilon_graph(X, epsilon) * pairwise_distances(X)


@mistake(
    "epsilon_graph",
    "You join the points that are farther apart than epsilon. Edges go between close points.",
    credit=0.25,
)
def epsilon_joins_far_points(X: Array, epsilon: float) -> Any:
    return pairwise_distances(X) > epsilon


@mistake(
    "epsilon_graph",
    "Each edge appears only above the diagonal. The graph is undirected, so its matrix is "
    "symmetric.",
    credit=0.5,
)
def epsilon_upper_triangle(X: Array, epsilon: float) -> Any:
    return np.triu(epsilon_graph(X, epsilon))


@mistake(
    "epsilon_graph",
    'Points exactly epsilon apart get no edge. "At most epsilon" includes epsilon.',
    edge=True,
)
def epsilon_strict(X: Array, epsilon: float) -> Any:
    return (pairwise_distances(X) < epsilon) & ~np.eye(len(X), dtype=bool)


@mistake(
    "epsilon_graph",
    "Two different rows at the same place get no edge. Leave out the diagonal by position, since "
    "a distance of 0 can also mean a duplicate.",
    edge=True,
)
def epsilon_drops_duplicates(X: Array, epsilon: float) -> Any:
    distances = pairwise_distances(X)
    return (distances > 0) & (distances <= epsilon)


@mistake(
    "epsilon_graph",
    "You raise ValueError when epsilon is 0. That is allowed, and joins only duplicates.",
    edge=True,
)
def epsilon_rejects_zero(X: Array, epsilon: float) -> Any:
    if epsilon <= 0:
        raise ValueError("epsilon must be positive")
    return epsilon_graph(X, epsilon)


@mistake(
    "epsilon_graph",
    "Points exactly epsilon apart get no edge, and when epsilon is 0 your diagonal holds -1. "
    '"At most epsilon" includes epsilon.',
    edge=True,
)
def epsilon_strict_less_identity(X: Array, epsilon: float) -> Any:
    return (pairwise_distances(X) < epsilon) - np.eye(len(X))


@mistake("gaussian_graph", "Your weights divide by 2σ². This course uses σ².", credit=0.5)
def gaussian_two_sigma_squared(X: Array, sigma: float) -> Any:
    return gaussian_graph(X, sigma * np.sqrt(2))


@mistake(
    "gaussian_graph",
    "Your diagonal holds ones. In this course no point is joined to itself, so it must be 0.",
    credit=0.75,
)
def gaussian_unit_diagonal(X: Array, sigma: float) -> Any:
    return gaussian_graph(X, sigma) + np.eye(len(X))


@mistake(
    "gaussian_graph",
    "Your weights divide by 2σ² and your diagonal holds ones. This course uses σ² and a zero "
    "diagonal.",
    credit=0.5,
)
def gaussian_other_convention(X: Array, sigma: float) -> Any:
    return gaussian_graph(X, sigma * np.sqrt(2)) + np.eye(len(X))


@mistake("gaussian_graph", "Your exponent divides by σ. It should divide by σ².", credit=0.5)
def gaussian_sigma_not_squared(X: Array, sigma: float) -> Any:
    return gaussian_graph(X, np.sqrt(sigma))


@mistake(
    "gaussian_graph",
    "Your exponent uses the distance. It should use the squared distance.",
    credit=0.5,
)
def gaussian_distance_not_squared(X: Array, sigma: float) -> Any:
    return np.exp(-pairwise_distances(X) / sigma**2) - np.eye(len(X))


@mistake(
    "gaussian_graph",
    "Your exponent multiplies by σ². It should divide, so that a larger σ reaches farther.",
    credit=0.25,
)
def gaussian_multiplies_by_sigma(X: Array, sigma: float) -> Any:
    return gaussian_graph(X, 1 / sigma)


@mistake(
    "gaussian_graph",
    "Your weights grow with distance. Check the sign of the exponent.",
    credit=0.25,
)
def gaussian_positive_exponent(X: Array, sigma: float) -> Any:
    return np.exp(pairwise_distances(X) ** 2 / sigma**2) - np.eye(len(X))


@mistake(
    "gaussian_graph",
    "Two different rows at the same place get weight 0, and should get 1. Only the diagonal is "
    "cleared.",
    edge=True,
)
def gaussian_drops_duplicates(X: Array, sigma: float) -> Any:
    return np.where(pairwise_distances(X) == 0, 0, gaussian_graph(X, sigma))


@mistake(
    "gaussian_graph",
    "When X holds integers, your weights are cut to whole numbers. The result should not take "
    "its dtype from X.",
    edge=True,
)
def gaussian_integer_dtype(X: Array, sigma: float) -> Any:
    return gaussian_graph(X, sigma).astype(X.dtype)


@mistake(
    "pairwise_distances",
    "Distances that should be 0 are slightly above it, as when a tiny constant goes under the "
    "square root. Clip at exactly 0.",
    edge=True,
)
def distances_guarded_root(X: Array) -> Any:
    return np.sqrt(np.maximum(cdist(X, X, "sqeuclidean"), 1e-8))


@mistake(
    "gaussian_graph",
    "Your weights are wrong when sigma is tiny, as when a constant is added to the denominator. "
    "Sigma is never 0, so it needs no guard.",
    edge=True,
)
def gaussian_guarded_width(X: Array, sigma: float) -> Any:
    return gaussian_graph(X, np.sqrt(sigma**2 + 1e-8))


@mistake(
    "pairwise_distances",
    "Your distances use exactly two coordinates. A point may have one, or more than two.",
    credit=0.5,
)
def distances_exactly_two_coordinates(X: Array) -> Any:
    return pairwise_distances(X[:, [0, 1]])

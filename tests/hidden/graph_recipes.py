"""Inputs for the exercises on graphs."""

import numpy as np
from scipy.linalg import block_diag
from scipy.spatial.distance import cdist, pdist

from autograder.testing import Formula

from .strategies import require

LARGEST_WEIGHT = 10
SQUARED_DISTANCES = "np.square(np.asarray(X)[:, None] - X).sum(axis=2)"
SMOOTH_GRAPHS = [
    Formula(f"lambda X: np.exp(-{SQUARED_DISTANCES} / 16) - np.eye(len(X))"),
    Formula(f"lambda X: 3 / (1 + {SQUARED_DISTANCES}) - 3 * np.eye(len(X))"),
]
# Unlike a graph of distances, it changes when all the points move together.
BY_INNER_PRODUCT = Formula(
    "lambda X: np.abs(np.inner(X, X)) * (1 - np.eye(len(X), dtype=np.int64))"
)


def within(radius):
    """A `make_graph` for an epsilon graph of int64."""
    edges = f"({SQUARED_DISTANCES} <= {radius**2})"
    return Formula(f"lambda X: {edges} - np.eye(len(X), dtype=np.int64)")


def points(s):
    return (s.points(),)


def points_and_epsilon(s):
    X = s.points()
    return X, s.cut(cdist(X, X))


def points_and_sigma(s):
    return s.points(), s.positive()


def points_and_neighbours(s):
    """No point is torn between two neighbours."""
    X = s.numbers(max(s.n, 2), s.d)
    k = s.integer(2, len(X) - 2) if s.generic else s.integer(1, len(X) - 1)
    ranked = np.sort(cdist(X, X), axis=1)[:, 1:]
    require((np.diff(ranked[:, k - 1 : k + 1]) > 1e-3 * s.scale).all())
    return X, k


def grid_points(s):
    """Few possible places, so that distances tie and points repeat."""
    return s.rng.integers(-2, 3, (s.n + 3, 2)) / s.choice([1, 8])


def grid_and_epsilon(s):
    X = grid_points(s)
    exact = [distance for distance in pdist(X) if (8 * distance).is_integer()]
    return X, float(s.choice([0, *exact]))


def grid_and_neighbours(s):
    return grid_points(s), s.integer(1, s.n)


def near_duplicates(s):
    """Pairs so close that the expansion of their squared distance rounds below zero."""
    X = s.points()
    return (np.vstack([X, X + 1e-9 * s.scale]),)


def weights(s):
    """A complete graph without self-loops, unless a weight is the integer 0."""
    drawn = np.abs(s.numbers(s.n, s.n, scale=min(2.5 * s.scale, 2.5)))
    require(drawn.max() <= LARGEST_WEIGHT)
    upper = np.triu(drawn, 1)
    return (upper + upper.T,)


def weights_with_loops(s):
    (W,) = weights(s)
    return (W + np.diag(s.rng.integers(1, 80, s.n) / 8),)


def spectrum(W):
    """The Laplacian's eigenvalues above zero, given that none is hard to tell from zero."""
    values = np.linalg.eigvalsh(np.diag(W.sum(axis=1)) - W)
    require(((values < 1e-11) | (values > 1e-4)).all())
    return values[values > 1e-4]


def _coordinates(s, W):
    values = spectrum(W)
    require(len(values) and (np.diff(values) > 1e-3).all())
    return s.integer(2, len(values) - 1) if s.generic else s.integer(1, len(values))


def connected_graph(s):
    (W,) = weights(s)
    return W, _coordinates(s, W)


def disconnected_graph(s):
    """Two or three pieces, whose nodes are shuffled together."""
    (W,) = weights(s)
    piece = s.rng.integers(s.integer(2, 3), size=s.n)
    require(np.ptp(piece))
    W = W * (piece[:, None] == piece)
    return W, _coordinates(s, W)


def points_and_graph(s):
    X, make_graph = s.points(), s.choice(SMOOTH_GRAPHS)
    return X, _coordinates(s, make_graph(X)), make_graph


def path(n):
    return np.eye(n, k=1) + np.eye(n, k=-1)


def cycle(n):
    return path(n) + np.eye(n, k=n - 1) + np.eye(n, k=1 - n)


def complete(n):
    return 1 - np.eye(n)


def bridged(first, second, weight):
    """Two graphs with one edge between them."""
    W = block_diag(first, second)
    W[0, -1] = W[-1, 0] = weight
    return W


# Degrees beyond a byte, and a light edge beside heavy ones.
HEAVY_GRAPHS = [
    (9 * complete(30).astype(np.int64),),
    (bridged(10 * complete(8), 10 * complete(8), 1 / 2048),),
]


def spiral():
    """The lecture's spiral, with 60 points at equal steps along the curve."""
    t = np.sqrt(np.linspace(np.pi**2, (4 * np.pi) ** 2, 60))
    return np.column_stack([t * np.cos(t), t * np.sin(t)]).round(2)

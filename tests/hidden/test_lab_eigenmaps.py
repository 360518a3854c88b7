"""The lab on handwritten digits."""

from functools import cache

import numpy as np
from scipy.linalg import block_diag
from scipy.spatial.distance import cdist

from autograder.testing import assert_close, assert_equal, checks

from . import graph_recipes as graphs
from .judges import (
    EMBEDDING_GATE_SLACK,
    agree_exactly,
    assert_embedding,
    assert_roughly,
    attribute,
    fitted,
    gaussian_tolerance,
)
from .lab_data import features_and_targets
from .strategies import any_numbers, floats, generic, ints, require

LINE = ints([[0], [1], [3], [7], [15]])
TWO_CLUSTERS = floats([[0, 0], [9, 9], [1, 0], [9, 7], [2.5, 0], [9, 4.5]])


@cache
def digits():
    """The images, with noise that breaks the ties between distances, and their digits."""
    X, labels = features_and_targets("digits.csv")
    return X + np.random.default_rng(8).uniform(0, 0.01, X.shape), labels.astype(np.int64)


def neighbour_graph(X, n_neighbors, sigma=None):
    squares = cdist(X, X, "sqeuclidean") + np.diag(np.full(len(X), np.inf))
    chosen = squares <= np.partition(squares, n_neighbors - 1)[:, [n_neighbors - 1]]
    return (chosen | chosen.T) * (np.exp(-squares / sigma**2) if sigma else 1.0)


@cache
def digit_graph(n_neighbors, sigma=None):
    return neighbour_graph(digits()[0], n_neighbors, sigma)


@cache
def digit_spectrum(n_neighbors, sigma):
    W = digit_graph(n_neighbors, sigma)
    return np.linalg.eigvalsh(np.diag(W.sum(axis=1)) - W)


def require_clear_cut(s, distances, count):
    require((np.diff(np.sort(distances)[:, count - 1 : count + 1]) > 1e-3 * s.scale).all())


def shuffled_paths(s):
    """Pieces of several nodes, most of which are joined only through others."""
    W = block_diag(*(s.positive() * graphs.path(s.integer(2, s.n)) for _ in range(s.p)))
    order = s.rng.permutation(len(W))
    return (W[np.ix_(order, order)],)


def labelled_points(s):
    Z = s.numbers(s.n + 3, s.d)
    require_clear_cut(s, cdist(Z, Z), 2)
    return Z, s.rng.integers(3, size=len(Z))


def graph_problem(s):
    X, n_neighbors = graphs.points_and_neighbours(s)
    return X, n_neighbors, s.positive() + 2 * s.scale


def fit_problem(s):
    X, n_neighbors, sigma = graph_problem(s)
    values = graphs.spectrum(neighbour_graph(X, n_neighbors, sigma))
    require(len(values) == len(X) - 1)
    return X, s.integer(2, len(X) - 2), n_neighbors, sigma


def transform_problem(s):
    X, k, n_neighbors, sigma = fit_problem(s)
    X_new = s.numbers(s.p, s.d)
    require_clear_cut(s, cdist(X_new, X), n_neighbors)
    return X, k, n_neighbors, sigma, X_new


@checks("count_components", weight=3, gate=True)
@generic(shuffled_paths, examples=5, also=[(graphs.path(6),)])
def test_count_components_values(student, reference, args):
    """It counts the pieces, however their nodes are numbered."""
    agree_exactly(student.count_components, reference.count_components, args)


@checks("count_components")
def test_count_components_lone_nodes(student):
    """A node with no edge to another is a piece, even if it has a self-loop."""
    for W, count in [
        (np.zeros((1, 1)), 1),
        (np.zeros((3, 3)), 3),
        (ints([[2, 0, 1], [0, 5, 0], [1, 0, 0]]), 2),
        (block_diag(graphs.cycle(4), 0, 10 * graphs.complete(5)), 3),
    ]:
        assert_equal(student.count_components(W), count)


@checks("count_components")
def test_count_components_light_edges(student):
    """A light edge joins two pieces as well as a heavy one does, and so does a long path."""
    clique = 10 * graphs.complete(8)
    for W in [graphs.path(4) / 4096, graphs.bridged(clique, clique, 1 / 2048), graphs.path(150)]:
        assert_equal(student.count_components(W), 1)


@checks("count_components")
def test_count_components_of_the_digits(student, reference):
    """It counts the pieces of graphs of all 1,797 digits, the many small and the few large."""
    for W in (digit_graph(2), digit_graph(6)):
        agree_exactly(student.count_components, reference.count_components, (W,))


def check_accuracy(student, reference, args):
    expected = reference.nearest_neighbor_accuracy(*args)
    assert_close(student.nearest_neighbor_accuracy(*args), expected)


@checks("nearest_neighbor_accuracy", weight=3, gate=True)
@generic(labelled_points)
def test_nearest_neighbor_accuracy_values(student, reference, args):
    """It is the share of points whose nearest other point has the same label."""
    expected = reference.nearest_neighbor_accuracy(*args)
    assert_roughly(student.nearest_neighbor_accuracy(*args), expected)


@checks("nearest_neighbor_accuracy")
@any_numbers(labelled_points, far=False)
def test_nearest_neighbor_accuracy_numbers(student, reference, args):
    """It works on integers, and on very large and very small numbers."""
    check_accuracy(student, reference, args)


@checks("nearest_neighbor_accuracy")
def test_nearest_neighbor_accuracy_copies(student, reference):
    """A copy of a point is its nearest neighbour, and two points are each other's."""
    for Z, labels in [
        (floats([[0], [0], [5], [6]]), ints([1, 2, 3, 3])),
        (floats([[0], [0], [5], [6]]), ints([1, 1, 2, 3])),
        (floats([[0, 1, 2], [3, 1, 0]]), ints([7, 7])),
        (floats([[0], [1]]), ints([1, 2])),
    ]:
        check_accuracy(student, reference, (Z, labels))


@checks("nearest_neighbor_accuracy")
def test_nearest_neighbor_accuracy_of_the_digits(student, reference):
    """It scores all 1,797 digits, by the ink in their top and their bottom rows."""
    X, labels = digits()
    Z = np.column_stack([X[:, :24].sum(axis=1), X[:, 40:].sum(axis=1)])
    check_accuracy(student, reference, (Z, labels))


@checks("LaplacianEigenmap.graph", weight=3, gate=True)
@generic(graph_problem, examples=5)
def test_graph_values(student, args):
    """The edges are the neighbour graph's, with Gaussian weights."""
    X, n_neighbors, sigma = args
    W = student.LaplacianEigenmap(1, n_neighbors, sigma).graph(X)
    assert_roughly(W, neighbour_graph(*args))


@checks("LaplacianEigenmap.graph")
@generic(graph_problem, examples=1, also=[(100 * LINE, 1, None)])
def test_graph_without_sigma(student, args):
    """With no sigma, every edge weighs 1, however long it is."""
    X, n_neighbors, _ = args
    W = student.LaplacianEigenmap(1, n_neighbors).graph(X)
    assert_equal(W, neighbour_graph(X, n_neighbors))


@checks("LaplacianEigenmap.graph")
def test_graph_of_the_digits(student):
    """It works on integers, on copies of a point, and on all 1,797 digits."""
    model = student.LaplacianEigenmap(1, 2, 3)
    for X in (LINE, LINE[::-1].copy(), floats([[0], [0], [1], [10], [11], [13]])):
        W = model.graph(X)
        assert_close(W, neighbour_graph(X, 2, 3), atol=gaussian_tolerance(3, X))
    X, _ = digits()
    W = student.LaplacianEigenmap(2, 12, 25.0).graph(X)
    assert_close(W, digit_graph(12, 25.0), atol=gaussian_tolerance(25.0, X))


def check_fit(student, X, k, n_neighbors, sigma=None, slack=1):
    model = fitted(student.LaplacianEigenmap(k, n_neighbors, sigma), X)
    V = attribute(model, "embedding", (len(X), k))
    assert_embedding(V, neighbour_graph(X, n_neighbors, sigma), slack)


@checks("LaplacianEigenmap.fit", weight=4, gate=True)
@generic(fit_problem, examples=4)
def test_fit_embedding(student, args):
    """self.embedding is the spectral embedding of the model's graph."""
    check_fit(student, *args, EMBEDDING_GATE_SLACK)


@checks("LaplacianEigenmap.fit")
def test_fit_unusual_graphs(student):
    """It works with no sigma, for one coordinate, and for any graph: light, full or in pieces."""
    check_fit(student, LINE, 1, 1)
    check_fit(student, LINE, 4, 2)
    check_fit(student, TWO_CLUSTERS, 2, 1, 3.0)
    check_fit(student, LINE[:3], 1, 1, 0.7)  # Its first eigenvalue above zero is 4e-4.
    check_fit(student, TWO_CLUSTERS, 4, 5)  # All of its eigenvalues above zero are equal.


@checks("LaplacianEigenmap.fit")
def test_fit_keeps_its_own_state(student):
    """It returns the model and keeps the points; a second fit replaces the first."""
    model, other = student.LaplacianEigenmap(2, 1), student.LaplacianEigenmap(1, 2)
    model.fit(LINE)
    model.fit(np.roll(TWO_CLUSTERS, 1, axis=0))  # so that nothing can be kept by its shape
    returned = model.fit(TWO_CLUSTERS)
    other.fit(LINE)
    assert hasattr(returned, "embedding"), "fit must return self"
    assert_equal(model.points, TWO_CLUSTERS, what="self.points")
    assert_embedding(attribute(model, "embedding", (6, 2)), neighbour_graph(TWO_CLUSTERS, 1))


@checks("LaplacianEigenmap.fit")
def test_fit_on_the_digits(student):
    """It embeds all 1,797 digits."""
    X, _ = digits()
    V = attribute(fitted(student.LaplacianEigenmap(2, 12, 25.0), X), "embedding", (len(X), 2))
    assert_embedding(V, digit_graph(12, 25.0), spectrum=digit_spectrum(12, 25.0))


def check_transform(student, X, k, n_neighbors, sigma, *batches, compare=assert_close):
    model = student.LaplacianEigenmap(k, n_neighbors, sigma)
    check_fit_and_transform(model, X, k, n_neighbors, batches, compare)


def check_fit_and_transform(model, X, k, n_neighbors, batches, compare=assert_close):
    """Signs are free, so the model's own embedding is the one to follow."""
    model = fitted(model, X)
    V = attribute(model, "embedding", (len(X), k)).copy()
    assert_roughly(V.T @ V, np.eye(k), what="VᵀV, for the embedding V that fit gave")
    for X_new in batches:
        nearest = np.argsort(cdist(X_new, X))[:, :n_neighbors]
        compare(model.transform(X_new), V[nearest].mean(axis=1))


@checks("LaplacianEigenmap.transform", weight=4, gate=True)
@generic(transform_problem, examples=4)
def test_transform_values(student, args):
    """A new point goes to the mean coordinates of its nearest fitted points."""
    check_transform(student, *args, compare=assert_roughly)


@checks("LaplacianEigenmap.transform")
def test_transform_shapes(student):
    """It works for one point, one coordinate, one neighbour and integers, fit after fit."""
    model = student.LaplacianEigenmap(1, 2)
    for X in (LINE, 17 - LINE):
        check_fit_and_transform(model, X, 1, 2, [ints([[6]]), ints([[-4], [12]])])
    check_transform(student, LINE, 2, 1, None, ints([[6]]), floats([[0.25], [2.5], [13]]))


@checks("LaplacianEigenmap.transform")
def test_transform_fitted_points(student):
    """A fitted point at distance 0 is a neighbour like any other."""
    check_transform(student, LINE, 2, 2, 9.0, LINE.copy(), LINE[::-1].copy(), LINE[:2].copy())


@checks("LaplacianEigenmap.transform")
def test_transform_on_the_digits(student):
    """It places 797 digits in a map of the other 1,000."""
    X, _ = digits()
    check_transform(student, X[:1000], 2, 12, None, X[1000:])

import numpy as np
import pytest
from hypothesis import given

from autograder.testing import Formula, assert_close, assert_equal, checks

from .strategies import few, graphs, points, scales

LINE = np.array([[0.0], [1.0], [3.0], [7.0]])
WEIGHTED = np.array([[0.0, 2.0, 0.5], [2.0, 0.0, 0.0], [0.5, 0.0, 0.0]])
PATH = np.array([[0.0, 1.0, 0.0], [1.0, 0.0, 1.0], [0.0, 1.0, 0.0]])
PATH_EIGENVECTORS = np.array([[1, 1], [0, -2], [-1, 1]]) / np.sqrt([2, 6])


def assert_eigenvectors(V, expected):
    """Signs are free, so each column is first turned to start with a positive entry."""
    __tracebackhide__ = True
    turned = V * np.where(V[0] < 0, -1, 1)
    assert_close(turned, expected, atol=1e-7, what="the columns, signs aside")


@checks("pairwise_distances")
def test_distances_in_a_right_triangle(student):
    """The corners of a right triangle are 3, 4 and 5 apart."""
    distances = student.pairwise_distances(np.array([[0.0, 0.0], [3.0, 0.0], [3.0, 4.0]]))
    assert_close(distances, [[0, 3, 5], [3, 0, 4], [5, 4, 0]], atol=1e-6)


@checks("pairwise_distances")
def test_distances_between_copies(student):
    """A point and its copy are 0 apart, even when their coordinates are not round numbers."""
    X = np.sin(np.arange(40.0)).reshape(8, 5)
    distances = student.pairwise_distances(np.vstack([X, X]))
    assert_close(np.diag(distances, 8), 0, atol=1e-6, what="the distances between copies")


@checks("pairwise_distances")
def test_distances_between_near_copies(student):
    """Points that almost coincide are about 0 apart."""
    X = np.sin(np.arange(120.0)).reshape(24, 5)
    distances = student.pairwise_distances(np.vstack([X, X + 1e-9]))
    assert_close(np.diag(distances, 24), 0, atol=1e-6, what="the distances between near copies")


@checks("pairwise_distances")
@few
@given(X=points(d=3))
def test_distances_are_symmetric(student, X):
    """Distance is the same in both directions, whatever the order of the axes."""
    distances = student.pairwise_distances(X)
    assert_close(distances, distances.T, atol=3e-6, what="the result against its transpose")
    turned = student.pairwise_distances(np.flip(X).copy())
    assert_close(turned, np.flip(distances), atol=3e-6, what="the result for np.flip(X)")


@checks("epsilon_graph")
def test_epsilon_graph_on_a_line(student):
    """With epsilon 2, the points 0, 1, 3 and 7 have the edges 0-1 and 1-3."""
    expected = [[0, 1, 0, 0], [1, 0, 1, 0], [0, 1, 0, 0], [0, 0, 0, 0]]
    assert_equal(student.epsilon_graph(LINE, 2.0), expected)


@checks("epsilon_graph")
@few
@given(X=points(), epsilon=scales)
def test_a_larger_epsilon_keeps_every_edge(student, X, epsilon):
    """A larger epsilon never removes an edge."""
    near, far = student.epsilon_graph(X, epsilon), student.epsilon_graph(X, epsilon + 2)
    assert (near <= far).all(), f"An edge at epsilon {epsilon:g} is missing at {epsilon + 2:g}"


@checks("knn_graph")
def test_nearest_neighbours_on_a_line(student):
    """With one neighbour each, the points 0, 1, 3 and 7 form a chain."""
    expected = [[0, 1, 0, 0], [1, 0, 1, 0], [0, 1, 0, 1], [0, 0, 1, 0]]
    assert_equal(student.knn_graph(LINE, 1), expected)


@checks("knn_graph")
def test_too_many_neighbours(student):
    """Asking four points for four neighbours each raises ValueError."""
    with pytest.raises(ValueError):
        student.knn_graph(LINE, 4)


@checks("knn_graph")
def test_nearest_neighbours_in_the_plane(student):
    """The origin is nearer to (2, 2) than to (-3, 0)."""
    X = np.array([[0.0, 0.0], [2.0, 2.0], [3.0, 2.0], [-3.0, 0.0], [-4.0, 0.0]])
    assert_equal(student.knn_graph(X, 1)[0], [0, 1, 0, 0, 0], what="the origin's row")


@checks("knn_graph")
@few
@given(X=points())
def test_neighbour_graph_is_undirected(student, X):
    """The graph is symmetric, has no loops, and gives each point at least its neighbours."""
    W = student.knn_graph(X, 2)
    assert_equal(W, W.T, what="the result against its transpose")
    assert_equal(np.diag(W), 0, what="the diagonal")
    assert (W.sum(axis=1) >= 2).all(), "A point has fewer than 2 edges"


@checks("gaussian_graph")
def test_gaussian_weight_at_distance_sigma(student):
    """Two points that are sigma apart have the weight 1/e."""
    W = student.gaussian_graph(np.array([[0.0, 0.0], [3.0, 4.0]]), 5.0)
    assert_close(W, [[0, 1 / np.e], [1 / np.e, 0]], atol=1e-8)


@checks("gaussian_graph")
@few
@given(X=points(), sigma=scales)
def test_gaussian_graph_has_no_units(student, X, sigma):
    """Doubling both the points and sigma changes nothing."""
    W, doubled = student.gaussian_graph(X, sigma), student.gaussian_graph(2 * X, 2 * sigma)
    assert_close(doubled, W, atol=1e-8, what="the result after doubling")


@checks("degree_matrix")
def test_degrees_of_a_weighted_graph(student):
    """A node with edges of weight 2 and 0.5 has degree 2.5."""
    assert_close(student.degree_matrix(WEIGHTED), [[2.5, 0, 0], [0, 2, 0], [0, 0, 0.5]])


@checks("degree_matrix")
@few
@given(W=graphs())
def test_degree_matrix_is_diagonal(student, W):
    """Only the diagonal is filled."""
    assert_equal(student.degree_matrix(W) * (1 - np.eye(4)), 0, what="the off-diagonal entries")


@checks("graph_laplacian")
def test_laplacian_of_a_weighted_graph(student):
    """The Laplacian of a graph with edges of weight 2 and 0.5."""
    expected = [[2.5, -2, -0.5], [-2, 2, 0], [-0.5, 0, 0.5]]
    assert_close(student.graph_laplacian(WEIGHTED), expected)


@checks("graph_laplacian")
@few
@given(W=graphs())
def test_laplacian_rows_sum_to_zero(student, W):
    """Every row of the Laplacian sums to zero."""
    assert_close(student.graph_laplacian(W).sum(axis=1), 0, what="the row sums")


@checks("spectral_embedding")
def test_embedding_of_a_path(student):
    """A path of three nodes gives (1, 0, -1) and then (1, -2, 1), scaled to length 1."""
    assert_eigenvectors(student.spectral_embedding(PATH, 2), PATH_EIGENVECTORS)


@checks("spectral_embedding")
def test_embedding_of_two_pieces(student):
    """A graph in two pieces has two zero eigenvalues, and both are skipped."""
    W = np.array([[0.0, 1, 0, 0], [1, 0, 0, 0], [0, 0, 0, 3], [0, 0, 3, 0]])
    assert_eigenvectors(student.spectral_embedding(W, 1), np.array([[1], [-1], [0], [0]]) / 2**0.5)


@checks("spectral_embedding")
def test_too_many_dimensions(student):
    """Asking three nodes for three dimensions raises ValueError."""
    with pytest.raises(ValueError):
        student.spectral_embedding(PATH, 3)


@checks("spectral_embedding")
@few
@given(W=graphs())
def test_embedding_is_orthonormal_and_centred(student, W):
    """The columns are orthonormal, and each sums to zero."""
    V = student.spectral_embedding(W, 2)
    assert_close(V.T @ V, np.eye(2), atol=1e-7, what="V.T @ V")
    assert_close(V.sum(axis=0), 0, atol=1e-6, what="the column sums")


@checks("laplacian_eigenmap")
def test_eigenmap_of_a_path(student):
    """When make_graph joins three points in a path, the result is that path's embedding."""
    path = Formula("lambda X: np.eye(len(X), k=1) + np.eye(len(X), k=-1)")
    assert_eigenvectors(student.laplacian_eigenmap(LINE[:3], 2, path), PATH_EIGENVECTORS)


@checks("laplacian_eigenmap")
def test_eigenmap_follows_the_weights(student):
    """The first coordinate pulls apart the two points with the weakest edge."""
    products = Formula("lambda X: X * X.T * (1 - np.eye(len(X)))")
    V = student.laplacian_eigenmap(np.array([[1.0], [1.0], [2.0]]), 2, products)
    assert_eigenvectors(V, PATH_EIGENVECTORS[[0, 2, 1]])


@checks("laplacian_eigenmap")
@few
@given(X=points(d=1))
def test_eigenmap_is_orthonormal_and_centred(student, X):
    """The coordinates are orthonormal, and each sums to zero."""
    V = student.laplacian_eigenmap(X, 2, Formula("lambda X: 1 + np.abs(X + X.T)"))
    assert_close(V.T @ V, np.eye(2), atol=1e-7, what="V.T @ V")
    assert_close(V.sum(axis=0), 0, atol=1e-6, what="the column sums")

"""Similarity graphs, the Laplacian and its eigenvectors."""

import numpy as np
import pytest
from scipy.linalg import block_diag

from autograder.testing import assert_close, assert_equal, checks

from . import graph_recipes as recipes
from .judges import (
    EMBEDDING_GATE_SLACK,
    agree,
    agree_exactly,
    agree_on_distances,
    agree_on_gaussians,
    agree_roughly,
    agree_roughly_on_distances,
    assert_embedding,
    assert_neighbour_graph,
    assert_roughly,
    distance_tolerance,
)
from .mixed_cases import MIXED
from .patterns import EDGELESS
from .strategies import (
    any_numbers,
    any_shape,
    build,
    drawn,
    floats,
    generic,
    inputs,
    ints,
    sampled,
)


@checks("pairwise_distances", weight=4, gate=True)
@generic(recipes.points, also=[build(recipes.points, (30, 4, 2))])
def test_pairwise_distances_values(student, reference, args):
    """Each entry is the Euclidean distance between two points."""
    agree_roughly_on_distances(student.pairwise_distances, reference.pairwise_distances, args)


@checks("pairwise_distances")
@any_shape(recipes.points)
def test_pairwise_distances_shapes(student, reference, args):
    """It works for every shape up to 60 rows, and for data with a pattern, such as sorted rows."""
    agree_roughly_on_distances(student.pairwise_distances, reference.pairwise_distances, args)


@checks("pairwise_distances")
@any_numbers(recipes.points, also=MIXED["pairwise_distances"])
def test_pairwise_distances_numbers(student, reference, args):
    """It works on integers, and on very large and very small numbers."""
    agree_on_distances(student.pairwise_distances, reference.pairwise_distances, args)


@checks("pairwise_distances")
@sampled(recipes.points)
def test_pairwise_distances_ignore_position(student, args):
    """Distances are symmetric, and stay the same when all points move together."""
    (X,) = args
    here, moved = student.pairwise_distances(X), student.pairwise_distances(X + 900)
    assert_close(here, here.T, atol=distance_tolerance(X), what="the result, against its transpose")
    assert_close(moved, here, atol=2 * distance_tolerance(X + 900))


@checks("pairwise_distances")
def test_pairwise_distances_of_duplicates(student, reference):
    """Points that coincide, or nearly do, are at a distance of about 0."""
    repeated = (floats([[1, 2], [4, 6], [1, 2], [0, 0]]),)
    for args in [repeated, (np.zeros((2, 2)),), build(recipes.near_duplicates, (30, 3, 1))]:
        agree_roughly_on_distances(student.pairwise_distances, reference.pairwise_distances, args)


@checks("epsilon_graph", weight=4, gate=True)
@generic(recipes.points_and_epsilon)
def test_epsilon_graph_values(student, reference, args):
    """Two points are joined when they are within epsilon of each other."""
    agree_exactly(student.epsilon_graph, reference.epsilon_graph, args)


@checks("epsilon_graph")
@any_shape(recipes.points_and_epsilon)
def test_epsilon_graph_shapes(student, reference, args):
    """It works for every shape up to 60 rows, and for data with a pattern, such as sorted rows."""
    agree_exactly(student.epsilon_graph, reference.epsilon_graph, args)


@checks("epsilon_graph")
@any_numbers(recipes.points_and_epsilon)
def test_epsilon_graph_numbers(student, reference, args):
    """It works on integers, and on very large and very small numbers."""
    agree_exactly(student.epsilon_graph, reference.epsilon_graph, args)


@checks("epsilon_graph")
@drawn(
    inputs(recipes.grid_and_epsilon),
    5,
    [
        (floats([[0, 0], [3, 4], [3, 4.125]]), 5.0),
        (ints([[0], [2], [5]]), 2),
        (floats([[0], [0.125], [0.375]]), 0.125),
        (floats([[0, 0], [1000, 0], [1000, 0.125]]), 1000.0),
    ],
)
def test_epsilon_graph_edge(student, reference, args):
    """A distance of exactly epsilon makes an edge, and anything longer does not."""
    agree_exactly(student.epsilon_graph, reference.epsilon_graph, args)


@checks("epsilon_graph")
def test_epsilon_graph_duplicates(student, reference):
    """Copies of a point are joined, even when epsilon is 0, but no point is joined to itself."""
    X = floats([[1, 2], [4, 6], [1, 2], [1, 2.125]])
    for epsilon in (0.5, 0.0, 100.0):
        agree_exactly(student.epsilon_graph, reference.epsilon_graph, (X, epsilon))
    assert_equal(student.epsilon_graph(X[:2], 0.0), 0)


@checks("knn_graph", weight=5, gate=True)
@generic(recipes.points_and_neighbours)
def test_knn_graph_values(student, reference, args):
    """Two points are joined when either is among the other's nearest."""
    agree_exactly(student.knn_graph, reference.knn_graph, args)


@checks("knn_graph")
@any_shape(recipes.points_and_neighbours)
def test_knn_graph_shapes(student, reference, args):
    """It works for every shape up to 60 rows, and for data with a pattern, such as sorted rows."""
    agree_exactly(student.knn_graph, reference.knn_graph, args)


@checks("knn_graph")
@any_numbers(recipes.points_and_neighbours)
def test_knn_graph_numbers(student, reference, args):
    """It works on integers, and on very large and very small numbers."""
    agree_exactly(student.knn_graph, reference.knn_graph, args)


@checks("knn_graph")
def test_knn_graph_every_count(student, reference):
    """Every count of neighbours works, from 1 up to all the other points."""
    X = floats([[-1000, -1000], [-990, -900], [0, 7], [700, 950], [1000, 1000]])
    for n_neighbors in range(1, len(X)):
        agree_exactly(student.knn_graph, reference.knn_graph, (X, n_neighbors))


@checks("knn_graph")
@drawn(
    inputs(recipes.grid_and_neighbours),
    5,
    [
        (floats([[0], [0], [5], [6]]), 1),
        (floats([[0], [0], [0], [0]]), 1),
        (floats([[0], [0], [0], [5], [7], [10]]), 2),
        (floats([[0], [0], [2], [5], [6], [8]]), 2),
        (floats([[-2.5], [-2], [0], [2], [2.5]]), 1),
        (np.eye(5), 1),
        (build(recipes.grid_and_neighbours, (45, 2, 1))[0], 3),
    ],
)
def test_knn_graph_ties(student, args):
    """With ties and duplicates, each point still chooses exactly n_neighbors other points."""
    assert_neighbour_graph(student.knn_graph(*args), *args)


@checks("knn_graph")
def test_knn_graph_refuses_impossible_counts(student):
    """It raises ValueError unless 1 <= n_neighbors < n."""
    X = floats([[0, 1, 0, 2, 1], [2, 0, 1, 1, 0], [5, 5, 3, 0, 4]])
    for args in [(X, 3), (X, 0), (X, 4), (X, -1), (X[:1], 1)]:
        with pytest.raises(ValueError):
            student.knn_graph(*args)


@checks("gaussian_graph", weight=3, gate=True)
@generic(recipes.points_and_sigma)
def test_gaussian_graph_values(student, reference, args):
    """Each weight is exp(-distance² / sigma²), with a zero diagonal."""
    agree_roughly(student.gaussian_graph, reference.gaussian_graph, args)


@checks("gaussian_graph")
@any_shape(recipes.points_and_sigma)
def test_gaussian_graph_shapes(student, reference, args):
    """It works for every shape up to 60 rows, and for data with a pattern, such as sorted rows."""
    agree_roughly(student.gaussian_graph, reference.gaussian_graph, args)


@checks("gaussian_graph")
@any_numbers(recipes.points_and_sigma, also=MIXED["gaussian_graph"], far=False)
def test_gaussian_graph_numbers(student, reference, args):
    """It works on integers, and on very large and very small numbers."""
    agree_on_gaussians(student.gaussian_graph, reference.gaussian_graph, args)


@checks("gaussian_graph")
def test_gaussian_graph_near_and_far(student, reference):
    """Copies of a point have weight 1, and weights fade smoothly toward 0."""
    X = floats([[0, 0], [1, 0], [0, 0], [0, 0.5]])
    for args in [
        (X, 1.0),
        (X, 0.25),
        (X, 0.015625),
        (X, 1000.0),
        (X + 900, 0.75),
        (X[::2].copy(), 1.0),
    ]:
        agree_on_gaussians(student.gaussian_graph, reference.gaussian_graph, args)


@checks("degree_matrix", weight=3, gate=True)
@generic(recipes.weights)
def test_degree_matrix_values(student, reference, args):
    """The diagonal holds the row sums, and all else is 0."""
    agree_roughly(student.degree_matrix, reference.degree_matrix, args)


@checks("degree_matrix")
@any_shape(recipes.weights, EDGELESS)
def test_degree_matrix_shapes(student, reference, args):
    """It works for every shape up to 60 rows, and for data with a pattern, such as sorted rows."""
    agree_roughly(student.degree_matrix, reference.degree_matrix, args)


@checks("degree_matrix")
@any_numbers(recipes.weights, also=MIXED["degree_matrix"] + recipes.HEAVY_GRAPHS, far=False)
def test_degree_matrix_numbers(student, reference, args):
    """It works on integers, and on very large and very small numbers."""
    agree(student.degree_matrix, reference.degree_matrix, args)


@checks("degree_matrix")
@drawn(
    inputs(recipes.weights_with_loops),
    3,
    [
        (floats([[3]]),),
        (floats([[1, 2, 0], [2, 0.5, 0], [0, 0, 0]]),),
        (floats([[1, 0.5], [0.5, 1]]),),
        (np.diag([2.0, 3.0]),),
        (np.zeros((2, 2)),),
    ],
)
def test_degree_matrix_loops(student, reference, args):
    """A self-loop counts once, and a node with no edges has degree 0."""
    agree_roughly(student.degree_matrix, reference.degree_matrix, args)


@checks("graph_laplacian", weight=4, gate=True)
@generic(recipes.weights)
def test_graph_laplacian_values(student, reference, args):
    """The Laplacian is D - W."""
    agree_roughly(student.graph_laplacian, reference.graph_laplacian, args)


@checks("graph_laplacian")
@any_shape(recipes.weights, EDGELESS)
def test_graph_laplacian_shapes(student, reference, args):
    """It works for every shape up to 60 rows, and for data with a pattern, such as sorted rows."""
    agree_roughly(student.graph_laplacian, reference.graph_laplacian, args)


@checks("graph_laplacian")
@any_numbers(recipes.weights, also=MIXED["graph_laplacian"] + recipes.HEAVY_GRAPHS, far=False)
def test_graph_laplacian_numbers(student, reference, args):
    """It works on integers, and on very large and very small numbers."""
    agree(student.graph_laplacian, reference.graph_laplacian, args)


@checks("graph_laplacian")
@drawn(
    inputs(recipes.weights_with_loops),
    3,
    [
        (floats([[3]]),),
        (floats([[1, 2, 0], [2, 0.5, 0], [0, 0, 0]]),),
        (floats([[1, 0.5], [0.5, 1]]),),
        (np.diag([2.0, 3.0]),),
        (np.zeros((2, 2)),),
    ],
)
def test_graph_laplacian_rows_sum_to_zero(student, reference, args):
    """Every row sums to zero, even with self-loops or a node with no edges."""
    L = student.graph_laplacian(*args)
    assert_roughly(L.sum(axis=1), 0, what="the row sums")
    assert_roughly(L, reference.graph_laplacian(*args))


@checks("graph_laplacian")
@sampled(recipes.weights)
def test_graph_laplacian_measures_roughness(student, args):
    """fᵀ L f is the sum over edges of weight · (f[i] - f[j])²."""
    (W,) = args
    f = np.arange(len(W))
    roughness = (W * (f[:, None] - f) ** 2).sum() / 2
    assert_roughly(
        f @ student.graph_laplacian(W) @ f, roughness, what="fᵀ L f for f = 0, 1, 2, ..."
    )


@checks("spectral_embedding", weight=6, gate=True)
@generic(recipes.connected_graph, examples=3)
def test_spectral_embedding_values(student, args):
    """The columns are orthonormal eigenvectors for the smallest eigenvalues above zero."""
    assert_embedding(student.spectral_embedding(*args), args[0], EMBEDDING_GATE_SLACK)


@checks("spectral_embedding", weight=2)
@drawn(
    inputs(recipes.disconnected_graph),
    2,
    [
        (block_diag(recipes.path(2), 0.75 * recipes.path(3)), 2),
        (block_diag(0, 0.3 * recipes.path(3), 0, 1.7 * recipes.path(2)), 3),
        (block_diag(9.7 * recipes.complete(35), 0.7 * recipes.path(24), 0), 3),
        (block_diag(*(weight * recipes.path(2) for weight in np.arange(1, 13) / 2)), 2),
    ],
)
def test_spectral_embedding_disconnected(student, args):
    """Every zero eigenvalue of a disconnected graph is skipped."""
    assert_embedding(student.spectral_embedding(*args), args[0])


@checks("spectral_embedding")
def test_spectral_embedding_repeated_eigenvalues(student):
    """The columns are orthonormal even when an eigenvalue repeats."""
    # A general solver's vectors are sometimes orthogonal by luck, which varies with the processor.
    for W, k in [
        (recipes.complete(5), 4),
        (recipes.cycle(8), 3),
        (0.3 * recipes.complete(9), 6),
        (0.7 * np.kron(recipes.complete(4), np.ones((3, 3))), 11),
    ]:
        assert_embedding(student.spectral_embedding(W, k), W)


@checks("spectral_embedding")
def test_spectral_embedding_small_eigenvalues(student):
    """An eigenvalue as small as 1e-4 is not mistaken for zero."""
    clique = 10 * recipes.complete(8)
    for W in [recipes.path(4) / 4096, recipes.bridged(clique, clique, 1 / 2048)]:
        assert_embedding(student.spectral_embedding(W, 2), W)


@checks("spectral_embedding")
def test_spectral_embedding_unusual_graphs(student):
    """It works for two nodes, any possible k, integer weights and self-loops."""
    looped = ints([[4, 2, 0], [2, 0, 1], [0, 1, 7]])
    for W, k in [(recipes.path(2), 1), (looped, 1), (looped, 2)]:
        assert_embedding(student.spectral_embedding(W, k), W)


@checks("spectral_embedding")
def test_spectral_embedding_refuses_too_many_columns(student):
    """It raises ValueError if fewer than k eigenvalues are above zero."""
    path, pieces = recipes.path(3), block_diag(recipes.path(2), 0.7 * recipes.path(3))
    for args in [(path, 3), (path, 5), (pieces, 4), (np.zeros((3, 3)), 1), (floats([[2]]), 1)]:
        with pytest.raises(ValueError):
            student.spectral_embedding(*args)


def check_eigenmap(student, X, k, make_graph, slack=1):
    assert_embedding(student.laplacian_eigenmap(X, k, make_graph), make_graph(X), slack)


@checks("laplacian_eigenmap", weight=4, gate=True)
@generic(recipes.points_and_graph, examples=5)
def test_laplacian_eigenmap_values(student, args):
    """The result is the spectral embedding of the graph that make_graph returns."""
    check_eigenmap(student, *args, EMBEDDING_GATE_SLACK)


@checks("laplacian_eigenmap")
def test_laplacian_eigenmap_separate_clusters(student):
    """Every zero eigenvalue is skipped when the graph falls apart."""
    X = floats([[0, 0], [9, 9], [1, 0], [9, 8], [2, 0], [-9, 5]])
    check_eigenmap(student, X[:5], 2, recipes.within(1.5))
    check_eigenmap(student, X, 3, recipes.within(1.5))


@checks("laplacian_eigenmap")
def test_laplacian_eigenmap_repeated_eigenvalues(student):
    """The columns are orthonormal even when an eigenvalue repeats."""
    check_eigenmap(student, np.eye(5), 4, recipes.within(2))
    check_eigenmap(student, np.eye(8), 5, recipes.SMOOTH_GRAPHS[0])


@checks("laplacian_eigenmap")
def test_laplacian_eigenmap_unusual_points(student):
    """It works for any possible k, one feature, integers, duplicates and any kind of graph."""
    smooth = recipes.SMOOTH_GRAPHS[1]
    check_eigenmap(student, ints([[1, 0], [1, 1], [0, 2], [2, 3]]), 1, recipes.BY_INNER_PRODUCT)
    check_eigenmap(student, floats([[0, 1], [2, 0.5]]), 1, smooth)
    check_eigenmap(student, ints([[0], [1], [3], [7]]), 3, smooth)
    check_eigenmap(student, floats([[0, 1], [2, 0.5], [0, 1], [3, 3]]), 2, smooth)
    check_eigenmap(student, floats([[900], [901], [1000]]), 1, smooth)


@checks("laplacian_eigenmap")
def test_laplacian_eigenmap_unrolls_the_spiral(student):
    """The first coordinate puts the points of a spiral in their order along the curve."""
    X, make_graph = recipes.spiral(), recipes.within(1.5)
    V = student.laplacian_eigenmap(X, 2, make_graph)
    assert_embedding(V, make_graph(X))
    assert np.ptp(np.sign(np.diff(V[:, 0]))) == 0, (
        "The first coordinate must only rise or only fall"
    )

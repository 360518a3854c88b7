"""Known mistakes in the degree matrix and the Laplacian."""

from typing import Any

import numpy as np
from laplacian import degree_matrix, graph_laplacian
from numpy.typing import NDArray

from autograder.catalogue import mistake

Array = NDArray[Any]


def _normalised_laplacian(W: Array) -> Any:
    degrees = W.sum(axis=1)
    scale = 1 / np.sqrt(np.where(degrees > 0, degrees, 1))
    return scale[:, None] * (np.diag(degrees) - W) * scale


@mistake(
    "degree_matrix",
    "You return the degrees as a vector. They belong on the diagonal of an n × n matrix.",
    credit=0.5,
)
def degree_vector(W: Array) -> Any:
    return W.sum(axis=1)


@mistake(
    "degree_matrix", "You count each node's edges. A degree adds up their weights.", credit=0.25
)
def degree_counts_edges(W: Array) -> Any:
    return np.diag((W > 0).sum(axis=1))


@mistake(
    "degree_matrix", "You return the diagonal of W itself. Each degree is the sum of a whole row."
)
def degree_diagonal_of_weights(W: Array) -> Any:
    return np.diag(np.diag(W))


@mistake(
    "degree_matrix",
    "Your degrees are cut to whole numbers. Weights, and so their sums, can be fractions.",
    credit=0.5,
)
def degree_cut_to_integers(W: Array) -> Any:
    return degree_matrix(W).astype(int)


@mistake(
    "degree_matrix",
    "Your degrees leave out the diagonal of W. It need not be zero, and it is part of the row's "
    "sum.",
    edge=True,
)
def degree_ignores_self_loops(W: Array) -> Any:
    return degree_matrix(W) - np.diag(np.diag(W))


@mistake(
    "degree_matrix",
    "Your degrees count the diagonal of W twice. A degree is just the row's sum.",
    edge=True,
)
def degree_counts_loops_twice(W: Array) -> Any:
    return degree_matrix(W) + np.diag(np.diag(W))


@mistake(
    "graph_laplacian",
    "You return W - D. The Laplacian has the degrees positive and the weights negative.",
    credit=0.5,
)
def laplacian_negated(W: Array) -> Any:
    return W - degree_matrix(W)


@mistake(
    "graph_laplacian", "You add W to D. Each row of the Laplacian should sum to zero.", credit=0.25
)
def laplacian_signless(W: Array) -> Any:
    return degree_matrix(W) + W


def _is_normalised(result: Array, W: Array) -> bool:
    """Textbooks differ on a node with no edges, and most code divides by its degree of 0."""
    return not W.any(axis=1).all() or np.allclose(result, _normalised_laplacian(W))


@mistake(
    "graph_laplacian",
    "You return the normalised Laplacian. This course uses the plain one, with no scaling by "
    "degree.",
    credit=0.25,
    accepts=_is_normalised,
)
def laplacian_normalised(W: Array) -> Any:
    return _normalised_laplacian(W)


@mistake(
    "graph_laplacian",
    "The degrees turn up in every entry, as when a vector is broadcast against W. They belong on "
    "the diagonal only.",
    credit=0.25,
)
def laplacian_broadcasts_degrees(W: Array) -> Any:
    return W.sum(axis=1) - W


@mistake(
    "graph_laplacian",
    "Your diagonal counts each node's edges. A degree adds up their weights.",
    credit=0.5,
)
def laplacian_counts_edges(W: Array) -> Any:
    return np.diag((W > 0).sum(axis=1)) - W


@mistake(
    "graph_laplacian",
    "Your Laplacian is built inside W, so the caller loses the graph. Make a new array.",
    credit=0.75,
)
def laplacian_overwrites_weights(W: Array) -> Any:
    degrees = W.sum(axis=1)
    W *= -1
    W[np.diag_indices(len(W))] += degrees
    return W


@mistake(
    "graph_laplacian",
    "When W has a non-zero diagonal, your rows do not sum to zero. The diagonal of W is "
    "subtracted like any other entry.",
    edge=True,
)
def laplacian_overwrites_diagonal(W: Array) -> Any:
    L = -W
    np.fill_diagonal(L, W.sum(axis=1))
    return L


@mistake(
    "graph_laplacian",
    "When W has a non-zero diagonal, you subtract it but leave it out of the degrees. Each row "
    "should still sum to zero.",
    edge=True,
)
def laplacian_degrees_without_loops(W: Array) -> Any:
    return graph_laplacian(W) - np.diag(np.diag(W))

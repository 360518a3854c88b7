"""Unrolling a spiral.

Two points on neighbouring turns are close through the air and far apart along the curve. A graph
that joins only near points knows just the second kind of distance, and its Laplacian's first
eigenvector puts the points back in order. The best straight projection, PCA, folds the turns
onto each other.

Try raising EPSILON to 6.5 in experiments/spiral.py, and watch the shortcuts appear.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from ._figures import INK, Array, label, panels

MODULES = ("laplacian",)
NEIGHBORS, EPSILON, SIGMA = 4, 3.0, 3.5


@dataclass(frozen=True)
class Spiral:
    X: Array  # in order along the curve
    graphs: dict[str, Array]
    embedding: Array
    principal_component: Array


def compute(student: Any) -> Spiral:
    angle = np.sqrt(np.linspace(np.pi**2, (4 * np.pi) ** 2, 60))  # equal steps along the curve
    X = angle[:, None] * np.column_stack([np.cos(angle), np.sin(angle)])
    X += np.random.default_rng(0).normal(0, 0.1, X.shape)
    graphs = {
        f"{NEIGHBORS}-neighbour graph": student.knn_graph(X, NEIGHBORS),
        f"ε graph, ε = {EPSILON:g}": student.epsilon_graph(X, EPSILON),
        f"Gaussian graph, σ = {SIGMA:g}": student.gaussian_graph(X, SIGMA),
    }
    embedding = student.laplacian_eigenmap(X, 2, lambda X: student.knn_graph(X, NEIGHBORS))
    centred = X - X.mean(axis=0)
    return Spiral(X, graphs, embedding, centred @ np.linalg.svd(centred).Vh[0])


def draw(data: Spiral) -> Figure:
    figure, axes = panels("A synthetic spiral, coloured by position along the curve", 2, 3, 6.4)
    position = np.arange(len(data.X))
    dots: dict[str, Any] = {"c": position, "cmap": "viridis", "s": 20, "zorder": 3}
    for panel, (title, W) in zip(axes, data.graphs.items(), strict=False):
        _draw_edges(panel, data.X, W)
        panel.scatter(*data.X.T, **dots)
        panel.set_aspect("equal", adjustable="datalim")
        label(panel, title, "$x_1$", "$x_2$")
    line, plane, pca = axes[3:]
    line.scatter(position, data.embedding[:, 0], **dots)
    label(line, "Eigenmap in 1 dimension", "position along the curve", "first eigenvector")
    plane.scatter(*data.embedding.T, **dots)
    label(plane, "Eigenmap in 2 dimensions", "first eigenvector", "second eigenvector")
    pca.scatter(position, data.principal_component, **dots)
    label(pca, "PCA in 1 dimension", "position along the curve", "first principal component")
    return figure


def _draw_edges(axes: Axes, X: Array, W: Array) -> None:
    """Each edge is as dark as its weight."""
    edges = np.argwhere(np.triu(W) > 0.01)
    colours = [(INK, min(float(W[i, j]), 1.0)) for i, j in edges]
    axes.add_collection(LineCollection(list(X[edges]), colors=colours, linewidths=1.1))

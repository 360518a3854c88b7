"""Separable is not the same as learned.

Box kernels on a grid give one feature for each bin, and here each bin predicts what most of its
training points say. Finer bins mean more dimensions. Once every point has a bin to itself, any
labelling at all is fitted, the wrong labels too, and most new points land in an empty bin.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from ._figures import GREEN, RED, SIDES, Array, grid, label, legend_below, panels, scatter_classes

MODULES = ("prototypes",)
BINS_A_SIDE = (1, 2, 3, 4, 6, 8, 12, 16)
SHOWN = (6, 16)


@dataclass(frozen=True)
class Binning:
    X: Array
    y: Array
    votes: dict[int, Array]
    training_accuracy: list[float]
    test_accuracy: list[float]


def compute(student: Any) -> Binning:
    rng = np.random.default_rng(4)
    X, X_test = rng.uniform(0, 1, (60, 2)), rng.uniform(0, 1, (120, 2))
    y, y_test = (np.where(np.hypot(*(points - 0.5).T) < 0.34, 1, -1) for points in (X, X_test))
    y[:4] *= -1
    votes, training, test = {}, [], []
    for bins in BINS_A_SIDE:
        span = (0.5 / bins, 1 - 0.5 / bins)
        centers = grid(span, span, bins)
        Phi, Phi_test = (student.box_kernel(points, centers, 1 / bins) for points in (X, X_test))
        votes[bins] = y @ Phi
        training.append(float(np.mean(y * (Phi @ votes[bins]) > 0)))
        test.append(float(np.mean(y_test * (Phi_test @ votes[bins]) > 0)))
    return Binning(X, y, votes, training, test)


def draw(data: Binning) -> Figure:
    figure, (*planes, curves) = panels("A synthetic disc, with four wrong labels", 1, 3, 3.9)
    for axes, bins in zip(planes, SHOWN, strict=True):
        edges, votes = np.linspace(0, 1, bins + 1), data.votes[bins].reshape(bins, bins)
        mesh = axes.pcolormesh(edges, edges, votes, cmap=SIDES, vmin=-1, vmax=1)
        mesh.set(edgecolor="#DDDDDD", linewidth=0.3)
        scatter_classes(axes, data.X, data.y, "inside (1)", "outside (-1)")
        label(axes, f"{bins} × {bins} bins (white: no verdict)", "$x_1$", "$x_2$")
    features = np.square(BINS_A_SIDE)
    curves.plot(features, data.training_accuracy, "o-", color=GREEN, label="training points")
    curves.plot(features, data.test_accuracy, "s--", color=RED, label="new points")
    curves.set(xscale="log", ylim=(0, 1.05))
    label(curves, "Fitting, then memorising", "number of bins", "accuracy")
    legend_below(figure, planes[0], curves)
    return figure

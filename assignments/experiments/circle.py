"""Lifting a ring.

No line separates a ring from its centre. Square both coordinates, and the ring moves to one side
of the picture. The straight boundary found there is an ellipse back in the input space. The
verdicts in the titles come from your own test of separability.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from ._figures import Array, grid, label, legend_below, panels, scatter_classes, shade_sides

MODULES = ("least_squares", "feature_maps", "sign_classifier")
INPUTS, FEATURES = grid((-2, 2), (-2, 2)), grid((-0.1, 3.4), (-0.1, 3.4))


@dataclass(frozen=True)
class Ring:
    X: Array
    y: Array
    lifted: Array
    separable_before: bool
    separable_after: bool
    accuracy: float
    H_of_inputs: Array
    H_of_features: Array


def compute(student: Any) -> Ring:
    def lift(X: Array) -> Array:
        return np.asarray(student.circle_map(X)[:, :2])  # the fit adds its own constant

    rng = np.random.default_rng(0)
    y = np.tile([1.0, -1.0], 30)
    angle = np.linspace(0, 2 * np.pi, 60, endpoint=False)
    radius = np.where(y > 0, rng.uniform(1.4, 1.8, 60), rng.uniform(0.1, 0.85, 60))
    X = radius[:, None] * np.column_stack([np.cos(angle), np.sin(angle)])
    lifted = lift(X)
    w = student.fit_classifier(lifted, y)
    return Ring(
        X,
        y,
        lifted,
        bool(student.is_linearly_separable(X, y)),
        bool(student.is_linearly_separable(lifted, y)),
        student.accuracy(student.classify(lifted, w), y),
        student.predict(lift(INPUTS), w),
        student.predict(FEATURES, w),
    )


def draw(data: Ring) -> Figure:
    figure, (before, lifted, after) = panels("A synthetic ring", 1, 3, 3.9)
    verdict = {True: "separable", False: "not separable"}
    shade_sides(lifted, FEATURES, data.H_of_features)
    shade_sides(after, INPUTS, data.H_of_inputs)
    for axes, points in ((before, data.X), (lifted, data.lifted), (after, data.X)):
        scatter_classes(axes, points, data.y, "ring (1)", "centre (-1)")
        axes.set_aspect("equal")
    before.set(xlim=(-2, 2), ylim=(-2, 2))
    label(before, f"Input space: {verdict[data.separable_before]}", "$x_1$", "$x_2$")
    label(lifted, f"Feature space: {verdict[data.separable_after]}", "$x_1^2$", "$x_2^2$")
    label(after, f"Back again: accuracy {data.accuracy:.0%}", "$x_1$", "$x_2$")
    legend_below(figure, lifted)
    return figure

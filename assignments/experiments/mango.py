"""Is the mango ripe?

Give ripe mangoes the target 1 and unripe ones -1, and fit a plane by least squares. The plane
crosses zero along a straight line, the decision boundary. On the right, each mango is reduced to
its one number H(x), and only the sign of that number is kept.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from ._figures import INK, RED, Array, label, legend_below, panels, scatter_classes

MODULES = ("least_squares", "sign_classifier")
GREENNESS = np.array([0.0, 10.0])


@dataclass(frozen=True)
class Mangoes:
    X: Array
    y: Array
    boundary: Array  # the hardness at each GREENNESS
    H: Array
    predicted: Array
    accuracy: float


def compute(student: Any) -> Mangoes:
    rng = np.random.default_rng(5)
    X = np.vstack([rng.normal((3.6, 3.8), 1.3, (30, 2)), rng.normal((6.4, 6.3), 1.3, (30, 2))])
    y = np.repeat([1.0, -1.0], 30)
    w = student.fit_classifier(X, y)
    predicted = student.classify(X, w)
    boundary = student.decision_boundary(w, GREENNESS)
    return Mangoes(X, y, boundary, student.predict(X, w), predicted, student.accuracy(predicted, y))


def draw(data: Mangoes) -> Figure:
    figure, (plane, line) = panels("Synthetic mangoes", 1, 2, 4.3)
    scores = np.column_stack([data.H, data.y])
    wrong = data.predicted != data.y
    plane.plot(GREENNESS, data.boundary, color=INK, label="boundary, H = 0")
    line.axvline(0, color=INK)
    for axes, points in ((plane, data.X), (line, scores)):
        scatter_classes(axes, points, data.y, "ripe (1)", "unripe (-1)")
        axes.plot(*points[wrong].T, "o", ms=11, mfc="none", color=RED, label="misclassified")
    plane.set(xlim=(0, 10), ylim=(0, 10))
    line.set(ylim=(-2, 2), yticks=[-1, 1])
    label(plane, f"Training accuracy {data.accuracy:.0%}", "greenness", "hardness")
    label(line, "The same mangoes, by score", "H(x)", "true label")
    legend_below(figure, plane)
    return figure

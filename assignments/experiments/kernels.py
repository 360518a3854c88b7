"""Four meanings of "similar".

Each picture shows how similar every point of the plane is to one prototype, the star. The RBF
kernel fades in circles, the Laplace kernel in diamonds, and the box is all or nothing. The linear
kernel is the odd one out: it keeps growing past the prototype.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from ._figures import RED, Array, grid, label, panels

MODULES = ("prototypes",)
STEPS = 60
POINTS = grid((-2.95, 2.95), (-2.95, 2.95), STEPS)
CENTER = np.array([[1.0, 0.5]])


@dataclass(frozen=True)
class Similarities:
    by_kernel: dict[str, Array]


def compute(student: Any) -> Similarities:
    return Similarities(
        {
            "RBF, σ = 1.5": student.rbf_kernel(POINTS, CENTER, 1.5),
            "Linear": student.linear_kernel(POINTS, CENTER),
            "Laplace, b = 0.6": student.laplace_kernel(POINTS, CENTER, 0.6),
            "Box, width 2": student.box_kernel(POINTS, CENTER, 2.0),
        }
    )


def draw(data: Similarities) -> Figure:
    figure, axes = panels("Similarity to one prototype", 1, 4, 3.5)
    for panel, (title, similarity) in zip(axes, data.by_kernel.items(), strict=True):
        surface = [values.reshape(STEPS, STEPS) for values in (*POINTS.T, similarity)]
        bands = panel.contourf(*surface, levels=10, cmap="Blues")
        figure.colorbar(bands, location="bottom", format="%g").ax.tick_params(labelsize=8)
        panel.plot(*CENTER.T, "*", color=RED, markeredgecolor="white", markersize=14)
        panel.set_aspect("equal")
        label(panel, title, "$x_1$", "$x_2$")
    return figure

"""One boundary, seen in two spaces.

Parking is hard near noon on a mild day, and easy when it is early, late, cold or hot. No straight
line cuts the middle out of a picture. The feature map folds the plane along noon and along 70 °F,
and there a line does the job. Unfolded again, that line is a diamond.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from ._figures import Array, grid, label, legend_below, panels, scatter_classes, shade_sides

MODULES = ("feature_maps",)
INPUTS, FEATURES = grid((4, 20), (40, 100)), grid((0, 8), (0, 30))


@dataclass(frozen=True)
class Parking:
    X: Array
    y: Array
    features: Array
    H: Array  # at X
    H_of_inputs: Array
    H_of_features: Array


def compute(student: Any) -> Parking:
    rng = np.random.default_rng(2)
    y = np.repeat([-1.0, 1.0], 30)
    angle = rng.uniform(0, 2 * np.pi, 60)
    reach = np.where(y > 0, rng.uniform(0.7, 1, 60), rng.uniform(0.05, 0.48, 60))
    X = np.column_stack([12 + 7.6 * reach * np.cos(angle), 70 + 29 * reach * np.sin(angle)])
    phi = student.parking_map
    w = student.fit_in_feature_space(X, y, phi)
    return Parking(
        X,
        y,
        phi(X),
        student.predict_in_feature_space(X, w, phi),
        student.predict_in_feature_space(INPUTS, w, phi),
        student.predict_in_feature_space(FEATURES, w, lambda features: features),
    )


def draw(data: Parking) -> Figure:
    figure, (inputs, features) = panels("Synthetic searches for a parking space", 1, 2, 4.4)
    shade_sides(inputs, INPUTS, data.H_of_inputs)
    scatter_classes(inputs, data.X, data.y, "found a space (1)", "found none (-1)")
    label(inputs, "Input space", "hour of the day", "temperature (°F)")
    shade_sides(features, FEATURES, data.H_of_features)
    scatter_classes(features, data.features, data.y, "found a space (1)", "found none (-1)")
    label(features, "Feature space", "hours from noon", "degrees from 70 °F")
    legend_below(figure, inputs)
    return figure

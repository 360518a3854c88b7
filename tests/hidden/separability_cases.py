"""Pinned sets, as (X, y). A test of the project certifies the margin of each separable one."""

import numpy as np

from .linear_recipes import separable_set
from .strategies import HUGE, build, floats, ints

_SQUARE = ints([[0, 0], [0, 1], [1, 0], [1, 1]])

# Pairs of a separable set and a nested one.
GENERIC = [
    # This one needs an intercept.
    (
        (floats([[0.3, 0.4], [1.7, 1.9], [0.6, 0.2], [2.1, 1.4]]), floats([1, -1, 1, -1])),
        (floats([[0.3, 0.4], [2.7, 0.9], [1.2, 1.1], [0.8, 2.6]]), floats([1, 1, -1, 1])),
    ),
    # Neither an axis, the line between the means nor the least squares direction splits this one.
    (
        (
            floats(
                [
                    [4.1, 3.2],
                    [3.3, 8.1],
                    [-7.1, 6.9],
                    [-5.2, -3.1],
                    [-1.9, -2.1],
                    [3.1, 0.1],
                    [0.9, 1.1],
                    [-2.2, 0.05],
                ]
            ),
            floats([1, 1, 1, -1, -1, -1, 1, 1]),
        ),
        (floats([[-3.1, 0.4], [2.7, 2.9], [1.2, 0.3], [3.8, -2.6]]), floats([-1, -1, 1, -1])),
    ),
]

NARROW = [
    # The far point pulls the least squares boundary past the negative one.
    (floats([[-0.25], [0.25], [0.375], [0.5], [3]]), floats([-1, 1, 1, 1, 1])),
    # A perceptron needs 98 passes.
    (floats([[-1.0, 1.0], [-0.875, 1.125]]), floats([1, -1])),
    # Rounding, or a class for H = 0, cuts those short. This takes 80 at any learning rate.
    (floats([[-0.63, 0.09], [-0.65, -0.04]]), floats([1, -1])),
]

OVERLAPPING = [
    (_SQUARE, ints([-1, 1, 1, -1])),
    (floats([[0, 1], [2, 0.5], [1, 1], [1, 1]]), floats([-1, 1, -1, 1])),
    (floats([[1, 2, 3], [1, 2, 3]]), floats([1, -1])),
    # A search often starts on a boundary through the shared point: all ones, or with no intercept.
    (floats([[-2, 1], [3, 2], [-2, 1]]), floats([1, 1, -1])),
    (floats([[0, 0], [0, 0], [1, 2]]), floats([1, -1, 1])),
    (floats([[-900], [100], [1000]]), floats([1, -1, 1])),
    # As few points as weights, but on a line, along which one coordinate is constant.
    (floats([[0, 1], [1, 1], [2, 1]]), floats([1, -1, 1])),
    # Any line through the wide gap gets all but one of these right, as least squares does.
    (np.r_[-20:-8, 8:20, 13.5][:, None] / 8, np.repeat([-1.0, 1, -1], [12, 12, 1])),
]

UNUSUAL = [
    (ints([[1], [2]]), ints([1, -1])),
    (floats([[-0.0625], [0.0625]]), ints([-1, 1])),
    (_SQUARE, floats([-1, -1, -1, 1])),
    (floats([[1, 0, 2], [0, 1, 2], [1, 0, 2]]), floats([1, -1, 1])),
    # One class lies inside the other's bounding box, but outside its hull.
    (ints([[-2, -2], [2, 2], [1, -1]]), ints([-1, -1, 1])),
    build(separable_set, (3, 6, 1), scale=HUGE),
    build(separable_set, (60, 3, 1)),
]

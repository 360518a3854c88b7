"""Calls in which some values are whole and others are not, in both orders.

np.vectorize, np.apply_along_axis and an array made like its first value all take their dtype from
the first result. That is an integer when it comes from `max(0, x)` or a branch that returns 0 or
1, and then every later fraction is lost. So each call has such a value first, and then last. A
function that is passed in does so on points of integers too, where no argument is a float.
"""

import numpy as np

from autograder.testing import Formula

from .strategies import floats, ints

# Each gives the integer 0, or an array of int64, where nothing that it sees is positive.
_RAMP = Formula("lambda x: max(0, x[0] / 2)")
_RAMPS = Formula("lambda X: np.array([[max(0, v / 2) for v in x] for x in X])")
# It is symmetric, since the order of a loss's arguments has a test of its own.
_HINGE = Formula("lambda H, y: np.array([max(0, abs(h - t) / 2 - 1) for h, t in zip(H, y)])")

_ORIGIN_FIRST = floats([[0, 0], [0, 0], [0.75, -1.25], [1.5, 0.25]])
_NEGATIVE_FIRST = floats([[-1, -2], [0.75, -1.25], [1.5, 0.25], [-0.5, 2.75], [2.25, 1.5]])
_WHOLE_POINTS = ints([[-1, -2], [3, -5], [1, 1], [-2, 7], [5, 3]])
_FAR_FIRST = floats([[900, 900], [0.75, -1.25], [1.5, 0.25]])
_CENTRES = floats([[0, 0], [1.25, -0.5]])
_TARGETS = floats([2, -0.75, 1.25, 0.5, -1.5])
_WHOLE_TARGETS = ints([2, -3, 5, 1, -6])
_W = floats([0, 1.25, -0.75])
_LONER_FIRST = floats([[0, 0, 0], [0, 0, 1.25], [0, 1.25, 0]])


def _both_orders(*args, by_row=1):
    """The call, and the same with the rows of its first `by_row` arguments reversed."""
    return [args, (*(arg[::-1].copy() for arg in args[:by_row]), *args[by_row:])]


def _kernel_cases(*scale):
    return [
        *_both_orders(_ORIGIN_FIRST, _CENTRES, *scale),
        *_both_orders(_FAR_FIRST, _CENTRES, *scale),
    ]


_GRAPHS = [(_LONER_FIRST,), (np.flip(_LONER_FIRST).copy(),)]
_LOSSES = _both_orders(floats([2, 0.75, -1.5]), ints([2, 3, 1]), by_row=2)

MIXED = {
    "pairwise_distances": _both_orders(_ORIGIN_FIRST),
    "gaussian_graph": _both_orders(_ORIGIN_FIRST, 1.5),
    "degree_matrix": _GRAPHS,
    "graph_laplacian": _GRAPHS,
    "predict": _both_orders(_ORIGIN_FIRST, _W),
    "square_loss": _LOSSES,
    "absolute_loss": _LOSSES,
    "empirical_risk": [
        *_both_orders(_NEGATIVE_FIRST, _TARGETS, _W, _HINGE, by_row=2),
        (_WHOLE_POINTS, _WHOLE_TARGETS, ints([1, 1, -1]), _HINGE),
    ],
    "apply_basis": [
        *_both_orders(_NEGATIVE_FIRST[:3], [_RAMP]),
        (_NEGATIVE_FIRST[:2], [_RAMP, Formula("lambda x: x[1] / 4")]),
        (_WHOLE_POINTS[:3], [_RAMP]),
    ],
    "quadratic_map": _both_orders(_ORIGIN_FIRST),
    "parking_map": _both_orders(floats([[12, 70], [9.5, 81.25]])),
    "circle_map": _both_orders(_ORIGIN_FIRST),
    "fit_in_feature_space": [
        *_both_orders(_NEGATIVE_FIRST, _TARGETS, _RAMPS, by_row=2),
        (_WHOLE_POINTS, _WHOLE_TARGETS, _RAMPS),
    ],
    "predict_in_feature_space": [
        *_both_orders(_NEGATIVE_FIRST, _W, _RAMPS),
        (_WHOLE_POINTS, ints([0, 1, -3]), _RAMPS),
    ],
    "decision_boundary": [(ints([0, 3, 4]), floats(x1)) for x1 in ([0, 1.5], [1.5, 0])],
    "logistic_probability": [
        case for H in (-1000, 1000) for case in _both_orders(floats([[H], [0.5]]), ints([0, 1]))
    ],
    "rbf_kernel": _kernel_cases(1.5),
    "linear_kernel": _both_orders(_ORIGIN_FIRST, _CENTRES),
    "laplace_kernel": _kernel_cases(0.75),
    "soft_threshold": _both_orders(floats([0.5, -2.75, 3.25]), 1),
    "predict_with_prototypes": _kernel_cases(floats([2, -0.75]), 1.5),
    "keep_top_p": _both_orders(floats([0.5, -2.75, 3.25]), 2),
}

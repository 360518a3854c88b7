"""Pinned lasso problems. A test of the project certifies that each is as easy as promised."""

import numpy as np

from .sparse_recipes import fixed_prototype_problem
from .strategies import floats, ints

# For fit_lasso, as (Phi, y, lam).
_PHI = floats(
    [[1.2, -0.4, 0.3], [0.5, 1.7, -0.8], [-0.9, 0.6, 1.4], [0.2, -1.1, 0.7], [1.5, 0.1, 0.9]]
)
_Y = floats([3.1, -1.6, -2.7, 2.2, 2.9])
_WHOLE_PHI, _WHOLE_Y = ints([[1, 0, 1], [0, 2, -1], [-1, 1, 2], [2, 1, 0]]), ints([3, -4, -4, 2])

GENERIC_FITS = [(_PHI, _Y, 0.6), ((12 * _PHI[::-1]).round(1), _Y, 10.8)]
GROWING_PENALTY = [(_PHI, _Y, 1.8), (_PHI, _Y, 4.0), (_PHI, _Y, 9.0), (_PHI, 0 * _Y, 0.5)]
AWKWARD_FITS = [
    (floats([[1, -2, 0.5]]), floats([3]), 0.5),
    (floats([[1], [2], [-0.5]]), floats([-2, -3, 1]), 0.5),
    (
        floats([[2, 0.5, -1, 0, 0.25], [0, 1, 0.5, -2, 1], [0.5, -1, 1, 0.25, 0]]),
        floats([4, 3, 0.5]),
        0.5,
    ),
    (np.insert(_PHI, 1, 0, axis=1), _Y, 0.6),
    (floats([[1, 2], [1, -1], [1, 0.5]]), floats([5, 2, 3]), 0.5),
    # A row of zeros still counts, and the second column helps although it is orthogonal to y.
    (floats([[1, 0], [1, 1], [0, 0]]), floats([4, 0, 1]), 0.125),
]
RESCALED_FITS = [
    (_WHOLE_PHI, _WHOLE_Y, 1),
    (_WHOLE_PHI, _WHOLE_Y / 4, 0.25),
    (_WHOLE_PHI / 128, 200 * _WHOLE_Y, 1.5),
    (_WHOLE_PHI * 400.0, _WHOLE_Y / 64, 6.0),
    # Stopping is too early here once the weights move by 1e-6, or the objective by 1e-9. A tenth
    # of either is enough.
    (
        floats([[2, 1, 0], [1, 2, 1], [2, 2, -1], [1, 0, 1]]) * 16,
        floats([3, -2, 1, 2]) / 256,
        2**-6,
    ),
]

# For select_prototypes, as (X, y, sigma, lam). The generic ones each keep four points.
GENERIC = [
    fixed_prototype_problem(7, 2, 1.3, {0: -1.5, 2: 3, 4: 1}, 0.05),
    fixed_prototype_problem(7, 2, 1.3, {1: -3, 3: 3, 5: -1}, 0.2),
]
# Proximal gradient descent needs 300 to 500 steps on these.
SLOW = [
    fixed_prototype_problem(15, 1, 2.0, {3: 2, 5: -1, 12: -2.5}, 0.05),
    fixed_prototype_problem(12, 2, 2.0, {3: -1, 7: 2.5, 8: -2}, 0.1),
    fixed_prototype_problem(15, 1, 2.0, {0: 3, 8: 2.5, 12: -1.5}, 0.05),
]

_X, _TARGETS = floats([[2, 0], [0, 0.5], [4.5, 1]]), floats([-4, 1.5, 2.5])
# The same points come with two widths, so a kernel that is kept between calls goes stale.
_NONE, _FIRST, _ALL = (
    (_X, _TARGETS, *rest) for rest in [(1.25, 5.0), (1.25, 2.125), (1.75, 0.125)]
)
NONE_ONE_OR_ALL = [_NONE, _FIRST, _ALL, (_X, 0 * _TARGETS, 1.25, 0.5)]
UNUSUAL = [
    (floats([[1, 2]]), floats([-3]), 1.5, 0.5),
    (ints([[5], [0], [2], [9]]), ints([4, -7, 0, 9]), 2, 1),
    (floats([[0, 0, 300], [250, 0, 0], [0, 900, 0]]), floats([100, -700, 400]), 200.0, 30.0),
    (_X / 2**13, _TARGETS / 2**15, 1.25 / 2**13, 2**-18),
]
# Kernels that do not overlap at all make eleven weights equal. A solver's rounding can part two
# such weights, but it leaves some of so many equal to the last bit.
EQUAL_WEIGHTS = (100.0 * np.arange(12)[:, None], floats([-4, 2] + [-4] * 10), 1.0, 0.125)
# One prototype's target is 0, and another's has the opposite sign to its weight. The lone point
# has the larger weight of the first and last, but the smaller effect on the predictions.
CANCELLING = (floats([[0], [1], [2], [3], [12]]), floats([6, 0, -0.5, -5, -7.125]), 1.125, 0.1)
# A weight is negative although every target is positive.
DIPPING = (floats([[0], [1], [2]]), floats([4, 0.5, 5]), 1.0, 0.125)

# For select_p_prototypes, as (X, y, sigma, lam, p).
EXTREME_COUNTS = [(*CANCELLING, 1), (*GENERIC[0], 4), (*_FIRST, 1), (*_ALL, 3)]
UNUSUAL_CUTS = [(*args, min(2, len(args[0]))) for args in UNUSUAL + SLOW[:2]]
UNUSUAL_CUTS.append((*EQUAL_WEIGHTS, 11))
EXCESSIVE_COUNTS = [(*_FIRST, 2), (*_FIRST, 3), (*_NONE, 1), (*_ALL, 4), (*GENERIC[0], 5)]

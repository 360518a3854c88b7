"""Structure that random numbers never have, and that a shortcut can get wrong.

A pattern changes every array that a recipe draws. A vector's rows are its entries.
"""

import numpy as np


def _in_eighths(values):
    """Ties and zeros are graded only where the arithmetic is exact."""
    return np.round(8 * values) / 8


def ascending(values):
    return values[np.argsort(values.reshape(len(values), -1)[:, 0])]


def descending(values):
    return ascending(values)[::-1].copy()


def positive(values):
    return np.abs(values)


def negative(values):
    return -np.abs(values)


def centred(values):
    values = _in_eighths(values)
    values[-1] = -values[:-1].sum(axis=0)
    return values


def repeated_row(values):
    values = _in_eighths(values)
    values[-1] = values[0]
    return values


def zero_column(values):
    values = _in_eighths(values)
    if values.ndim == 2:
        values[:, -1] = 0
    return values


def constant_column(values):
    values = _in_eighths(values)
    if values.ndim == 2:
        values[:, 0] = values[0, 0]
    return values


def signs(values):
    return np.sign(values)


def _exact_when_squared(values):
    """Or ‖a‖² + ‖b‖² - 2 a·b would lose so much that a known mistake went unrecognised."""
    return np.round(2**14 * values) / 2**14


def one_far_row(values):
    values[0] += 900 * np.sign(values[0])
    return _exact_when_squared(values)


def far_from_zero(values):
    return _exact_when_squared(values + 900)


def in_hundreds(values):
    return 150 * values


# A function that has a test of its own for an edge takes no pattern that makes that edge, so that
# one mistake fails one test.
SORTED = [ascending, descending]
EDGELESS = [*SORTED, positive, negative, centred]
USUAL = [*EDGELESS, zero_column, constant_column]

"""Feature maps: non-linear models that are linear in new coordinates."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from least_squares import fit_least_squares, predict
from numpy.typing import NDArray

Array = NDArray[Any]

NOON_AND_MILD = (12, 70)


def apply_basis(X: Array, basis_functions: Sequence[Callable[[Array], float]]) -> Array:
    """A row for each point and a column for each basis function."""
    return np.array([[function(x) for function in basis_functions] for x in np.asarray(X)])


def quadratic_map(X: Array) -> Array:
    """(x1, x2, x1², x2², x1·x2) for each point."""
    x1, x2 = np.transpose(X)
    return np.column_stack([x1, x2, x1**2, x2**2, x1 * x2])


def parking_map(X: Array) -> Array:
    """How far each (hour, °F) is from noon and from 70 °F."""
    return np.asarray(np.abs(np.subtract(X, NOON_AND_MILD)))


def circle_map(X: Array) -> Array:
    """(x1², x2², 1) for each point."""
    return np.column_stack([np.square(X), np.ones(len(X))])


def fit_in_feature_space(X: Array, y: Array, phi: Callable[[Array], Array]) -> Array:
    """Least squares weights on the features, intercept first."""
    return fit_least_squares(phi(X), y)


def predict_in_feature_space(X: Array, w: Array, phi: Callable[[Array], Array]) -> Array:
    """w · Aug(phi(x)) for each point."""
    return predict(phi(X), w)

"""Linear prediction, losses and least squares regression."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def augment(X: Array) -> Array:
    """A column of ones, then X."""
    return np.column_stack([np.ones(len(X)), X])


def predict(X: Array, w: Array) -> Array:
    """H(x) = w · Aug(x) for each point."""
    return augment(X) @ w


def square_loss(predictions: Array, y: Array) -> Array:
    """The squared error of each prediction."""
    return np.asarray(np.subtract(predictions, y) ** 2)


def absolute_loss(predictions: Array, y: Array) -> Array:
    """The absolute error of each prediction."""
    return np.asarray(np.abs(np.subtract(predictions, y)))


def empirical_risk(X: Array, y: Array, w: Array, loss: Callable[[Array, Array], Array]) -> float:
    """The mean loss of the linear model `w`."""
    return float(np.mean(loss(predict(X, w), y)))


def fit_least_squares(X: Array, y: Array) -> Array:
    """The weights of least mean squared error, intercept first."""
    # The normal equations would square the condition number; lstsq works on the matrix itself.
    w, *_ = np.linalg.lstsq(augment(X), y)
    return w

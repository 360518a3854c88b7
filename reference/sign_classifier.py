"""Linear classification by the sign of a prediction."""

from typing import Any

import numpy as np
from least_squares import augment, fit_least_squares, predict
from numpy.typing import NDArray
from scipy.optimize import linprog
from scipy.special import expit

Array = NDArray[Any]


def sign(z: Array) -> Array:
    """1 above zero, -1 below it, and 0 at exactly zero."""
    return np.asarray(np.sign(z))


def classify(X: Array, w: Array) -> Array:
    """The side of the decision boundary that each point is on."""
    return sign(predict(X, w))


def fit_classifier(X: Array, y: Array) -> Array:
    """Least squares weights for targets of ±1, from labels in {-1, 1} or {0, 1}."""
    labels = set(np.unique(y).tolist())
    if not (labels <= {-1, 1} or labels <= {0, 1}):
        raise ValueError(f"the labels must be -1 and 1, or 0 and 1, not {sorted(labels)}")
    return fit_least_squares(X, np.where(np.equal(y, 1), 1, -1))


def accuracy(predicted: Array, y: Array) -> float:
    """The fraction of predictions that equal their label."""
    return float(np.mean(np.equal(predicted, y)))


def decision_boundary(w: Array, x1: Array) -> Array:
    """The x2 at which H(x1, x2) is zero."""
    if w[2] == 0:
        raise ValueError("w[2] is 0, so the boundary is not a function of x1")
    return np.asarray(-(w[0] + np.multiply(w[1], x1)) / w[2])


def logistic_probability(X: Array, w: Array) -> Array:
    """1 / (1 + exp(-H(x))) for each point, without overflow."""
    return np.asarray(expit(predict(X, w)))


def is_linearly_separable(X: Array, y: Array) -> bool:
    """Whether some hyperplane has each class strictly on its own side."""
    # Any separating w can be scaled until y · H(x) >= 1, which a linear program can ask for.
    signed = np.reshape(y, (-1, 1)) * augment(X)
    no_cost = np.zeros(signed.shape[1])
    program = linprog(no_cost, A_ub=-signed, b_ub=-np.ones(len(X)), bounds=(None, None))
    return bool(program.success)

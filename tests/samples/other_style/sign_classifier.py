"""A right sample submission, which imports earlier functions by name and runs a perceptron."""

import math

import numpy as np
from least_squares import augment, fit_least_squares, predict


def sign(z):
    return [int(value > 0) - int(value < 0) for value in z]


def classify(X, w):
    return sign(predict(X, w))


def fit_classifier(X, y):
    if set(y) == {0, 1}:
        y = 2 * y - 1
    if set(y) != {-1, 1}:
        raise ValueError("unknown labels")
    return list(fit_least_squares(X, y))


def accuracy(predicted, y):
    return sum(1 for i in range(len(y)) if predicted[i] == y[i]) / len(y)


def decision_boundary(w, x1):
    if w[2] == 0:
        raise ValueError("the boundary is vertical")
    slope, intercept = -w[1] / w[2], -w[0] / w[2]
    return [slope * x + intercept for x in x1]


def logistic_probability(X, w):
    return [(1 + math.tanh(h / 2)) / 2 for h in predict(X, w)]


def is_linearly_separable(X, y):
    rows = np.array(augment(X), dtype=float)
    w = np.zeros(rows.shape[1])
    for _ in range(1000):
        mistakes = 0
        for row, label in zip(rows, y, strict=True):
            if label * (w @ row) <= 0:
                w += label * row
                mistakes += 1
        if mistakes == 0:
            return True
    return False

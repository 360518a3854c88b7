"""A right sample submission: plain loops and the normal equations."""

import numpy as np


def augment(X):
    return [[1, *row] for row in X]


def predict(X, w):
    predictions = []
    for row in augment(X):
        predictions.append(sum(row[j] * w[j] for j in range(len(w))))
    return predictions


def square_loss(predictions, y):
    return [(predictions[i] - y[i]) ** 2 for i in range(len(y))]


def absolute_loss(predictions, y):
    return tuple(max(p - t, t - p) for p, t in zip(predictions, y, strict=True))


def empirical_risk(X, y, w, loss):
    losses = loss(np.array(predict(X, w)), y)
    return sum(losses) / len(losses)


def fit_least_squares(X, y):
    A = np.array(augment(X), dtype=float)
    return np.linalg.inv(A.T @ A) @ A.T @ y

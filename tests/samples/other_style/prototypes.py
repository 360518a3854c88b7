"""A right sample submission: the expansion formula, and proximal gradient descent."""

import math

import numpy as np


def rbf_kernel(X, centers, sigma):
    squared = (X**2).sum(axis=1)[:, None] + (centers**2).sum(axis=1) - 2 * X @ centers.T
    return np.exp(-np.maximum(squared, 0) / sigma**2)


def linear_kernel(X, centers):
    return [[sum(x * c) for c in centers] for x in X]


def laplace_kernel(X, centers, b):
    return [[math.exp(-b * sum(abs(x - c))) for c in centers] for x in X]


def box_kernel(X, centers, width):
    half = width / 2
    return [[all(c - half <= x) and all(x <= c + half) for c in centers] for x in X]


def lasso_objective(Phi, y, w, lam):
    total = 0
    for row, target in zip(Phi, y, strict=True):
        total += (sum(row * w) - target) ** 2
    return total / len(y) + lam * sum(abs(weight) for weight in w)


def soft_threshold(v, t):
    return [math.copysign(max(abs(value) - t, 0), value) for value in v]


def fit_lasso(Phi, y, lam):
    n, p = Phi.shape
    step = n / (2 * np.linalg.svd(Phi, compute_uv=False)[0] ** 2)
    w = np.zeros(p)
    for _ in range(1000):
        gradient = 2 / n * Phi.T @ (Phi @ w - y)
        w = np.array(soft_threshold(w - step * gradient, step * lam))
    return w


def select_prototypes(X, y, sigma, lam):
    w = fit_lasso(rbf_kernel(X, X, sigma), y, lam)
    indices = [i for i in range(len(w)) if w[i] != 0]
    return indices, [w[i] for i in indices]


def predict_with_prototypes(X, centers, w, sigma):
    return [sum(row * w) for row in rbf_kernel(X, centers, sigma)]

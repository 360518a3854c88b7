"""A synthetic curve of five hills and valleys, for the prototype experiments."""

import numpy as np

from ._figures import Array

SIGMA = 1.2
_HILLS = {-5: 1.7, -2: -1.0, 1: 3.0, 4: -2.3, 7: 0.65}  # position: height


def curve(X: Array) -> Array:
    humps = np.cos(np.pi / 2 * np.clip((X - list(_HILLS)) / 2.4, -1, 1)) ** 2
    return np.asarray(humps @ list(_HILLS.values()))


def training_set() -> tuple[Array, Array]:
    """Fifteen noisy points, spread evenly so that any lasso solver finds the problem easy."""
    rng = np.random.default_rng(3)
    X = (np.arange(-6, 9) + rng.uniform(-0.15, 0.15, 15))[:, None]
    return X, rng.normal(curve(X), 0.08)


def unseen_set() -> tuple[Array, Array]:
    """Points between the training points, in order, with the curve's true values."""
    X = np.linspace(-6, 8, 141)[:, None]
    return X, curve(X)


def rms_error(predictions: Array, y: Array) -> float:
    return float(np.linalg.norm(predictions - y) / np.sqrt(len(y)))

"""Inputs that tell the mistakes in sign classifiers apart."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from autograder.catalogue import probes

Array = NDArray[Any]
Cases = Iterator[tuple[Any, ...]]


def _numbers(rng: Generator, *shape: int) -> Array:
    return rng.uniform(-3, 3, shape).round(2)


def _labels(rng: Generator, n: int, *labels: float) -> Array:
    return rng.permutation(np.resize(labels, n))


def _line(*positions: float) -> Array:
    return np.array(positions)[:, None]


@probes("sign")
def sign_probes(rng: Generator) -> Cases:
    yield (rng.uniform(0.1, 4, 6).round(2) * _labels(rng, 6, -1, 1),)
    yield (np.array([0.3, -0.6, 17.5, -240]),)
    yield (np.array([2.5, 0, -4.5]),)
    yield (np.array([-6, 0, 9]),)
    # Tiny enough to fall under any cut-off, so that all cut-offs behave alike.
    yield (np.array([3e-40, -7e-40, 2]),)
    yield (np.array([-3.5]),)
    yield (np.array([2e-12, -5e-13]),)


@probes("classify")
def classify_probes(rng: Generator) -> Cases:
    for n, d in [(9, 2), (8, 3), (3, 3), (1, 2)]:
        yield _numbers(rng, n, d), _numbers(rng, d + 1) + 0.00137
    yield _line(-4, -1, 0.5, 2.25, 2.75, 6), np.array([-1.25, 0.5])
    yield np.array([[3, 1], [1, 4], [5, 0], [-2, 2]]), np.array([-9, 2, 3])


@probes("fit_classifier")
def fit_classifier_probes(rng: Generator) -> Cases:
    yield _numbers(rng, 7, 2), _labels(rng, 7, -1.0, 1.0)
    yield _numbers(rng, 9, 3), _labels(rng, 9, -1, 1)
    yield _numbers(rng, 7, 2), _labels(rng, 7, 0, 1)
    yield _numbers(rng, 5, 1), _labels(rng, 5, 1.0, 0.0)
    yield np.array([[4, -7], [0, 3], [9, 2], [1, 1], [-3, 5]]), np.array([1, -1, 1, 1, -1])
    for labels in [(1, 2), (-1, 0), (-1, 0, 1)]:
        yield _numbers(rng, 7, 2), _labels(rng, 7, *labels)


@probes("accuracy")
def accuracy_probes(rng: Generator) -> Cases:
    y = _labels(rng, 7, -1, 1)
    yield y * _labels(rng, 7, 1, 1, -1), y
    yield y.astype(float), y.copy()
    yield -y, y
    yield np.array([0, 1, -1, 0, 1, 0, -1, 1, 1]), np.array([1, 1, -1, -1, -1, 1, -1, 1, 1])
    yield np.array([1.0, 0, -1]), np.array([1.0, -1, 1])
    yield np.array([-1]), np.array([-1])


@probes("decision_boundary")
def decision_boundary_probes(rng: Generator) -> Cases:
    yield rng.uniform(1.2, 3, 3).round(2) * [1, -1, 1], _numbers(rng, 4)
    yield rng.uniform(0.2, 0.9, 3).round(2) * [1, 1, -1], _numbers(rng, 5)
    yield np.array([5, 3, -4]), np.array([-2, 0, 7])
    yield np.array([1.5, -2.5, 4]), np.array([3.5])
    yield np.array([3.5, 0, 2]), np.array([-1.5, 2])
    yield np.array([1.5, 2.5, 0]), np.array([-3.0, 2])
    yield np.array([3e-20, 2e-20, -4e-20]), np.array([-1.5, 2])


@probes("logistic_probability")
def logistic_probability_probes(rng: Generator) -> Cases:
    for n, d in [(5, 2), (3, 3), (4, 1), (1, 2)]:
        yield _numbers(rng, n, d), _numbers(rng, d + 1) / 4
    yield np.array([[3, 1], [1, 4], [2, 0]]), np.array([-9, 2, 3])
    yield _line(-870, 0.5, 940), np.array([0.5, 3])
    yield _line(910, -0.5), np.array([0.5, 3])


@probes("is_linearly_separable")
def is_linearly_separable_probes(rng: Generator) -> Cases:
    # An answer is one bit, so each set is built to defeat particular shortcuts.
    y = np.repeat([-1, 1], 3)
    yield (_numbers(rng, 6, 2) / 6).round(2) + 3 * y[:, None], y
    yield _line(-3, -2.5, 2.5, 3.5), np.array([1, 1, -1, -1])
    yield _line(-1, 0, 3, 4), np.array([-1, -1, 1, 1])
    yield _line(-0.5, -0.25, 0.25, 0.5), np.array([-1, -1, 1, 1])
    yield _line(2.25, 3.25), np.array([-1, 1])
    yield _line(-1, -0.5, 0.5, 0.75, 1, 7, 8), np.array([-1, -1, 1, 1, 1, 1, 1])
    yield np.array([[-5, -1], [3, -1], [-3, 1], [5, 1]]), np.array([-1, -1, 1, 1])
    yield np.array([[-3, 1], [1, -3], [-1, 3], [3, -1]]), np.array([-1, -1, 1, 1])
    yield _line(-2, 0.5, 3), np.array([-1, -1, 1])
    yield np.array([[-2.0, -1], [3, 2], [-2, 2], [3, -1]]), np.array([1, 1, -1, -1])
    yield np.array([[-3, 1], [1, 2], [1, 2], [4, 3]]), np.array([-1, -1, 1, 1])
    yield np.array([[-2, -1], [0, 1], [2, 3]]), np.array([1, -1, 1])
    yield np.array([[1, -2], [2, 4], [3, 1], [1, -2]]), np.array([-1, 1, 1, 1])
    yield _line(*range(-21, -10), 14.5, *range(10, 21)), np.repeat([-1, 1], [12, 11])

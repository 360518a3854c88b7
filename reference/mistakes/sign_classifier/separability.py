"""Known mistakes in deciding whether two classes are linearly separable."""

from typing import Any

import numpy as np
from least_squares import augment, predict
from numpy.typing import NDArray
from scipy.optimize import linprog
from sign_classifier import accuracy, classify, fit_classifier, is_linearly_separable

from autograder.catalogue import diagnosis, mistake

Array = NDArray[Any]


def _feasible(A: Array, y: Array, bounds: Any = (None, None), margin: float = 1) -> bool:
    limits = np.full(len(y), -margin)
    return bool(linprog(np.zeros(A.shape[1]), -y[:, None] * A, limits, bounds=bounds).success)


@mistake(
    "is_linearly_separable",
    "You reject sets that the least squares classifier gets wrong. Far-off points drag its "
    "boundary, so it can miss a separator that exists.",
    credit=0.25,
)
def separable_by_least_squares(X: Array, y: Array) -> Any:
    return accuracy(classify(X, fit_classifier(X, y)), y) == 1


@mistake(
    "is_linearly_separable",
    "You find only boundaries that pass through the origin. H has an intercept.",
    credit=0.5,
)
def separable_through_origin(X: Array, y: Array) -> Any:
    return _feasible(X, y)


@mistake(
    "is_linearly_separable",
    "You reject sets whose separator needs a negative weight. If you use linprog, note that its "
    "variables are non-negative by default.",
    credit=0.5,
)
def separable_nonnegative_weights(X: Array, y: Array) -> Any:
    return _feasible(augment(X), y, bounds=(0, None))


@mistake(
    "is_linearly_separable",
    "You call every set separable. Does w = 0 pass your test? The inequality is strict.",
)
def separable_zero_margin(X: Array, y: Array) -> Any:
    return _feasible(augment(X), y, margin=0)


@mistake(
    "is_linearly_separable",
    "Your answers are all the wrong way round. Check what your solver's status means: 0 is "
    "success in linprog.",
    credit=0.25,
)
def separable_inverted(X: Array, y: Array) -> Any:
    return not is_linearly_separable(X, y)


@mistake(
    "is_linearly_separable",
    "You reject separable sets unless the gap between the classes is wide. Any gap will do, and "
    "the weights may be as large as it takes.",
    credit=0.5,
)
def separable_bounded_weights(X: Array, y: Array) -> Any:
    return _feasible(augment(X), y, bounds=(-1, 1))


@mistake(
    "is_linearly_separable",
    "You reject a separable set whose margin is narrow. A search such as the perceptron can need "
    "hundreds of updates there.",
    credit=0.5,
)
def separable_gives_up_early(X: Array, y: Array) -> Any:
    w = np.zeros(X.shape[1] + 1)
    for _ in range(10):
        for row in y[:, None] * augment(X):
            if row @ w <= 0:
                w += row
    return (y * predict(X, w) > 0).all()


@mistake(
    "is_linearly_separable",
    "You find only boundaries that are parallel to an axis. A boundary may be slanted.",
)
def separable_along_an_axis(X: Array, y: Array) -> Any:
    plus, minus = X[y > 0], X[y < 0]
    return ((plus.min(axis=0) > minus.max(axis=0)) | (plus.max(axis=0) < minus.min(axis=0))).any()


@mistake(
    "is_linearly_separable",
    "You reject sets that the boundary halfway between the class means gets wrong. Another "
    "boundary may still separate them.",
)
def separable_by_class_means(X: Array, y: Array) -> Any:
    plus, minus = X[y > 0].mean(axis=0), X[y < 0].mean(axis=0)
    return (y * ((X - (plus + minus) / 2) @ (plus - minus)) > 0).all()


@mistake(
    "is_linearly_separable",
    "You call a set separable although one point has both labels. No boundary puts a point on "
    "both sides.",
    edge=True,
)
def separable_despite_shared_point(X: Array, y: Array) -> Any:
    points, first = np.unique(X, axis=0, return_index=True)
    return _feasible(augment(points), y[first])


@mistake(
    "is_linearly_separable",
    "You accept a boundary that passes through a point. The inequality is strict: y · H(x) = 0 "
    "counts as a mistake.",
    edge=True,
)
def separable_with_a_point_on_the_boundary(X: Array, y: Array) -> Any:
    start = np.ones(X.shape[1] + 1)
    return (y * predict(X, start) >= 0).all() or is_linearly_separable(X, y)


@mistake(
    "is_linearly_separable",
    "You call any set of at most d + 1 points separable. That fails when they coincide or lie on "
    "a line.",
    edge=True,
)
def separable_if_few_points(X: Array, y: Array) -> Any:
    return len(X) <= X.shape[1] + 1 or is_linearly_separable(X, y)


@mistake(
    "is_linearly_separable",
    "You call a set separable when a boundary gets nearly all of it right. Every point must be on "
    "its own side.",
    edge=True,
)
def separable_if_nearly(X: Array, y: Array) -> Any:
    nearly = accuracy(classify(X, fit_classifier(X, y)), y) >= 0.95
    return nearly or is_linearly_separable(X, y)


@diagnosis(
    "is_linearly_separable",
    "You reject separable sets whose gap is narrow beside their size. A search such as the "
    "perceptron can need hundreds of updates there, and a fixed bound or tolerance can hide "
    "the gap.",
)
def separable_misses_narrow_gaps(answer: bool, X: Array, y: Array) -> bool:
    points = augment(X) / np.linalg.norm(augment(X), axis=1).max()
    is_narrow = not _feasible(points, y, bounds=(-10, 10))
    return not answer and is_narrow and is_linearly_separable(X, y)

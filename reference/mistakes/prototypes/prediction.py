"""Known mistakes in predicting with prototypes."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from prototypes import (
    predict_with_prototypes,
    rbf_kernel,
)

from autograder.catalogue import mistake

Array = NDArray[Any]


@mistake(
    "predict_with_prototypes",
    "The kernel behind your predictions divides by 2σ². This course uses σ².",
    credit=0.5,
)
def prototype_predict_two_sigma_squared(X: Array, centers: Array, w: Array, sigma: float) -> Any:
    return predict_with_prototypes(X, centers, w, sigma * np.sqrt(2))


@mistake(
    "predict_with_prototypes",
    "Your predictions use σ = 1 whatever sigma is. Pass it on to the kernel.",
    credit=0.5,
)
def prototype_predict_ignores_sigma(X: Array, centers: Array, w: Array, sigma: float) -> Any:
    return predict_with_prototypes(X, centers, w, 1.0)


def _has_the_signs(result: Array, X: Array, centers: Array, w: Array, sigma: float) -> bool:
    """A prediction of 0 may go to either class."""
    H = predict_with_prototypes(X, centers, w, sigma)
    return bool(np.all(np.where(H, result == np.sign(H), np.isin(result, (-1, 0, 1)))))


@mistake(
    "predict_with_prototypes",
    "You return the sign of each prediction. Return the real number itself.",
    credit=0.5,
    accepts=_has_the_signs,
)
def prototype_predict_sign(X: Array, centers: Array, w: Array, sigma: float) -> Any:
    return np.sign(predict_with_prototypes(X, centers, w, sigma))


@mistake(
    "predict_with_prototypes",
    "You average over the prototypes. The prediction is the weighted sum.",
    credit=0.5,
)
def prototype_predict_averaged(X: Array, centers: Array, w: Array, sigma: float) -> Any:
    return (rbf_kernel(X, centers, sigma) * w).mean(axis=1)


@mistake(
    "predict_with_prototypes",
    "You divide by the sum of the kernel values, which gives a weighted average. The prediction "
    "is the plain weighted sum.",
    credit=0.25,
)
def prototype_predict_normalised(X: Array, centers: Array, w: Array, sigma: float) -> Any:
    K = rbf_kernel(X, centers, sigma)
    return K @ w / K.sum(axis=1)


@mistake(
    "predict_with_prototypes",
    "Your kernel has the points and the centres the wrong way round. It needs a row for each "
    "point.",
)
def prototype_predict_kernel_transposed(X: Array, centers: Array, w: Array, sigma: float) -> Any:
    return rbf_kernel(centers, X, sigma) @ w


@mistake(
    "predict_with_prototypes",
    "For a single point you return a bare number. The result is always (n,).",
    edge=True,
)
def prototype_predict_squeezed(X: Array, centers: Array, w: Array, sigma: float) -> Any:
    return predict_with_prototypes(X, centers, w, sigma).squeeze()

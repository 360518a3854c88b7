"""Known mistakes in fitting and predicting in feature space."""

from collections.abc import Callable
from typing import Any

import numpy as np
from feature_maps import (
    fit_in_feature_space,
    predict_in_feature_space,
)
from least_squares import augment, fit_least_squares
from numpy.typing import NDArray

from autograder.catalogue import diagnosis, mistake

Array = NDArray[Any]
Function = Callable[..., Any]


@mistake("fit_in_feature_space", "You fit on X itself. The fit should be on the features phi(X).")
def feature_fit_ignores_phi(X: Array, y: Array, phi: Function) -> Any:
    return fit_least_squares(X, y)


@mistake(
    "fit_in_feature_space",
    "Your fit has no intercept, so it returns k weights. There should be k + 1, with the "
    "intercept first.",
    credit=0.5,
)
def feature_fit_no_intercept(X: Array, y: Array, phi: Function) -> Any:
    return np.linalg.lstsq(phi(X), y, rcond=None)[0]


@mistake(
    "fit_in_feature_space",
    "You get k + 2 weights, because the column of ones is added twice. fit_least_squares adds "
    "its own.",
    credit=0.5,
)
def feature_fit_augments_twice(X: Array, y: Array, phi: Function) -> Any:
    return np.linalg.lstsq(augment(augment(phi(X))), y, rcond=None)[0]


@mistake(
    "fit_in_feature_space",
    "You add the column of ones before applying phi. Give phi the points as they are.",
    credit=0.25,
)
def feature_fit_augments_before_phi(X: Array, y: Array, phi: Function) -> Any:
    return np.linalg.lstsq(phi(augment(X)), y, rcond=None)[0]


@mistake(
    "fit_in_feature_space",
    "Your intercept is the last weight. In this course it is w[0].",
    credit=0.75,
)
def feature_fit_intercept_last(X: Array, y: Array, phi: Function) -> Any:
    return np.roll(fit_in_feature_space(X, y, phi), -1)


@mistake(
    "fit_in_feature_space",
    "When X holds integers, your features are cut to whole numbers before the fit. They should "
    "not take their dtype from X.",
    edge=True,
)
def feature_fit_integer_features(X: Array, y: Array, phi: Function) -> Any:
    return np.linalg.lstsq(augment(phi(X).astype(X.dtype)), y, rcond=None)[0]


@mistake(
    "predict_in_feature_space",
    "You apply the weights to X itself. They belong to the features phi(X).",
)
def feature_predict_ignores_phi(X: Array, w: Array, phi: Function) -> Any:
    return augment(X) @ w


@mistake("predict_in_feature_space", "Your predictions leave out the intercept, w[0].", credit=0.5)
def feature_predict_no_intercept(X: Array, w: Array, phi: Function) -> Any:
    return phi(X) @ w[1:]


@mistake(
    "predict_in_feature_space",
    "You treat the last weight as the intercept. In this course it is w[0].",
    credit=0.5,
)
def feature_predict_intercept_last(X: Array, w: Array, phi: Function) -> Any:
    return phi(X) @ w[:-1] + w[-1]


def _has_the_signs(result: Array, X: Array, w: Array, phi: Function) -> bool:
    """A prediction of 0 may go to either class."""
    H = predict_in_feature_space(X, w, phi)
    return bool(np.all(np.where(H, result == np.sign(H), np.isin(result, (-1, 0, 1)))))


@mistake(
    "predict_in_feature_space",
    "You return the sign of each prediction. Return the real number itself.",
    credit=0.5,
    accepts=_has_the_signs,
)
def feature_predict_sign(X: Array, w: Array, phi: Function) -> Any:
    return np.sign(predict_in_feature_space(X, w, phi))


@mistake(
    "predict_in_feature_space",
    "Every call raises ValueError, as when shapes do not match. Remember that w has exactly one "
    "more entry than phi(X) has columns.",
)
def feature_predict_not_augmented(X: Array, w: Array, phi: Function) -> Any:
    return phi(X) @ w


@mistake(
    "predict_in_feature_space",
    "For a single point you return a bare number. The result is always (n,).",
    edge=True,
)
def feature_predict_squeezed(X: Array, w: Array, phi: Function) -> Any:
    return predict_in_feature_space(X, w, phi).squeeze()


@mistake(
    "predict_in_feature_space",
    "When phi gives integers for the first point, the other points' features are cut to whole "
    "numbers. NumPy takes the dtype from the first value in np.vectorize and "
    "np.apply_along_axis.",
    edge=True,
)
def feature_predict_dtype_of_first_value(X: Array, w: Array, phi: Function) -> Any:
    return augment(np.apply_along_axis(lambda x: phi(x[None])[0], 1, X)) @ w


@diagnosis(
    "predict_in_feature_space",
    "You use only as many features as X has columns. phi may give more of them, or fewer.",
)
def feature_predict_counts_columns(H: Array, X: Array, w: Array, phi: Function) -> bool:
    used = augment(phi(X))[:, : X.shape[1] + 1]
    return bool(np.allclose(H, used @ w[: used.shape[1]]))

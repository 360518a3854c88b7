"""Known mistakes in feature maps."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from feature_maps import (
    apply_basis,
    circle_map,
    parking_map,
    quadratic_map,
)
from least_squares import augment
from numpy.typing import NDArray

from autograder.catalogue import mistake

Array = NDArray[Any]
Function = Callable[..., Any]

_COLUMNS: list[Any] = []


@mistake(
    "apply_basis",
    "Your result has a row for each basis function. It should have a row for each point, and a "
    "column for each function.",
    credit=0.75,
)
def basis_transposed(X: Array, basis_functions: Sequence[Function]) -> Any:
    return apply_basis(X, basis_functions).T


@mistake(
    "apply_basis",
    "You add a column of ones. There is one column for each basis function, and no more.",
    credit=0.5,
)
def basis_adds_ones(X: Array, basis_functions: Sequence[Function]) -> Any:
    return augment(apply_basis(X, basis_functions))


@mistake(
    "apply_basis", "You call each basis function on the whole of X. It takes one point at a time."
)
def basis_given_all_points(X: Array, basis_functions: Sequence[Function]) -> Any:
    return np.column_stack([function(X) for function in basis_functions])


@mistake(
    "apply_basis",
    "Every column holds the last basis function. Check which function each column really calls.",
    credit=0.25,
)
def basis_last_function_only(X: Array, basis_functions: Sequence[Function]) -> Any:
    return apply_basis(X, [basis_functions[-1]] * len(basis_functions))


@mistake(
    "apply_basis",
    "Your values are right but in the wrong places, as if listed function by function and then "
    "reshaped. A reshape is not a transpose.",
    credit=0.5,
)
def basis_reshaped(X: Array, basis_functions: Sequence[Function]) -> Any:
    return apply_basis(X, basis_functions).T.reshape(len(X), -1)


@mistake(
    "apply_basis",
    "Only your first call is right: columns from earlier calls stay around. Look for a global "
    "list or a mutable default argument.",
)
def basis_keeps_old_columns(X: Array, basis_functions: Sequence[Function]) -> Any:
    _COLUMNS.extend([function(x) for x in X] for function in basis_functions)
    return np.column_stack(_COLUMNS)


@mistake(
    "apply_basis",
    "When X holds integers, your features are cut to whole numbers. The result should not take "
    "its dtype from X.",
    edge=True,
)
def basis_integer_dtype(X: Array, basis_functions: Sequence[Function]) -> Any:
    return apply_basis(X, basis_functions).astype(X.dtype)


@mistake(
    "apply_basis",
    "With one point or one basis function your result loses an axis. It is always (n, k).",
    edge=True,
)
def basis_squeezed(X: Array, basis_functions: Sequence[Function]) -> Any:
    return apply_basis(X, basis_functions).squeeze()


@mistake(
    "quadratic_map",
    "You add a constant column. This map has five features; the fit adds the intercept.",
    credit=0.5,
)
def quadratic_adds_ones(X: Array) -> Any:
    return augment(quadratic_map(X))


@mistake(
    "quadratic_map", "Your product x1·x2 sits between the two squares. It comes last.", credit=0.5
)
def quadratic_product_in_middle(X: Array) -> Any:
    return quadratic_map(X)[:, [0, 1, 2, 4, 3]]


@mistake(
    "quadratic_map", "Your product x1·x2 comes before the two squares. It comes last.", credit=0.5
)
def quadratic_product_before_squares(X: Array) -> Any:
    return quadratic_map(X)[:, [0, 1, 4, 2, 3]]


@mistake(
    "quadratic_map",
    "You put each square straight after its coordinate. Both coordinates come first, then both "
    "squares.",
    credit=0.5,
)
def quadratic_grouped_by_coordinate(X: Array) -> Any:
    return quadratic_map(X)[:, [0, 2, 1, 3, 4]]


@mistake("quadratic_map", "The product x1·x2 is missing. This map has five features.", credit=0.5)
def quadratic_no_product(X: Array) -> Any:
    return quadratic_map(X)[:, :4]


@mistake("quadratic_map", "Your last feature is 2·x1·x2. This map has no factor there.", credit=0.5)
def quadratic_doubled_product(X: Array) -> Any:
    return quadratic_map(X) * [1, 1, 1, 1, 2]


@mistake(
    "quadratic_map",
    "You double the coordinates where you should square them. Check * against **.",
    credit=0.25,
)
def quadratic_doubles_for_squares(X: Array) -> Any:
    return np.column_stack([X, X * 2, X[:, 0] * X[:, 1]])


@mistake(
    "quadratic_map",
    "For a single point you return a flat vector. The result is always (n, 5).",
    edge=True,
)
def quadratic_squeezed(X: Array) -> Any:
    return quadratic_map(X).squeeze()


@mistake(
    "parking_map",
    "Your features are negative before noon or below 70 °F. Each is a distance, the same on "
    "either side.",
    credit=0.25,
)
def parking_signed(X: Array) -> Any:
    return X - [12, 70]


@mistake(
    "parking_map",
    "You measure the hour from 70 and the temperature from 12. The hour is the first column.",
    credit=0.25,
)
def parking_constants_swapped(X: Array) -> Any:
    return np.abs(X - [70, 12])


@mistake(
    "parking_map",
    "You square the differences from noon and 70 °F. This map takes their absolute values.",
    credit=0.25,
)
def parking_squared(X: Array) -> Any:
    return parking_map(X) ** 2


@mistake("parking_map", "Your temperature feature comes first. The hour's comes first.", credit=0.5)
def parking_columns_swapped(X: Array) -> Any:
    return parking_map(X)[:, ::-1]


@mistake(
    "parking_map",
    "Your features are right, but computing them changes X. An operator such as -= writes into "
    "the caller's array.",
    credit=0.75,
)
def parking_in_place(X: Array) -> Any:
    X -= [12, 70]
    return np.abs(X)


@mistake(
    "parking_map",
    "You write the features into X and return it, so the caller loses the points. Make a new "
    "array.",
    credit=0.75,
)
def parking_overwrites_points(X: Array) -> Any:
    X[:] = parking_map(X)
    return X


@mistake("circle_map", "Your constant comes first. In this map it is the last feature.", credit=0.5)
def circle_constant_first(X: Array) -> Any:
    return augment(X**2)


@mistake(
    "circle_map",
    "The constant feature is missing. This map has three columns, and the last is all ones.",
    credit=0.5,
)
def circle_no_constant(X: Array) -> Any:
    return X**2


@mistake("circle_map", "You keep the coordinates as they are. This map squares them.")
def circle_not_squared(X: Array) -> Any:
    return np.column_stack([X, np.ones(len(X))])


@mistake(
    "circle_map",
    "Your constant feature is -1. It should be 1; the sign belongs to the weight.",
    credit=0.5,
)
def circle_negative_constant(X: Array) -> Any:
    return circle_map(X) * [1, 1, -1]


@mistake("circle_map", "Your last column holds zeros. It should hold ones.", credit=0.5)
def circle_zero_constant(X: Array) -> Any:
    return circle_map(X) * [1, 1, 0]


@mistake(
    "circle_map",
    "For a single point you return a flat vector. The result is always (n, 3).",
    edge=True,
)
def circle_squeezed(X: Array) -> Any:
    return circle_map(X).squeeze()


@mistake(
    "apply_basis",
    "When a basis function gives an integer for the first point, your later values are cut to "
    "whole numbers. NumPy takes the dtype from the first value in np.vectorize and "
    "np.apply_along_axis.",
    edge=True,
)
def basis_dtype_of_first_value(X: Array, basis_functions: Sequence[Function]) -> Any:
    return np.column_stack([np.apply_along_axis(function, 1, X) for function in basis_functions])


_FEATURES_IN_ROWS = "Your result has a row for each feature. It should have a row for each point."


@mistake("quadratic_map", _FEATURES_IN_ROWS, credit=0.75)
def quadratic_transposed(X: Array) -> Any:
    return quadratic_map(X).T


@mistake("parking_map", _FEATURES_IN_ROWS, credit=0.75)
def parking_transposed(X: Array) -> Any:
    return parking_map(X).T


@mistake("circle_map", _FEATURES_IN_ROWS, credit=0.75)
def circle_transposed(X: Array) -> Any:
    return circle_map(X).T

"""Feature maps, and least squares on their features."""

import numpy as np

from autograder.testing import Formula, assert_close, checks

from . import linear_recipes as recipes
from .judges import (
    agree,
    agree_on_weights,
    agree_roughly,
    assert_roughly,
    weight_tolerance,
)
from .mixed_cases import MIXED
from .patterns import EDGELESS, USUAL, repeated_row, signs
from .strategies import (
    any_numbers,
    any_shape,
    floats,
    generic,
    ints,
)


@checks("apply_basis", weight=3, gate=True)
@generic(recipes.points_and_basis, examples=3)
def test_apply_basis_values(student, reference, args):
    """Column j holds basis function j of each point."""
    agree_roughly(student.apply_basis, reference.apply_basis, args)


@checks("apply_basis")
@any_shape(recipes.points_and_basis)
def test_apply_basis_shapes(student, reference, args):
    """It works for every shape up to 60 rows, and for data with a pattern, such as sorted rows."""
    agree_roughly(student.apply_basis, reference.apply_basis, args)


@checks("apply_basis")
@any_numbers(recipes.points_and_basis, also=MIXED["apply_basis"])
def test_apply_basis_numbers(student, reference, args):
    """It works on integers, and on very large and very small numbers."""
    agree(student.apply_basis, reference.apply_basis, args)


@checks("apply_basis")
def test_apply_basis_any_functions(student, reference):
    """A basis function may be constant, return integers, use the whole point, or come twice."""
    one, half = Formula("lambda x: 1"), Formula("lambda x: x[0] / 2")
    # On all the points at once, this gives wrong values in the right shape.
    gap = Formula("lambda x: np.max(x) - x[0]")
    X = floats([[1, 2], [3, 0], [1, 2], [0, 0]])
    for basis in [[one, half], [half, one, half, gap], [one]]:
        agree_roughly(student.apply_basis, reference.apply_basis, (X, basis))


@checks("quadratic_map", weight=3, gate=True)
@generic(recipes.plane_points)
def test_quadratic_map_values(student, reference, args):
    """The features are x1, x2, x1², x2² and x1·x2, in that order."""
    agree_roughly(student.quadratic_map, reference.quadratic_map, args)


@checks("quadratic_map")
@any_shape(recipes.plane_points, [*USUAL, signs])
def test_quadratic_map_shapes(student, reference, args):
    """It works for every shape up to 60 rows, and for data with a pattern, such as sorted rows."""
    agree_roughly(student.quadratic_map, reference.quadratic_map, args)


@checks("quadratic_map")
@any_numbers(recipes.plane_points, also=MIXED["quadratic_map"])
def test_quadratic_map_numbers(student, reference, args):
    """It works on integers, and on very large and very small numbers."""
    agree(student.quadratic_map, reference.quadratic_map, args)


@checks("quadratic_map")
def test_quadratic_map_lecture(student):
    """It gives the lecture's value, and zeros at the origin."""
    assert_roughly(student.quadratic_map(ints([[2, 3]])), [[2, 3, 4, 9, 6]])
    assert_roughly(student.quadratic_map(np.zeros((3, 2))), 0)


@checks("parking_map", weight=3, gate=True)
@generic(recipes.hours_and_temperatures)
def test_parking_map_values(student, reference, args):
    """The features are the distances from noon and from 70 °F."""
    agree_roughly(student.parking_map, reference.parking_map, args)


@checks("parking_map")
@any_shape(recipes.plane_points, [*USUAL, signs])
def test_parking_map_shapes(student, reference, args):
    """It works for every shape up to 60 rows, and for data with a pattern, such as sorted rows."""
    agree_roughly(student.parking_map, reference.parking_map, args)


@checks("parking_map")
@any_numbers(recipes.plane_points, also=MIXED["parking_map"])
def test_parking_map_numbers(student, reference, args):
    """It works on integers, and on very large and very small numbers."""
    agree(student.parking_map, reference.parking_map, args)


@checks("parking_map")
def test_parking_map_lecture(student):
    """It gives the lecture's value, and is symmetric around noon and 70 °F."""
    assert_roughly(student.parking_map(ints([[10, 65]])), [[2, 5]])
    X = floats([[0, 0], [12, 70], [24, 140]])
    assert_roughly(student.parking_map(X), [[12, 70], [0, 0], [12, 70]])


@checks("circle_map", weight=3, gate=True)
@generic(recipes.plane_points)
def test_circle_map_values(student, reference, args):
    """The features are x1², x2² and 1, in that order."""
    agree_roughly(student.circle_map, reference.circle_map, args)


@checks("circle_map")
@any_shape(recipes.plane_points, [*USUAL, signs])
def test_circle_map_shapes(student, reference, args):
    """It works for every shape up to 60 rows, and for data with a pattern, such as sorted rows."""
    agree_roughly(student.circle_map, reference.circle_map, args)


@checks("circle_map")
@any_numbers(recipes.plane_points, also=MIXED["circle_map"])
def test_circle_map_numbers(student, reference, args):
    """It works on integers, and on very large and very small numbers."""
    agree(student.circle_map, reference.circle_map, args)


@checks("circle_map")
def test_circle_map_lecture(student):
    """With the lecture's weights, H is -1 at the origin and 4 at (2, -1)."""
    features = student.circle_map(ints([[0, 0], [2, -1]]))
    assert_roughly(features @ [1, 1, -1], [-1, 4], what="the features times (1, 1, -1)")


@checks("fit_in_feature_space", weight=5, gate=True)
@generic(recipes.feature_regression)
def test_fit_in_feature_space_values(student, reference, args):
    """The weights are least squares on phi(X), intercept first."""
    agree_roughly(student.fit_in_feature_space, reference.fit_in_feature_space, args)


@checks("fit_in_feature_space")
@any_shape(recipes.feature_regression, [*EDGELESS, repeated_row])
def test_fit_in_feature_space_shapes(student, reference, args):
    """It works for every shape up to 60 rows, and for data with a pattern, such as sorted rows."""
    agree_roughly(student.fit_in_feature_space, reference.fit_in_feature_space, args)


@checks("fit_in_feature_space")
@any_numbers(recipes.feature_regression, also=MIXED["fit_in_feature_space"], far=False)
def test_fit_in_feature_space_numbers(student, reference, args):
    """It works on integers, and on very large and very small numbers."""
    agree_on_weights(student.fit_in_feature_space, reference.fit_in_feature_space, args)


@checks("fit_in_feature_space")
def test_fit_in_feature_space_any_map(student, reference):
    """phi may return one column, or integers."""
    X = floats([[0.5, 1, 2], [2.5, -1, 0], [-1.5, 4, 1], [3, 2, 5], [1, 0.5, -3], [-4, 3, 2]])
    y = floats([1, -2, 0.5, 4, 3, 0])
    cases = [
        (X[:3], y[:3], recipes.FIRST_SQUARED),
        (X, y, recipes.ROUNDED_DOWN),
    ]
    for args in cases:
        agree_roughly(student.fit_in_feature_space, reference.fit_in_feature_space, args)


@checks("fit_in_feature_space")
def test_fit_in_feature_space_lecture(student):
    """A fit on the quadratic map has 6 weights, and recovers a quadratic exactly."""
    phi = Formula("lambda X: np.column_stack([X, np.square(X), np.prod(X, axis=1)])")
    X = floats([[x1, x2] for x1 in (-1, 0, 2) for x2 in (-2, 1, 3)])
    w = floats([4, -1, 2, 0.5, 0, 3])
    fitted = student.fit_in_feature_space(X, recipes.with_ones(phi(X)) @ w, phi)
    assert_close(fitted, w, atol=weight_tolerance(w))


@checks("fit_in_feature_space")
def test_fit_in_feature_space_conditioning(student, reference):
    """It stays accurate up to a condition number of 1e3."""
    for X, y in recipes.barely_conditioned_cases():
        args = X, y, Formula("lambda X: np.negative(X)")
        agree_on_weights(student.fit_in_feature_space, reference.fit_in_feature_space, args)


@checks("predict_in_feature_space", weight=4, gate=True)
@generic(recipes.feature_model)
def test_predict_in_feature_space_values(student, reference, args):
    """Each prediction is w · Aug(phi(x))."""
    agree_roughly(student.predict_in_feature_space, reference.predict_in_feature_space, args)


@checks("predict_in_feature_space")
@any_shape(recipes.feature_model)
def test_predict_in_feature_space_shapes(student, reference, args):
    """It works for every shape up to 60 rows, and for data with a pattern, such as sorted rows."""
    agree_roughly(student.predict_in_feature_space, reference.predict_in_feature_space, args)


@checks("predict_in_feature_space")
@any_numbers(recipes.feature_model, also=MIXED["predict_in_feature_space"])
def test_predict_in_feature_space_numbers(student, reference, args):
    """It works on integers, and on very large and very small numbers."""
    agree(student.predict_in_feature_space, reference.predict_in_feature_space, args)


@checks("predict_in_feature_space")
def test_predict_in_feature_space_any_map(student, reference):
    """phi may return one column, integers, or a constant column of its own."""
    X = floats([[0.5, 1], [2.5, -1], [0, 0], [-1.5, 4]])
    for w, phi in [
        ([1.5, -2], recipes.FIRST_SQUARED),
        ([0.5, 1.25, -2], recipes.ROUNDED_DOWN),
        ([0, 1.25, -2], recipes.FOLDED),
        ([0.5, 3, 1, -2], Formula("lambda X: np.column_stack([np.ones(len(X)), X])")),
        ([0.5, 3, 1, -2], Formula("lambda X: np.column_stack([X, np.ones(len(X))])")),
    ]:
        agree_roughly(
            student.predict_in_feature_space,
            reference.predict_in_feature_space,
            (X, floats(w), phi),
        )


@checks("predict_in_feature_space")
def test_predict_in_feature_space_lecture(student):
    """It gives the lecture's value for parking at 10 o'clock and 65 °F."""
    phi = Formula("lambda X: np.abs(np.subtract(X, [12, 70]))")
    assert_roughly(student.predict_in_feature_space(ints([[10, 65]]), ints([3, -1, 2]), phi), [11])

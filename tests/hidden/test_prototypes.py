"""Kernels, the lasso and the prototypes that it chooses."""

import numpy as np

from autograder.testing import assert_close, assert_equal, checks

from . import lasso_cases
from . import sparse_recipes as recipes
from .judges import (
    LASSO_GATE_SLACK,
    agree,
    agree_exactly,
    agree_on_gaussians,
    agree_roughly,
    assert_lasso_minimum,
    assert_roughly,
    gaussian_tolerance,
    lasso_weight_tolerance,
)
from .mixed_cases import MIXED
from .patterns import SORTED, USUAL, repeated_row
from .strategies import (
    any_numbers,
    any_shape,
    drawn,
    floats,
    generic,
    inputs,
    ints,
    sampled,
)


@checks("rbf_kernel", weight=4, gate=True)
@generic(recipes.rbf_arguments)
def test_rbf_kernel_values(student, reference, args):
    """Each entry is exp(-‖x - c‖² / sigma²)."""
    agree_roughly(student.rbf_kernel, reference.rbf_kernel, args)


@checks("rbf_kernel")
@any_shape(recipes.rbf_arguments)
def test_rbf_kernel_shapes(student, reference, args):
    """It works for every shape up to 60 rows, and for data with a pattern, such as sorted rows."""
    agree_roughly(student.rbf_kernel, reference.rbf_kernel, args)


@checks("rbf_kernel")
@any_numbers(recipes.rbf_arguments, also=MIXED["rbf_kernel"], far=False)
def test_rbf_kernel_numbers(student, reference, args):
    """It works on integers, and on very large and very small numbers."""
    agree_on_gaussians(student.rbf_kernel, reference.rbf_kernel, args)


@checks("rbf_kernel")
def test_rbf_kernel_near_and_far(student, reference):
    """A point on a centre gets 1, and values fade smoothly toward 0."""
    X = floats([[0, 0], [1, 0], [0, 0], [0, 0.5]])
    for points, sigma in [(X, 1.0), (X, 0.25), (X, 0.015625), (X + 900, 0.75)]:
        agree_on_gaussians(student.rbf_kernel, reference.rbf_kernel, (points, points.copy(), sigma))


@checks("rbf_kernel")
@sampled(recipes.rbf_arguments, 3)
def test_rbf_kernel_is_symmetric(student, args):
    """Swapping the points with the centres transposes the result."""
    X, centers, sigma = args
    K, atol = student.rbf_kernel(*args), 2 * gaussian_tolerance(sigma, X, centers)
    assert_close(student.rbf_kernel(centers, X, sigma), K.T, atol=atol)


@checks("linear_kernel", weight=3, gate=True)
@generic(recipes.points_and_centres)
def test_linear_kernel_values(student, reference, args):
    """Each entry is x · c."""
    agree_roughly(student.linear_kernel, reference.linear_kernel, args)


@checks("linear_kernel")
@any_shape(recipes.points_and_centres)
def test_linear_kernel_shapes(student, reference, args):
    """It works for every shape up to 60 rows, and for data with a pattern, such as sorted rows."""
    agree_roughly(student.linear_kernel, reference.linear_kernel, args)


@checks("linear_kernel")
@any_numbers(recipes.points_and_centres, also=MIXED["linear_kernel"])
def test_linear_kernel_numbers(student, reference, args):
    """It works on integers, and on very large and very small numbers."""
    agree(student.linear_kernel, reference.linear_kernel, args)


@checks("linear_kernel")
def test_linear_kernel_gram_matrix(student):
    """A point gets its squared length with itself, and 0 with a perpendicular centre."""
    X = floats([[3, 4], [-4, 3], [0, 0]])
    assert_roughly(student.linear_kernel(X, X.copy()), np.diag([25, 25, 0]))


@checks("laplace_kernel", weight=3, gate=True)
@generic(recipes.laplace_arguments)
def test_laplace_kernel_values(student, reference, args):
    """Each entry is exp(-b ‖x - c‖₁)."""
    agree_roughly(student.laplace_kernel, reference.laplace_kernel, args)


@checks("laplace_kernel")
@any_shape(recipes.laplace_arguments)
def test_laplace_kernel_shapes(student, reference, args):
    """It works for every shape up to 60 rows, and for data with a pattern, such as sorted rows."""
    agree_roughly(student.laplace_kernel, reference.laplace_kernel, args)


@checks("laplace_kernel")
@any_numbers(recipes.laplace_arguments, also=MIXED["laplace_kernel"])
def test_laplace_kernel_numbers(student, reference, args):
    """It works on integers, and on very large and very small numbers."""
    agree(student.laplace_kernel, reference.laplace_kernel, args, atol=1e-9)


@checks("laplace_kernel")
def test_laplace_kernel_near_and_far(student, reference):
    """A point on a centre gets 1, and values fade smoothly toward 0."""
    X = floats([[0, 0], [1, -1], [0, 0], [0, 0.5]])
    for b in (1.0, 8.0, 1000.0):
        agree(student.laplace_kernel, reference.laplace_kernel, (X, X.copy(), b), atol=1e-9)


@checks("box_kernel", weight=3, gate=True)
@generic(recipes.box_arguments)
def test_box_kernel_values(student, reference, args):
    """An entry is 1 where every coordinate is within width / 2 of the centre's."""
    agree_exactly(student.box_kernel, reference.box_kernel, args)


@checks("box_kernel")
@any_shape(recipes.box_arguments)
def test_box_kernel_shapes(student, reference, args):
    """It works for every shape up to 60 rows, and for data with a pattern, such as sorted rows."""
    agree_exactly(student.box_kernel, reference.box_kernel, args)


@checks("box_kernel")
@any_numbers(recipes.box_arguments)
def test_box_kernel_numbers(student, reference, args):
    """It works on integers, and on very large and very small numbers."""
    agree_exactly(student.box_kernel, reference.box_kernel, args)


@checks("box_kernel")
@drawn(
    inputs(recipes.grid_boxes),
    5,
    [
        (floats([[-1.125], [-1], [0], [1], [1.125]]), floats([[0]]), 2.0),
        (ints([[2, 2], [0, 0], [0, 2], [1, 1], [3, 1]]), ints([[1, 1], [2, 1]]), 2),
        (floats([[1.5, 0], [1.25, -1.5], [1.625, 0]]), ints([[0, 0]]), 3),
        (ints([[0], [1], [2]]), ints([[0], [1], [2]]), 3),
    ],
)
def test_box_kernel_edges(student, reference, args):
    """A box includes its centre, and its edges and corners on every side."""
    agree_exactly(student.box_kernel, reference.box_kernel, args)


@checks("lasso_objective", weight=3, gate=True)
@generic(recipes.objective_arguments)
def test_lasso_objective_values(student, reference, args):
    """The objective is (1/n) ‖Phi w - y‖² + lam ‖w‖₁."""
    agree_roughly(student.lasso_objective, reference.lasso_objective, args)


@checks("lasso_objective")
@any_shape(recipes.objective_arguments)
def test_lasso_objective_shapes(student, reference, args):
    """It works for every shape up to 60 rows, and for data with a pattern, such as sorted rows."""
    agree_roughly(student.lasso_objective, reference.lasso_objective, args)


@checks("lasso_objective")
@any_numbers(recipes.objective_arguments)
def test_lasso_objective_numbers(student, reference, args):
    """It works on integers, and on very large and very small numbers."""
    agree(student.lasso_objective, reference.lasso_objective, args)


@checks("lasso_objective")
def test_lasso_objective_each_term(student):
    """Zero weights cost mean(y²), and a perfect fit costs only the penalty."""
    Phi, y = floats([[1, 0], [1, 2], [1, -1]]), floats([2, -4, 5])
    assert_roughly(student.lasso_objective(Phi, y, floats([0, 0]), 0.5), 15)
    assert_roughly(student.lasso_objective(Phi, y, floats([2, -3]), 0.5), 2.5)


@checks("soft_threshold", weight=3, gate=True)
@generic(recipes.vector_and_threshold)
def test_soft_threshold_values(student, reference, args):
    """Each entry moves toward 0 by t, and stops at 0."""
    agree_roughly(student.soft_threshold, reference.soft_threshold, args)


@checks("soft_threshold")
@any_shape(recipes.vector_and_threshold, SORTED)
def test_soft_threshold_shapes(student, reference, args):
    """It works for every shape up to 60 rows, and for data with a pattern, such as sorted rows."""
    agree_roughly(student.soft_threshold, reference.soft_threshold, args)


@checks("soft_threshold")
@any_numbers(
    recipes.vector_and_threshold,
    also=[*MIXED["soft_threshold"], (floats([900 + 2**-8, -950]), 900.0)],
    far=False,
)
def test_soft_threshold_numbers(student, reference, args):
    """It works on integers, and on very large and very small numbers."""
    agree(student.soft_threshold, reference.soft_threshold, args)


@checks("soft_threshold")
def test_soft_threshold_edges(student, reference):
    """Entries of 0, t and -t become 0, and t = 0 changes nothing."""
    v = floats([-2.5, -1, 0, 1, 1.125])
    for args in [(v, 1.0), (v, 0.0), (v, 5.0), (ints([3, 0, -2, 1]), 1.5)]:
        agree_roughly(student.soft_threshold, reference.soft_threshold, args)


def check_lasso(student, reference, args, slack=1):
    w, optimum = student.fit_lasso(*args), reference.fit_lasso(*args)
    assert_lasso_minimum(w, optimum, *args, slack)
    return w, optimum


@checks("fit_lasso", weight=5, gate=True)
@drawn(inputs(recipes.lasso_problem), 4, lasso_cases.GENERIC_FITS)
def test_fit_lasso_values(student, reference, args):
    """The weights minimise the lasso objective."""
    check_lasso(student, reference, args, LASSO_GATE_SLACK)


def check_sparse_lasso(student, reference, args):
    w, optimum = check_lasso(student, reference, args)
    assert_equal(w[optimum == 0], 0, what="the weights that are zero at the optimum")


@checks("fit_lasso", weight=2)
@drawn(inputs(recipes.lasso_problem), 2, lasso_cases.GROWING_PENALTY)
def test_fit_lasso_exact_zeros(student, reference, args):
    """Weights that are zero at the optimum are exactly 0, even if all of them are."""
    check_sparse_lasso(student, reference, args)


@checks("fit_lasso")
def test_fit_lasso_shapes(student, reference):
    """Phi may have one row, one column, more columns than rows, or a column of zeros."""
    for args in lasso_cases.AWKWARD_FITS:
        check_sparse_lasso(student, reference, args)


@checks("fit_lasso")
def test_fit_lasso_numbers(student, reference):
    """It works on integers, and on very large and very small numbers."""
    for args in lasso_cases.RESCALED_FITS:
        check_sparse_lasso(student, reference, args)


@checks("fit_lasso")
def test_fit_lasso_converges(student, reference):
    """It does not stop early when the columns are strongly correlated."""
    for problem in lasso_cases.SLOW:
        check_sparse_lasso(student, reference, recipes.as_lasso_problem(*problem))


def check_prototypes(student, reference, args, slack=1):
    indices, weights = student.select_prototypes(*args)
    kept, best = reference.select_prototypes(*args)
    Phi, y, lam = recipes.as_lasso_problem(*args)
    assert_equal(indices, kept, what="the indices")
    atol = np.sqrt(slack) * lasso_weight_tolerance(Phi[:, kept], y)
    assert_close(weights, best, atol=atol, what="the weights")
    assert_lasso_minimum(weights, best, Phi[:, kept], y, lam, slack)


@checks("select_prototypes", weight=3, gate=True)
@drawn(inputs(recipes.prototype_problem), 3, lasso_cases.GENERIC)
def test_select_prototypes_values(student, reference, args):
    """It returns the ascending indices of the non-zero lasso weights, and those weights."""
    check_prototypes(student, reference, args, LASSO_GATE_SLACK)


@checks("select_prototypes")
def test_select_prototypes_any_count(student, reference):
    """The lasso may keep no point, one point or every point."""
    for args in lasso_cases.NONE_ONE_OR_ALL:
        check_prototypes(student, reference, args)


@checks("select_prototypes")
def test_select_prototypes_unusual_inputs(student, reference):
    """It works for any shape, for integers, for tiny numbers and for equal weights."""
    for args in [*lasso_cases.UNUSUAL, lasso_cases.EQUAL_WEIGHTS]:
        check_prototypes(student, reference, args)


@checks("select_prototypes")
def test_select_prototypes_wide_kernels(student, reference):
    """It finds the right prototypes when the kernels overlap strongly."""
    for args in [*lasso_cases.SLOW, lasso_cases.CANCELLING, lasso_cases.DIPPING]:
        check_prototypes(student, reference, args)


def check_prediction(student, reference, args):
    X, centers, w, sigma = args
    atol = np.abs(w).sum() * gaussian_tolerance(sigma, X, centers)
    agree(student.predict_with_prototypes, reference.predict_with_prototypes, args, atol)


@checks("predict_with_prototypes", weight=3, gate=True)
@generic(recipes.prototype_model)
def test_predict_with_prototypes_values(student, reference, args):
    """Each prediction is the weighted sum of the centres' RBF kernels."""
    agree_roughly(student.predict_with_prototypes, reference.predict_with_prototypes, args)


@checks("predict_with_prototypes")
@any_shape(recipes.prototype_model, [*USUAL, repeated_row])
def test_predict_with_prototypes_shapes(student, reference, args):
    """It works for every shape up to 60 rows, and for data with a pattern, such as sorted rows."""
    agree_roughly(student.predict_with_prototypes, reference.predict_with_prototypes, args)


@checks("predict_with_prototypes")
@any_numbers(recipes.prototype_model, also=MIXED["predict_with_prototypes"], far=False)
def test_predict_with_prototypes_numbers(student, reference, args):
    """It works on integers, and on very large and very small numbers."""
    check_prediction(student, reference, args)


@checks("predict_with_prototypes")
def test_predict_with_prototypes_near_and_far(student, reference):
    """A lone centre predicts its own weight, and far from all centres the prediction is 0."""
    centers = floats([[0, 0], [50, 0], [0, 50]])
    for X, w in [
        (centers.copy(), [2.5, 0, -1000]),
        (centers.copy(), [2**-12, 1000, -0.5]),
        (floats([[900, 900], [0, 2]]), [1e-5, 1, 1]),
    ]:
        check_prediction(student, reference, (X, centers, floats(w), 0.75))
    check_prediction(student, reference, (centers + 0.5, centers, floats([3, -1, 2]) / 2**30, 0.75))

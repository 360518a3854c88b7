"""Keeping the p largest weights, and refitting them."""

import numpy as np
import pytest

from autograder.testing import assert_close, assert_equal, checks, last_call

from . import lasso_cases
from . import sparse_recipes as recipes
from .judges import (
    LASSO_GATE_SLACK,
    agree_exactly,
    agree_on_weights,
    agree_roughly,
    assert_orthogonal_residuals,
    lasso_weight_tolerance,
    weight_tolerance,
)
from .linear_recipes import barely_conditioned_cases, with_ones
from .mixed_cases import MIXED
from .patterns import EDGELESS
from .strategies import (
    any_numbers,
    any_shape,
    drawn,
    floats,
    generic,
    inputs,
    ints,
)

# An unstable sort may go unnoticed on short arrays, and each processor sorts in its own way.
TIES = [
    (floats([1, -2, 2, -2]), 1),
    (floats([1, 2, -2, 2, 3]), 3),
    (floats([0, 0, 4, 0]), 2),
    (np.resize(ints([1, -2, 2, 0, 3, -1, 2]), 60), 20),
    (np.resize(floats([0.5, -0.5, 0.25]), 48), 7),
    (np.round(3 * np.sin(np.arange(57) ** 2)), 28),
]
NEAR_TIE = floats([1, -1 - 2**-30, 0.5]), 1
IMPOSSIBLE_COUNTS = [(floats([3, -1, 2]), p) for p in (4, -1, 9, -3)] + [(np.zeros(2), 3)]


@checks("top_p_indices", weight=6, gate=True)
@generic(recipes.weights_and_count)
def test_top_p_indices_values(student, reference, args):
    """It returns the indices of the p largest magnitudes, in ascending order."""
    agree_exactly(student.top_p_indices, reference.top_p_indices, args)


@checks("top_p_indices")
@any_shape(recipes.weights_and_count, EDGELESS)
def test_top_p_indices_shapes(student, reference, args):
    """It works for every shape up to 60 rows, and for data with a pattern, such as sorted rows."""
    agree_exactly(student.top_p_indices, reference.top_p_indices, args)


@checks("top_p_indices")
@any_numbers(recipes.weights_and_count)
def test_top_p_indices_numbers(student, reference, args):
    """It works on integers, and on very large and very small numbers."""
    agree_exactly(student.top_p_indices, reference.top_p_indices, args)


@checks("top_p_indices", weight=2)
@drawn(inputs(recipes.tied_weights_and_count), 4, [*TIES, NEAR_TIE])
def test_top_p_indices_ties(student, reference, args):
    """Among equal magnitudes, and only among equal ones, the lower index wins."""
    agree_exactly(student.top_p_indices, reference.top_p_indices, args)


@checks("top_p_indices")
def test_top_p_indices_every_count(student, reference):
    """Every p works, from 0 up to all of the weights."""
    w = floats([0.5, -3, 0, 2])
    for p in range(len(w) + 1):
        agree_exactly(student.top_p_indices, reference.top_p_indices, (w, p))


@checks("top_p_indices")
def test_top_p_indices_refuses_impossible_counts(student):
    """It raises ValueError unless 0 <= p <= len(w)."""
    for args in IMPOSSIBLE_COUNTS:
        with pytest.raises(ValueError):
            student.top_p_indices(*args)


@checks("keep_top_p", weight=6, gate=True)
@generic(recipes.weights_and_count)
def test_keep_top_p_values(student, reference, args):
    """The p largest magnitudes stay as they are, and the rest become 0."""
    agree_exactly(student.keep_top_p, reference.keep_top_p, args)


@checks("keep_top_p")
@any_shape(recipes.weights_and_count, EDGELESS)
def test_keep_top_p_shapes(student, reference, args):
    """It works for every shape up to 60 rows, and for data with a pattern, such as sorted rows."""
    agree_exactly(student.keep_top_p, reference.keep_top_p, args)


@checks("keep_top_p")
@any_numbers(recipes.weights_and_count, also=MIXED["keep_top_p"])
def test_keep_top_p_numbers(student, reference, args):
    """It works on integers, and on very large and very small numbers."""
    agree_exactly(student.keep_top_p, reference.keep_top_p, args)


@checks("keep_top_p")
@drawn(inputs(recipes.tied_weights_and_count), 4, [*TIES, NEAR_TIE])
def test_keep_top_p_ties(student, reference, args):
    """Among equal magnitudes, and only among equal ones, the lower index wins."""
    agree_exactly(student.keep_top_p, reference.keep_top_p, args)


@checks("keep_top_p")
def test_keep_top_p_every_count(student, reference):
    """Every p works, from 0 up to all of the weights."""
    w = floats([0.5, -3, 0, 2])
    for p in range(len(w) + 1):
        agree_exactly(student.keep_top_p, reference.keep_top_p, (w, p))


@checks("keep_top_p")
def test_keep_top_p_returns_a_copy(student):
    """The result never shares memory with w, even when nothing is dropped."""
    for args in [
        (floats([1, -3]), 2),
        (ints([1, -3]), 2),
        (floats([0, 2, 0]), 1),
        (np.zeros(2), 0),
    ]:
        assert_equal(student.keep_top_p(*args), args[0])
        assert not last_call(student).shares_memory, "The result is w itself, or a view of it"


@checks("keep_top_p")
def test_keep_top_p_refuses_impossible_counts(student):
    """It raises ValueError unless 0 <= p <= len(w)."""
    for args in IMPOSSIBLE_COUNTS:
        with pytest.raises(ValueError):
            student.keep_top_p(*args)


def check_p_prototypes(student, reference, args, slack=1):
    X, y, sigma, lam, _ = args
    indices, weights = student.select_p_prototypes(*args)
    kept, best = reference.select_p_prototypes(*args)
    support, _ = reference.select_prototypes(X, y, sigma, lam)
    atol = np.sqrt(slack) * lasso_weight_tolerance(recipes.gram(X, sigma)[:, support], y)
    assert_equal(indices, kept, what="the indices")
    assert_close(weights, best, atol=atol, what="the weights")


@checks("select_p_prototypes", weight=3, gate=True)
@drawn(inputs(recipes.top_prototype_problem), 3, [(*problem, 2) for problem in lasso_cases.GENERIC])
def test_select_p_prototypes_values(student, reference, args):
    """It returns the p lasso weights of largest magnitude, by ascending index."""
    check_p_prototypes(student, reference, args, LASSO_GATE_SLACK)


@checks("select_p_prototypes")
def test_select_p_prototypes_any_count(student, reference):
    """p may be 1, or the number of non-zero weights, or n."""
    for args in lasso_cases.EXTREME_COUNTS:
        check_p_prototypes(student, reference, args)


@checks("select_p_prototypes")
def test_select_p_prototypes_unusual_inputs(student, reference):
    """It works for any shape, for integers, for tiny or equal weights and for wide kernels."""
    for args in lasso_cases.UNUSUAL_CUTS:
        check_p_prototypes(student, reference, args)


@checks("select_p_prototypes")
def test_select_p_prototypes_refuses_too_many(student):
    """It raises ValueError if fewer than p weights are non-zero."""
    for args in lasso_cases.EXCESSIVE_COUNTS:
        with pytest.raises(ValueError):
            student.select_p_prototypes(*args)


@checks("refit_weights", weight=4, gate=True)
@generic(recipes.refit_problem)
def test_refit_weights_values(student, reference, args):
    """The chosen columns get least squares weights, and the others 0."""
    agree_roughly(student.refit_weights, reference.refit_weights, args)


@checks("refit_weights")
@any_shape(recipes.refit_problem)
def test_refit_weights_shapes(student, reference, args):
    """It works for every shape up to 60 rows, and for data with a pattern, such as sorted rows."""
    agree_roughly(student.refit_weights, reference.refit_weights, args)


@checks("refit_weights")
@any_numbers(recipes.refit_problem, far=False)
def test_refit_weights_numbers(student, reference, args):
    """It works on integers, and on very large and very small numbers."""
    agree_on_weights(student.refit_weights, reference.refit_weights, args)


@checks("refit_weights")
@drawn(
    inputs(recipes.shuffled_refit_problem, generic=True),
    3,
    [
        (floats([[1, 0, 2], [0, 3, 1], [2, 1, 0], [1, 1, 4]]), floats([1, -2, 3, 5]), ints(indices))
        for indices in ([2, 0], [1, 2, 0], [0], [2])
    ],
)
def test_refit_weights_any_order(student, args):
    """For any choice of columns, in any order, the residuals are orthogonal to those columns."""
    Phi, y, indices = args
    w = student.refit_weights(*args)
    assert_close(np.delete(w, indices), 0, atol=weight_tolerance(w), what="the other weights")
    assert_orthogonal_residuals(Phi[:, indices], y, w[indices])


@checks("refit_weights")
def test_refit_weights_conditioning(student, reference):
    """Only the chosen columns matter, and their condition number may reach 1e3."""
    for X, y in barely_conditioned_cases():
        Phi = np.column_stack([np.zeros(len(X)), X[:, 0], with_ones(X)])
        args = Phi, y, np.arange(2, Phi.shape[1])
        agree_on_weights(student.refit_weights, reference.refit_weights, args)

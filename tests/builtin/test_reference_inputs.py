"""The pinned problems of the hidden tests keep the promises that the stubs make."""

import numpy as np
import pytest
from scipy.optimize import minimize

from reference.prototypes import select_prototypes
from tests.hidden import lasso_cases, separability_cases
from tests.hidden.linear_recipes import SMALLEST_MARGIN, with_ones
from tests.hidden.sparse_recipes import as_lasso_problem, certified_optimum, require_clear_cut

FITS = [
    *lasso_cases.GENERIC_FITS,
    *lasso_cases.GROWING_PENALTY,
    *lasso_cases.AWKWARD_FITS,
    *lasso_cases.RESCALED_FITS,
]
CUTS = [(*problem, 2) for problem in [*lasso_cases.GENERIC, *lasso_cases.SLOW, lasso_cases.DIPPING]]
CUTS += lasso_cases.UNUSUAL_CUTS
SEPARABLE = [
    *(separable for separable, _ in separability_cases.GENERIC),
    *separability_cases.NARROW,
    *separability_cases.UNUSUAL,
]


@pytest.mark.parametrize(
    "problem", FITS + [as_lasso_problem(*args) for args in lasso_cases.NONE_ONE_OR_ALL]
)
def test_a_pinned_lasso_problem_is_easy(problem):
    Phi, y, lam = problem
    assert max(Phi.shape) <= 15
    assert len(certified_optimum(Phi, y, lam)) == Phi.shape[1]


@pytest.mark.parametrize("problem", CUTS + lasso_cases.EXTREME_COUNTS)
def test_a_pinned_selection_is_easy_and_has_a_clear_cut(problem):
    *selection, p = problem
    Phi, y, lam = as_lasso_problem(*selection)
    w = certified_optimum(Phi, y, lam)
    require_clear_cut(Phi, y, w, p)
    assert np.count_nonzero(w) >= p


@pytest.mark.parametrize("scale", np.linspace(0.5, 5, 10))
def test_some_equal_weights_stay_equal_however_rounding_falls(scale):
    X, y, sigma, lam = lasso_cases.EQUAL_WEIGHTS
    _, weights = select_prototypes(X, scale * y, sigma, scale * lam)
    assert len(set(weights)) < len(weights)


def test_the_pinned_selections_keep_none_one_and_all():
    optima = [certified_optimum(*as_lasso_problem(*args)) for args in lasso_cases.NONE_ONE_OR_ALL]
    assert [np.flatnonzero(w).tolist() for w in optima] == [[], [0], [0, 1, 2], []]


@pytest.mark.parametrize(("X", "y"), SEPARABLE)
def test_a_pinned_separable_set_has_the_promised_margin(X, y):
    signed = y[:, None] * with_ones(X)
    signed /= np.linalg.norm(signed, axis=1).max()
    separates = {"type": "ineq", "fun": lambda w: signed @ w - 1}
    w = minimize(lambda w: w @ w, signed.mean(axis=0), constraints=separates).x
    assert (signed @ w).min() / np.linalg.norm(w) >= SMALLEST_MARGIN

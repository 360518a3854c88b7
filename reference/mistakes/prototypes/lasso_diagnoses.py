"""Kinds of wrong lasso weights that no single mistake could list."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from prototypes import fit_lasso, lasso_objective, soft_threshold

from autograder.catalogue import diagnosis

Array = NDArray[Any]


def _excess(w: Array, Phi: Array, y: Array, lam: float) -> float:
    """How far the objective is above its minimum."""
    return lasso_objective(Phi, y, w, lam) - lasso_objective(Phi, y, fit_lasso(Phi, y, lam), lam)


def _is_close(w: Array, Phi: Array, y: Array, lam: float) -> bool:
    """Nine tenths of the way from weights of zero to the minimum."""
    whole_way = _excess(0 * w, Phi, y, lam)
    return bool(_excess(w, Phi, y, lam) <= (0.1 * whole_way or 1e-2 * (np.mean(y**2) or lam)))


def _penalty_of(w: Array, Phi: Array, y: Array) -> float:
    """At a minimiser, the steepest slope of the squared error is the penalty."""
    return float(np.abs(2 * Phi.T @ (Phi @ w - y) / len(y)).max())


def _is_a_minimiser(w: Array, Phi: Array, y: Array) -> bool:
    """For some penalty. A single weight nearly always is, so it takes two."""
    slopes = (2 * Phi.T @ (y - Phi @ w) / len(y) * np.sign(w))[w != 0]
    return len(slopes) > 1 and np.allclose(slopes, _penalty_of(w, Phi, y), rtol=0.02, atol=0)


def _is_for_a_weaker_penalty(w: Array, Phi: Array, y: Array, lam: float) -> bool:
    """A solver that starts from zero and stops early errs the other way."""
    other = _penalty_of(w, Phi, y)
    return 0 < other < 0.7 * lam and _excess(w, Phi, y, other) < 0.05 * _excess(w, Phi, y, lam)


@diagnosis(
    "fit_lasso",
    "Your weights are the answer for another lam. Check the factor 2/n in the gradient, and what "
    "the threshold is multiplied by.",
    credit=0.5,
)
def lasso_for_another_penalty(w: Array, Phi: Array, y: Array, lam: float) -> bool:
    other = _penalty_of(w, Phi, y)
    if not w.any() or not other or abs(other / lam - 1) < 0.05:
        return False
    is_exact = _excess(w, Phi, y, other) <= 1e-7 * np.mean(y**2)
    return bool(is_exact or _is_for_a_weaker_penalty(w, Phi, y, lam))


@diagnosis(
    "fit_lasso",
    "Your weights solve a lasso whose columns were rescaled or centred first. Use Phi and y as "
    "they are: there is no intercept, and a column need not have length 1.",
    credit=0.25,
)
def lasso_on_prepared_columns(w: Array, Phi: Array, y: Array, lam: float) -> bool:
    centred = Phi - Phi.mean(axis=0)
    designs = [(centred, y - y.mean())]
    for columns, targets in ((Phi, y), *designs):
        lengths = np.linalg.norm(columns, axis=0)
        for length in (1, np.sqrt(len(y))):
            designs.append((length * columns / np.where(lengths, lengths, 1), targets))
    return not _is_a_minimiser(w, Phi, y) and any(_is_a_minimiser(w, *each) for each in designs)


@diagnosis(
    "fit_lasso",
    "You shrink every weight by lam itself. In coordinate descent the threshold also depends on n "
    "and on the length of that weight's column.",
    credit=0.25,
)
def lasso_one_threshold_for_all(w: Array, Phi: Array, y: Array, lam: float) -> bool:
    used = Phi[:, w != 0]
    # With an intercept that was fitted and dropped, the residuals have their mean taken off.
    residuals = (y - Phi @ w, y - Phi @ w - np.mean(y - Phi @ w))
    shrinkages = (np.sign(w[w != 0]) * (r @ used) / (used**2).sum(axis=0) for r in residuals)
    return bool(w.any()) and any(np.allclose(each, lam, 0.01, 0) for each in shrinkages)


@diagnosis(
    "fit_lasso",
    "Each of your weights is the best one for its column alone. Where columns overlap, a weight "
    "must fit only what the other columns leave of y.",
)
def lasso_of_each_column_alone(w: Array, Phi: Array, y: Array, lam: float) -> bool:
    alone = [fit_lasso(column[:, None], y, lam)[0] for column in Phi.T]
    return bool(np.count_nonzero(w) > 1 and np.allclose(w, alone, rtol=1e-4, atol=0))


@diagnosis(
    "fit_lasso",
    "Your weights are the least squares ones, shrunk once at the end. That does not minimise the "
    "objective: fitting and shrinking have to alternate.",
)
def lasso_shrunk_at_the_end(w: Array, Phi: Array, y: Array, lam: float) -> bool:
    plain = np.linalg.lstsq(Phi, y)[0]
    shrunk = soft_threshold(plain, np.abs(plain).max() - np.abs(w).max())
    return bool(np.count_nonzero(w) > 1 and np.allclose(w, shrunk, 0, 1e-6 * np.abs(w).max()))


@diagnosis(
    "fit_lasso",
    "Your weights are close, but not converged: the objective is still a little above its "
    "minimum, or a weight has not yet landed on exactly 0. Run more steps, or stop on a tighter "
    "tolerance, and let thresholding be the last move. If more steps change nothing, your loop "
    "may be ending early, or your solver may be one for smooth functions, which can stall here.",
    credit=0.6,
)
def lasso_not_converged(w: Array, Phi: Array, y: Array, lam: float) -> bool:
    # On the way to the minimum, some slope is at least as steep as the penalty.
    is_overfitted = w.any() and _penalty_of(w, Phi, y) < 0.7 * lam and fit_lasso(Phi, y, lam).any()
    others = (_is_for_a_weaker_penalty, lasso_one_threshold_for_all, lasso_shrunk_at_the_end)
    is_other = is_overfitted or any(fits(w, Phi, y, lam) for fits in others)
    return _is_close(w, Phi, y, lam) and not is_other


@diagnosis(
    "fit_lasso",
    "Your weights go most of the way to the minimum, but are too small on the whole. The solver "
    "may stop long before it has converged, shrink by more than the penalty asks, or fit an "
    "intercept, which this lasso does not have.",
    credit=0.25,
)
def lasso_falls_short(w: Array, Phi: Array, y: Array, lam: float) -> bool:
    is_smaller = np.abs(w).sum() < np.abs(fit_lasso(Phi, y, lam)).sum()
    is_halfway = _excess(w, Phi, y, lam) < 0.5 * _excess(0 * w, Phi, y, lam)
    return bool(is_smaller and is_halfway) or lasso_not_converged(w, Phi, y, lam)


@diagnosis(
    "fit_lasso",
    "Your weights are too large on the whole, and fit y more closely than the penalty allows. "
    "Check that the penalty acts on every weight, at its full strength, and in every step.",
)
def lasso_shrinks_too_little(w: Array, Phi: Array, y: Array, lam: float) -> bool:
    best = fit_lasso(Phi, y, lam)
    fits_closer = lasso_objective(Phi, y, w, 0) < lasso_objective(Phi, y, best, 0)
    return bool(fits_closer and np.abs(w).sum() > np.abs(best).sum())

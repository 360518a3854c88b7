"""Inputs for the exercises on kernels, the lasso and the largest weights."""

import numpy as np
from scipy.spatial.distance import cdist

from .judges import lasso_tolerance, lasso_value, lasso_weight_tolerance
from .linear_recipes import require_well_posed
from .strategies import LARGEST_MAGNITUDE, require

# Half of the steps, and a hundredth of the tolerance, that the contract promises are enough.
STEPS, SHARE_OF_TOLERANCE = 500, 0.01
# Drawn problems go to the gates, so they are easier than the public tests' hardest.
DRAWN_STEPS = 300


def points_and_centres(s):
    return s.points(), s.numbers(s.p, s.d)


def rbf_arguments(s):
    return *points_and_centres(s), s.positive()


def laplace_arguments(s):
    return *points_and_centres(s), s.positive(min(0.2 / s.scale, LARGEST_MAGNITUDE / 4))


def box_arguments(s):
    X, centers = points_and_centres(s)
    offsets = np.minimum(cdist(X, centers, "chebyshev"), LARGEST_MAGNITUDE / 2)
    return X, centers, 2 * s.cut(offsets)


def grid_boxes(s):
    """Points and centres on a grid that has many of them on an edge."""
    unit = s.choice([1, 1 / 8])
    X, centers = (s.rng.integers(-2, 3, (rows, 2)) * unit for rows in (s.n, s.p))
    return X, centers, s.integer(1, 5) * unit


def prototype_model(s):
    return *points_and_centres(s), s.numbers(s.p, scale=1), s.positive()


def objective_arguments(s):
    return s.points(), s.numbers(s.n), s.numbers(s.d), s.positive()


def vector_and_threshold(s):
    v = s.numbers(s.n)
    t = s.positive() if s.integers else s.cut(np.abs(v))
    require((np.abs(v) != t).all() and v.all())
    require(s.n < 4 or (v.min() < -t and v.max() > t and np.abs(v).min() < t))
    return v, t


def weights_and_count(s):
    """No two magnitudes are equal."""
    w = s.signs(s.n) * (1 + s.rng.permutation(s.n)) if s.integers else s.numbers(s.n)
    require(len(set(np.abs(w))) == len(w))
    return w, s.integer(2, s.n - 1) if s.n > 2 else 1


def tied_weights_and_count(s):
    return s.rng.integers(-3, 4, s.n) / s.choice([1, 8]), s.integer(1, s.n - 1)


def refit_problem(s):
    """A gate's indices ascend, and leave out a column before the last of them."""
    Phi, y = s.numbers(s.n, s.d + s.generic), s.numbers(s.n)
    count = s.integer(2, s.d) if s.generic else s.integer(1, min(s.n, s.d))
    indices = np.sort(s.rng.choice(Phi.shape[1], count, replace=False))
    require(not s.generic or indices[-1] >= count)
    require_well_posed(s, Phi[:, indices])
    return Phi, y, indices


def shuffled_refit_problem(s):
    Phi, y, indices = refit_problem(s)
    return Phi, y, np.roll(indices, 1)


def gram(X, sigma):
    return np.exp(-cdist(X, X, "sqeuclidean") / sigma**2)


def proximal_gradient(Phi, y, lam, steps):
    squared_norm = np.linalg.norm(Phi, 2) ** 2
    update = np.eye(Phi.shape[1]) - Phi.T @ Phi / squared_norm
    offset, t = Phi.T @ y / squared_norm, lam * len(y) / 2 / squared_norm
    w = np.zeros(Phi.shape[1])
    for _ in range(steps):
        v = update @ w + offset
        w = v - np.minimum(np.maximum(v, -t), t)
    return w


def certified_optimum(Phi, y, lam, steps=STEPS):
    """The lasso's minimiser, given that the problem is as easy as the contract promises."""
    rough = proximal_gradient(Phi, y, lam, steps)
    kept, signs = rough != 0, np.sign(rough)
    chosen = Phi[:, kept]
    require(not kept.any() or np.linalg.matrix_rank(chosen) == kept.sum())
    w = np.zeros_like(rough)
    w[kept] = np.linalg.solve(chosen.T @ chosen, chosen.T @ y - len(y) * lam / 2 * signs[kept])
    gradient = 2 * Phi.T @ (Phi @ w - y) / len(y)
    require((np.sign(w) == signs).all() and (np.abs(gradient[~kept]) <= 0.9 * lam).all())
    smallest = max(0.05 * np.abs(w).max(), lasso_weight_tolerance(chosen, y), 1e-5)
    require((np.abs(w[kept]) >= smallest).all())
    shortfall = lasso_value(Phi, y, rough, lam) - lasso_value(Phi, y, w, lam)
    require(shortfall <= SHARE_OF_TOLERANCE * lasso_tolerance(y))
    return w


def require_clear_cut(Phi, y, w, p):
    """Any weights within the lasso's tolerance have the same p largest magnitudes."""
    ranked = np.append(np.sort(np.abs(w))[::-1], 0)
    slack = lasso_weight_tolerance(Phi[:, w != 0], y)
    require(ranked[p - 1] - ranked[p] >= max(0.05 * ranked[0], 2 * slack))


def _penalty(Phi, y, share):
    """A share of the smallest penalty at which every weight is zero."""
    return float(f"{share * np.abs(2 * Phi.T @ y / len(y)).max():.3g}")


def _planted(s, Phi):
    """Targets from three weights and some noise, a penalty, and the optimum."""
    columns = s.rng.choice(Phi.shape[1], 3, replace=False)
    signal = Phi[:, columns] @ (s.signs(3) * s.rng.uniform(1, 3, 3))
    y = (signal + s.rng.normal(0, 0.07, len(Phi))).round(2)
    lam = _penalty(Phi, y, s.rng.uniform(0.05, 0.3))
    w = certified_optimum(Phi, y, lam, DRAWN_STEPS)
    require(w.min() < 0 < w.max() and not w.all())
    return y, lam, w


def lasso_problem(s):
    Phi = s.numbers(s.n + 2, s.d + 2, scale=s.choice([0.5, 1, 2]))
    y, lam, _ = _planted(s, Phi)
    return Phi, y, lam


def _grid(n, d):
    return np.arange(n)[:, None] if d == 1 else np.column_stack(np.divmod(np.arange(n), 3))


def _planted_prototypes(s):
    # Points drawn uniformly are often so close that the lasso cannot tell them apart.
    X = (s.rng.permutation(_grid(s.n + 1, 2)) + s.rng.uniform(-0.2, 0.2, (s.n + 1, 2))).round(2)
    sigma = s.integer(110, 150) / 100
    y, lam, w = _planted(s, gram(X, sigma))
    return (X, y, sigma, lam), w


def prototype_problem(s):
    return _planted_prototypes(s)[0]


def top_prototype_problem(s):
    (X, y, sigma, lam), w = _planted_prototypes(s)
    require(np.count_nonzero(w) > 2)
    p = s.integer(2, np.count_nonzero(w) - 1)
    require_clear_cut(gram(X, sigma), y, w, p)
    return X, y, sigma, lam, p


def fixed_prototype_problem(n, d, sigma, planted, share):
    """A problem to pin, from weights by index. A test of the project certifies each one."""
    X = (_grid(n, d) + 0.2 * np.sin(np.arange(n * d) ** 2).reshape(n, d)).round(2)
    Phi = gram(X, sigma)
    signal = Phi[:, list(planted)] @ list(planted.values())
    y = (signal + 0.07 * np.cos(np.arange(n) ** 2)).round(2)
    return X, y, sigma, _penalty(Phi, y, share)


def as_lasso_problem(X, y, sigma, lam):
    return gram(X, sigma), y, lam

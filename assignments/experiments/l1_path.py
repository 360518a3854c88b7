"""The price of a prototype.

All fifteen training points are candidates, and λ is the price of each unit of weight. As it
rises, every weight shrinks, the prototypes drop out one by one, and the error grows.

The lower row shows whom the lasso picks under each kernel. A model is built from copies of its
kernel's shape: smooth bumps, a single line, spikes or steps.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from ._figures import BLUE, GREY, INK, RED, Array, label, legend_below
from ._hills import SIGMA, rms_error, training_set, unseen_set

MODULES = ("prototypes",)
LAMBDAS = (0.08, 0.1, 0.16, 0.24, 0.3, 0.4, 0.5, 0.6, 0.8)


@dataclass(frozen=True)
class KernelFit:
    w: Array
    predictions: Array  # on the unseen set


@dataclass(frozen=True)
class LassoPath:
    weights: Array  # one row for each of LAMBDAS
    errors: list[float]
    fits: dict[str, KernelFit]


def compute(student: Any) -> LassoPath:
    X, y = training_set()

    def fit(lam: float, kernel: Any, *scale: float) -> KernelFit:
        w = student.fit_lasso(kernel(X, X, *scale), y, lam)
        return KernelFit(w, kernel(unseen_set()[0], X, *scale) @ w)

    fits = {
        "RBF, λ = 0.08": fit(0.08, student.rbf_kernel, SIGMA),
        "Linear, λ = 2": fit(2.0, student.linear_kernel),
        "Laplace, λ = 0.15": fit(0.15, student.laplace_kernel, 1.0),
        "Box, λ = 0.3": fit(0.3, student.box_kernel, 3.0),
    }
    weights, errors = np.zeros((len(LAMBDAS), len(X))), []
    for row, lam in zip(weights, LAMBDAS, strict=True):
        indices, w = student.select_prototypes(X, y, SIGMA, lam)
        chosen = indices.astype(int)
        row[chosen] = w
        predictions = student.predict_with_prototypes(X, X[chosen], w, SIGMA) if len(w) else 0 * y
        errors.append(rms_error(predictions, y))
    return LassoPath(weights, errors, fits)


def draw(data: LassoPath) -> Figure:
    figure = Figure(figsize=(10, 6.2), layout="constrained")
    figure.suptitle("Prototypes for a synthetic curve", fontweight="bold")
    top, bottom = figure.subfigures(2, squeeze=False).flat
    weights, counts, errors = top.subplots(1, 3)
    weights.plot(LAMBDAS, data.weights, ".-", color=BLUE, linewidth=1.2)
    label(weights, "Weights shrink, and stop at 0", "λ", "weight of each RBF centre")
    counts.plot(LAMBDAS, np.count_nonzero(data.weights, axis=1), "o:", color=BLUE)
    label(counts, "Fewer prototypes", "λ", "weights that are not 0")
    errors.plot(LAMBDAS, data.errors, "o-", color=BLUE)
    label(errors, "A worse fit", "λ", "training error (RMS)")

    X, y = training_set()
    for axes, (title, fit) in zip(bottom.subplots(1, 4), data.fits.items(), strict=True):
        chosen = fit.w != 0
        axes.plot(X, y, "o", color=GREY, markersize=4, label="training point")
        axes.plot(unseen_set()[0], fit.predictions, color=INK, label="H(x)")
        axes.plot(X[chosen], y[chosen], "*", color=RED, markersize=12, label="prototype")
        label(axes, title, "x", "y")
    legend_below(figure, axes)
    return figure

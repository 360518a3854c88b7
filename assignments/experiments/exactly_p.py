"""Exactly p prototypes.

The lasso is good at choosing prototypes, and poor at weighting them: its penalty has shrunk every
weight. Keeping the p largest and fitting those again without the penalty gets the best of both.
Prototypes picked at random do much worse, even with the same refit.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from ._figures import BLUE, GREY, INK, RED, Array, label, legend_below, panels
from ._hills import SIGMA, rms_error, training_set, unseen_set

MODULES = ("prototypes", "top_p")
LAMBDA, BUDGETS, SHOWN, RANDOM_DRAWS = 0.08, (1, 2, 3, 4, 5), 4, 20


@dataclass(frozen=True)
class Budgets:
    chosen: dict[int, Array]
    curves: dict[str, Array]  # on the unseen set, for p = SHOWN
    training_errors: dict[str, list[float]]
    test_errors: dict[str, list[float]]


def compute(student: Any) -> Budgets:
    (X, y), (X_test, y_test) = training_set(), unseen_set()
    Phi, Phi_test = student.rbf_kernel(X, X, SIGMA), student.rbf_kernel(X_test, X, SIGMA)
    rng = np.random.default_rng(0)
    chosen: dict[int, Array] = {}
    models: dict[str, dict[int, list[Array]]] = {"top p": {}, "refitted": {}, "random": {}}
    for p in BUDGETS:
        indices, weights = student.select_p_prototypes(X, y, SIGMA, LAMBDA, p)
        chosen[p] = indices.astype(int)
        draws = [rng.choice(len(X), p, replace=False) for _ in range(RANDOM_DRAWS)]
        models["top p"][p] = [weights @ np.eye(len(X))[chosen[p]]]
        models["refitted"][p] = [student.refit_weights(Phi, y, chosen[p])]
        models["random"][p] = [student.refit_weights(Phi, y, draw) for draw in draws]

    def errors(features: Array, targets: Array) -> dict[str, list[float]]:
        return {
            name: [
                float(np.mean([rms_error(features @ w, targets) for w in by_p[p]])) for p in by_p
            ]
            for name, by_p in models.items()
        }

    curves = {name: Phi_test @ models[name][SHOWN][0] for name in ("top p", "refitted")}
    return Budgets(chosen, curves, errors(Phi, y), errors(Phi_test, y_test))


def draw(data: Budgets) -> Figure:
    figure, (fit, training, test) = panels("A budget of prototypes for a synthetic curve", 1, 3)
    styles: dict[str, Any] = {
        "top p": {"color": RED, "linestyle": "--"},
        "refitted": {"color": BLUE},
        "random": {"color": GREY, "linestyle": ":"},
    }
    (X, y), chosen = training_set(), data.chosen[SHOWN]
    fit.plot(X, y, "o", color=GREY, markersize=4, label="training point")
    fit.plot(X[chosen], y[chosen], "*", color=INK, markersize=11, zorder=3, label="prototype")
    for name, curve in data.curves.items():
        fit.plot(unseen_set()[0], curve, **styles[name])
    label(fit, f"p = {SHOWN}", "x", "y")
    for axes, errors, title in (
        (training, data.training_errors, "Training error"),
        (test, data.test_errors, "Test error"),
    ):
        for name, values in errors.items():
            axes.plot(BUDGETS, values, marker="o", markersize=4, label=name, **styles[name])
        axes.set(xticks=BUDGETS, ylim=(0, None))
        label(axes, title, "number of prototypes p", "root mean squared error")
    legend_below(figure, fit, test)
    return figure

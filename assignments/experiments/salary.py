"""The line of least risk.

Every choice of weights is a line, and every line has a risk: its mean loss on the data. The
square loss makes the risk a bowl, and least squares jumps straight to the bottom. Two very
high salaries pull that line upward. The absolute loss minds them less, so its risk is lowest
somewhere else.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from ._figures import BLUE, GREY, RED, Array, grid, label, legend_below, panels

MODULES = ("least_squares",)
STEPS = 25


@dataclass(frozen=True)
class Salaries:
    years: Array
    salary: Array  # in thousands of dollars
    w: Array
    predictions: Array
    candidates: Array  # a grid of other weights
    risks: dict[str, Array]


def compute(student: Any) -> Salaries:
    rng = np.random.default_rng(3)
    years = np.sort(rng.uniform(0, 12, 24))
    salary = rng.normal(50 + 8 * years, 6)
    salary[[-6, -3]] += 75
    X = years[:, None]
    w = student.fit_least_squares(X, salary)
    candidates = grid((20, 75), (5, 15), STEPS)
    risks = {
        name: np.array([student.empirical_risk(X, salary, other, loss) for other in candidates])
        for name, loss in (("square", student.square_loss), ("absolute", student.absolute_loss))
    }
    return Salaries(years, salary, w, student.predict(X, w), candidates, risks)


def draw(data: Salaries) -> Figure:
    figure, (fit, *surfaces) = panels("Synthetic salaries", 1, 3)
    fit.scatter(data.years, data.salary, color=BLUE, s=20, zorder=3, label="a person")
    fit.vlines(data.years, data.salary, data.predictions, color=GREY, label="residual")
    fit.plot(data.years, data.predictions, color=RED, label="H(x)")
    formula = f"H(x) = {data.w[0]:.1f} {data.w[1]:+.1f} x".replace("+", "+ ")
    label(fit, formula, "years of experience", "salary (thousands of dollars)")
    for axes, (name, risk) in zip(surfaces, data.risks.items(), strict=True):
        surface = [values.reshape(STEPS, STEPS) for values in (*data.candidates.T, risk)]
        levels = np.unique(np.quantile(risk, [0.02, 0.1, 0.3, 0.55, 0.8]).round(1))
        axes.clabel(axes.contour(*surface, levels=levels, colors=BLUE, linewidths=1), fontsize=8)
        axes.plot(*data.w, "*", color=RED, markersize=12, label="least squares weights")
        label(axes, f"Risk under the {name} loss", "intercept $w_0$", "slope $w_1$")
    legend_below(figure, fit, *surfaces)
    return figure

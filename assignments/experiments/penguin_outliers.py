"""A slip of the pen.

Gentoo penguins are heavy and have shallow bills, and one line separates them from the rest. Now
suppose that three of them were written down at ten times their mass. These errors are synthetic.
They lie far off the top of the picture, on the correct side, and yet least squares turns the
boundary until it nearly ignores mass, and misclassifies test birds that it had right before.

Try lowering MISTYPED to 1: a single slip does as much damage.
"""

from dataclasses import dataclass
from typing import Any

from matplotlib.figure import Figure

from ._figures import RED, grid, label, legend_below, panels, scatter_classes, shade_sides
from ._penguins import Fit, fit_and_test, load_split, straight

MODULES = ("lab_linear_models",)
SPECIES, COLUMNS, SEED = "Gentoo", ["bill_depth_mm", "body_mass_g"], 0
MISTYPED, FACTORS = 3, (1, 2, 3, 4, 5, 7, 10)
DEPTHS, MASSES = (12.5, 22.0), (2500.0, 6500.0)
SIZES = grid(DEPTHS, MASSES)


@dataclass(frozen=True)
class Slips:
    fits: dict[int, Fit]  # by the factor that the masses are wrong by


def compute(student: Any) -> Slips:
    train, test = load_split(student, COLUMNS, SEED)
    birds = train.index[train["species"] == SPECIES][:MISTYPED]
    fits = {}
    for factor in FACTORS:
        mistyped = train.copy()
        mistyped.loc[birds, "body_mass_g"] *= factor
        fits[factor] = fit_and_test(student, straight, SPECIES, mistyped, test, SIZES)
    return Slips(fits)


def draw(data: Slips) -> Figure:
    figure, (*planes, curve) = panels(f"Palmer penguins: {SPECIES} or not", 1, 3, 3.9)
    titles = {FACTORS[0]: "As measured", FACTORS[-1]: f"{MISTYPED} mistyped"}
    for axes, (factor, title) in zip(planes, titles.items(), strict=True):
        fit = data.fits[factor]
        shade_sides(axes, SIZES, fit.H)
        scatter_classes(axes, fit.X, fit.y, f"{SPECIES} (1)", "other species (-1)")
        axes.set(xlim=DEPTHS, ylim=MASSES)
        label(axes, f"{title}: accuracy {fit.accuracy:.0%}", "bill depth (mm)", "body mass (g)")
    curve.plot(FACTORS, [fit.accuracy for fit in data.fits.values()], "o-", color=RED)
    label(curve, "Further out is worse", "factor on the mistyped masses", "test accuracy")
    legend_below(figure, planes[0])
    return figure

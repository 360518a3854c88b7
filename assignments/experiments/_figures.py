"""The look that the figures share."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from numpy.typing import NDArray

Array = NDArray[Any]

# Okabe and Ito's colours, which stay apart under colour blindness.
BLUE, ORANGE, GREEN, RED, PURPLE = "#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7"
INK, GREY = "#222222", "#999999"
# A pale wash from the negative class to the positive one.
SIDES = LinearSegmentedColormap.from_list("sides", ["#F9E2B0", "#FFFFFF", "#BFDCEC"])


def panels(title: str, rows: int, columns: int, height: float = 3.7) -> tuple[Figure, list[Axes]]:
    """A figure and its axes, in reading order."""
    figure = Figure(figsize=(10, height), layout="constrained")
    figure.suptitle(title, fontweight="bold")
    return figure, list(figure.subplots(rows, columns, squeeze=False).flat)


def label(axes: Axes, title: str, x: str, y: str) -> None:
    axes.set_title(title, fontsize=10.5)
    axes.set_xlabel(x, fontsize=9.5)
    axes.set_ylabel(y, fontsize=9.5)
    axes.tick_params(labelsize=8.5)
    axes.spines[["top", "right"]].set_visible(False)


def legend_below(figure: Figure, *sources: Axes) -> None:
    """One legend for the whole figure, so that it hides no data."""
    entries: dict[str, Any] = {}
    for axes in sources:
        handles, names = axes.get_legend_handles_labels()
        entries.update(zip(names, handles, strict=True))
    figure.legend(
        entries.values(), entries, loc="outside lower center", ncols=5, frameon=False, fontsize=9
    )


def scatter_classes(axes: Axes, X: Array, y: Array, positive: str, negative: str) -> None:
    """Two classes, told apart by shape as well as colour."""
    style: dict[str, Any] = {"s": 32, "edgecolors": "white", "linewidths": 0.5, "zorder": 3}
    axes.scatter(*X[y > 0].T, color=BLUE, marker="o", label=positive, **style)
    axes.scatter(*X[y < 0].T, color=ORANGE, marker="^", label=negative, **style)


def grid(x1: tuple[float, float], x2: tuple[float, float], steps: int = 41) -> Array:
    """`steps`² points that cover a rectangle, one a row."""
    across, up = np.meshgrid(np.linspace(*x1, steps), np.linspace(*x2, steps))
    return np.column_stack([across.ravel(), up.ravel()])


def shade_sides(axes: Axes, points: Array, H: Array) -> None:
    """Colour a `grid` by the side of zero that `H` is on, and trace where it is zero."""
    steps = round(len(H) ** 0.5)
    surface = [values.reshape(steps, steps) for values in (*points.T, H)]
    axes.contourf(*surface, levels=[-1e300, 0, 1e300], colors=["#FCF1D9", "#DFEDF6"])
    axes.contour(*surface, levels=[0], colors=INK, linewidths=1.5)
    axes.plot([], [], color=INK, label="boundary, H = 0")

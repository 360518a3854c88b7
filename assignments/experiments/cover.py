"""Cover's theorem, by counting.

Six points can be split into two classes in 32 ways, counting a labelling and its opposite once.
Your test of separability is asked about every one, first with one coordinate for each point and
then with more. The share that it accepts is the chance that a random labelling is separable, and
it lands exactly on Cover's count. With more points the curve steepens into a cliff at d = n / 2.
"""

from dataclasses import dataclass
from itertools import product
from math import comb
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from ._figures import BLUE, GREEN, INK, PURPLE, RED, Array, label, scatter_classes

MODULES = ("sign_classifier",)
# In general position, and with a wide margin for every labelling that can be separated.
POINTS = np.array(
    [
        [-1.0, 0.2, -0.1, 0.9, -0.4],
        [-0.6, -0.8, -0.3, -0.8, 0.4],
        [-0.2, 1.0, 0.6, 0.0, 0.3],
        [0.2, -1.0, 0.7, -0.5, -0.6],
        [0.6, 0.8, -0.4, -0.3, -0.6],
        [1.0, -0.2, -0.1, 0.8, 0.8],
    ]
)
LABELLINGS = np.array([(1.0, *rest) for rest in product((1, -1), repeat=len(POINTS) - 1)])


@dataclass(frozen=True)
class Counts:
    separable: dict[int, Array]  # by dimension, a verdict for each labelling


def cover_share(n: int, d: int) -> float:
    """The share of the labellings of n points in d dimensions that a hyperplane separates."""
    return sum(comb(n - 1, k) for k in range(d + 1)) / 2.0 ** (n - 1)


def compute(student: Any) -> Counts:
    def is_separable(d: int, y: Array) -> bool:
        one_class = y.min() == y.max()
        return bool(one_class or student.is_linearly_separable(POINTS[:, :d], y))

    dimensions = range(1, POINTS.shape[1] + 1)
    return Counts({d: np.array([is_separable(d, y) for y in LABELLINGS]) for d in dimensions})


def draw(data: Counts) -> Figure:
    figure = Figure(figsize=(10, 5.2), layout="constrained")
    figure.suptitle("Every labelling of six synthetic points", fontweight="bold")
    axes = figure.subplot_mosaic("ab;ac", width_ratios=[1.75, 1])
    tiles, shares, cliff = axes.values()

    corners = np.array([(3 * (i % 8), -3 * (i // 8)) for i in range(len(LABELLINGS))])
    for x, y in corners[data.separable[2]] - 1.4:
        tiles.add_patch(Rectangle((x, y), 2.8, 2.8, facecolor="#DFEDF6", edgecolor=INK))
    for x, y in corners[~data.separable[2]] - 1.4:
        tiles.add_patch(Rectangle((x, y), 2.8, 2.8, fill=False, edgecolor="#DDDDDD"))
    everything = (corners[:, None] + POINTS[:, :2]).reshape(-1, 2)
    scatter_classes(tiles, everything, LABELLINGS.ravel(), "1", "-1")
    title = f"In the plane, {data.separable[2].sum()} of {len(LABELLINGS)} are separable (shaded)"
    label(tiles, title, "$x_1$, within each tile", "$x_2$, within each tile")
    tiles.set(xticks=[], yticks=[], frame_on=False, xmargin=0.01, ymargin=0.01)

    dimensions = list(data.separable)
    counted = [verdicts.mean() for verdicts in data.separable.values()]
    predicted = [cover_share(len(POINTS), d) for d in dimensions]
    shares.plot(dimensions, predicted, color=INK, label="Cover's count")
    shares.plot(dimensions, counted, "o", color=RED, label="your function")
    shares.set(xticks=dimensions, ylim=(0, 1.08))
    label(shares, "More dimensions, more separable", "dimension d", "share separable")
    for n, colour, dashes in ((6, PURPLE, ":"), (30, GREEN, "--"), (200, BLUE, "-")):
        curve = [cover_share(n, d) for d in range(n)]
        cliff.plot(np.arange(1, n + 1) / n, curve, dashes, color=colour, label=f"n = {n}")
    label(cliff, "Cover's count for more points", "(d + 1) / n", "share separable")
    for panel in (shares, cliff):
        panel.legend(frameon=False, fontsize=9, loc="lower right")
    return figure

"""Turn a recipe for a function's arguments into Hypothesis examples.

A recipe takes a `Source` and returns a tuple of arguments. The same recipe yields generic
inputs, awkward shapes, patterns, integers and extreme magnitudes, depending on the source. Each
decorator here passes that tuple to its test as `args`, and pins the cases that must never depend on
the seed.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from hypothesis import example, given, settings
from hypothesis import strategies as st

from .patterns import USUAL, far_from_zero, in_hundreds, one_far_row

LARGEST_MAGNITUDE = 1e3
HUGE, TINY, CLOSE = 250, 1e-6, 2**-8
ATTEMPTS = 2000

# As (n, d, p): each length at 1, equal lengths, more columns than rows, and the largest size.
AWKWARD_SHAPES = [
    (1, 1, 1),
    (1, 3, 2),
    (4, 1, 3),
    (4, 2, 1),
    (2, 2, 2),
    (3, 3, 3),
    (3, 2, 3),
    (2, 9, 4),
    (3, 19, 2),
    (60, 3, 20),
]


class Unsuitable(Exception):
    """These numbers fall outside the contract, or would prove nothing."""


def require(condition):
    """Within a recipe, start again with new numbers unless `condition` holds."""
    if not condition:
        raise Unsuitable


@dataclass
class Source:
    """Random numbers for a recipe, with n points, d features and p centres."""

    rng: np.random.Generator
    n: int
    d: int
    p: int
    scale: float = 1
    # Which of the recipe's draws, counted from 0, are integers.
    integers: tuple[int, ...] = ()
    # A gate's inputs must stay clear of every edge.
    generic: bool = False
    pattern: Callable[[np.ndarray], np.ndarray] = np.asarray
    draws: int = 0

    def next_is_integer(self):
        self.draws += 1
        return self.draws - 1 in self.integers

    def numbers(self, *shape, scale=None):
        """Floats of either sign and distinct magnitudes from 0.1 to 4 scales, or small int64s."""
        if self.next_is_integer():
            return self.pattern(self.rng.integers(-6, 7, shape))
        thousandths = 100 + self.rng.choice(3900, shape, replace=False)
        return self.pattern(thousandths * self.signs(*shape) / (1000 / (scale or self.scale)))

    def points(self):
        return self.numbers(self.n, self.d)

    def signs(self, *shape):
        return 2 * self.rng.integers(2, size=shape) - 1

    def positive(self, scale=None):
        """A float from 1.2 to 4 scales, or a small int."""
        if self.next_is_integer():
            return self.integer(2, 5)
        return self.integer(120, 399) / (100 / (scale or self.scale))

    def integer(self, low, high):
        return int(self.rng.integers(low, high + 1))

    def choice(self, options):
        return options[self.rng.integers(len(options))]

    def cut(self, values):
        """A threshold that is well clear of all `values`, and splits them if they differ."""
        levels = np.unique(values[values > 0])
        if len(levels) < 2:
            levels = np.unique([0, *levels, values.max() + self.scale])
        gaps = np.flatnonzero(np.diff(levels) > max(0.01 * self.scale, 5e-8))
        require(len(gaps))
        gap = self.choice(gaps)
        return float(f"{levels[gap : gap + 2].mean():.5g}")


def build(recipe, shape, seed=0, **options):
    """The first arguments from `recipe` that are within the contract."""
    return _build(recipe, shape, seed, **options)[0]


def _build(recipe, shape, seed, **options):
    rng = np.random.default_rng([seed, *shape])
    for _ in range(ATTEMPTS):
        source = Source(rng, *shape, **options)
        try:
            args = recipe(source)
            numeric = [arg for arg in args if isinstance(arg, np.ndarray | float)]
            require(all(np.abs(arg).max() <= LARGEST_MAGNITUDE for arg in numeric))
        except Unsuitable:
            continue
        return args, source.draws
    raise RuntimeError(f"{recipe.__name__} finds no suitable input of shape {shape}")


seeds = st.integers(0, 2**32 - 1)


@st.composite
def generic_shapes(draw):
    """Three different lengths, none of them 1, with n above d + 1."""
    d = draw(st.integers(2, 4))
    n = d + draw(st.integers(2, 6))
    return n, d, draw(st.sampled_from([p for p in range(2, 8) if p not in (n, d)]))


@st.composite
def inputs(draw, recipe, shapes=None, **options):
    """Arguments from `recipe`. They shrink toward the smallest shape."""
    shape = draw(generic_shapes() if shapes is None else shapes)
    return build(recipe, shape, draw(seeds), **options)


def drawn(strategy, examples, pinned=()):
    """Run a test on the `pinned` arguments, then on some drawn from `strategy`."""

    def decorate(test):
        test = given(args=strategy)(test)
        for args in reversed(pinned):
            test = example(args=args)(test)
        return settings(max_examples=examples)(test)

    return decorate


def generic(recipe, examples=10, also=()):
    """Floats with no edges, for a gate. Two share a shape, which exposes state between calls."""
    fixed = [(4, 2, 3), (4, 2, 3), (8, 3, 5)]
    pinned = [build(recipe, shape, seed, generic=True) for seed, shape in enumerate(fixed)]
    return drawn(inputs(recipe, generic=True), examples, [*pinned, *also])


def sampled(recipe, examples=4):
    """A few inputs with no edges, for an invariant."""
    return drawn(inputs(recipe, generic=True), examples)


def any_shape(recipe, patterns=USUAL):
    """Lengths of 1, equal lengths, wide matrices and 60 points; then numbers with a pattern."""
    shapes = st.tuples(st.integers(1, 5), st.integers(1, 5), st.integers(1, 5))
    pinned = [build(recipe, shape) for shape in AWKWARD_SHAPES]
    pinned += [build(recipe, (6, 2, 3), seed, pattern=each) for seed, each in enumerate(patterns)]
    return drawn(inputs(recipe, shapes), 3, pinned)


def any_numbers(recipe, also=(), far=True):
    """Integers in one argument, in all but one and in all; then huge and tiny floats.

    With `far`, also large integers, and tiny differences beside a far row or far from zero. That
    does not suit a fit, which it makes ill-conditioned, or a Gaussian, whose rounding it magnifies.
    """
    shape = (5, 2, 3)
    _, draws = _build(recipe, shape, 0)
    counts = sorted({1, draws - 1, draws} - {0})
    mixes = [mix for count in counts for mix in combinations(range(draws), count)]
    kinds = [{"integers": mix} for mix in mixes] + [{"scale": HUGE}, {"scale": TINY}]
    pinned = [build(recipe, shape, seed, **kind) for seed, kind in enumerate(kinds)]
    if far:
        pinned += [build(recipe, shape, integers=mixes[-1], pattern=in_hundreds)]
        pinned += [
            build(recipe, shape, scale=CLOSE, pattern=p) for p in (one_far_row, far_from_zero)
        ]
    pinned += also
    return drawn(st.sampled_from(kinds).flatmap(lambda kind: inputs(recipe, **kind)), 4, pinned)


def floats(values):
    return np.array(values, dtype=np.float64)


def ints(values):
    return np.array(values, dtype=np.int64)

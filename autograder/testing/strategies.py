"""Hypothesis strategies for generic inputs, on which a gate is fair.

Values have no zeros, ties or repeats, so right methods agree on them and no trivial answer is
right. They come from a seed, so a failing input shrinks in shape and stays generic.

A size is a number, a pair (least, most), or a name. A name has one value in all the strategies
of a test: "d" is 2 to 4, "n" is 2 to 8 more than "d", and any other is 2 to 6. So
`X=matrices(), y=vectors(), w=vectors("d")` fit together.
"""

import itertools
import math
import string
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

import numpy as np
from hypothesis import strategies as st
from numpy.typing import NDArray

__all__ = [
    "frames",
    "generators",
    "graphs",
    "labels",
    "matrices",
    "regression_problems",
    "series",
    "vectors",
]

Array = NDArray[Any]
Size = int | tuple[int, int] | str
Value = TypeVar("Value")

_WELL_CONDITIONED = 30
_COLUMNS = {"x": float, "y": float, "group": ("a", "b", "c")}
_COLUMN_KINDS = (float, int, bool, str, "datetime", "category")


def generators() -> st.SearchStrategy[np.random.Generator]:
    """Seeded random generators, each with a stream of its own."""
    # Hypothesis likes to repeat a number, which would make two arguments equal.
    draws = st.shared(st.builds(itertools.count), key="autograder draws")
    return st.builds(
        lambda seed, count: np.random.default_rng([seed, next(count)]),
        st.integers(0, 2**32 - 1),
        draws,
    )


def vectors(length: Size = "n", *, low: float = -5, high: float = 5) -> st.SearchStrategy[Array]:
    """Float arrays of shape (length,), with entries from `low` to `high`."""
    _check_range(low, high)
    return _sized(lambda rng, n: _numbers(rng, (n,), low, high), length)


def matrices(
    rows: Size = "n", columns: Size = "d", *, low: float = -5, high: float = 5
) -> st.SearchStrategy[Array]:
    """Float arrays of shape (rows, columns) and full rank, with entries from `low` to `high`."""
    _check_range(low, high)
    return _sized(lambda rng, n, d: _matrix(rng, n, d, low, high), rows, columns)


def labels(length: Size = "n", classes: int | Sequence[Any] = 3) -> st.SearchStrategy[Array]:
    """Arrays of class labels: 0 to `classes` - 1, or the given values.

    As far as the length allows, every class occurs and one is the commonest.
    """
    values = range(classes) if isinstance(classes, int) else classes
    if not len(values):
        raise ValueError("labels() needs at least one class")
    return _sized(lambda rng, n: _labels(rng, n, values), length)


def regression_problems(
    rows: Size = "n", columns: Size = "d"
) -> st.SearchStrategy[tuple[Array, Array]]:
    """Pairs (X, y), where y is a linear function of X's rows plus an offset and noise."""

    def problem(rng: np.random.Generator, n: int, d: int) -> tuple[Array, Array]:
        X, w = _matrix(rng, n, d, -5, 5), _numbers(rng, (d + 1,), -2, 2)
        return X, (X @ w[1:] + w[0] + _numbers(rng, (n,), -1, 1)).round(3)

    return _sized(problem, rows, columns)


def frames(
    columns: Mapping[Any, Any] | Sequence[Any] = _COLUMNS, rows: Size = "n", *, missing: float = 0
) -> st.SearchStrategy[Any]:
    """DataFrames whose row labels are shuffled and are not their positions.

    `columns` maps each name to float, int, bool, str, "datetime", "category" or a sequence of
    values to choose from. A plain list names float columns. About the share `missing` of each
    column but those of int and bool is missing: at least one entry, and never all.
    """
    import pandas as pd

    kinds = dict(columns) if isinstance(columns, Mapping) else dict.fromkeys(columns, float)
    for name, kind in kinds.items():
        if not (kind if isinstance(kind, list | tuple | range) else kind in _COLUMN_KINDS):
            raise ValueError(
                f"frames() cannot make column {name!r} of {kind!r}. Give float, int, bool, str, "
                '"datetime", "category" or a list of values.'
            )
    if not 0 <= missing < 1:
        raise ValueError(f"missing is a share from 0 to below 1, not {missing}")

    def frame(rng: np.random.Generator, n: int) -> Any:
        index = n + rng.choice(3 * n, n, replace=False)
        made = {}
        for name, kind in kinds.items():
            dtype = "category" if kind == "category" else None
            made[name] = pd.Series(_column(rng, n, kind), index, dtype)
            if missing and n > 1 and kind not in (int, bool):
                count = np.clip(rng.binomial(n, missing), 1, max(1, n - 2))
                made[name] = made[name].mask(rng.permutation(n) < count)
        return pd.DataFrame(made, index)

    return _sized(frame, rows)


def series(
    length: Size = "n", *, missing: float = 0, dated: bool = False
) -> st.SearchStrategy[Any]:
    """Series of floats, with labels and missing values as in `frames`.

    If `dated`, the index is consecutive days, over the end of a year.
    """
    import pandas as pd

    def column(frame: Any) -> Any:
        first = pd.Timestamp("2024-01-01") - pd.Timedelta(days=len(frame) // 2)
        return (
            frame["x"].set_axis(pd.date_range(first, periods=len(frame))) if dated else frame["x"]
        )

    return frames(["x"], length, missing=missing).map(column)


def graphs(
    nodes: Size = (5, 7), *, directed: bool = False, acyclic: bool = False, weighted: bool = False
) -> st.SearchStrategy[dict[str, Any]]:
    """Dicts from the nodes "a", "b", ... to lists of their neighbours, unordered and with no loops.

    If `weighted`, each list is a dict from neighbour to a whole weight. No two edges share one.
    An `acyclic` graph is directed too.
    """

    def graph(rng: np.random.Generator, n: int) -> dict[str, Any]:
        if n > len(string.ascii_lowercase):
            raise ValueError(f"graphs() has a letter for each node, and so too few for {n}")
        names = rng.permutation(list(string.ascii_lowercase[:n])).tolist()
        pairing = itertools.permutations if directed and not acyclic else itertools.combinations
        pairs = list(pairing(names, 2))
        count = min(len(pairs), int(rng.integers(n // 2, 2 * n + 1)))
        weights = 1 + rng.choice(4 * count + 1, count, replace=False)
        made: dict[str, dict[str, int]] = {name: {} for name in rng.permutation(names).tolist()}
        for at, weight in zip(rng.permutation(len(pairs)), weights.tolist(), strict=False):
            tail, head = pairs[at]
            made[tail][head] = weight
            if not (directed or acyclic):
                made[head][tail] = weight
        return made if weighted else {name: list(heads) for name, heads in made.items()}

    return _sized(graph, nodes)


def _column(rng: np.random.Generator, n: int, kind: Any) -> Array:
    if kind is float:
        return _numbers(rng, (n,), -5, 5)
    distinct = 1 + rng.choice(max(99, 4 * n), n, replace=False)
    if kind is int:
        return distinct
    if kind is str:
        return np.array([f"{rng.choice(['ash', 'Elm', 'fir', 'Oak'])} {i}" for i in distinct])
    if kind == "datetime":
        return np.datetime64("2024-01-01T00:00:00") + distinct * np.timedelta64(101, "h")
    return _labels(rng, n, (False, True) if kind is bool else "abc" if kind == "category" else kind)


def _sized(make: Callable[..., Value], *sizes: Size) -> st.SearchStrategy[Value]:
    return st.tuples(*map(_size, sizes), generators()).map(lambda d: make(d[-1], *d[:-1]))


def _size(size: Size) -> st.SearchStrategy[int]:
    if isinstance(size, str):
        if size == "n":
            return st.builds(int.__add__, _size("d"), st.shared(st.integers(2, 8), key="size n"))
        return st.shared(st.integers(2, 4 if size == "d" else 6), key=f"size {size}")
    least, most = (size, size) if isinstance(size, int) else size
    if not 0 <= least <= most:
        raise ValueError(f"a size is a whole number, a pair (least, most) or a name, not {size}")
    return st.integers(least, most)


def _check_range(low: float, high: float) -> None:
    if not -math.inf < low < high < math.inf:
        raise ValueError(f"low must be below high, and both finite, not {low} and {high}")


def _numbers(rng: np.random.Generator, shape: tuple[int, ...], low: float, high: float) -> Array:
    """Short decimals of distinct magnitudes, none of them 0, `low` or `high`."""
    size = math.prod(shape)
    scale = 10.0 ** math.ceil(math.log10(max(5000, 10 * size) / (high - low)))
    first, last = math.floor(low * scale) + 1, math.ceil(high * scale) - 1
    # Twice as many as are needed, since a magnitude can come up with either sign.
    drawn = first + rng.choice(last - first + 1, 2 * size + 1, replace=False)
    drawn = drawn[drawn != 0]
    kept = np.sort(np.unique(np.abs(drawn), return_index=True)[1])[:size]
    return np.asarray(drawn[kept] / scale).reshape(shape)


def _matrix(rng: np.random.Generator, n: int, d: int, low: float, high: float) -> Array:
    """Well conditioned if that can be had, or rounding would tell right methods apart."""
    tried = []
    for _ in range(20):
        X = _numbers(rng, (n, d), low, high)
        if not 0 < X.size < 10_000:
            return X
        # Centring, or a column of ones, must leave it well conditioned too.
        forms = [X, X - X.mean(axis=0)] if n > d else [X]
        tried.append((max(float(np.linalg.cond(form)) for form in forms), X))
        if tried[-1][0] <= _WELL_CONDITIONED:
            break
    return min(tried, key=lambda pair: pair[0])[1]


def _labels(rng: np.random.Generator, n: int, values: Sequence[Any]) -> Array:
    k = len(values)
    chosen = np.concatenate([rng.permutation(k), rng.integers(k, size=n)])[:n]
    counts = np.bincount(chosen, minlength=k)
    commonest = rng.permutation(np.flatnonzero(counts == counts.max()))
    if len(commonest) > 1 and n > k:
        chosen[np.argmax(chosen == commonest[0])] = commonest[1]
    return np.take(list(values), rng.permutation(chosen))

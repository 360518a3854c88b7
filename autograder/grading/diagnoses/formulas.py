"""Rules that find one formula which gives the student's numbers from the right ones."""

from collections.abc import Callable, Iterator, Sequence
from itertools import permutations
from typing import Any

import numpy as np

from autograder.grading.diagnoses.entries import comparable, fits, variety_of
from autograder.grading.diagnoses.evidence import (
    Array,
    Evidence,
    Pair,
    sentence,
)

# What is said of the result, and what it would be if that were so.
Relation = tuple[str, Callable[[Pair], Any]]

_FIXED: dict[str, Callable[[Array], Any]] = {
    "has the opposite sign: it is -1 times the right one": np.negative,
    "has 0 where it should have -1": lambda b: np.where(b == np.sign(b), b > 0, np.nan),
    "has -1 where it should have 0": lambda b: np.where((b == 0) | (b == 1), 2 * b - 1, np.nan),
    "is 1 minus the right one: it measures the opposite case": lambda b: 1 - b,
    "has lost its signs: it is the absolute value of the right one": np.abs,
    "is the square of the right one": np.square,
    "is the square root of the right one": np.sqrt,
    "is 1 divided by the right one": lambda b: np.where(b, 1 / b, 0),
    "is the logarithm of the right one": np.log,
    "is the exponential of the right one": np.exp,
    "is cut to whole numbers. Fractions are lost by // and int(), and when they are stored in an "
    "array of integers, such as one made like an integer argument": np.trunc,
    "is rounded down to whole numbers. Is // used where / is meant?": np.floor,
    "is rounded to whole numbers": np.round,
    "has only the signs of the right values": np.sign,
    "is right on and above the diagonal, and 0 below it": lambda b: (
        np.triu(b) if b.ndim == 2 else np.nan
    ),
    "is right on and below the diagonal, and 0 above it": lambda b: (
        np.tril(b) if b.ndim == 2 else np.nan
    ),
}


def exact_relation(evidence: Evidence) -> str:
    """A formula that has a name, such as a square or a rounding."""
    return _first_relation(evidence, _named_relations)


def fitted_relation(evidence: Evidence) -> str:
    """One with constants that were fitted, and so say little of where they come from."""
    return _first_relation(evidence, _fitted_relations)


def _first_relation(
    evidence: Evidence, relations: Callable[[Sequence[Pair], int], Iterator[Relation]]
) -> str:
    for subject, pairs, aside in comparable(evidence):
        wrong = [pair for pair in pairs if pair.wrong]
        variety = variety_of(wrong)
        # The less that a relation has to hold on, the more it takes to rule chance out.
        for tried, opening, enough in ((pairs, "", 2), (wrong, "wherever it is wrong, ", 4)):
            for words, predict in relations(wrong, variety) if variety >= enough else ():
                if all(fits(pair, predict(pair)) for pair in tried):
                    return sentence(f"{opening}{subject} {words}{'.' * (words[-1] != '?')}{aside}")
    return ""


def _named_relations(wrong: Sequence[Pair], variety: int) -> Iterator[Relation]:
    is_signed = any(np.any(pair.right < 0) for pair in wrong)  # Or else any 1 would be a sign.
    for words, change in (row for row in _FIXED.items() if is_signed or row[1] is not np.sign):
        yield words, lambda p, change=change: change(p.right)  # type: ignore[misc]
    got, right, whole = _all_entries(wrong)
    if whole and abs(offset := float(np.median(got - right))) == 1:
        words = f"is always 1 too {'large' if offset > 0 else 'small'}"
        yield f"{words}. Check what you count, and from where: indices start at 0", _line(1, offset)
    if variety < 2 + whole:
        return
    # With n = 1, zeros would fit any factor of n - 1, and with one n, so would a constant factor.
    if got.any() and not all(fits(p, p.right * (got @ right / (right @ right))) for p in wrong):
        yield from _by_size(wrong[0])
    for decimals in range(1, 6):
        words = f"is rounded to {decimals} decimal{'s' * (decimals > 1)}. Return it unrounded"
        yield words, lambda p, decimals=decimals: p.right.round(decimals)  # type: ignore[misc]
    low, high = float(got.min()), float(got.max())
    if len(np.unique(got)) > 2:
        yield f"is clipped: values below {low + 0:g} are raised to it", lambda p: p.right.clip(low)
        yield (
            f"is clipped: values above {high + 0:g} are cut to it",
            lambda p: p.right.clip(None, high),
        )
        yield (
            f"is clipped to the range {low + 0:g} to {high + 0:g}",
            lambda p: p.right.clip(low, high),
        )


def _fitted_relations(wrong: Sequence[Pair], variety: int) -> Iterator[Relation]:
    got, right, whole = _all_entries(wrong)
    if variety < 2 + whole:
        return
    if right.any() and got.any():
        factor = float(got @ right / (right @ right))
        # The tests may never vary a count, which then looks like a constant.
        advice = "Check your constants, and any count that you divide by"
        yield f"is always {factor:.6g} times the right one. {advice}", _line(factor, 0)
    offset = float(np.median(got - right))
    yield f"is always {abs(offset):.6g} too {'large' if offset > 0 else 'small'}", _line(1, offset)
    if variety >= 4 and len(np.unique(got)) > 3 and np.ptp(right):
        slope, shift = np.linalg.lstsq(np.stack([right, right**0], axis=1), got)[0]
        yield f"is always {slope:.6g} times the right one, plus {shift:.6g}", _line(slope, shift)
    if variety >= 3 and np.all(got > 0) and np.all(right > 0) and not whole:
        power = float(np.log(got) @ np.log(right) / (np.log(right) @ np.log(right)))
        yield f"is the right one to the power {power:.6g}", lambda p: p.right**power


def _all_entries(wrong: Sequence[Pair]) -> tuple[Array, Array, bool]:
    """The student's, the right ones, and whether all of both are whole numbers."""
    got, right = (
        np.concatenate([getattr(p, side).ravel() for p in wrong]) for side in ("got", "right")
    )
    return got, right, bool(np.all(got == got.round()) and np.all(right == right.round()))


def _line(slope: float, shift: float) -> Callable[[Pair], Array]:
    return lambda pair: slope * pair.right + shift


def _by_size(first: Pair) -> Iterator[Relation]:
    """Factors that depend on a length, such as a sum in place of a mean."""
    factors: dict[str, Callable[[Any], Any]] = {
        "n times the right one, as a sum is to a mean": lambda n: n,
        "the right one divided by n, as a mean is to a sum": lambda n: 1 / n,
        "n / (n - 1) times the right one": lambda n: n / (n - 1),
        "(n - 1) / n times the right one": lambda n: (n - 1) / n,
        "√(n / (n - 1)) times the right one": lambda n: np.sqrt(n / (n - 1)),
        "√((n - 1) / n) times the right one": lambda n: np.sqrt((n - 1) / n),
        "n - 1 times the right one": lambda n: n - 1,
        "√n times the right one": np.sqrt,
        "the right one divided by √n": lambda n: 1 / np.sqrt(n),
        "n / 2 times the right one": lambda n: n / 2,
        "the right one divided by 2n": lambda n: 0.5 / n,
    }
    for name, value in first.arguments.items():
        for axis in range(len(getattr(value, "shape", ()))):
            for words, factor in factors.items():

                def predict(p: Pair, name: str = name, axis: int = axis, f: Any = factor) -> Any:
                    shape = getattr(p.arguments.get(name), "shape", ())
                    return p.right * f(np.float64(shape[axis] if axis < len(shape) else np.nan))

                yield (
                    f"is {words}, with n = {name}.shape[{axis}]. Check what you divide by",
                    predict,
                )
    lengths = [(n, a) for n, v in first.arguments.items() for a in range(getattr(v, "ndim", 0))]
    for pair in permutations(lengths[:6], 2):
        meant, used = (f"{name}.shape[{axis}]" for name, axis in pair)

        def rescaled(p: Pair, pair: Any = pair) -> Any:
            return p.right * np.divide(*(p.arguments[name].shape[axis] for name, axis in pair))

        yield f"is the right one times {meant} / {used}. Check what you divide by", rescaled

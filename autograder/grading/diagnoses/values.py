"""Rules that relate the numbers in a result to the right ones."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, permutations
from typing import Any

import numpy as np

from autograder.grading.diagnoses.evidence import (
    TOLERANCE,
    Array,
    Evidence,
    Pair,
    alike,
    numbers_in,
    sentence,
)

# What is said of the result, and what it would be if that were so.
Relation = tuple[str, Callable[[Pair], Any]]

_SOME_SIGNS = "has the right magnitudes, but some wrong signs"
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
# Where in an array all the differences may lie.
_REGIONS: dict[str, tuple[int, Callable[[Array], Any]]] = {
    "on the diagonal": (2, lambda b: np.eye(len(b), b.shape[1]) == 1),
    "off the diagonal": (2, lambda b: np.eye(len(b), b.shape[1]) == 0),
    "in its first entry": (1, lambda b: np.s_[:1]),
    "in its last entry": (1, lambda b: np.s_[-1:]),
    "in its first row": (2, lambda b: np.s_[:1]),
    "in its last row": (2, lambda b: np.s_[-1:]),
    "in its first column": (2, lambda b: np.s_[:, :1]),
    "in its last column": (2, lambda b: np.s_[:, -1:]),
}


def exact_relation(evidence: Evidence) -> str:
    """One formula that gives the student's numbers from the right ones."""
    return _first_relation(evidence, _named_relations)


def fitted_relation(evidence: Evidence) -> str:
    """The same with constants that were fitted, and so say little of where they come from."""
    return _first_relation(evidence, _fitted_relations)


def _first_relation(
    evidence: Evidence, relations: Callable[[Sequence[Pair], int], Iterator[Relation]]
) -> str:
    for subject, pairs, aside in _comparable(evidence):
        wrong = [pair for pair in pairs if pair.wrong]
        variety = _variety(wrong)
        # The less that a relation has to hold on, the more it takes to rule chance out.
        for tried, opening, enough in ((pairs, "", 2), (wrong, "wherever it is wrong, ", 4)):
            for words, predict in relations(wrong, variety) if variety >= enough else ():
                if all(_fits(pair, predict(pair)) for pair in tried):
                    return sentence(f"{opening}{subject} {words}{'.' * (words[-1] != '?')}{aside}")
    return ""


def loose_relation(evidence: Evidence) -> str:
    """A kind of difference that all wrong results share, though its size varies."""
    for subject, pairs, aside in _comparable(evidence):
        wrong = [pair for pair in pairs if pair.wrong]
        regions = () if evidence.has_tables else _regions(wrong)
        words = next(chain(regions, _resemblances(wrong)), "") if len(wrong) > 1 else ""
        # Beside another fault, these may be signs that are free, as an eigenvector's are.
        if words and not (words == _SOME_SIGNS and len(evidence.parts) > 1):
            is_partial = len(wrong) < len(pairs) and "wrong " not in words
            opening = "wherever it is wrong, " * is_partial
            return sentence(f"{opening}{subject} {words}.{aside}")
    return ""


def nearly(evidence: Evidence) -> str:
    for subject, pairs, aside in _comparable(evidence):
        wrong = [pair for pair in pairs if pair.wrong]
        if len(wrong) < 3:
            continue
        close = sum(np.abs(p.got - p.right).max() < np.abs(p.right).max() / 100 for p in wrong)
        # An ill-conditioned input magnifies the same small slip.
        if close == len(wrong) or close >= max(5, 2 * len(wrong) / 3):
            often = "always" if close == len(wrong) else "mostly"
            return sentence(
                f"{subject} is close, but not close enough: it is {often} within 1% of the right "
                "one. Common causes are a mistyped or added constant, a rounding or loss of "
                f"precision, and an iteration that stops early or mixes old and new values.{aside}"
            )
        ratios = np.concatenate([(p.got / p.right)[p.right != 0] for p in pairs])
        if len(np.unique(ratios)) > 2 and np.ptp(ratios) < 0.02 * abs(ratios.mean() - 1):
            return sentence(
                f"{subject} is always about {ratios.mean():.3g} times the right one.{aside}"
            )
    return ""


def same_order(evidence: Evidence) -> str:
    for subject, pairs, aside in _comparable(evidence):
        wrong = [p for p in pairs if p.wrong]
        if sum(_variety([p]) for p in wrong if _variety([p]) >= 6) < 20:
            continue
        runs = [p.got[p.right != 0][np.argsort(p.right[p.right != 0])] for p in wrong]
        if sum(len(np.unique(run)) for run in runs) < 20:  # A constant is in every order.
            continue
        for sign, words in ((1, "rise and fall with"), (-1, "move against")):
            if all(np.all(sign * np.diff(run) >= -1e-9 * (1 + np.abs(run[1:]))) for run in runs):
                return (
                    f"The entries of {subject} {words} the right ones, so hold the formula for one "
                    f"entry against the docstring: its powers, signs, brackets and divisor.{aside}"
                )
    return ""


def tendency(evidence: Evidence) -> str:
    for subject, pairs, aside in _comparable(evidence):
        wrong = [pair for pair in pairs if pair.wrong]
        if len(wrong) < 3:
            continue
        gaps = np.concatenate([(p.got - p.right)[_differs(p)] for p in wrong])
        if len(gaps) >= 8 and (np.all(gaps > 0) or np.all(gaps < 0)):
            if all(np.isin([p.got, p.right], (0, 1)).all() for p in pairs):
                said, meant = ("True or 1", "False or 0")[:: 1 if gaps[0] > 0 else -1]
                return f"Wherever it is wrong, {subject} is {said} for {meant}, never the reverse."
            size = "large" if gaps[0] > 0 else "small"
            return f"In each wrong call that was tried, {subject} is too {size}.{aside}"
    return ""


def lost_digits(value: Any, wanted: Any) -> str:
    """For one result, since such a fault is too fine for the evidence to show."""
    got, right = numbers_in(value), numbers_in(wanted)
    if got is None or right is None or got.shape != right.shape or not alike(got, right):
        return ""
    # Whole numbers and eighths fit in float32 too, but leave its last bits unused.
    fills_single = np.any(np.frexp(got[got != got.round()])[0] * 2**20 % 1)
    if fills_single and np.array_equal(got, got.astype(np.float32)):
        return "Your result has only about 7 digits, as in float32. Work in float64."
    for decimals in range(6, 11):
        if np.array_equal(got, right.round(decimals)) and np.any(got != got.round(decimals - 1)):
            is_cut = np.abs(got - right).max() > 10.0 ** -(decimals + 2)
            return f"Your result is rounded to {decimals} decimals. Return it unrounded." * bool(
                is_cut
            )
    return ""


def _comparable(evidence: Evidence) -> Iterator[tuple[str, list[Pair], str]]:
    """Parts whose entries can be paired off, with a remark if that took dropping an axis."""
    for subject, pairs in evidence.parts if evidence.unique else ():
        if any(p.got.squeeze().shape != p.right.squeeze().shape for p in pairs):
            continue
        odd = next((p for p in reversed(pairs) if p.got.shape != p.right.shape), None)
        aside = f" Its shape is wrong too: {odd.got.shape} for {odd.right.shape}." if odd else ""
        fitted = [Pair(p.got.reshape(p.right.shape), p.right, p.arguments) for p in pairs]
        finite = [p for p in fitted if np.isfinite(p.got).all() and np.isfinite(p.right).all()]
        if len(finite) < len(fitted):  # Missing values in the right places take no part.
            if not all(alike(np.isfinite(p.got), np.isfinite(p.right)) for p in fitted):
                continue
            kept = [(p, np.isfinite(p.right)) for p in fitted]
            fitted = [Pair(p.got[mask], p.right[mask], p.arguments) for p, mask in kept]
        if any(pair.wrong for pair in fitted):
            yield subject, fitted, aside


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
    if got.any() and not all(_fits(p, p.right * (got @ right / (right @ right))) for p in wrong):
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


def _regions(wrong: Sequence[Pair]) -> Iterator[str]:
    for words, (ndim, region) in _REGIONS.items():
        if all(p.right.ndim == ndim and _within(p, region(p.right)) for p in wrong):
            # To be right elsewhere says nothing where all that lies elsewhere is 0.
            spared = sum(
                np.count_nonzero(p.right) - np.count_nonzero(p.right[region(p.right)])
                for p in wrong
            )
            if spared >= 4:
                yield f"is wrong only {words}"
    if len({p.right.shape[1:] for p in wrong}) == 1 and wrong[0].right.ndim == 2:
        columns = np.flatnonzero(np.vstack([_differs(p) for p in wrong]).any(axis=0))
        if len(columns) < min(5, wrong[0].right.shape[1]) and len(wrong) > 2:
            yield f"is wrong only in columns {', '.join(map(str, columns))}, counted from 0"


def _resemblances(wrong: Sequence[Pair]) -> Iterator[str]:
    for words, place in (("0", np.equal), ("negative", np.less), ("positive", np.greater)):
        marked = [(_differs(p), place(p.right, 0)) for p in wrong]
        others = len({x for p, (_, m) in zip(wrong, marked, strict=True) for x in p.right[~m]})
        if others >= 4 and all(np.array_equal(differs, mask) for differs, mask in marked):
            yield f"is wrong in just those entries that should be {words}"
    given, meant = (
        np.concatenate([getattr(p, side)[_differs(p)] for p in wrong]) for side in ("got", "right")
    )
    if len(given) >= 4 and not np.ptp(given) and not np.isin([given, meant], (0, 1)).all():
        instead = "" if np.ptp(meant) else f", where it should be {meant[0] + 0:g}"
        yield f"is {given[0] + 0:g} in every wrong entry{instead}"
    if _variety(wrong) < 5:
        return
    if all(_fits(p, np.copysign(p.right, p.got)) for p in wrong):
        yield _SOME_SIGNS
    if sum(_variety([p]) > 2 for p in wrong) > 1 and all(map(_is_a_power, wrong)):
        yield "is the right one to a power that depends on the input. Check the exponent's factors"
    for axis, each in ((None, "as a whole"), (1, "in each row"), (0, "in each column")):
        if axis is not None and any(p.right.ndim != 2 for p in wrong):
            return
        # Any two numbers differ by a factor, so only longer runs are evidence.
        runs = [np.ptp(p.right, axis=axis) for p in wrong]
        if sum(int(np.count_nonzero(run)) for run in runs) < 2:
            continue
        if all(_fits(p, p.right + (p.got - p.right).mean(axis, keepdims=True)) for p in wrong):
            yield f"is shifted {each}, by an amount that depends on the input"
        if all(p.got.any() and _fits(p, p.right * _factor(p, axis)) for p in wrong):
            yield f"has the right proportions {each}, but not the right scale"


def _is_a_power(pair: Pair) -> bool:
    usable = (pair.right > 1e-200) & (pair.got > 1e-200)
    got, right = np.log(pair.got[usable]), np.log(pair.right[usable])
    return _fits(pair, pair.right ** (got @ right / (right @ right) if right.any() else 1))


def _factor(pair: Pair, axis: int | None) -> Any:
    products = (pair.got * pair.right).sum(axis, keepdims=True)
    return np.nan_to_num(products / (pair.right**2).sum(axis, keepdims=True))


def _within(pair: Pair, region: Any) -> bool:
    outside = _differs(pair)
    outside[region] = False
    return not outside.any()


def _differs(pair: Pair) -> Array:
    scale = 1 + np.abs(pair.right).max(initial=0)
    return np.asarray(np.abs(pair.got - pair.right) > TOLERANCE * scale)


def _variety(wrong: Sequence[Pair]) -> int:
    """How many different right values come out wrong."""
    return len(np.unique(np.concatenate([p.right[_differs(p)] for p in wrong]).round(9)))


def _fits(pair: Pair, predicted: Any) -> bool:
    """Whether the prediction accounts for nearly all of the error."""
    error, left = (np.abs(pair.got - other).max(initial=0) for other in (pair.right, predicted))
    allowed = TOLERANCE * (1 + np.abs(pair.got).max(initial=0))
    return bool(left <= (min(allowed, error / 100) if pair.wrong else allowed))

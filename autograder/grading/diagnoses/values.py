"""Rules on how a result's numbers differ from the right ones, where no formula gives them."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from typing import Any

import numpy as np

from autograder.grading.diagnoses.entries import comparable, differs, fits, variety_of
from autograder.grading.diagnoses.evidence import (
    Array,
    Evidence,
    Pair,
    alike,
    numbers_in,
    sentence,
)

_SOME_SIGNS = "has the right magnitudes, but some wrong signs"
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


def loose_relation(evidence: Evidence) -> str:
    """A kind of difference that all wrong results share, though its size varies."""
    for subject, pairs, aside in comparable(evidence):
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
    for subject, pairs, aside in comparable(evidence):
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
    for subject, pairs, aside in comparable(evidence):
        wrong = [p for p in pairs if p.wrong]
        if sum(variety_of([p]) for p in wrong if variety_of([p]) >= 6) < 20:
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
    for subject, pairs, aside in comparable(evidence):
        wrong = [pair for pair in pairs if pair.wrong]
        if len(wrong) < 3:
            continue
        gaps = np.concatenate([(p.got - p.right)[differs(p)] for p in wrong])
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
        columns = np.flatnonzero(np.vstack([differs(p) for p in wrong]).any(axis=0))
        if len(columns) < min(5, wrong[0].right.shape[1]) and len(wrong) > 2:
            yield f"is wrong only in columns {', '.join(map(str, columns))}, counted from 0"


def _resemblances(wrong: Sequence[Pair]) -> Iterator[str]:
    for words, place in (("0", np.equal), ("negative", np.less), ("positive", np.greater)):
        marked = [(differs(p), place(p.right, 0)) for p in wrong]
        others = len({x for p, (_, m) in zip(wrong, marked, strict=True) for x in p.right[~m]})
        if others >= 4 and all(np.array_equal(found, mask) for found, mask in marked):
            yield f"is wrong in just those entries that should be {words}"
    given, meant = (
        np.concatenate([getattr(p, side)[differs(p)] for p in wrong]) for side in ("got", "right")
    )
    if len(given) >= 4 and not np.ptp(given) and not np.isin([given, meant], (0, 1)).all():
        instead = "" if np.ptp(meant) else f", where it should be {meant[0] + 0:g}"
        yield f"is {given[0] + 0:g} in every wrong entry{instead}"
    if variety_of(wrong) < 5:
        return
    if all(fits(p, np.copysign(p.right, p.got)) for p in wrong):
        yield _SOME_SIGNS
    if sum(variety_of([p]) > 2 for p in wrong) > 1 and all(map(_is_a_power, wrong)):
        yield "is the right one to a power that depends on the input. Check the exponent's factors"
    for axis, each in ((None, "as a whole"), (1, "in each row"), (0, "in each column")):
        if axis is not None and any(p.right.ndim != 2 for p in wrong):
            return
        # Any two numbers differ by a factor, so only longer runs are evidence.
        runs = [np.ptp(p.right, axis=axis) for p in wrong]
        if sum(int(np.count_nonzero(run)) for run in runs) < 2:
            continue
        if all(fits(p, p.right + (p.got - p.right).mean(axis, keepdims=True)) for p in wrong):
            yield f"is shifted {each}, by an amount that depends on the input"
        if all(p.got.any() and fits(p, p.right * _factor(p, axis)) for p in wrong):
            yield f"has the right proportions {each}, but not the right scale"


def _is_a_power(pair: Pair) -> bool:
    usable = (pair.right > 1e-200) & (pair.got > 1e-200)
    got, right = np.log(pair.got[usable]), np.log(pair.right[usable])
    return fits(pair, pair.right ** (got @ right / (right @ right) if right.any() else 1))


def _factor(pair: Pair, axis: int | None) -> Any:
    products = (pair.got * pair.right).sum(axis, keepdims=True)
    return np.nan_to_num(products / (pair.right**2).sum(axis, keepdims=True))


def _within(pair: Pair, region: Any) -> bool:
    outside = differs(pair)
    outside[region] = False
    return not outside.any()

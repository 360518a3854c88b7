"""Pair a result's entries off with the right ones, and tell which of them differ."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from autograder.grading.diagnoses.evidence import (
    TOLERANCE,
    Array,
    Evidence,
    Pair,
    alike,
)


def comparable(evidence: Evidence) -> Iterator[tuple[str, list[Pair], str]]:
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


def differs(pair: Pair) -> Array:
    scale = 1 + np.abs(pair.right).max(initial=0)
    return np.asarray(np.abs(pair.got - pair.right) > TOLERANCE * scale)


def variety_of(wrong: Sequence[Pair]) -> int:
    """How many different right values come out wrong."""
    return len(np.unique(np.concatenate([p.right[differs(p)] for p in wrong]).round(9)))


def fits(pair: Pair, predicted: Any) -> bool:
    """Whether the prediction accounts for nearly all of the error."""
    error, left = (np.abs(pair.got - other).max(initial=0) for other in (pair.right, predicted))
    allowed = TOLERANCE * (1 + np.abs(pair.got).max(initial=0))
    return bool(left <= (min(allowed, error / 100) if pair.wrong else allowed))

"""Rules for something that is true of every right result, and not of the student's."""

from collections.abc import Callable
from typing import Any

import numpy as np

from autograder.grading.diagnoses.evidence import Array, Evidence, alike

# Each test gives None where the array is too small to show anything.
_PROPERTIES: dict[str, Callable[[Array], Any]] = {
    "is symmetric": lambda a: alike(a, a.T) if _is_square(a) else None,
    "has a diagonal of zeros": lambda a: alike(np.diag(a), 0 * a[0]) if _is_square(a) else None,
    "has a diagonal of ones": lambda a: alike(np.diag(a), a[0] ** 0) if _is_square(a) else None,
    "holds only 0 and 1": lambda a: np.isin(a, (0, 1)).all() if a.size > 2 else None,
    "holds only -1, 0 and 1": lambda a: np.isin(a, (-1, 0, 1)).all() if a.size > 2 else None,
    "has rows that add up to 1": lambda a: _all_are(a.sum(1), 1) if a.ndim == 2 else None,
    "has rows that add up to 0": lambda a: _all_are(a.sum(1), 0) if a.ndim == 2 else None,
    "has columns that add up to 1": lambda a: _all_are(a.sum(0), 1) if a.ndim == 2 else None,
    "has columns of length 1": lambda a: _all_are((a**2).sum(0), 1) if a.ndim == 2 else None,
    "has rows of length 1": lambda a: _all_are((a**2).sum(1), 1) if a.ndim == 2 else None,
    "has columns with mean 0": lambda a: _all_are(a.mean(0), 0) if a.ndim == 2 and a.size else None,
    "has the same numbers in every column": lambda a: (
        alike(a, a[:, :1] + 0 * a) if a.ndim == 2 and a.shape[1] > 1 else None
    ),
    "adds up to 1": lambda a: _all_are(a.sum(), 1) if a.size > 1 else None,
    "has mean 0": lambda a: _all_are(a.mean(), 0) if a.ndim == 1 and a.size > 1 else None,
    "is in ascending order": lambda a: all(np.diff(a) >= 0) if a.ndim == 1 and a.size > 1 else None,
    "is in descending order": lambda a: (
        all(np.diff(a) <= 0) if a.ndim == 1 and a.size > 1 else None
    ),
    "is never negative": lambda a: a.min() > -1e-9 if a.size else None,
}
_FEWEST_RESULTS = 5


def broken_properties(evidence: Evidence) -> str:
    for subject, pairs in evidence.parts:
        if len(evidence.parts) > 1 and not pairs[0].right.ndim:
            continue  # The sign of one number among several faulty items is mostly chance.
        # NaN would break every property.
        pairs = [p for p in pairs if p.got.ndim == p.right.ndim and not np.isnan(p.got).any()]
        lacks, has = {}, []
        for words, test in _PROPERTIES.items():
            found = [(test(p.right), test(p.got)) for p in pairs]
            shown = [(right, got) for right, got in found if right is not None and got is not None]
            rights, gots = (sum(not each[side] for each in shown) for side in (0, 1))
            if len(shown) >= _FEWEST_RESULTS and not rights and gots > 1:
                lacks[words] = gots
            elif not gots and rights >= _FEWEST_RESULTS:
                has.append(words)
        # One that is seldom broken is a side effect, and would lead away from the cause.
        chief = [words for words, count in lacks.items() if 2 * count > max(lacks.values())]
        if "holds only 0 and 1" in chief:
            chief = [words for words in chief if "-1" not in words]
        said = []
        wanted = subject.replace("your result", "the right answer")
        wanted = "the right answer" if wanted == subject else wanted
        if chief:
            always = " and ".join(chief[:2])
            said.append(f"{wanted} {always}. That is not always true of {subject}.")
        if has:
            said.append(f"{subject} {has[0]}. That is not always true of {wanted}.")
        if said:
            return " ".join(f"On every input tried, {words}" for words in said)
    return ""


def other_zeros(evidence: Evidence) -> str:
    for subject, pairs in evidence.parts:
        if all(np.all(p.right == np.abs(p.right).round()) for p in pairs):
            continue  # An index of 0 is nothing special, and `tendency` puts a yes or no better.
        wrong = [p for p in pairs if p.wrong and p.got.shape == p.right.shape and p.got.size > 1]
        extra = [np.count_nonzero(p.got) - np.count_nonzero(p.right) for p in wrong]
        counts = [count for count in extra if count]
        if len(counts) >= max(3, len(wrong) // 2 + 1) and min(counts) * max(counts) > 0:
            amount = "fewer" if counts[0] > 0 else "more"
            return (
                f"In most calls where it is wrong, {subject} has {amount} entries that are "
                "exactly 0 than the right one."
            )
    return ""


def _is_square(array: Array) -> bool:
    return array.ndim == 2 and array.shape[0] == array.shape[1] > 1


def _all_are(values: Any, number: float) -> bool:
    return bool(np.allclose(values, number, rtol=0, atol=1e-7))

"""A rule for a change of input that leaves the right result alone, but not the student's."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from autograder.grading.diagnoses.evidence import Arguments, Evidence, alike, numbers_in
from autograder.grading.diagnoses.simpler import Axes, tied_axes

_TRIES, _ENOUGH = 6, 3
# What reversing the rows may do to a right result: nothing, or reverse its rows, or both its axes.
_REVERSALS: tuple[Callable[[Any], Any], ...] = (
    lambda result: result,
    lambda result: np.flip(result, 0),
    np.flip,
)


def depends_on_order(evidence: Evidence) -> str:
    for axes, unit, name in tied_axes(evidence):
        if any(_breaks(evidence, partial(_reversed, axes), undo) for undo in _REVERSALS):
            units = "entries" if unit == "entry" else f"{unit}s"
            return (
                f"Your values change when the {units} of {name} come in reverse order, and the "
                f"right ones do not. So one {unit} is treated unlike the others, some order is "
                "taken for granted, a later step overwrites an earlier one's work, or rounding "
                "error decides a comparison."
            )
    return ""


def _breaks(
    evidence: Evidence, change: Callable[[Arguments], Arguments], undo: Callable[[Any], Any]
) -> bool:
    student, reference = evidence.ask_student, evidence.ask_reference
    if not (student and reference):
        return False
    broken = 0
    for sample in evidence.wrong[:_TRIES]:
        arguments = {**sample.arguments, **change(sample.arguments)}
        old, new = numbers_in(sample.right.value), numbers_in(reference(sample, arguments).value)
        if old is None or new is None or not (old.ndim or undo is _REVERSALS[0]):
            return False
        if not alike(undo(new), old):
            return False
        axes = old.ndim
        old, new = numbers_in(sample.got.value), numbers_in(student(sample, arguments).value)
        if old is None or new is None or not np.isfinite(old).all():
            return False
        if old.ndim != axes:
            return False  # The shape is the fault to look at.
        # A vector that follows the order in some other way is only arranged wrongly.
        rearranged = new.ndim < 2 and alike(np.sort(new, None), np.sort(old, None), 1e-3)
        broken += not rearranged and not any(
            evidence.agrees(other(new), old, sample.arguments)
            for other in _REVERSALS[: 3 if new.ndim else 1]
        )
    return broken >= _ENOUGH


def _reversed(axes: Axes, arguments: Arguments) -> Arguments:
    changed = dict(arguments)
    for name, axis in axes:
        changed[name] = np.flip(changed[name], axis).copy()
    return changed

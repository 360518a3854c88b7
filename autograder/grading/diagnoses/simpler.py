"""Rules that narrow a fault down by making the input simpler: plainer numbers, a shorter axis."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from autograder.grading.diagnoses.evidence import (
    Arguments,
    Array,
    Evidence,
    alike,
    is_number,
    numbers_in,
)
from autograder.grading.diagnoses.parameters import PREPARED, right_for
from autograder.protocol.values import fingerprint, leaves

# Axes that grow and shrink together, each as a parameter and the axis's number.
Axes = list[tuple[str, int]]
_TRIES, _ENOUGH = 6, 3
PARTS = {
    "the last {} were not there. Check the ends of your ranges and slices": np.s_[:-1],
    "the first {} were not there. Check the ends of your ranges and slices": np.s_[1:],
    "only the last {} were there. Does a loop overwrite what it should gather?": np.s_[-1:],
    "only the first {} were there. Check that you use them all, and return after any loop": np.s_[
        :1
    ],
}


def part_left_out(evidence: Evidence) -> str:
    for axes, unit, name in tied_axes(evidence):
        for words, part in PARTS.items():
            if right_for(evidence, partial(_cut, axes, part)):
                return about_a_part(words, unit, name)
    return ""


def about_a_part(words: str, unit: str, name: str) -> str:
    said = words.format(f"{unit} of {name}")
    return f"Your function acts as if {said}{'.' * (words[-1] != '?')}"


def right_when(condition: str, conclusion: str) -> str:
    return f"{condition}, your result was right in every call tried. So {conclusion}."


def right_on_one_slice(evidence: Evidence) -> str:
    for axes, unit, name in tied_axes(evidence):
        # Unless the tests go down to that length too, it may not be a valid input.
        is_valid = any(s.arguments[name].shape[axes[0][1]] == 1 for s in evidence.answered)
        if is_valid and _is_mended(evidence, partial(_cut, axes, np.s_[:1])):
            steps = " If you improve a guess step by step, several may simply need more steps."
            return right_when(
                f"With {name} cut to one {unit}",
                "check what happens when there are several: how they are combined, or kept apart",
            ) + steps * _is_on_the_way(evidence)
    return ""


def _is_on_the_way(evidence: Evidence) -> bool:
    """Whether most wrong vectors are nearer the right ones than zero is, as early iterates are."""
    norm = np.linalg.norm
    pairs = [p for _, part in evidence.parts for p in part if p.wrong]
    nearer = sum(
        p.got.shape == p.right.shape
        and p.got.size > 1
        and bool(norm(p.got - p.right) < norm(p.right))
        for p in pairs
    )
    return 2 * nearer > len(pairs)


def right_on_plainer_data(evidence: Evidence) -> str:
    arrays = evidence.arrays
    if arrays and _is_mended(evidence, lambda a: {name: np.abs(a[name]) for name in arrays}):
        return right_when(
            f"With no negative numbers in {' or '.join(arrays)}",
            "check what happens to a negative one",
        )
    for name in evidence.names_of(lambda v: isinstance(v, np.ndarray) and v.ndim == 2):
        for words, change in list(PREPARED.items())[:2]:
            if _is_mended(evidence, lambda a, n=name, f=change: {n: f(a[n])}):  # type: ignore[misc]
                return right_when(
                    f"When {words.format(name)} beforehand",
                    "some step takes that for granted, or does it and never undoes it",
                )
    return ""


def right_at_a_plain_value(evidence: Evidence) -> str:
    for name in evidence.reals:
        # A 0 may be invalid, or change the whole problem. In a single number it drops a term.
        may_be_zero = any(
            s.arguments[name] == 0 or is_number(s.right.value) for s in evidence.answered
        )
        for value in (0.0, 1.0) if may_be_zero else (1.0,):
            if _is_mended(evidence, lambda _, new={name: value}: new):  # type: ignore[misc]
                return right_when(
                    f"With {name} = {value:g}",
                    f"check the part of the definition in which {name} appears",
                )
    return ""


def right_without_an_option(evidence: Evidence) -> str:
    for name in evidence.names:
        is_optional = any(sample.arguments[name] is None for sample in evidence.answered)
        if is_optional and _is_mended(evidence, lambda _, new={name: None}: new):  # type: ignore[misc]
            return right_when(f"With {name} = None", f"check what you do when {name} is given")
    return ""


def error_ignores_a_parameter(evidence: Evidence) -> str:
    student, reference = evidence.ask_student, evidence.ask_reference
    if not (student and reference and evidence.unique and len(evidence.wrong) >= _ENOUGH):
        return ""
    for name in (name for name in evidence.reals if name not in evidence.piecemeal):
        for sample in evidence.wrong[:_ENOUGH]:
            arguments = {**sample.arguments, name: 3 * sample.arguments[name] + 1}
            got, right = student(sample, arguments).value, reference(sample, arguments).value
            moved = np.subtract(right, sample.right.value)
            # Whole numbers, such as a graph's edges, move alike by chance.
            if alike(moved, np.round(moved)) or not alike(got, sample.got.value + moved):
                break
        else:
            return (
                f"Your result is off by the same amount whatever {name} is. So the fault is in a "
                f"part of the definition in which {name} does not appear."
            )
    return ""


def _is_mended(evidence: Evidence, change: Callable[[Arguments], Arguments]) -> bool:
    """Whether wrong results become right ones, and too varied for that to be chance."""
    results = [map(_all_numbers, both) for both in mended_results(evidence, change)]
    varied = (np.isfinite(new) & (new != new.round()) & ~np.isin(new, old) for new, old in results)
    return sum(bool(each.any()) for each in varied) >= _ENOUGH


def mended_results(
    evidence: Evidence, change: Callable[[Arguments], Arguments]
) -> list[tuple[Any, Any]]:
    """The new and the old result of some wrong calls. Empty unless the change mends them all."""
    student, reference = evidence.ask_student, evidence.ask_reference
    if not (student and reference):
        return []
    results = []
    for sample in evidence.wrong[:_TRIES]:
        try:
            arguments = {**sample.arguments, **change(sample.arguments)}
        except ArithmeticError:
            return []  # It is wrong on an input that is that simple already.
        is_unchanged = fingerprint(arguments) == fingerprint(dict(sample.arguments))
        if is_unchanged or (right := reference(sample, arguments)).raised:
            return []
        got = student(sample, arguments)
        if got.raised or not evidence.agrees(got.value, right.value, arguments):
            return []
        results.append((got.value, sample.got.value))
    return results


def _all_numbers(value: Any) -> Array:
    arrays = map(numbers_in, leaves(value))
    return np.concatenate([np.zeros(0), *(array.ravel() for array in arrays if array is not None)])


def tied_axes(evidence: Evidence) -> Iterator[tuple[Axes, str, str]]:
    """Each group of axes whose lengths differ by a constant, and what to call its first."""
    groups: dict[tuple[int, ...], Axes] = {}
    samples = evidence.answered
    for name in evidence.names_of(lambda value: getattr(value, "ndim", 0) in (1, 2)):
        for axis in range(min(s.arguments[name].ndim for s in samples)):
            lengths = [s.arguments[name].shape[axis] for s in samples]
            groups.setdefault(tuple(n - lengths[0] for n in lengths), []).append((name, axis))
    for axes in (axes for steps, axes in groups.items() if any(steps)):
        axes.sort(key=lambda each: samples[0].arguments[each[0]].shape[each[1]])
        name, axis = axes[0]
        is_vector = samples[0].arguments[name].ndim == 1
        yield axes, "entry" if is_vector else ("row", "column")[axis], name


def _cut(axes: Axes, part: slice, arguments: Arguments) -> Arguments:
    """A longer axis keeps its extra entries at the front, as weights do their intercept."""
    shortest = min(arguments[name].shape[axis] for name, axis in axes)
    if shortest < 2:
        raise ArithmeticError
    cut = dict(arguments)
    for name, axis in axes:
        extra = arguments[name].shape[axis] - shortest
        cut[name] = cut[name].take(np.r_[:extra, extra + np.arange(shortest)[part]], axis)
    return cut

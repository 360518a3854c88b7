"""Rules for a result that the least change of input puts right: a tie, a zero or a boundary."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from autograder.grading.diagnoses.evidence import Arguments, Evidence, Response, Sample, alike
from autograder.grading.diagnoses.parameters import right_for

_TRIES, _NUDGE, _STILL = 4, 1e-4, 0.01


def at_a_threshold(evidence: Evidence) -> str:
    for name in evidence.reals:
        for words, side in (("smaller", -1), ("larger", 1)):

            def nudged(a: Arguments, name: str = name, side: int = side) -> Arguments:
                return {name: a[name] + side * (abs(a[name]) * 1e-12 or 1e-300)}

            if right_for(evidence, nudged):
                return (
                    f"Your function acts as if {name} were the least bit {words}. So a value "
                    "exactly on the boundary falls on the wrong side. Check < against <=."
                )
    return ""


def only_in_exact_cases(evidence: Evidence) -> str:
    if any(sample.ordinary for sample in evidence.wrong):
        return ""
    for name in evidence.arrays:
        if _is_mended(evidence, name):
            return (
                f"With each entry of {name} moved by a tiny amount, your result was right in every "
                "call tried. So check the exact cases: a 0, a tie, a duplicate, or a value on a "
                "boundary."
            )
    return ""


def _is_mended(evidence: Evidence, name: str) -> bool:
    is_near = False
    for sample in evidence.wrong[:_TRIES]:
        plain = sample.arguments[name].astype(float)
        noise = np.random.default_rng(0).uniform(-_NUDGE, _NUDGE, plain.shape)
        noise *= np.where(plain, plain, 1)  # Tiny numbers stay tiny.
        # If floats alone mend it, the fault is one of dtype.
        tried = _outcomes(evidence, sample, name, plain, plain + noise, plain - noise)
        for is_moved, (got, right, agreed) in enumerate(tried):
            if got.raised or right.raised or agreed != bool(is_moved):
                return False
            # Where both results jump, the input may have lost its meaning, as labels do.
            stayed = (
                alike(new.value, old.value, _STILL)
                for new, old in ((got, sample.got), (right, sample.right))
            )
            is_near |= bool(is_moved) and any(stayed)
    return is_near


def _outcomes(
    evidence: Evidence, sample: Sample, name: str, *values: Any
) -> Iterator[tuple[Response, Response, bool]]:
    student, reference = evidence.ask_student, evidence.ask_reference
    if not (student and reference):
        return
    for value in values:
        arguments = {**sample.arguments, name: value}
        got, right = student(sample, arguments), reference(sample, arguments)
        yield got, right, evidence.agrees(got.value, right.value, arguments)

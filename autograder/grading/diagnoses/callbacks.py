"""Rules that watch what a function does with another that it is given."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from autograder.grading.diagnoses.evidence import (
    Arguments,
    Evidence,
    Response,
    Sample,
    alike,
    numbers_in,
)
from autograder.grading.diagnoses.parameters import right_for

Uses = Sequence[tuple[Any, Any]]  # the first argument and the result of each call
_TRIES, _ENOUGH = 5, 3


def arguments_exchanged(evidence: Evidence) -> str:
    for name in evidence.names_of(callable):

        def exchanged(a: Arguments, name: str = name) -> Arguments:
            return {name: lambda first, second: a[name](second, first)}

        if right_for(evidence, exchanged):
            return f"Your function acts as if {name} took its arguments in the other order."
    return ""


def misapplied(evidence: Evidence) -> str:
    student, reference = evidence.ask_student, evidence.ask_reference
    samples = evidence.wrong[:_TRIES]
    if not (student and reference and len(samples) >= _ENOUGH):
        return ""
    for function in evidence.names_of(callable):
        meant = [_uses(reference, sample, function) for sample in samples]
        made = [_uses(student, sample, function) for sample in samples]
        if all(map(_feeds_back, made)) and not all(map(_feeds_back, meant)):
            return f"In every call tried, you applied {function} to its own result. Once is enough."
        for name in evidence.names_of(lambda value: getattr(value, "ndim", 0) == 2):
            wholes = [sample.arguments[name] for sample in samples]
            if all(map(_includes, meant, wholes)) and not any(map(_has_rows_of, made, wholes)):
                return (
                    f"In no call tried did you apply {function} to {name} or its rows. "
                    f"{_instead(made[0], meant[0], name, wholes[0].shape)}Check what the docstring "
                    f"says {function} is applied to, and in which order the steps come."
                )
    return ""


def _uses(ask: Callable[[Sample, Arguments], Response], sample: Sample, name: str) -> Uses:
    seen = []

    def watched(*args: Any, **kwargs: Any) -> Any:
        result = sample.arguments[name](*args, **kwargs)
        seen.append((np.array(args[0]) if args else None, result))
        return result

    # What a call that fails had got to says little.
    return [(None, None)] if ask(sample, {**sample.arguments, name: watched}).raised else seen


def _includes(uses: Uses, value: Any) -> bool:
    return any(given is not None and alike(given, value) for given, _ in uses)


def _feeds_back(uses: Uses) -> bool:
    return any(_includes(uses[after:], result) for after, (_, result) in enumerate(uses, 1))


def _has_rows_of(uses: Uses, whole: Any) -> bool:
    rows = numbers_in(whole)
    for given in (numbers_in(given) for given, _ in uses):
        if given is None or rows is None:
            return True  # Nothing can be said against it.
        if all(any(alike(one, row) for row in rows) for one in np.atleast_2d(given)):
            return True
    return False


def _instead(made: Uses, meant: Uses, name: str, shape: tuple[int, ...]) -> str:
    odd = (given.shape for given, _ in made if not _includes(meant, given) and given.shape != shape)
    return next(
        (f"It got an array of shape {s}, where {name} has shape {shape}. " for s in odd), ""
    )

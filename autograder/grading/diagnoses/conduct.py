"""Rules about what a function does, whatever its numbers are."""

from collections.abc import Iterable, Sequence
from itertools import compress

import numpy as np

from autograder.grading.diagnoses.evidence import Evidence, alike, numbers_in, sentence

AFTER_THE_CALL = "your {}, after the call,"
RETURNS_NONE = "Your function returns None. Check that every path through it ends in a return."
HOLDS_NAN = (
    "Your result holds NaN. Look for 0 / 0, the root or logarithm of a negative number, or "
    "numbers that overflow, as they do in an iteration whose step is too long."
)
_HOLDS_INFINITY = (
    "Your result holds infinity. Look for a division by 0, the logarithm of 0, an overflow, or a "
    "starting value that is never replaced."
)


def returns_nothing(evidence: Evidence) -> str:
    if not evidence.wrong or any(s.got.value is not None for s in evidence.wrong):
        return ""
    if any(s.right.value is None for s in evidence.answered):
        return (
            "Your function returns None for inputs that have an answer. Check the conditions "
            "under which it gives None, and that every other path ends in a return."
        )
    return RETURNS_NONE


def sometimes_nothing(evidence: Evidence) -> str:
    if any(s.right.value is None for s in evidence.answered):
        return ""
    if all(s.got.value is not None for s in evidence.wrong):
        return ""
    return (
        "For some inputs your function returns None. Look for a path with no return, a variable "
        "that starts as None and may stay so, or a condition that passes over the answer."
    )


def answers_vary(evidence: Evidence) -> str:
    if not (evidence.wrong and evidence.ask_student) or _generators(evidence):
        return ""
    for sample in (evidence.wrong[0], evidence.wrong[-1]):
        again = evidence.ask_student(sample, sample.arguments)
        if again.raised or alike(again.value, sample.got.value):
            continue
        steady = evidence.ask_reference and alike(
            evidence.ask_reference(sample, sample.arguments).value, sample.right.value
        )
        if evidence.unique and (steady or not evidence.ask_reference):
            return (
                "Called again with the same arguments, your function gave another answer. Look "
                "for something that outlives a call, such as a global or a mutable default, for "
                "random numbers, or for an np.empty that is not filled."
            )
    return ""


def ignores_the_generator(evidence: Evidence) -> str:
    if not (evidence.ask_student and evidence.answered and (names := _generators(evidence))):
        return ""
    sample = evidence.answered[-1]
    again = evidence.ask_student(sample, sample.arguments)
    if again.raised or alike(again.value, sample.got.value):
        return ""
    return (
        f"With {names[0]} in the same state, your function gave another answer, so some of its "
        f"random numbers do not come from {names[0]}."
    )


def returns_an_argument(evidence: Evidence) -> str:
    for name in evidence.names if len(evidence.wrong) > 1 else ():
        if all(alike(s.got.value, s.arguments[name]) for s in evidence.answered):
            return (
                f"Your function returns {name} as it was given. Check that you return what you "
                "computed, and that each step's result is assigned to something."
            )
    return ""


def leaves_an_argument(evidence: Evidence) -> str:
    for name in evidence.names if evidence.wrong else ():
        after = AFTER_THE_CALL.format(name)
        if evidence.answered and all(
            isinstance(s.got.value, dict) and alike(s.got.value.get(after), s.arguments[name])
            for s in evidence.answered
        ):
            return (
                f"Your function leaves the caller's {name} as it was, but should change it in "
                f"place. `{name} = ...` only gives that name to a new object."
            )
    return ""


def never_changes(evidence: Evidence) -> str:
    if evidence.is_at_an_edge:
        return ""  # The few ordinary inputs here can all have one answer by chance.
    for subject, pairs in evidence.parts:
        got = np.unique(np.concatenate([pair.got.ravel() for pair in pairs]))
        right = np.unique(np.concatenate([pair.right.ravel() for pair in pairs]))
        if len(pairs) > 2 and len(got) == 1 and len(right) > 1 and np.isfinite(got[0]):
            return sentence(f"{subject} held only the value {got[0] + 0:g}, on every input tried.")
    return ""


def only_zeros(evidence: Evidence) -> str:
    results = [(numbers_in(s.got.value), numbers_in(s.right.value)) for s in evidence.wrong]
    # An answer of yes or no is 0 whenever it is not 1.
    varied = any(right is not None and not np.isin(right, (0, 1)).all() for _, right in results)
    if not varied or any(
        got is None or not (got.ndim and got.size) or got.any() for got, _ in results
    ):
        return ""
    return (
        "Wherever it is wrong, your result holds nothing but 0. Look for a shortcut that is taken "
        "too readily, a loop that does not run, or rounding."
    )


def blows_up(evidence: Evidence) -> str:
    for subject, pairs in evidence.parts:
        # One infinite number is more often a starting value.
        grown = (p for p in pairs if p.got.ndim or np.isfinite(p.got))
        if any(np.abs(p.got).max(initial=0) > 1e20 * (1 + np.abs(p.right).sum()) for p in grown):
            return (
                f"On some inputs {subject} blows up, to 1e20 times the right size or more. An "
                "iteration does that when its step is too long or goes the wrong way, and so does "
                "a large exponent or a division by nearly 0."
            )
    return ""


def not_finite(evidence: Evidence) -> str:
    for test, hint in ((np.isnan, HOLDS_NAN), (np.isinf, _HOLDS_INFINITY)):
        sides = [(numbers_in(s.got.value), numbers_in(s.right.value)) for s in evidence.wrong]
        shown = [
            got is not None and right is not None and test(got).any() and not test(right).any()
            for got, right in sides
        ]
        ordinary = any(each and s.ordinary for each, s in zip(shown, evidence.wrong, strict=True))
        if shown and (all(shown) or ordinary):
            if test is np.isnan and (name := _has_gaps(evidence, shown)):
                return (
                    f"Your result holds NaN, and each time that it does, {name} has missing "
                    "values. Nearly all arithmetic passes a NaN on."
                )
            if any(right is not None and test(right).any() for _, right in sides):
                continue  # It has a meaning here, so it need not come from arithmetic.
            if any(hasattr(value, "isna") for value in evidence.wrong[0].arguments.values()):
                hint += " Arithmetic on tables also gives NaN where their labels do not match."
            return hint
    return ""


def _has_gaps(evidence: Evidence, shown: Sequence[object]) -> str:
    """A parameter that holds NaN in each of those wrong samples."""
    for name in evidence.names:
        arrays = [numbers_in(s.arguments[name]) for s in compress(evidence.wrong, shown)]
        if all(array is not None and np.isnan(array).any() for array in arrays):
            return name
    return ""


def wrong_refusal(evidence: Evidence) -> str:
    refusals = [s for s in evidence.samples if s.right.raised and s.got.raised != s.right.raised]
    wanted = {s.right.raised for s in refusals}
    always_raises = not evidence.answered and any(not s.right.raised for s in evidence.samples)
    if len(wanted) != 1 or evidence.wrong or always_raises:
        return ""
    kinds = sorted({s.got.raised for s in refusals})
    if not kinds[0]:
        return (
            f"Some arguments that should raise {wanted.pop()} get a "
            "result. Compare your checks with the docstring's, and mind their boundaries. To "
            "return or print an error does not raise it."
        )
    return (
        f"Where your function should raise {wanted.pop()}, it raises {' or '.join(kinds)}. Check "
        "the arguments before you use them, and raise the class that the docstring names."
    )


def changes_an_argument(evidence: Evidence) -> str:
    names = dict.fromkeys(name for s in evidence.samples for name in s.got.changed)
    given = [s.arguments.get(name) for s in evidence.samples for name in s.got.changed]
    return about_changes(" and ".join(names), given) if names else ""


def about_changes(names: str, arguments: Iterable[object]) -> str:
    sharing = "Slices and np.asarray share memory with the original"
    if all(isinstance(argument, list | dict | set) for argument in arguments):
        sharing = (
            "A second name for it, or for a list, dict or set inside it, is still the original"
        )
    return f"Your function changes {names}. {sharing}, so work on a copy."


def _generators(evidence: Evidence) -> list[str]:
    arguments = evidence.samples[0].arguments if evidence.samples else {}
    return [name for name, value in arguments.items() if isinstance(value, np.random.Generator)]

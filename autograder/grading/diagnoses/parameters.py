"""Rules that make further calls: the result may be right for other arguments."""

import contextlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import combinations, islice
from typing import Any

import numpy as np

from autograder.grading.diagnoses.evidence import (
    Arguments,
    Evidence,
    Response,
    alike,
    is_number,
    numbers_in,
)

# How the other value is written, and how to get it from the value and the number of rows.
OTHER_VALUES: dict[str, Callable[[Any, int], Any]] = {
    "{} + 1": lambda x, n: x + 1,
    "{} - 1": lambda x, n: x - 1,
    "{} / 2": lambda x, n: x / 2,
    "2 * {}": lambda x, n: 2 * x,
    "-{}": lambda x, n: -x,
    "1 / {}": lambda x, n: 1 / x,
    "{} ** 2": lambda x, n: x**2,
    "√{}": lambda x, n: abs(x) ** 0.5,
    "1 / √{}": lambda x, n: abs(x) ** -0.5,
    "1 / {} ** 2": lambda x, n: x**-2,
    "1 - {}": lambda x, n: 1 - x,
    "√2 * {}": lambda x, n: x * 2**0.5,
    "{} / √2": lambda x, n: x / 2**0.5,
    "{} times the number of rows": lambda x, n: x * n,
    "{} divided by the number of rows": lambda x, n: x / n,
    "{} times twice the number of rows": lambda x, n: 2 * x * n,
    "{} divided by twice the number of rows": lambda x, n: x / (2 * n),
    "{} / 100": lambda x, n: x / 100,
    "100 * {}": lambda x, n: 100 * x,
}
# The same for a vector.
_OTHER_VECTORS: dict[str, Callable[[Any], Any]] = {
    "the first entry of {} were 0, so that entry plays no part": lambda v: np.r_[0, v[1:]],
    "the last entry of {} were 0, so that entry plays no part": lambda v: np.r_[v[:-1], 0],
    "the last entry of {} came first. Check which entry means what": lambda v: np.roll(v, 1),
    "{} were in reverse order. Check which entry means what": lambda v: v[::-1],
    "{} had the opposite signs": np.negative,
    "{} had no negative signs": np.abs,
    "{} had its mean taken off": lambda v: v - v.mean(),
}
# And for a matrix: the ways in which tutorials prepare their data.
PREPARED: dict[str, Callable[[Any], Any]] = {
    "the columns of {} were centred": lambda a: a - a.mean(0),
    "the columns of {} were standardised": lambda a: _over(a - a.mean(0), a.std(0)),
    "the columns of {} were standardised, with n - 1": lambda a: _over(
        a - a.mean(0), a.std(0) * (len(a) / (len(a) - 1)) ** 0.5
    ),
    "the columns of {} were scaled to run from 0 to 1": lambda a: _over(a - a.min(0), np.ptp(a, 0)),
    "the columns of {} were scaled to length 1": lambda a: _over(a, np.linalg.norm(a, axis=0)),
    "the rows of {} were scaled to length 1": lambda a: _over(a.T, np.linalg.norm(a, axis=1)).T,
}


def other_axis(evidence: Evidence) -> str:
    for name in evidence.names_of(lambda value: getattr(value, "ndim", 0) == 2):
        finishes = {"as it is": _as_it_is, "transposed": _transposed}
        if right_for(evidence, lambda a, name=name: {name: a[name].T}, finishes):  # type: ignore[misc]
            is_always = len(evidence.wrong) == len(evidence.answered)
            your = "Your" if is_always else "Wherever it is wrong, your"
            return (
                f"{your} function works along the other axis of {name}: it treats rows as "
                "columns, and columns as rows."
            )
    return ""


def no_effect(evidence: Evidence) -> str:
    student, reference = evidence.ask_student, evidence.ask_reference
    if not (student and reference and evidence.wrong):
        return ""
    if evidence.has_labels and evidence.is_at_an_edge:
        return ""
    ignored = []
    for name in (name for name in evidence.names if name not in evidence.piecemeal):
        mattered = 0
        for sample, value in _nudges(evidence, name):
            arguments = {**sample.arguments, name: value}
            right = reference(sample, arguments)
            if right.raised:
                continue
            got = student(sample, arguments)
            if got.raised or not alike(got.value, sample.got.value, 1e-12):
                break
            if evidence.agrees(sample.right.value, right.value, arguments):
                continue
            mattered += not _is_saturated(got.value)
        else:
            ignored += [name] * (mattered >= 3)
    if not ignored:
        return ""
    return (
        f"Changing {' or '.join(ignored)} had no effect on your result in any call tried, though "
        "it changes the right one."
    ) + " Does it depend only on their sizes?" * (
        len(ignored) == len(evidence.arrays) == len(evidence.names) > 1
    )


def _is_saturated(value: Any) -> bool:
    """NaN stays NaN whatever went into it, and so do weights that a penalty has driven to 0."""
    parts = [numbers_in(part) for part in (value if isinstance(value, tuple) else [value])]
    arrays = [part for part in parts if part is not None]
    is_blank = len(arrays) == len(parts) and not any(a.any() or not a.ndim for a in arrays)
    return is_blank or not all(np.all(np.abs(array) < 1e20) for array in arrays)


def other_value(evidence: Evidence) -> str:
    for name in evidence.names_of(lambda value: isinstance(value, bool)):
        if right_for(evidence, lambda a, name=name: {name: not a[name]}):  # type: ignore[misc]
            return f"Your result is the right one for the opposite value of {name}."
    # A parameter that the tests never vary can stand in for another one by chance.
    for name in sorted(evidence.names_of(is_number), key=partial(_is_fixed, evidence)):
        for words, change in OTHER_VALUES.items():

            def changed(a: Arguments, name: str = name, change: Any = change) -> Arguments:
                return {name: change(a[name], rows_in(a))}

            your = right_for(evidence, changed, _LEEWAYS if evidence.unique else None)
            if your and _still_matters(evidence, name, changed):
                return (
                    f"{your} function acts as if {name} were {words.format(name)}. Check "
                    f"how {name} enters the docstring's definition."
                )
    return ""


def swapped(evidence: Evidence) -> str:
    for first, second in combinations(evidence.names, 2):

        def exchanged(a: Arguments, first: str = first, second: str = second) -> Arguments:
            return {first: a[second], second: a[first]}

        if right_for(evidence, exchanged):
            return f"Your function acts as if {first} and {second} changed places."
    return ""


def other_vector(evidence: Evidence) -> str:
    for name in evidence.names_of(lambda v: isinstance(v, np.ndarray) and v.ndim == 1):
        for words, change in _OTHER_VECTORS.items():
            if right_for(evidence, lambda a, n=name, f=change: {n: f(a[n])}):  # type: ignore[misc]
                return f"Your function acts as if {words.format(name)}."
    return ""


def prepared_matrix(evidence: Evidence) -> str:
    for name in evidence.names_of(lambda v: isinstance(v, np.ndarray) and v.ndim == 2):
        for words, change in PREPARED.items():
            if right_for(evidence, lambda a, n=name, f=change: {n: f(a[n])}):  # type: ignore[misc]
                return (
                    f"Your function acts as if {words.format(name)}. It must fit {name} as "
                    "it was given."
                )
    return ""


def _is_fixed(evidence: Evidence, name: str) -> bool:
    return len({sample.arguments[name] for sample in evidence.answered}) < 2


def _still_matters(evidence: Evidence, name: str, change: Callable[[Arguments], Arguments]) -> bool:
    """False if the other value only switches something off, as a negative depth does a limit."""
    assert evidence.ask_reference
    for sample, value in _nudges(evidence, name):
        if value * sample.arguments[name] <= 0:
            continue
        with contextlib.suppress(ArithmeticError):
            both = sample.arguments, {**sample.arguments, name: value}
            old, new = (evidence.ask_reference(sample, {**a, **change(a)}) for a in both)
            if not (old.raised or new.raised or alike(new.value, old.value)):
                return True
    return False


def _over(array: Any, sizes: Any) -> Any:
    if not np.all(sizes):
        raise ArithmeticError
    return array / sizes


def _as_it_is(right: Any, _got: Any) -> Any:
    return right


def _transposed(right: Any, _got: Any) -> Any:
    return getattr(right, "T", right)


def _with_its_diagonal(right: Any, got: Any) -> Any:
    if not (isinstance(right, np.ndarray) and right.ndim == 2 and np.shape(got) == right.shape):
        return right
    return np.where(np.eye(len(right), right.shape[1]), got, right)


def _at_its_scale(right: Any, got: Any) -> Any:
    if not (isinstance(right, np.ndarray) and right.any() and np.shape(got) == right.shape):
        return right
    return right * np.vdot(got, right) / np.vdot(right, right)


# A second slip that may be overlooked, and how to make the reference's result share it.
_LEEWAYS: dict[str, Callable[[Any, Any], Any]] = {
    "Your": _as_it_is,
    "Apart from its diagonal, your": _with_its_diagonal,
    "Apart from its scale, your": _at_its_scale,
}


def right_for(
    evidence: Evidence,
    change: Callable[[Arguments], Arguments],
    finishes: Mapping[str, Callable[[Any, Any], Any]] | None = None,
) -> str:
    """The first finish with which every result is the reference's for the changed arguments."""
    if not (ask := evidence.ask_reference):
        return ""

    @cache
    def changed(position: int) -> tuple[Arguments, Response]:
        sample = evidence.answered[position]
        arguments = {**sample.arguments, **change(sample.arguments)}
        return arguments, ask(sample, arguments)

    tried = (finishes or {"Your": _as_it_is}).items()
    return next((name for name, finish in tried if _explains(evidence, changed, finish)), "")


def _explains(
    evidence: Evidence,
    changed: Callable[[int], tuple[Arguments, Response]],
    finish: Callable[[Any, Any], Any],
) -> bool:
    explained: list[Any] = []
    wrong = {id(sample) for sample in evidence.wrong}
    for position, sample in sorted(
        enumerate(evidence.answered), key=lambda s: id(s[1]) not in wrong
    ):
        try:
            arguments, right = changed(position)
        except ArithmeticError:
            continue
        if right.raised:
            # The changed value may be one that the function refuses, at the edge of its range.
            if right.raised == "ValueError" and explained:
                continue
            return False
        if not evidence.agrees(sample.got.value, finish(right.value, sample.got.value), arguments):
            return False
        # It counts only if the change of arguments was needed.
        as_given = finish(sample.right.value, sample.got.value)
        if id(sample) in wrong and not evidence.agrees(
            sample.got.value, as_given, sample.arguments
        ):
            explained.append(sample.got.value)
    # A yes, a no or a label agrees with much by chance.
    plain = _plain_answers(explained)
    if plain is not None and len(plain) < 2:
        return False  # The change may simply make every answer the same.
    return len(explained) >= max(2 if plain is None else 5, 0.6 * len(wrong))


def _plain_answers(values: Sequence[Any]) -> set[Any] | None:
    """The distinct ones, if all are single words or all are whole numbers."""
    if all(isinstance(value, str) and value.isalpha() for value in values):
        return set(values)
    arrays = [numbers_in(value) for value in values]
    if all(a is not None and a.size == 1 and a == a.round() for a in arrays):
        return {float(a.item()) for a in arrays if a is not None}
    return None


def _nudges(evidence: Evidence, name: str) -> Iterator[tuple[Any, Any]]:
    """Samples, each with another value for the parameter."""
    chosen = [*evidence.wrong[-3:], *evidence.answered[:2]]
    # Wrong code often sticks at one answer, such as False, so those that it gets right count too.
    wrong = set(map(id, evidence.wrong))
    for sample in (each for each in evidence.answered if id(each) not in wrong):
        if len(chosen) < 8 and not any(alike(sample.got.value, s.got.value) for s in chosen):
            chosen.append(sample)
    for sample in chosen:
        value = sample.arguments[name]
        others: list[Any] = []
        if isinstance(value, bool):
            others = [not value]
        elif is_number(value):
            # A count that is off by one may not show a step of one.
            steps = [value + 1, value - 1, 2 * value + 1, value // 2 + 1]
            others = steps if isinstance(value, int) else [value / 3, 3 * value + 1]
        elif isinstance(value, np.ndarray) and value.ndim and value.dtype.kind in "if":
            # Some results do not notice a shift or a new scale, but do notice this.
            one_changed = np.concatenate([2 * value[:1] + 1, value[1:]])
            others = [np.roll(value, 1, axis=0), 2 * value + 1, one_changed]
        elif isinstance(value, str | list | set | dict) or callable(value):
            known = (s.arguments[name] for s in evidence.samples)
            distinct = (other for other in known if not alike(other, value))
            others = [*islice(distinct, 10 if evidence.has_labels else 2)]
        yield from ((sample, other) for other in others)


def rows_in(arguments: Arguments) -> int:
    return next((len(v) for v in arguments.values() if getattr(v, "ndim", 0)), 1)

"""Hints from making the failing call again in other circumstances, with its test as the judge.

The test knows its own tolerance, so this sees faults too fine for the general diagnoses.
"""

import contextlib
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np

from autograder.grading.diagnoses import unless_too_odd
from autograder.grading.diagnoses.evidence import numbers_in
from autograder.grading.function_run import FunctionRun
from autograder.grading.verdict import FailedExample, Verdict
from autograder.protocol.calls import Call, Key, Reply
from autograder.protocol.codec import encode
from autograder.protocol.values import copied, is_data
from autograder.sandbox.pipe import WorkerLost
from autograder.testing.student import Backend

Retrial = Callable[[FunctionRun, FailedExample], str]
_SMALL, _LARGE, _MOST_SCALED = 0.05, 100, 4
_REPEATS = 5


def retry(run: FunctionRun, failed: FailedExample, *retrials: Retrial) -> str:
    """The first hint that one of them gives."""
    for retrial in retrials if run.answer_key.scored and _is_plain(failed) else ():
        with contextlib.suppress(WorkerLost), unless_too_odd():
            run.begin()
            if hint := retrial(run, failed):
                return hint
    return ""


def depends_on_scale(run: FunctionRun, failed: FailedExample) -> str:
    """Whether the same problem passes with numbers of ordinary size."""
    last = failed.calls[-1].call
    reference = run.stand_ins.reference(run.clock, run.exercise.module).call
    right = reference(last).value
    for keys, factor in _rescalings(last, right):
        scaled = _scaled(last, keys, factor)
        if (ratios := _ratios(_value_or_none(reference, scaled), right, factor)) is None:
            continue
        # Whole numbers, such as a yes or a no, can stay the same by chance in one direction.
        opposite = _scaled(last, keys, 2.0 ** (-8 if factor > 1 else 8))
        if not any(map(_is_float, _items(right))) and not _ratios(
            _value_or_none(reference, opposite), right, 1
        ):
            continue

        def at_scale(backend: Backend, call: Call = scaled, ratios: Any = ratios) -> Reply:
            reply = backend(call)
            return replace(reply, value=_divided(reply.value, ratios))

        if _passes_with(run, failed, at_scale):
            names = [run.answer_key.contract.parameter(run.exercise.name, key) for key in keys]
            change = (
                f"multiplied by {factor:,.0f}" if factor > 1 else f"divided by {1 / factor:,.0f}"
            )
            return (
                f"The failing call passes as the same problem with {' and '.join(names)} {change}. "
                "So something in your function suits only some sizes of number: a constant that "
                "they are compared with or added to, a fixed tolerance or step, or rounding."
            )
    return ""


def depends_on_earlier_calls(run: FunctionRun, failed: FailedExample) -> str:
    run.program.stop()
    run.begin()
    if not _passes_with(run, failed, lambda backend: backend(failed.calls[-1].call)):
        return ""
    return (
        "The failing call passes when it is the first one made. Look for something that outlives "
        "a call, such as a cache, a global or a mutable default, or for random numbers."
    )


def depends_on_a_helper(run: FunctionRun, failed: FailedExample, verdict: Verdict) -> str:
    """A function can pass its own tests and still let down the one that calls it."""
    order = [exercise.name for exercise in run.answer_key.course.exercises]
    earlier = order[: order.index(run.exercise.name)]
    for helper in (name for name in earlier if name in verdict.called - verdict.stood_in):
        aided = replace(run.afresh(run.clock), stood_in={helper, *run.stood_in})
        # Random code would pass or fail by chance, so both outcomes must repeat.
        if all(
            _fails(aided, failed) is None and _fails(run, failed) == last_result(failed)
            for _ in range(_REPEATS)
        ):
            return (
                f"The failing call passes when the course's {helper} takes the place of yours. So "
                "look at what yours returns here: its type, its precision, and whether this "
                "function takes more for granted about it than its docstring promises."
            )
    return ""


def _fails(run: FunctionRun, failed: FailedExample) -> bytes | None:
    """The result with which the example fails now, if it does."""
    run.begin()
    again = run.attempt(failed.check, failed.example)
    return last_result(again) if again else None


def last_result(failed: FailedExample) -> bytes:
    reply = failed.calls[-1].reply
    return encode(reply and reply.value)


def _is_plain(failed: FailedExample) -> bool:
    """Objects and changed arguments could not be replayed."""
    replies = [each.reply for each in failed.calls if each.reply]
    by_name = all(isinstance(each.call.target, str) for each in failed.calls)
    return by_name and all(is_data(reply.value) and not reply.updates for reply in replies)


def _passes_with(run: FunctionRun, failed: FailedExample, last: Callable[[Backend], Reply]) -> bool:
    """Whether the test gets past its failing call if `last` answers it."""
    earlier = list(failed.calls[:-1])
    made = 0

    def through(backend: Backend) -> Backend:
        def call(asked: Call) -> Reply:
            nonlocal made
            made += 1
            if made > len(earlier):
                return last(backend) if made == len(failed.calls) else backend(asked)
            before = earlier[made - 1]
            if before.reply is None:
                raise before.error or LookupError
            return replace(before.reply, value=copied(before.reply.value))

        return call

    again = run.afresh(run.clock, through).attempt(failed.check, failed.example)
    return again is None or len(again.calls) > len(failed.calls)


def _rescalings(call: Call, right: Any) -> Iterator[tuple[tuple[Key, ...], float]]:
    """Powers of two lose no digits. The result counts too, since it may be what is tiny."""
    floats = [key for key, value in call.arguments.items() if _is_float(value)]
    given = [size for key in floats if (size := _size(call.arguments[key]))]
    sizes = [min(given, default=0), max(given, default=0), *map(_size, _items(right))]
    extremes = {size for size in sizes if size and not _SMALL < size < _LARGE}
    for size in sorted(extremes) if len(floats) <= _MOST_SCALED else ():
        for count in range(1, len(floats) + 1):
            for keys in combinations(floats, count):
                yield keys, 2.0 ** -round(np.log2(size))


def _scaled(call: Call, keys: tuple[Key, ...], factor: float) -> Call:
    return call.with_arguments({key: factor * call.arguments[key] for key in keys})


def _ratios(scaled: Any, right: Any, factor: float) -> list[float] | None:
    """For each item of the result. None unless it is the same answer in other units."""
    ratios = []
    if len(_items(scaled)) != len(_items(right)):
        return None
    for new, old in zip(*(map(numbers_in, _items(each)) for each in (scaled, right)), strict=True):
        if new is None or old is None or new.shape != old.shape:
            return None
        powers = (factor**exponent for exponent in (0, 1, -1, 2, -2))
        fitting = [p for p in powers if np.allclose(new, p * old, rtol=0, atol=1e-9 * _size(new))]
        if not fitting:
            return None
        ratios.append(fitting[0])
    return ratios


def _divided(value: Any, ratios: list[float]) -> Any:
    items = value if len(ratios) > 1 else [value]
    divided = [v if r == 1 else np.divide(v, r) for v, r in zip(items, ratios, strict=True)]
    return tuple(divided) if len(ratios) > 1 else divided[0]


def _value_or_none(reference: Backend, call: Call) -> Any:
    try:
        return reference(call).value
    except ValueError:  # The scaled arguments are invalid.
        return None


def _items(value: Any) -> tuple[Any, ...]:
    return value if isinstance(value, tuple) else (value,)


def _is_float(value: Any) -> bool:
    return isinstance(value, float) or (isinstance(value, np.ndarray) and value.dtype.kind == "f")


def _size(value: Any) -> float:
    numbers = numbers_in(value)
    return 0 if numbers is None else float(np.abs(numbers[np.isfinite(numbers)]).max(initial=0))

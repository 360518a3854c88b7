"""A test's examples: drawn by Hypothesis, kept as bytes, and run on fresh copies."""

import contextlib
import copy
import functools
import inspect
import textwrap
import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from hypothesis import Phase

from autograder.errors import CourseError, blame
from autograder.grading.suite import SUPPLIED, Check
from autograder.grading.transcripts import Slot
from autograder.protocol.arrays import NotPlainData
from autograder.protocol.codec import decode, encode
from autograder.protocol.formula import Formula
from autograder.protocol.literals import as_text
from autograder.protocol.values import mapped, size_of
from autograder.testing.modules import in_folder, late_imports
from autograder.testing.seeding import configure, without_local_constants
from autograder.testing.student import StudentCode

DRAW = (Phase.explicit, Phase.generate)
SHRINK = (Phase.generate, Phase.shrink)
_SHARED_SIZE = 500


@dataclass(frozen=True)
class Example:
    case: int
    drawn: bytes  # the arguments that Hypothesis chose
    # Their large arrays and frames, each of which a recording holds only once.
    shared: tuple[bytes, ...] = ()

    @property
    def size(self) -> int:
        return len(self.drawn) + sum(map(len, self.shared))


class Stop(BaseException):
    """Ends an exploration from inside, past Hypothesis."""


class _Falsified(Exception):
    pass


def freeze(value: Any) -> bytes:
    """Encode the course's own data, which may hold Formulas and Slots."""
    return encode(value, _refer)


def thaw(data: bytes, shared: Sequence[bytes] | None = None) -> Any:
    def resolve(name: str | int) -> Any:
        if isinstance(name, str):
            return Formula(name)
        return Slot(name) if shared is None else thaw(shared[name])

    return decode(data, resolve)


def _refer(value: Any) -> list[str | int]:
    if isinstance(value, Formula | Slot):
        return [value.source if isinstance(value, Formula) else value.position]
    if callable(value):
        raise NotPlainData('a function, which must be written as Formula("lambda x: ...")')
    raise NotPlainData(f"a {type(value).__name__!r} object")


def _example(case: int, drawn: dict[str, Any]) -> Example:
    shared: list[bytes] = []

    def set_aside(value: Any) -> Any:
        if size_of(value) < _SHARED_SIZE:
            return value
        shared.append(freeze(value))
        return Slot(len(shared) - 1)

    return Example(case, freeze(mapped(drawn, set_aside)), tuple(shared))


def in_brief(check: Check, example: Example) -> str:
    """What was drawn, with each array or table told by its shape."""
    drawn = thaw(example.drawn, example.shared)
    given = drawn.pop("named") if check.mark.is_short else drawn
    told = [f"{name}={_briefly(value)}" for name, value in given.items()]
    return ", ".join([*map(_briefly, drawn["together"] if check.mark.is_short else ()), *told])


def _briefly(value: Any) -> str:
    if isinstance(value, tuple):
        return f"({', '.join(map(_briefly, value))})"
    if shape := getattr(value, "shape", ()):
        return f"<{type(value).__name__} of shape {shape}>"
    return textwrap.shorten(as_text(value), 100)


def run_example(check: Check, example: Example, student: StudentCode, reference: Any) -> None:
    arguments = thaw(example.drawn, example.shared)
    if case := check.cases[example.case]:
        arguments |= copy.deepcopy(case)
    if check.wants_reference:
        arguments["reference"] = reference
    with in_folder(check.data_home), late_imports(reference):
        check.body(student=student, **arguments)


def explore(
    check: Check, seed: int, count: int, phases: Sequence[Phase], passes: Callable[[Example], bool]
) -> None:
    """Offer the check's examples to `passes`, which may raise Stop.

    With SHRINK among the phases, a refusal makes Hypothesis offer smaller and smaller ones.
    """
    with contextlib.suppress(Stop, _Falsified):
        for case in range(len(check.cases)):
            if check.is_property:
                configure(check.test, seed, count, phases)
                _draw(check, case, passes)
            elif not passes(Example(case, freeze({}))):
                return


def _draw(check: Check, case: int, passes: Callable[[Example], bool]) -> None:
    test: Any = check.test
    body, fixed = check.body, check.cases[case]
    supplied = dict.fromkeys(SUPPLIED if check.wants_reference else SUPPLIED[:1])
    falsified = False

    @functools.wraps(body)
    def offer(*args: Any, **kwargs: Any) -> None:
        nonlocal falsified
        if args:
            kwargs = inspect.signature(body).bind(*args, **kwargs).arguments
        drawn = {k: v for k, v in kwargs.items() if k not in fixed and k not in supplied}
        try:
            example = _example(case, drawn)
        except NotPlainData as error:
            raise CourseError(
                f"{check.where}: {check.name} draws something that cannot be recorded: {error}. "
                "Draw data, such as numbers, text, arrays and frames, and make other objects from "
                "it in the test. Use @composite in place of st.data()."
            ) from None
        if not passes(example):
            falsified = True
            raise _Falsified

    test.hypothesis.inner_test = offer
    try:
        with (
            without_local_constants(),
            in_folder(check.data_home),
            blame(check.path.parent, f"{check.name}: "),
        ):
            test(**supplied, **fixed)
    except CourseError:
        # Once an example has failed, Hypothesis's own complaints are about the student's code.
        if falsified:
            raise _Falsified from None
        raise
    finally:
        test.hypothesis.inner_test = body


@contextlib.contextmanager
def quiet_arithmetic() -> Iterator[None]:
    """Wrong answers overflow and divide by zero. The tests report that, not a warning."""
    with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
        yield

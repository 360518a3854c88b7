"""Keep what a student's function does beyond its docstring, while the reference answers for it.

Their later code may rely on attributes of their own, on a result that was not asked for, or on its
type. So their function runs too, and the reference's values then take the places of its own.
"""

import contextlib
import copy
import dis
import functools
import inspect
import operator
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from autograder.protocol.kinds import kind_of
from autograder.protocol.values import copied, fingerprint
from autograder.worker.twins import Outcome, changes_since, may_replace, snapshot

Swaps = list[tuple[Any, Any]]  # a value of the student's, and the one to take its place


class OwnRun(NamedTuple):
    returned: bool
    value: Any  # or, if it raised, what it was going to return
    swaps: Swaps  # the copies of its arguments, and those arguments
    has_changed_first: bool  # its first argument
    touched: Collection[str]  # the attributes of that argument that it set or changed


def run_own(function: Callable[..., Any], args: Sequence[Any], kwargs: Mapping[str, Any]) -> OwnRun:
    """On copies, since it may spoil its arguments."""
    its_args, its_kwargs = copied(list(args)), copied(dict(kwargs))
    given, copies = [*args, *kwargs.values()], [*its_args, *its_kwargs.values()]
    first = copies[0] if copies else None
    before, attributes = fingerprint(first), snapshot(attributes_of(first))
    try:
        returned, value = True, function(*its_args, **its_kwargs)
    except (Exception, SystemExit):
        returned, value = False, first if _returns_its_first(function) else None
    swaps = [(its, real) for its, real in zip(copies, given, strict=True) if its is not real]
    touched = changes_since(attributes, attributes_of(first))
    return OwnRun(returned, value, swaps, fingerprint(first) != before, touched)


def unless_refused(own: OwnRun, error: Exception) -> Any:
    """The student's own result, for an input that the reference neither takes nor refuses."""
    if isinstance(error, ValueError) or not own.returned:
        raise error
    return own.value


def after_a_function(own: OwnRun, right: Any, is_resultless: bool) -> Any:
    """The call's result."""
    if not is_resultless:
        return in_form_of(own.value, right) if own.returned else right
    # One that should work in place may return a new array instead.
    first: Any = own.swaps[0][1] if own.swaps and not own.has_changed_first else None
    is_in_its_place = hasattr(first, "shape") and getattr(own.value, "shape", None) == first.shape
    return first if is_in_its_place else _swapped(own.value, own.swaps)


def after_a_method(owner: Any, own: OwnRun, outcome: Outcome, is_resultless: bool) -> Any:
    """Mend the object, and give the call's result."""
    right, is_self, attributes, new_object = outcome
    if new_object:
        (args, kwargs), its_attributes = new_object
        _mend_attributes(right := type(owner)(*args, **kwargs), its_attributes, [], ())
    if is_self or is_resultless:
        swaps = _mend_attributes(owner, attributes, own.swaps, own.touched)
        return owner if is_self else _swapped(own.value, swaps)
    value = own.value if own.returned else None
    result = in_form_of(value, right)
    swaps = [(value, result)]
    if isinstance(value, tuple) and isinstance(result, tuple):
        swaps = [*zip(value, result, strict=False)]
    _mend_attributes(owner, attributes, [*swaps, *own.swaps], own.touched)
    return result


def attributes_of(owner: Any) -> dict[str, Any]:
    """Those in `__slots__` too. Plain data has none."""
    state: Any = None if kind_of(owner) else object.__getstate__(owner)
    parts = state if isinstance(state, tuple) else (state,)
    return {name: value for part in parts for name, value in (part or {}).items()}


def _mend_attributes(
    owner: Any, right: Mapping[str, Any], swaps: Swaps, touched: Collection[str]
) -> Swaps:
    """Set the reference's attributes, and those in which the student's method put the same."""
    swaps, mended = list(swaps), set()
    for name, new in right.items():
        old = None
        with contextlib.suppress(Exception):
            old = getattr(owner, name)
        if may_replace(name, old, new):
            swaps.append((old, new := in_form_of(old, new)))
            with contextlib.suppress(Exception):
                object.__setattr__(owner, name, new)
                mended.add(name)
    for name, old in attributes_of(owner).items():
        if name in touched and name not in mended and (new := _swapped(old, swaps)) is not old:
            object.__setattr__(owner, name, new)
    return swaps


def _swapped(value: Any, swaps: Swaps) -> Any:
    if type(value) is tuple:
        return tuple(_swapped(item, swaps) for item in value)
    for is_same in (operator.is_, _is_copy):
        for old, new in swaps:
            # Small integers, None and the like are shared by values that have nothing in common.
            if not isinstance(old, int | str | None) and is_same(value, old):
                return new
    return value


def in_form_of(own: Any, right: Any) -> Any:
    """The reference's value, in the student's type and with their further items."""
    with contextlib.suppress(Exception):
        make = getattr(own, "_make", tuple)  # A named tuple has one.
        if isinstance(own, tuple) and isinstance(right, tuple):
            return make([*map(in_form_of, own, right), *right[len(own) :], *own[len(right) :]])
        if isinstance(own, tuple) and np.shape(own[0]) == np.shape(right):
            return make([in_form_of(own[0], right), *own[1:]])
        if isinstance(own, dict) and isinstance(right, dict):  # such as a Counter
            (alike := copy.copy(own)).clear()
            alike.update(right)
            return alike
        if isinstance(right, np.ndarray) and isinstance(own, list):
            return right.tolist()
        if isinstance(right, np.ndarray) and hasattr(own, "toarray"):
            return type(own)(right)
    return right


@functools.cache
def attributes_read(function: Callable[..., Any]) -> set[str]:
    return {step.argval for step in _steps(function) if step.opname in ("LOAD_ATTR", "LOAD_METHOD")}


def _steps(function: Callable[..., Any]) -> list[dis.Instruction]:
    code = getattr(inspect.unwrap(function), "__code__", None)
    return list(dis.get_instructions(code)) if code else []


def _returns_its_first(function: Callable[..., Any]) -> bool:
    """Whether it has a `return self`, or the like for its first parameter."""
    names = getattr(getattr(inspect.unwrap(function), "__code__", None), "co_varnames", ())
    # From Python 3.13, one step may store a name and load another.
    returned = (
        load.argrepr.rpartition(", ")[2]
        for load, step in pairwise(_steps(function))
        if step.opname == "RETURN_VALUE" and re.search("LOAD_(FAST|DEREF)", load.opname)
    )
    return any(name in names[:1] for name in returned)


def _is_copy(value: Any, of: Any) -> bool:
    is_numeric = isinstance(value, np.ndarray | float) and isinstance(of, np.ndarray | float)
    return is_numeric and np.array_equal(value, of) and bool(np.any(of))

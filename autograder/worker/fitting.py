"""Fit a call to the course's parameters, which the student may have renamed or added to."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from autograder.worker.own_extras import OwnRun
from autograder.worker.twins import Arguments

# The course's parameters: "lam=" has a default, and those after "*" are given by keyword only.
Signature = Sequence[str]
# What a flag does to a result. None if the reference's result cannot be made to follow.
Effect = Callable[[Any], Any] | None


class Fitted(NamedTuple):
    args: Sequence[Any]
    kwargs: Mapping[str, Any]
    flags: tuple[str, ...] = ()  # the student's own yes-or-no options that the call turns
    unflagged: Arguments = ((), {})  # their call with those at their defaults


def fit(
    function: Callable[..., Any],
    signature: Signature,
    args: Sequence[Any],
    kwargs: Mapping[str, Any],
) -> Fitted:
    plain = "*" not in "".join(signature)
    if (plain and len(args) == len(signature) and not kwargs) or any(
        each.startswith("*") and each != "*" for each in signature
    ):
        return Fitted(args, kwargs)
    try:
        own = inspect.signature(function)
        given = (bound := own.bind(*args, **kwargs)).arguments
    except (TypeError, ValueError):
        return Fitted(args, kwargs)
    if any(each.kind is each.VAR_POSITIONAL for each in own.parameters.values()):
        return Fitted(args, kwargs)
    names = [each.rstrip("=") for each in signature if each != "*"]
    renamed = [name for name in own.parameters if name not in names]
    values = {}
    for name in names:
        theirs = name if name in own.parameters else renamed.pop(0) if renamed else ""
        if theirs in given:
            values[name] = given[theirs]
        elif theirs and name in signature:  # The reference has no default, so theirs is used.
            values[name] = own.parameters[theirs].default
    leading = []
    for name in signature:
        if name.rstrip("=") not in values:
            break
        leading.append(values.pop(name.rstrip("=")))
    defaults = {name: own.parameters[name].default for name in renamed if name in given}
    flags = {n: d for n, d in defaults.items() if type(d) is bool and given[n] is (not d)}
    given.update(flags)
    return Fitted(leading, values, tuple(flags), (bound.args, bound.kwargs))


def unchanged(result: Any) -> Any:
    return result


def effects_of_flags(
    run: Callable[[Any, Any], OwnRun], flagged: Arguments, unflagged: Arguments
) -> list[Effect]:
    """Those that fit the student's own results. The first is the likeliest."""
    got, plain = run(*flagged).value, run(*unflagged).value
    if not (_is_numeric(got) and _is_numeric(plain)) or np.shape(got) != np.shape(plain):
        return [unchanged]
    with np.errstate(all="ignore"):
        fitting: list[Effect] = [
            effect
            for effect in (unchanged, np.square, np.sqrt)
            if np.allclose(got, effect(plain), rtol=1e-3, equal_nan=True)
        ]
    # Random results differ with any flag or none.
    return fitting or [None if np.array_equal(plain, run(*unflagged).value) else unchanged]


def _is_numeric(value: Any) -> bool:
    is_array = isinstance(value, np.ndarray | np.number | int | float)
    return is_array and np.asarray(value).dtype.kind in "iuf"

"""Fit a call to the course's parameters, which the student may have renamed or added to."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from autograder.worker.twins import Arguments

# The course's parameters: "lam=" has a default, and those after "*" are given by keyword only.
Signature = Sequence[str]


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
    others = [n for n, each in own.parameters.items() if each.kind is each.VAR_KEYWORD]
    renamed = [name for name in own.parameters if name not in (*names, *others)]
    values = {n: v for rest in others for n, v in given.get(rest, {}).items() if n in names}
    for name in names:
        is_known = name in own.parameters or name in values
        theirs = name if is_known else renamed.pop(0) if renamed else ""
        if theirs in given:
            values[name] = given[theirs]
        elif theirs in own.parameters and name in signature:  # The reference has no default.
            values[name] = own.parameters[theirs].default
    leading = []
    for name in signature:
        if name.rstrip("=") not in values:
            break
        leading.append(values.pop(name.rstrip("=")))
    defaults = {name: own.parameters[name].default for name in renamed if name in given}
    flags = {n: d for n, d in defaults.items() if _is_turned(given[n], d)}
    given.update(flags)
    return Fitted(leading, values, tuple(flags), (bound.args, bound.kwargs))


def _is_turned(value: Any, default: Any) -> bool:
    return type(default) is bool and isinstance(value, int | np.bool_) and bool(value) != default

"""Remember the stand-ins' answers: a solver that has converged repeats its calls."""

import copy
from collections.abc import Callable, Hashable, Sequence
from typing import Any

import numpy as np

_MAX_BYTES, _ENTRY_BYTES = 4_000_000, 500


class Memo:
    def __init__(self) -> None:
        self._answers: dict[Hashable, Any] = {}
        self._bytes = 0

    def answer(self, name: str, args: Sequence[Any], ask: Callable[[], Any]) -> Any:
        """What `ask` gives, or gave for the same numbers before."""
        parts = tuple(map(_part, args))
        if None in parts:
            return ask()
        value = self._answers.get((name, parts))
        if value is None:
            value = ask()
            self._bytes += _ENTRY_BYTES + sum(map(_size, (value, *args)))
            if self._bytes > _MAX_BYTES:
                self._answers.clear()
                self._bytes = 0
            self._answers[name, parts] = value
        return value.copy() if type(value) is np.ndarray else copy.deepcopy(value)


def _part(arg: Any) -> Any:
    """Equal only for the same numbers in the same form. None for anything else."""
    if type(arg) is np.ndarray and arg.dtype.kind != "O":
        return arg.dtype, arg.shape, arg.tobytes()
    if isinstance(arg, float):
        return arg.hex()
    if isinstance(arg, int | np.number):
        return type(arg), arg
    if type(arg) in (list, tuple) and None not in (parts := tuple(map(_part, arg))):
        return type(arg), parts
    return None


def _size(value: Any) -> int:
    if isinstance(value, list | tuple):
        return sum(map(_size, value))
    return 100 + int(getattr(value, "nbytes", 0))

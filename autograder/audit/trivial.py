"""Solutions that do no work, written as code to append to a module of the reference."""

import inspect
import pickle
from collections.abc import Iterable, Iterator
from typing import Any

from autograder.testing.student import Call

# Of the course's points, for each kind of trivial solution.
ALLOWED_PERCENT = 5

_ZEROS = """
import numpy as _numpy
_right_answer = {name}
def _zeros_like(value):
    if isinstance(value, tuple):
        return tuple(map(_zeros_like, value))
    return _numpy.zeros_like(value)
def {name}(*args):
    try:
        return _zeros_like(_right_answer(*args))
    except ValueError:
        return 0
"""
_ECHO = """
def {name}(*args):
    return args[{position}]
"""
_REFUSAL = """
def {name}(*args):
    raise ValueError
"""
_TABLE = """
import pickle as _pickle
{plain}
_answers = _pickle.loads({table!r})
def {name}(*args):
    if repr(_plain(args)) not in _answers:
        raise ValueError
    return _answers[repr(_plain(args))]
"""


def trivial_solutions(
    name: str, arguments: int, public_calls: Iterable[Call]
) -> Iterator[tuple[str, str]]:
    """What each one does, in words, and its code."""
    yield "returns zeros", _ZEROS.format(name=name)
    for position in range(arguments):
        yield "echoes an argument", _ECHO.format(name=name, position=position)
    yield "always raises ValueError", _REFUSAL.format(name=name)
    answers = {input_key(call.args): call.reply.value for call in public_calls if call.reply}
    table = _TABLE.format(name=name, plain=inspect.getsource(_plain), table=pickle.dumps(answers))
    yield "hard-codes the public examples", table


def input_key(args: Iterable[Any]) -> str:
    """Equal for calls on equal data. Callables cannot be told apart in a worker."""
    return repr(_plain(list(args)))


def _plain(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if hasattr(value, "tolist"):
        return value.tolist()
    return "callable" if callable(value) else value

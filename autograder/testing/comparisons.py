"""Note what a gate compares, so that a public table can demand as much and no more."""

import copy
import functools
import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple, ParamSpec

from autograder.protocol.values import fingerprint, is_data
from autograder.testing import compare

Parameters = ParamSpec("Parameters")


class Comparison(NamedTuple):
    assertion: str
    actual: Any  # the very objects that were compared
    expected: Any
    # The test may go on to change them, so: the first's fingerprint, and copies of the rest.
    state: Any
    demands: dict[str, Any]


_logs: list[list[Comparison]] = []


@contextmanager
def noting_comparisons() -> Iterator[list[Comparison]]:
    _logs.append([])
    try:
        yield _logs[-1]
    finally:
        _logs.pop()


def _noted(assertion: Callable[Parameters, None]) -> Callable[Parameters, None]:
    @functools.wraps(assertion)
    def noted(*args: Parameters.args, **kwargs: Parameters.kwargs) -> None:
        __tracebackhide__ = True
        assertion(*args, **kwargs)
        for log in _logs:
            given = inspect.signature(assertion).bind(*args, **kwargs).arguments
            if is_data(given):
                actual = given.pop("actual")
                then = fingerprint(actual), copy.deepcopy(given)
                log.append(Comparison(assertion.__name__, actual, given["expected"], *then))

    return noted


assert_close = _noted(compare.assert_close)
assert_equal = _noted(compare.assert_equal)

"""Tie a test to the function that it checks."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeVar

Test = TypeVar("Test", bound=Callable[..., None])


@dataclass(frozen=True)
class Mark:
    function: str
    weight: Fraction
    gate: bool


def checks(function: str, weight: float = 1, gate: bool = False) -> Callable[[Test], Test]:
    """Mark a test of `function`, whose points are split over its tests by `weight`.

    The function's other tests earn points only once its `gate` passes.
    """
    if not weight > 0:
        raise ValueError("a test's weight must be above 0")

    def attach(test: Test) -> Test:
        vars(test)["autograder_mark"] = Mark(function, Fraction(str(weight)), gate)
        return test

    return attach


def mark_of(test: object) -> Mark | None:
    mark: Mark | None = getattr(test, "autograder_mark", None)
    return mark

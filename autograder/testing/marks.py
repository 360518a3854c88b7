"""Tie a test to the function that it checks."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, TypeVar

Test = TypeVar("Test", bound=Callable[..., None])


@dataclass(frozen=True)
class Mark:
    function: str
    weight: Fraction
    gate: bool
    changes: tuple[str, ...] = ()
    line: int = 0  # where it is written, for a test whose body is the engine's

    @property
    def is_short(self) -> bool:
        """Whether `matches_reference` made the test."""
        return bool(self.line)


def checks(
    function: str, weight: float = 1, gate: bool = False, *, changes: Sequence[str] = ()
) -> Callable[[Test], Test]:
    """Mark a test of `function`, whose points are split over its tests by `weight`.

    The function's other tests earn points only once its `gate` passes. `changes` names the
    arguments that it is meant to change.
    """
    if not isinstance(function, str):
        raise TypeError('checks takes the name of a function, as in @checks("center")')
    if not weight > 0:
        raise ValueError("a test's weight must be above 0")
    names = (changes,) if isinstance(changes, str) else tuple(changes)

    def attach(test: Test) -> Test:
        module = inspect.unwrap(body_of(test)).__globals__
        line = earlier.line if (earlier := mark_of(test)) else 0
        return marked(test, Mark(function, Fraction(str(weight)), gate, names, line), module)

    return attach


def marked(test: Test, mark: Mark, module: dict[str, Any]) -> Test:
    from autograder.testing.fixtures import reference, student

    # `pytest -k NAME` also selects by the names of a test's attributes.
    vars(test).update({"autograder_mark": mark, mark.function: True})
    # With the fixtures in the test's own module, a course needs no conftest.py.
    module.update(_student_fixture=student, _reference_fixture=reference)
    return test


def mark_of(test: object) -> Mark | None:
    mark: Mark | None = getattr(test, "autograder_mark", None)
    return mark


def body_of(test: Any) -> Any:
    """The function under @given."""
    return test.hypothesis.inner_test if hasattr(test, "hypothesis") else test

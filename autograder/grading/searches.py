"""Hypothesis's search for a smaller input depends only on the verdicts that it is given.

Most wrong functions fail alike, so a class takes few paths, and each needs searching only once.
"""

import contextlib
from collections.abc import Callable

from autograder.course.model import Course
from autograder.grading.examples import SHRINK, Example, Stop, explore
from autograder.grading.suite import Check

Place = tuple[str, tuple[bool, ...]]  # a check's name, and the verdicts so far
_MOST_BYTES, _STEP_BYTES = 8_000_000, 500


class Searches:
    def __init__(self) -> None:
        # The next example, or None at the end.
        self._steps: dict[Place, Example | None] = {}
        self._bytes = 0

    def run(self, check: Check, course: Course, passes: Callable[[Example], bool]) -> None:
        """`explore` with shrinking."""
        verdicts: list[bool] = []
        with contextlib.suppress(Stop):
            while (place := (check.name, tuple(verdicts))) in self._steps:
                if (example := self._steps[place]) is None:
                    return
                verdicts.append(passes(example))
            self._search_on(check, course, passes, verdicts)

    def _search_on(
        self, check: Check, course: Course, passes: Callable[[Example], bool], verdicts: list[bool]
    ) -> None:
        """Hypothesis must start at the beginning, but no example is tried a second time."""
        given = iter(verdicts.copy())

        def noted(example: Example) -> bool:
            if (verdict := next(given, None)) is None:
                self._keep((check.name, tuple(verdicts)), example)
                verdicts.append(verdict := passes(example))
            return verdict

        explore(check, course.seed, course.limits.examples, SHRINK, noted)
        self._keep((check.name, tuple(verdicts)), None)

    def _keep(self, place: Place, example: Example | None) -> None:
        # A search that was stopped has not ended: its last example holds that place already.
        if self._bytes < _MOST_BYTES and place not in self._steps:
            self._steps[place] = example
            self._bytes += _STEP_BYTES + (example.size if example else 0)

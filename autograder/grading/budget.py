"""How much time each function gets, so that a submission which always hangs still ends."""

from autograder.course.model import Limits
from autograder.sandbox.clock import Clock

# What is left of each time limit once time-outs have used up the allowance. The public tests
# earn nothing, so they have no allowance.
_SHORTENED_SHARE, _PUBLIC_SHORTENED_SHARE = 0.4, 0.1
# Past this share of its limit, a function may run out of time on a slower machine.
NEAR_LIMIT = 0.5
# In one submission. Each may take `limits.seconds` to find a line to look at, and then this share
# of that to find a likeness.
MOST_SEARCHES, LIKENESS_SHARE = 5, 0.5


class TimeBudget:
    def __init__(self, limits: Limits, scored: bool) -> None:
        self._limits = limits
        self._allowance = limits.timeout_allowance if scored else 0
        self._shortened_share = _SHORTENED_SHARE if scored else _PUBLIC_SHORTENED_SHARE
        self._lost_seconds = 0.0

    def clock_for(self, function: str, share: float = 1) -> Clock:
        shortened = self._lost_seconds > 0 and self._lost_seconds >= self._allowance
        share *= self._shortened_share if shortened else 1
        return Clock(share * self._limits.seconds_for(function), shortened)

    def settle(self, clock: Clock) -> None:
        if clock.expired():
            self._lost_seconds += clock.limit

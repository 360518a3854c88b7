"""Find what a student's own flag, such as `squared=True`, would do to the reference's result."""

import contextlib
from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np

from autograder.protocol.values import fingerprint
from autograder.worker.fitting import Fitted
from autograder.worker.own_extras import OwnRun, in_form_of
from autograder.worker.twins import Arguments

# None where the reference's result cannot be made to follow.
Effect = Callable[[Any], Any] | None
Run = Callable[[Any, Any], OwnRun]
# After this many with no effect, a flag such as `verbose` is no longer worth two more runs a call.
_MOST_IDLE_CALLS = 10


def unchanged(result: Any) -> Any:
    return result


class OwnFlags:
    def __init__(self) -> None:
        # Both by a function's name and its flags.
        self._idle: Counter[tuple[str, ...]] = Counter()
        self._seen: dict[tuple[str, ...], Effect] = {}

    def effect(self, name: str, run: Run, given: Arguments, fitted: Fitted) -> Effect:
        key = name, *fitted.flags
        if key not in self._seen and self._idle[key] >= _MOST_IDLE_CALLS:
            return unchanged
        effects = _fitting_effects(run, given, fitted.unflagged)
        if len(effects) > 1:  # A result of zeros and ones is its own square.
            known = self._seen.get(key, unchanged)
            return known if known in effects else effects[0]
        if effects[0] is unchanged:
            self._idle[key] += 1
        else:
            self._seen[key] = effects[0]
        return effects[0]


def _fitting_effects(run: Run, flagged: Arguments, unflagged: Arguments) -> list[Effect]:
    """Those that fit the student's own results. The first is the likeliest."""
    got, plain = run(*flagged), run(*unflagged)
    if not (got.returned and plain.returned):
        return [unchanged]
    fitting: list[Effect] = []
    for effect in (unchanged, np.square, np.sqrt, _reversed):
        with contextlib.suppress(Exception), np.errstate(all="ignore"):
            # Further items or another type are for the second try to add.
            if _agree(got.value, in_form_of(got.value, effect(plain.value))):
                fitting.append(effect)
    # Random results differ with any flag or none.
    return fitting or [None if _agree(plain.value, run(*unflagged).value) else unchanged]


def _reversed(result: Any) -> Any:
    return result[::-1]


def _agree(first: Any, second: Any) -> bool:
    with contextlib.suppress(Exception):
        if np.shape(first) == np.shape(second):
            return np.allclose(first, second, rtol=1e-3, equal_nan=True)
    return bool(fingerprint(first) == fingerprint(second))
